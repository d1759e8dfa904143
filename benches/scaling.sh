#!/usr/bin/env bash
# Time and peak memory of the release binaries at 100 MB and at 1 GB. Needs GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."
BNFKILN_GRAMMARS=$PWD/benches/grammars cargo build --release --quiet --target-dir target/scaling
PATH=$PWD/target/scaling/release:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Repeats the lines on standard input to about ten megabytes.
block() { awk '{ lines = lines $0 "\n" } END { for (n = 0; n < 1e7; n += length(lines)) printf "%s", lines }'; }
grep -v '^stop' tests/samples/incitatus.long.in | block >"$work/questions"
block <tests/samples/phrase-generator.long.in >"$work/names"
block <tests/samples/taunt-bot.long.in >"$work/speeches"
bnfkiln generate json -n 1000 --seed 1 -0 | tr '\0' , | block >"$work/json"
bnfkiln generate mini -n 1000 --seed 1 | block >"$work/mini"

measure() {
    local input=$1
    shift
    printf '| `%s` |' "$*"
    for copies in 10 100; do
        {
            [ "$input" != json ] || echo '['
            for _ in $(seq $copies); do cat "$work/$input"; done
            [ "$input" != json ] || echo '0]'
        } >"$work/input"
        /usr/bin/time -q -o "$work/time" -f '%e %M' "$@" <"$work/input" >/dev/null
        awk '{ printf " %.2f s, %.1f MB |", $1, $2 / 1024 }' "$work/time"
    done
    echo
}

echo '| Program | 100 MB of input | 1 GB of input |'
echo '|---|--:|--:|'
measure questions incitatus
measure names phrase-generator
measure speeches taunt-bot
measure json bnfkiln match json --whole
measure mini bnfkiln match mini --whole
