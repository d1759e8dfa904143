#!/usr/bin/env bash
# What it takes to run a grammar file that is not compiled in. Needs GNU date.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BNFKILN_CACHE=$work/cache
cargo build --release --quiet --bin bnfkiln
bnfkiln=${CARGO_TARGET_DIR:-target}/release/bnfkiln

# The least time of so many runs, in milliseconds.
least() {
    for _ in $(seq "$1"); do
        start=$(date +%s%N)
        "${@:2}" >/dev/null
        echo $((($(date +%s%N) - start) / 1000000))
    done | sort -n | head -1
}

edited() {
    echo "# $RANDOM" >>"$work/mini.bnf"
    "$bnfkiln" match "$work/mini.bnf" /dev/null
}

cp benches/grammars/mini.bnf "$work"
"$bnfkiln" generate postfix -n 2000000 --seed 1 >"$work/sums"
echo '| Work | Time |'
echo '|---|--:|'
echo "| The first file, with the set-up | $(least 1 edited) ms |"
echo "| mini.bnf, 40 rules, after an edit | $(least 5 edited) ms |"
echo "| The same, cached | $(least 5 "$bnfkiln" match "$work/mini.bnf" /dev/null) ms |"
for name in postfix grammars/postfix.bnf; do
    echo "| \`match $name\`, two million lines | $(least 9 "$bnfkiln" match "$name" "$work/sums") ms |"
done
