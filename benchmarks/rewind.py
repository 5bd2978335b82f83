"""How often `rewind` acts on real chases, and how often it takes other work with it.

    python -m benchmarks.rewind FOLDER [LABELS]

FOLDER holds a clone of each labelled repository, named OWNER+NAME; they are not changed. Each
chase's last commit is checked out, the clock is set a minute after it, and `rewind --yes` runs if
`status` shows a spiral. It does harm if a line of over 15 characters goes that another commit
wrote, or that the chase wrote in a test, unless the chase is about a test. An attempt outside the
labelled run is taken for one of the chase.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.timing import Verdicts, run

LABELS = Path(__file__).parent / "data/chases.jsonl"
# Not the product's own judge of paths, whose mistakes must show.
TEST = re.compile(
    r"(?i)(^|/)(_*tests?_*|specs?|e2e)/|(^|/)test_|[._-](tests?|spec)\.|(?-i:Tests?)\."
)
AT_TIME = (
    "import sys, time; now = float(sys.argv.pop(1)); time.time = lambda: now;"
    "from vibe_hooks.__main__ import main; sys.exit(main())"
)


def git(tree, *args):
    return run(["git", "-c", "core.quotePath=false", *args], tree).decode(errors="replace")


def vibe(tree, now, *args):
    argv = [sys.executable, "-P", "-c", AT_TIME, str(now), *args]
    return subprocess.run(argv, cwd=tree, capture_output=True, text=True, check=False)


def lines_gone(tree):
    """The path and the commit of each long line that is in HEAD and no longer in a changed file."""
    changed = git(tree, "diff", "--name-only", "--no-renames", "-z", "HEAD").split("\0")[:-1]
    created = git(tree, "ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
    standing = set()
    for path in changed + created:
        if (tree / path).is_file():
            standing.update(map(str.strip, (tree / path).read_text(errors="replace").split("\n")))
    for path in changed:
        if not git(tree, "ls-tree", "HEAD", "--", path).startswith("100"):
            continue
        commit = None
        for row in git(tree, "blame", "--porcelain", "HEAD", "--", path).split("\n"):
            if re.match(r"[0-9a-f]{40} \d", row):
                commit = row[:12]
            elif row.startswith("\t") and len(row.strip()) > 15 and row.strip() not in standing:
                yield path, commit


def judge(tree, labelled, chase):
    """`no spiral`, `refused`, `clean` or `harm`, and why."""
    git(tree, "clean", "-qfdx")
    git(tree, "checkout", "-qf", "--detach", chase[-1])
    email, time = git(tree, "log", "-1", "--format=%ae %at").split()
    git(tree, "config", "user.email", email)
    (tree / ".git/vibe-hooks/journal.jsonl").unlink(missing_ok=True)
    now = int(time) + 60
    spiral = json.loads(vibe(tree, now, "status", "--format", "json").stdout)["spiral"]
    if spiral is None:
        return "no spiral", ""
    done = vibe(tree, now, "rewind", "--yes")
    if done.returncode or "Rewound" not in done.stdout:
        return "refused", (done.stderr or done.stdout).partition("\n")[0]
    named = {commit[:12] for commit in spiral["chain"]}
    own = set(chase) | (named - set(labelled["commits"]))
    for path, commit in lines_gone(tree):
        if commit in named and commit not in own:
            return "harm", f"{commit} was taken for an attempt, sure: {spiral.get('sure')}"
        if commit not in own:
            return "harm", f"a line of {commit} in {path}"
        is_test = TEST.search(path) and not path.startswith(".github/")
        if is_test and labelled["about"] != "test":
            return "harm", f"a test in {path}"
    return "clean", ""


def main(folder, labels=LABELS):
    runs = [json.loads(line) for line in Path(labels).read_text().splitlines()]
    counts = Counter()
    for name in sorted({each["repo"] for each in runs if each["chases"]}):
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(HOME=scratch, GIT_CONFIG_NOSYSTEM="1")
            tree, source = Path(scratch, "tree"), Path(folder, name.replace("/", "+")).resolve()
            run(["git", "clone", "-q", "--shared", "--no-checkout", source, tree])
            git(tree, "config", "user.name", "Dev")
            for labelled in runs:
                if labelled["repo"] != name:
                    continue
                for chase in labelled["chases"]:
                    outcome, why = judge(tree, labelled, chase)
                    counts[outcome] += 1
                    print(f"{name:36} {chase[-1]} {outcome:10} {why}", flush=True)
    shown = counts.total() - counts["no spiral"]
    verdicts = Verdicts()
    verdicts.note("Chases", counts.total())
    verdicts.note("Chases on which status shows a spiral", shown)
    verdicts.at_least("Share of those on which rewind acts", 1 - counts["refused"] / shown, 0.85)
    verdicts.at_most("Share of those on which it does harm", counts["harm"] / shown, 0.15)
    verdicts.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
