#!/usr/bin/env python3
"""Asks ANTLR about the texts that bnfkiln generates, for every so many grammars of a table.

Usage: generate.py CLONE CASES JAR [STEP]

The arguments are those of cases.py and speed.py. STEP is 9 unless it is given. If Grammarinator's
commands are on the path, its texts are judged and timed too.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from common import BNFKILN, HERE, copy_grammar

JUDGED = 100
TIMED = 2000
MOST_SECONDS = 60


def timed(command, **options):
    began = time.perf_counter()
    ran = subprocess.run(command, capture_output=True, timeout=MOST_SECONDS, check=True, **options)
    return ran.stdout, time.perf_counter() - began


def ours(grammar, start, jar):
    """Some texts, and the seconds of the process that wrote them."""
    command = [BNFKILN, "generate", grammar, "--symbol", start, "--seed", "1", "-0", "-n"]
    timed([*command, "1"])
    output, seconds = timed([*command, str(TIMED)])
    return output.split(b"\0")[:-1], seconds


def grammarinator(grammar, start, jar):
    folder, name = grammar.parent, grammar.stem.removesuffix("Parser")
    sources = [it for it in [folder / f"{name}Lexer.g4", grammar] if it.exists()]
    timed(["grammarinator-process", *sources, "-o", folder, "--no-actions"])
    generator = f"{name}Generator.{name}Generator"
    spaces = "grammarinator.runtime.simple_space_serializer"
    options = ["-r", start, "-d", "30", "-j", "1", "-s", spaces, "--sys-path", folder]
    options += ["-n", str(JUDGED), "-o", folder / "theirs/%d", "--encoding-errors", "replace"]
    seconds = timed(["grammarinator-generate", generator, *options])[1]
    return [path.read_bytes() for path in Path(folder, "theirs").iterdir()], seconds


def judge(generator, grammar, start, jar):
    """How many of its first texts ANTLR accepts, and its bytes a second. None if a step fails."""
    try:
        texts, seconds = generator(grammar, start, jar)
        paths = [grammar.with_name(f"text{nth}") for nth in range(JUDGED)]
        for path, text in zip(paths, texts):
            path.write_bytes(text)
        answers = timed(["java", "-cp", jar, HERE / "Trees.java", grammar, start, *paths])[0]
    except subprocess.SubprocessError as error:
        print(f"{Path(error.cmd[0]).name}: {(error.stderr or b'too slow').decode().splitlines()[-1]}")
        return None
    return JUDGED - answers.count(b"\tno\n"), sum(map(len, texts)) / seconds


def main(clone, table, jar, step=9):
    with open(table, newline="") as rows:
        cases = csv.DictReader(rows, delimiter="\t", quoting=csv.QUOTE_NONE)
        starts = {case["grammar"]: case["start"] for case in cases}
    generators = [ours, grammarinator] if shutil.which("grammarinator-process") else [ours]
    results = []
    for name, start in list(starts.items())[:: int(step)]:
        with tempfile.TemporaryDirectory() as folder:
            grammar = copy_grammar(clone, name, folder)
            results.append([judge(it, grammar, start, jar) for it in generators])
        print(name, *(it and f"{it[0]} of {JUDGED} at {it[1]:,.0f} B/s" for it in results[-1]))
    for generator, all_results in zip(generators, zip(*results)):
        own = list(filter(None, all_results))
        if not own:
            continue
        share = sum(valid for valid, _ in own) / JUDGED / len(own)
        speed = median(speed for _, speed in own)
        print(f"{generator.__name__}: {share:.1%} in {len(own)} grammars, median {speed:,.0f} B/s")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
