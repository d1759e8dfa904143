#!/usr/bin/env python3
"""Compares bnfkiln's trees with ANTLR's, on the grammars of antlr/grammars-v4.

Usage: cases.py CLONE CASES [WORD...]

CLONE is a clone of that repository. CASES has a row for each text: a grammar, a start rule, an
example, whether its middle third is cut out, and `no` or the start of the SHA-256 of ANTLR's tree.
With words, only the grammars whose paths have one of them are run. BNFKILN names the command.
"""

import csv
import hashlib
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from common import BNFKILN, blob, copy_grammar


def text_of(clone, case):
    text = blob(clone, case["example"]).decode()
    if case["cut"] == "1":
        text = text[: len(text) // 3] + text[2 * len(text) // 3 :]
    return text.encode()


def answer(grammar, start, text):
    command = [BNFKILN, "parse", grammar, "--symbol", start, "--whole", "--format", "lisp"]
    ran = subprocess.run(command, input=text, capture_output=True)
    if ran.returncode == 0:
        return hashlib.sha256(ran.stdout.removesuffix(b"\n")).hexdigest()[:16]
    if ran.returncode == 1:
        return "no"
    lines = ran.stderr.decode(errors="replace").splitlines()
    return next((line for line in lines if line.startswith(("error", "bnfkiln:"))), "a crash")


def compare(clone, grammar, cases):
    """Prints a line for the grammar and one for each case that differs. Returns their number."""
    began = time.monotonic()
    lines = []
    with tempfile.TemporaryDirectory() as folder:
        path = copy_grammar(clone, grammar, folder)
        for case in cases:
            got = answer(path, case["start"], text_of(clone, case))
            if got != case["expected"]:
                lines.append(f"  {case['example']}, cut {case['cut']}: {got}, not {case['expected']}")
    seconds = time.monotonic() - began
    summary = f"{grammar}: {len(cases) - len(lines)} of {len(cases)} in {seconds:.1f} s"
    print("\n".join([summary, *lines]), flush=True)
    return len(lines)


def main(clone, table, *words):
    grammars = defaultdict(list)
    with open(table, newline="") as rows:
        for case in csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE):
            if not words or any(word in case["grammar"] for word in words):
                grammars[case["grammar"]].append(case)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        differing = list(pool.map(lambda item: compare(clone, *item), grammars.items()))
    cases = sum(map(len, grammars.values()))
    print(f"{differing.count(0)} of {len(grammars)} grammars agree on every case")
    print(f"{cases - sum(differing)} of {cases} cases agree")
    return int(any(differing))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
