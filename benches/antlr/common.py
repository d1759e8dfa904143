"""What the comparisons with ANTLR share: the command, and the files of antlr/grammars-v4."""

import os
import subprocess
from pathlib import Path

COMMIT = "aca577d9e30e"
HERE = Path(__file__).resolve().parent
BNFKILN = os.environ.get("BNFKILN", HERE.parent.parent / "target/release/bnfkiln")


def git(clone, *arguments):
    return subprocess.check_output(["git", "-C", clone, *arguments])


def blob(clone, path):
    """A checkout would change some line ends."""
    return git(clone, "cat-file", "blob", f"{COMMIT}:{path}")


def files(clone, folder, *options):
    names = git(clone, "ls-tree", "-z", "--name-only", *options, COMMIT, f"{folder}/")
    return names.decode().split("\0")[:-1]


def copy_grammar(clone, grammar, folder):
    """Puts it in `folder` with those beside it, and returns its path there."""
    for name in files(clone, Path(grammar).parent):
        if name.endswith(".g4"):
            Path(folder, Path(name).name).write_bytes(blob(clone, name))
    return Path(folder, Path(grammar).name)
