"""How often the commit warning is right, on model-labelled runs of public commits.

    python -m benchmarks.chases [--held-out] FOLDER

FOLDER holds a clone of each repository in data/chases.jsonl, named OWNER+NAME. `--held-out` takes
data/chases-held-out.jsonl instead, which must play no part in choosing the rules.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.timing import Verdicts, run

DATA = Path(__file__).parent / "data"
# Aider commits each edit, and would make up most of the rate.
NOT_IN_RATE = "Aider-AI/aider"


def tally(runs, warnings):
    """The counts of some runs, given the warnings of `replay`."""
    named = {each["commit"][:12]: {id[:12] for id in each["chain"]} for each in warnings}
    counts = Counter()
    for each in runs:
        caught = 0
        for chase in each["chases"]:
            warned = [id for id in chase[1:] if id in named]
            counts["chases"] += 1
            if warned:
                caught += 1
                others = set(each["commits"]) - set(chase)
                counts["pure"] += others.isdisjoint(named[warned[-1]])
        counts["caught"] += caught
        counts["right"] += caught > 0
        counts["runs"] += any(id in named for id in each["commits"])
    return counts


def percent(counts, part, whole):
    return 100 * counts[part] / max(counts[whole], 1)


def show(label, counts):
    print(
        f"{label:44} right {percent(counts, 'right', 'runs'):5.1f}% of {counts['runs']:<3} "
        f"caught {percent(counts, 'caught', 'chases'):5.1f}% of {counts['chases']:<3} "
        f"pure {percent(counts, 'pure', 'caught'):5.1f}% "
        f"rate {percent(counts, 'warned', 'commits'):.1f}%"
    )


def measure(name, clone, runs):
    """The counts of all warnings, and those of the sure ones."""
    command = [sys.executable, "-m", "vibe_hooks", "-C", clone, "replay", "--format", "json"]
    replay = json.loads(run(command))
    sure = [warning for warning in replay["warnings"] if warning.get("sure")]
    for warnings in (replay["warnings"], sure):
        counts = tally(runs, warnings)
        if name != NOT_IN_RATE:
            counts.update(warned=len(warnings), commits=replay["commits"])
        yield counts


def main(arguments):
    is_held_out = "--held-out" in arguments
    folders = [argument for argument in arguments if argument != "--held-out"]
    if len(folders) != 1:
        sys.exit(__doc__)
    file = DATA / "chases.jsonl"
    if is_held_out:
        file = DATA / "chases-held-out.jsonl"
    runs = [json.loads(line) for line in file.read_text().splitlines()]
    every, sure = Counter(), Counter()
    for name in sorted({each["repo"] for each in runs}):
        own = [each for each in runs if each["repo"] == name]
        of_every, of_sure = measure(name, Path(folders[0], name.replace("/", "+")), own)
        show(name, of_every)
        every.update(of_every)
        sure.update(of_sure)
    show("All warnings", every)
    show("Sure warnings", sure)
    print(f"Chance: {sum(bool(each['chases']) for each in runs)} of {len(runs)} runs hold a chase")
    if is_held_out:
        return
    verdicts = Verdicts()
    verdicts.at_least("% of sure warnings right", percent(sure, "right", "runs"), 85)
    verdicts.at_least("% caught by sure warnings", percent(sure, "caught", "chases"), 35)
    verdicts.at_least("% of all warnings right", percent(every, "right", "runs"), 68)
    verdicts.at_least("% caught by any warning", percent(every, "caught", "chases"), 68)
    verdicts.at_least("% pure", percent(every, "pure", "caught"), 90)
    verdicts.exit()


if __name__ == "__main__":
    main(sys.argv[1:])
