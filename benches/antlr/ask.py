#!/usr/bin/env python3
"""Has ANTLR write the second column of each table in tests/antlr: the tree of the first, or `no`.

Usage: ask.py JAR
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import HERE


def unescaped(text):
    return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), text)


def main(jar):
    for table in sorted((HERE.parent.parent / "tests/antlr").glob("*.tsv")):
        grammar = table.with_suffix(".g4")
        start = re.search(r"(?m)^([a-z]\w*) :", grammar.read_text())[1]
        texts = [row.split("\t")[0] for row in table.read_text().splitlines()]
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, str(nth)) for nth in range(len(texts))]
            for path, text in zip(paths, texts):
                path.write_text(unescaped(text))
            command = ["java", "-cp", jar, HERE / "Trees.java", grammar, start, *paths]
            rows = subprocess.check_output(command, text=True).splitlines()
        trees = (row.split("\t")[1] for row in rows)
        table.write_text("".join(f"{text}\t{tree}\n" for text, tree in zip(texts, trees)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 2 else __doc__)
