"""Public agent sessions, from repositories whose owners publish them with Entire.

    python -m benchmarks.entire CLONES SESSIONS

CLONES holds a clone of each repository in data/agent-logs.tsv, as OWNER+NAME, with its branch
entire/checkpoints/v1. The longest log of each session is written below SESSIONS (2 GB).
"""

import csv
import json
import subprocess
import sys
from pathlib import Path

with (Path(__file__).parent / "data/agent-logs.tsv").open() as table:
    COMMITS = {
        row["repository"].replace("/", "+"): row["commit"]
        for row in csv.DictReader(table, delimiter="\t")
    }
# The published figures are of snapshots that lack larger files.
MAX_BYTES = 4 << 20


def extract(clone: Path, commit: str, target: Path) -> None:
    def git(*args):
        return subprocess.run(["git", "-C", clone, *args], capture_output=True, check=True).stdout

    files = {}
    for entry in git("ls-tree", "-r", "-l", commit).decode().splitlines():
        _, _, blob, size, path = entry.split(maxsplit=4)
        if size.isdigit() and int(size) < MAX_BYTES:
            files[path] = int(size), blob
    longest = {}
    for path, log in files.items():
        metadata = files.get(path.replace("/full.jsonl", "/metadata.json"))
        if path.endswith("/full.jsonl") and metadata:
            about = json.loads(git("cat-file", "blob", metadata[1]))
            name = Path(about["session_id"]).name
            longest[name] = max(longest.get(name, (0, "")), log)
    target.mkdir(parents=True, exist_ok=True)
    for name, (_, blob) in longest.items():
        (target / f"{name}.jsonl").write_bytes(git("cat-file", "blob", blob))


if __name__ == "__main__":
    clones, sessions = map(Path, sys.argv[1:])
    for repository, commit in COMMITS.items():
        extract(clones / repository, commit, sessions / repository)
