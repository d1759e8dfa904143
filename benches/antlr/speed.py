#!/usr/bin/env python3
"""Races bnfkiln's trees against those of the Java parsers that ANTLR generates.

Usage: speed.py CLONE JAR [WORD...]

CLONE is a clone of antlr/grammars-v4, and JAR is ANTLR's complete jar.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import BNFKILN, HERE, blob, copy_grammar, files

ROUNDS = 8


def pascal(programs, copies):
    """One program, which has each of them as a procedure."""
    header = re.compile(rb"(?im)^\s*program[^;]*;")
    procedures = [header.sub(b"procedure p;", it, 1).rstrip().removesuffix(b".") for it in programs]
    return b"program all;\n" + b";\n".join(procedures * copies) + b";\nbegin end.\n"


def joined(separator):
    return lambda texts, copies: separator.join(texts * copies)


# A grammar, its start, how its examples make one text, and the bytes of that.
RACES = [
    ("sql/sqlite/SQLiteParser.g4", "parse", joined(b"\n;\n"), 10_000_000),
    ("llvm-ir/LLVMIR.g4", "compilationUnit", joined(b"\n"), 10_000_000),
    ("pascal/pascal.g4", "program", pascal, 10_000_000),
    ("scss/ScssParser.g4", "stylesheet", joined(b"\n"), 2_000_000),
]
# ANTLR gets only the smallest examples of these, up to so many bytes.
TOO_SLOW = {"scss/ScssParser.g4": 20_000}


def matches(grammar, text):
    command = [BNFKILN, "match", grammar, "--whole"]
    return subprocess.run(command, input=text, capture_output=True).returncode == 0


def ours(grammar, path):
    """The least time of a whole process, and the number of rules in the tree."""
    command = [BNFKILN, "parse", grammar, "--whole", "--format", "counts", path]
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        counts = subprocess.run(command, capture_output=True, check=True, text=True).stdout
        times.append(time.perf_counter() - began)
    rows = (line.split("\t") for line in counts.splitlines())
    return min(times), sum(int(count) for name, count in rows if name[1].islower())


def theirs(jar, grammar, start, path):
    """As `ours`, inside one process."""
    folder, name = grammar.parent, grammar.stem.removesuffix("Parser")
    sources = [it.name for it in [folder / f"{name}Lexer.g4", grammar] if it.exists()]
    subprocess.run(["java", "-jar", jar, "-no-listener", *sources], cwd=folder, check=True)
    java = [*folder.glob("*.java"), HERE / "Race.java"]
    subprocess.run(["javac", "-cp", jar, "-d", folder, *java], check=True)
    race = ["Race", f"{name}Lexer", f"{name}Parser", start, path]
    said = subprocess.check_output(["java", "-Xms4g", "-Xss64m", "-cp", f"{jar}:{folder}", *race])
    return float(said.split()[0]), int(said.split()[1])


def race(clone, jar, name, start, join, size):
    with tempfile.TemporaryDirectory() as folder:
        grammar = copy_grammar(clone, name, folder)
        examples = (blob(clone, it) for it in files(clone, Path(name).parent / "examples", "-r"))
        examples = sorted((it for it in examples if matches(grammar, join([it], 2))), key=len)
        path = Path(folder, "input")
        size = path.write_bytes(join(examples, size // sum(map(len, examples)) + 1))
        seconds, rules = ours(grammar, path)
        own_speed = size / seconds / 1e6
        if name in TOO_SLOW:
            while sum(map(len, examples)) > TOO_SLOW[name]:
                examples.pop()
            size = path.write_bytes(join(examples, 1))
            rules = ours(grammar, path)[1]
        seconds, peer_rules = theirs(jar, grammar, start, path)
        assert rules == peer_rules, f"{name}: {rules} rules, and ANTLR has {peer_rules}"
        speed = size / seconds / 1e6
        print(f"| {Path(name).parent} | {own_speed:.3g} | {speed:.2g} | {own_speed / speed:.1f}× |")


def main(clone, jar, *words):
    print("| Grammar | bnfkiln, MB/s | ANTLR, MB/s | Ratio |\n|---|--:|--:|--:|")
    for row in RACES:
        if not words or any(word in row[0] for word in words):
            race(clone, Path(jar).resolve(), *row)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
