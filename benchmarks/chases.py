"""How often the commit warning is right, on model-labelled runs of public commits.

    python -m benchmarks.chases FOLDER

FOLDER holds a clone of each repository in data/chases.jsonl, under the repository's own name.
"""

import itertools
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from unittest import mock

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.window import commits_since
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals import evidence, trails
from vibe_hooks.signals.amends import Amends
from vibe_hooks.signals.detector import Detector

RUNS = [json.loads(line) for line in (Path(__file__).parent / "data/chases.jsonl").open()]
# Aider commits each edit, and would make up most of the rate.
NOT_IN_RATE = "Aider-AI/aider"
MOST_RATE = 0.025
THRESHOLDS = [
    {"LINK_POINTS": link, "SPIRAL_POINTS": spiral}
    for link, spiral in itertools.product((3, 4, 5), (8, 9, 10, 11))
]


def tally(name, warned, commits):
    """The counts of one repository, given the commits that were warned on."""
    warned = {id[:12] for id in warned}
    counts = Counter() if name == NOT_IN_RATE else Counter(warned=len(warned), commits=commits)
    for run in (run for run in RUNS if run["repo"] == name):
        caught = sum(not warned.isdisjoint(chase[1:]) for chase in run["chases"])
        counts.update(chases=len(run["chases"]), caught=caught, right=int(caught > 0))
        counts.update(runs=int(not warned.isdisjoint(run["commits"])))
    return counts


def figures(counts):
    pairs = (("right", "runs"), ("caught", "chases"), ("warned", "commits"))
    return [counts[part] / max(counts[whole], 1) for part, whole in pairs]


def show(label, counts):
    right, caught, rate = figures(counts)
    print(
        f"{label:36} right {right:4.0%} of {counts['runs']:<3} "
        f"caught {caught:4.0%} of {counts['chases']:<3} rate {rate:.1%}"
    )


def replayed(name, path):
    """By the command itself."""
    argv = [sys.executable, "-m", "vibe_hooks", "-C", path, "replay", "--format", "json"]
    found = json.loads(subprocess.run(argv, capture_output=True, check=True).stdout)
    return tally(name, [warning["commit"] for warning in found["warnings"]], found["commits"])


def read(path):
    repo = Repository.at(str(path))
    return list(ChangeReader(repo, SpiralSettings()).fill(commits_since(repo, ["HEAD"], None)))


def detected(name, commits):
    detector = Detector(commits, SpiralSettings(), Amends([]))
    warned = [each.id for each in commits if any(trail.says for trail in detector.feed(each))]
    return tally(name, warned, sum(not commit.is_merge for commit in commits))


def variants(name, commits):
    """The counts with other thresholds, and with each sign taken out."""
    for thresholds in THRESHOLDS:
        with mock.patch.multiple(trails, **thresholds):
            yield (
                "thresholds {LINK_POINTS}, {SPIRAL_POINTS}".format(**thresholds),
                detected(name, commits),
            )
    for sign, (_, wording) in evidence.SIGNS.items():
        with mock.patch.dict(evidence.SIGNS, {sign: (0, wording)}):
            yield f"without {sign}", detected(name, commits)


def held_out(by_variant, labels):
    """Each repository under the variant that does best on all the others."""

    def merit(label, name):
        others = (counts for other, counts in by_variant[label].items() if other != name)
        right, caught, rate = figures(sum(others, Counter()))
        return rate <= MOST_RATE, right * caught / (right + caught or 1)

    names = by_variant[labels[0]]
    return sum((by_variant[max(labels, key=lambda v: merit(v, n))][n] for n in names), Counter())


def main(folder):
    paths = {run["repo"]: Path(folder, run["repo"].partition("/")[2]) for run in RUNS}
    own = {name: replayed(name, path) for name, path in paths.items()}
    for name, counts in own.items():
        show(name, counts)
    total = sum(own.values(), Counter())
    show("All", total)
    for name, counts in own.items():
        show(f"  but {name}"[:36], total - counts)
    print(
        f"Chance: {sum(bool(run['chases']) for run in RUNS) / len(RUNS):.0%} of runs hold a chase"
    )

    by_variant = {}
    for name, path in paths.items():
        for label, counts in variants(name, read(path)):
            by_variant.setdefault(label, {})[name] = counts
    for label, counts in by_variant.items():
        show(label, sum(counts.values(), Counter()))
    show("Each held out from that choice", held_out(by_variant, list(by_variant)))


if __name__ == "__main__":
    main(sys.argv[1])
