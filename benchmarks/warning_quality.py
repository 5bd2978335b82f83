"""How rare and how right the spiral warning is, on any histories, pooled.

    python -m benchmarks.warning_quality REPOSITORY...

A commit is *reworked* if its author replaced a quarter or more of its non-blank code lines within
the next hour, and a warning on such a commit is *right*. Deleting is not replacing.
The judge here reads git's patches itself; of the detector it shares only the list of files that
are not code.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.timing import Verdicts, run
from vibe_hooks.git.commits import CODE
from vibe_hooks.signals.files import default_kind

HOUR = 3600
_FILE = re.compile(rb"^index (\w+)\.\.(\w+).*\n--- (.*)\n\+\+\+ (.*)\n", re.MULTILINE)
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? .*\n((?:[-+\\].*\n)*)", re.MULTILINE)


@dataclass(eq=False)
class Commit:
    id: str
    author: str
    time: int
    subject: str
    paths: list[str] = field(default_factory=list)
    written: int = 0
    replaced: int = 0

    @property
    def reworked(self) -> bool:
        return 0 < self.written <= 4 * self.replaced


def judged_commits(repository: str) -> list[Commit]:
    git = ["git", "-C", repository]
    ids = run([*git, "rev-list", "--no-merges", "--reverse", "--topo-order", "HEAD"])
    options = ["--stdin", "--always", "--root", "-r", "-p", "-U0", "-M", "--full-index"]
    log = run([*git, "diff-tree", *options, "--format=%x00%H %at %aE %s"], stdin=ids)
    writers: dict[bytes, list[Commit | None]] = {}  # by blob: who wrote each non-blank line
    commits = []
    for entry in (b"\n" + log).split(b"\n\0")[1:]:
        header, *files = entry.split(b"\ndiff --git ")
        id, time, author, subject = header.decode(errors="replace").split(" ", 3)
        commits.append(commit := Commit(id, author.lower(), int(time), subject))
        for file in files:
            if found := _FILE.search(file + b"\n"):
                old, new, old_path, new_path = found.groups()
                name = old_path if new_path == b"/dev/null" else new_path
                path = name.decode(errors="replace").strip('"\t')[2:]
                commit.paths.append(path)
                if default_kind(path) == CODE:
                    writers[new] = _edited(writers.get(old, []), file + b"\n", commit)
    return commits


def _edited(lines: list[Commit | None], patch: bytes, commit: Commit) -> list[Commit | None]:
    lines = lines.copy()
    for first, count, body in reversed(_HUNK.findall(patch)):
        gone = int(count or 1)
        start = int(first) - (gone > 0)
        lines += [None] * (start - len(lines))
        rows = body.split(b"\n")
        added = [commit if row[1:].strip() else None for row in rows if row[:1] == b"+"]
        for writer in lines[start : start + gone] if added else ():
            if writer and writer.author == commit.author and 0 <= commit.time - writer.time < HOUR:
                writer.replaced += 1
        commit.written += sum(map(bool, added))
        lines[start : start + gone] = added
    return lines


def third_touches(commits: list[Commit], *, code_only: bool) -> Iterator[Commit]:
    """The rule to beat: an author's third touch of a file within an hour."""
    touches: dict[tuple[str, str], list[int]] = defaultdict(list)
    for commit in sorted(commits, key=lambda commit: commit.time):
        paths = [path for path in commit.paths if not code_only or default_kind(path) == CODE]
        own = [touches[commit.author, path] for path in paths]
        if any(len(times) > 1 and commit.time - times[-2] < HOUR for times in own):
            yield commit
        for times in own:
            times.append(commit.time)


def tally(repository: str) -> Counter[str]:
    commits = judged_commits(repository)
    replay = [sys.executable, "-m", "vibe_hooks", "-C", repository, "replay", "--format", "json"]
    ids = {warning["commit"] for warning in json.loads(run(replay))["warnings"]}
    warned = [commit for commit in commits if commit.id in ids]
    touched = list(third_touches(commits, code_only=False))
    in_code = list(third_touches(commits, code_only=True))
    # Small commits are reworked more often, so chance is taken among those of like size.
    alike = defaultdict(list)
    for commit in commits:
        alike[commit.written.bit_length()].append(commit.reworked)
    chance = {size: sum(group) / len(group) for size, group in alike.items()}
    return Counter(
        commits=len(commits),
        reworked=sum(commit.reworked for commit in commits),
        warned=len(warned),
        right=sum(commit.reworked for commit in warned),
        touched=len(touched),
        touched_right=sum(commit.reworked for commit in touched),
        in_code=len(in_code),
        in_code_right=sum(commit.reworked for commit in in_code),
        by_chance=round(sum(chance[commit.written.bit_length()] for commit in warned)),
    )


def shares(n: Counter[str]) -> dict[str, float]:
    pairs = {
        "reworked": ("reworked", "commits"),
        "warned": ("warned", "commits"),
        "right": ("right", "warned"),
        "caught": ("right", "reworked"),
        "chance": ("by_chance", "warned"),
        "3t warned": ("touched", "commits"),
        "3t right": ("touched_right", "touched"),
        "3tc warned": ("in_code", "commits"),
        "3tc right": ("in_code_right", "in_code"),
    }
    return {name: n[part] / max(n[whole], 1) for name, (part, whole) in pairs.items()}


def main(repositories: list[str]) -> None:
    if not repositories:
        sys.exit(__doc__)
    tallies = {repository: tally(repository) for repository in repositories}
    tallies["pooled"] = sum(tallies.values(), Counter())
    pooled = shares(tallies["pooled"])
    print(f"{'':20}{'commits':>8}" + "".join(f"{name:>11}" for name in pooled))
    for name, counts in tallies.items():
        figures = "".join(f"{share:11.1%}" for share in shares(counts).values())
        print(f"{name[-20:]:20}{counts['commits']:8}{figures}")
    print("3t: the three-touches rule; 3tc: that rule on code files only")
    verdicts = Verdicts()
    verdicts.at_most("commits warned, %", 100 * pooled["warned"], 5)
    verdicts.at_least("warnings right, %", 100 * pooled["right"], 40)
    verdicts.at_least("over the three-touches rule", pooled["right"] / (pooled["3t right"] or 1), 2)
    verdicts.at_least("reworked commits caught, %", 100 * pooled["caught"], 10)
    verdicts.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
