#!/usr/bin/env python3
"""Has SQLite run generated scripts, and Expat read generated documents.

Usage: benches/outside.py [PATH-OF-BNFKILN]
"""

import collections
import pathlib
import sqlite3
import subprocess
import sys
from xml.parsers import expat

TEXTS = 10_000
GRAMMARS = pathlib.Path(__file__).parent / "grammars"
BNFKILN = sys.argv[1] if len(sys.argv) > 1 else "bnfkiln"


def run_script(script):
    sqlite3.connect(":memory:").executescript(script)


def read_document(document):
    expat.ParserCreate().Parse(document, True)


def report(grammar, judge, accept):
    command = [BNFKILN, "generate", GRAMMARS / grammar, "-n", str(TEXTS), "--seed", "1", "-0"]
    texts = subprocess.check_output(command, text=True).split("\0")[:-1]
    faults = collections.Counter()
    for text in texts:
        try:
            accept(text)
        except (sqlite3.Error, expat.ExpatError) as error:
            faults[str(error)] += 1
    accepted = len(texts) - faults.total()
    mean = sum(map(len, texts)) // len(texts)
    print(f"{grammar}: {judge} accepts {accepted} of {len(texts)} texts, of {mean} bytes on average")
    for fault, count in faults.most_common(5):
        print(f"  {count}: {fault}")


report("sql.bnf", f"SQLite {sqlite3.sqlite_version}", run_script)
report("xml.bnf", expat.EXPAT_VERSION, read_document)
