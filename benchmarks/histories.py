"""Simulated repositories of any length, made quickly."""

import random
import time
from pathlib import Path

from benchmarks.timing import run

FILES = 40
LINES = 60


def simulated_repository(path: Path, commits: int, seconds_apart: int = 300) -> Path:
    """One author edits a few lines of one file a commit, until now."""
    chance = random.Random(1)
    files = {
        f"src/part_{n % 8}/module_{n}.py": [
            f"value_{line} = start({n}, {line})\n" for line in range(LINES)
        ]
        for n in range(FILES)
    }
    start = int(time.time()) - commits * seconds_apart
    stream = []
    for number in range(commits):
        names = [chance.choice(list(files))] if number else list(files)
        stream.append(
            "commit refs/heads/main\n"
            f"committer Dev <dev@example.com> {start + number * seconds_apart} +0000\n"
            f"data <<END\nchange {number}\nEND\n"
        )
        for name in names:
            first = chance.randrange(LINES - 3)
            for line in range(first, first + 3):
                files[name][line] = f"value_{line} = step({number}, {line})\n"
            stream.append(f"M 644 inline {name}\ndata <<END\n{''.join(files[name])}END\n")
    run(["git", "init", "-q", path])
    run(["git", "fast-import", "--quiet"], path, "".join(stream).encode())
    run(["git", "reset", "-q", "--hard"], path)
    return path
