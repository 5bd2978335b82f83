"""Which foretells later fixes to a stretch of work, its smoothness or its Vibe Score?

    python -m benchmarks.later_fixes REPOSITORY...

Both are taken a day after the stretch, when its session settles. The stretch is "fixed later" if,
in the 14 days after that, a commit whose subject says "fix" replaces any of its lines.
docs/score.md has the figures for these GitHub repositories, most of them written with agents:

    Aider-AI/aider@5dc9490, AutoMaker-Org/automaker@299b838, badlogic/pi-mono@83378aa,
    BaptTF/vps-infra@e2250ce, BIDEquity/outbid-dirigent@d532951,
    Dicklesworthstone/mcp_agent_mail@b3e2c9f, eitatech/gatomia-vscode@acad551,
    EmilStenstrom/justhtml@13ab469, entireio/cli@f446dcf, EntityProcess/agentv@58f316c,
    git-ai-project/git-ai@55a1d72, haxllo/nex@303d79e, hutusi/amytis@34829e4,
    raman325/lock_code_manager@0420a65, Safecast/safecast-new-map@d2bbede, samcat116/strato@2545d6c,
    shaheislam/dotfiles@1a88ce3, steipete/CodexBar@27c7f33, steveyegge/gastown@a8bd79b,
    thedotmack/claude-mem@e2d1df5

Six more were tried, and had too few fixed or unfixed stretches to count.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from vibe_hooks.clock import DAY
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, read_history
from vibe_hooks.levels.estimates import mean
from vibe_hooks.sessions.gathering import FEWEST_COMMITS, session_of
from vibe_hooks.sessions.outcomes import course_of, smoothness_of
from vibe_hooks.settings import Settings
from vibe_hooks.signals.smoothness import LASTING
from vibe_hooks.signals.stretches import stretches, velocity
from vibe_hooks.signals.subjects import Subject

FOLLOWED = 14 * DAY
SIZE_CLASSES = 5
FEWEST_OF_EACH = 10  # fixed and unfixed stretches, for a history to count


class Stretch(NamedTuple):
    """What was known of a stretch after a day, and whether it was fixed after that."""

    smoothness: float
    vibe_score: float
    spiral_share: float
    lines_kept: float
    pace: float
    lines: int  # still standing, so that a fix could replace them
    fixed: bool


# Each is higher where it expects a fix.
FORECASTS = {
    "smoothness": lambda stretch: -stretch.smoothness,
    "Vibe Score": lambda stretch: -stretch.vibe_score,
    "spirals alone": lambda stretch: stretch.spiral_share,
    "lost lines alone": lambda stretch: -stretch.lines_kept,
    "size alone": lambda stretch: stretch.lines,
}


def judged_stretches(path: str) -> Iterator[Stretch]:
    history = read_history(Repository.discover(path), Settings(), Selection())
    fixes = {commit.time for commit in history.commits if Subject(commit.subject).fixes}
    last = max(commit.time for commit in history.commits)
    writings = defaultdict(list)
    for writing in history.writings:
        writings[writing.commit.id].append(writing)
    for commits in stretches(history.commits):
        due = commits[-1].time + LASTING
        if len(commits) < FEWEST_COMMITS or due + FOLLOWED > last:
            continue
        written = [writing for commit in commits for writing in writings[commit.id]]
        gone = sum(n for each in written for at, n in (each.lost + each.moved).items() if at <= due)
        lines = sum(each.added for each in written) - gone
        session = session_of(commits, history)
        if not lines or not session.result:
            continue
        course = course_of(session)
        losses = {time for each in written for time in each.lost if due < time <= due + FOLLOWED}
        yield Stretch(
            smoothness=smoothness_of(session),
            vibe_score=session.result.score,
            spiral_share=course.spiral_share,
            lines_kept=course.lines_kept,
            pace=velocity(commits),
            lines=lines,
            fixed=not fixes.isdisjoint(losses),
        )


def auc(found: list[Stretch], forecast: str, classes: int = 1) -> float:
    """Of the pairs of a fixed and an unfixed stretch in one class of size, the share put in order.

    A tie counts half, so chance is 0.5.
    """
    lines = np.array([stretch.lines for stretch in found])
    size = np.searchsorted(np.quantile(lines, np.arange(1, classes) / classes), lines)
    fixed = np.array([stretch.fixed for stretch in found])
    values = np.array([FORECASTS[forecast](stretch) for stretch in found])
    order = np.sign(np.subtract.outer(values[fixed], values[~fixed]))
    return (1 + order[np.equal.outer(size[fixed], size[~fixed])].mean()) / 2


def show_mean(what: str, by_history: list[float]) -> None:
    """Each history counts once, as the stretches of one are alike."""
    estimate = mean(by_history, range(len(by_history)))
    interval = "{:.3f} to {:.3f}".format(*estimate.interval) if estimate.interval else "none"
    print(f"  {what:32}{estimate.value:7.3f}   95% interval {interval}")


def main(paths: list[str]) -> None:
    histories = []
    print(f"{'':20} stretches fixed   AUC: smoothness, Vibe Score; the same at like size")
    for path in paths:
        found = list(judged_stretches(path))
        fixed = sum(stretch.fixed for stretch in found)
        row = f"{os.path.basename(os.path.abspath(path)):20}{len(found):10}{fixed:6}"
        if min(fixed, len(found) - fixed) < FEWEST_OF_EACH:
            print(f"{row}   too few, left out", flush=True)
            continue
        histories.append(found)
        both = [auc(found, name, n) for n in (1, SIZE_CLASSES) for name in list(FORECASTS)[:2]]
        print(row, *(f"{figure:8.2f}" for figure in both), flush=True)
    if not histories:
        sys.exit(__doc__)
    for title, classes in (("any two stretches", 1), ("two of like size", SIZE_CLASSES)):
        print(f"Mean AUC of {len(histories)} histories, {title} (chance: 0.5)")
        aucs = {name: [auc(found, name, classes) for found in histories] for name in FORECASTS}
        for name, figures in aucs.items():
            show_mean(name, figures)
        show_mean("smoothness less Vibe Score", np.subtract(aucs["smoothness"], aucs["Vibe Score"]))
    print("Mean rank correlation with commits an hour (chance: 0)")
    for name in ("smoothness", "vibe_score"):
        columns = [[(getattr(each, name), each.pace) for each in found] for found in histories]
        show_mean(name.replace("_", " "), [spearmanr(rows).statistic for rows in columns])


if __name__ == "__main__":
    main(sys.argv[1:])
