#!/usr/bin/env bash
# Time and peak memory of release builds, as grammars grow. Needs GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target BNFKILN_GRAMMARS=$work/grammars
mkdir "$BNFKILN_GRAMMARS"

rules() {
    seq "$1" | awk '{ printf "<r%d> ::= a%d | ( <r%d> ) | b <r%d>\n", $1, $1, $1 + 1, $1 + 1 }'
    echo "<r$(($1 + 1))> ::= z | x <r1> y"
}

words() {
    echo '<s> ::= <w> <w> | the <w>'
    seq "$1" | awk '{ printf "<w> ::= w%dx%d\n", $1, ($1 * 7919) % 100003 }'
}

measure() {
    /usr/bin/time -o "$work/time" -f '%e %M' cargo build --release --quiet
    awk -v what="$1" '{ printf "| %s | %.0f s | %.0f MB |\n", what, $1, $2 / 1024 }' "$work/time"
}

cargo fetch --quiet
echo '| Release build | Time | Largest process |'
echo '|---|--:|--:|'
measure "Clean, with all dependencies"
for size in "rules 100" "rules 1000" "rules 10000" "words 10000" "words 100000"; do
    $size >"$BNFKILN_GRAMMARS/large.bnf"
    measure "After adding ${size#* } ${size% *}"
done
benches/large-language.sh >"$BNFKILN_GRAMMARS/large.bnf"
measure "After adding an SQL-like language of 600 rules"
