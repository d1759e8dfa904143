#!/usr/bin/env bash
# Time and peak memory of the release binaries at one size of input and at ten times that.
# Needs GNU time.
set -euo pipefail
cd "$(dirname "$0")/.."
BNFKILN_GRAMMARS=$PWD/benches/grammars cargo build --release --quiet --target-dir target/scaling
PATH=$PWD/target/scaling/release:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Repeats the lines on standard input to about $1 bytes, or ten megabytes.
block() { awk -v size="${1:-1e7}" '{ lines = lines $0 "\n" } END { for (n = 0; n < size + 0; n += length(lines)) printf "%s", lines }'; }
grep -v '^stop' tests/samples/incitatus.long.in | block >"$work/questions"
block <tests/samples/phrase-generator.long.in >"$work/names"
block <tests/samples/taunt-bot.long.in >"$work/speeches"
bnfkiln generate json -n 1000 --seed 1 -0 | tr '\0' , | block >"$work/json"
bnfkiln generate mini -n 1000 --seed 1 | block >"$work/mini"
block >"$work/records" <<'END'
  {
    "active": true,
    "id": 4096512,
    "name": "left node",
    "note": "count index total buffer node left right value \"café\"",
    "parent": null,
    "points": [
      {
        "x": -312,
        "y": 845.5
      }
    ],
    "score": 271.25,
    "tags": [
      "offset",
      "result"
    ]
  },
END
echo 'Where a < b && b < c, the <em>first</em> is the least & the last the greatest.' | block >"$work/prose"
echo '(12 + x) * 3 +' | block 2e6 | tr '\n' ' ' >"$work/sum"

# What stands before and after the copies of an input's block.
declare -A first=([json]='[' [records]='[') last=([json]='0]' [records]='0]' [sum]='0')

# Runs a command on each number of copies in $sizes.
measure() {
    local input=$1
    shift
    printf '| `%s` |' "$*"
    for copies in $sizes; do
        {
            printf %s "${first[$input]-}"
            for _ in $(seq "$copies"); do cat "$work/$input"; done
            printf %s "${last[$input]-}"
        } >"$work/input"
        /usr/bin/time -q -o "$work/time" -f '%e %M' "$@" <"$work/input" >/dev/null
        awk '{ printf " %.2f s, %.1f MB |", $1, $2 / 1024 }' "$work/time"
    done
    echo
}

heading() { printf '| Program | %s | %s |\n|---|--:|--:|\n' "$@"; }

sizes='10 100'
heading '100 MB of input' '1 GB of input'
measure questions incitatus
measure names phrase-generator
measure speeches taunt-bot
measure json bnfkiln match json --whole
measure mini bnfkiln match mini --whole

sizes='1 10'
echo
heading '10 MB of input' '100 MB of input'
measure records bnfkiln translate minify --whole
measure prose bnfkiln translate escape --whole
measure records bnfkiln parse minify --whole --format counts
echo
heading 'A line of 2 MB' 'A line of 20 MB'
measure sum bnfkiln translate postfix
