"""How fast the advice learns, in a seeded simulation: `python -m benchmarks.learning [USERS]`.

The users commit at very different paces, and the model sees only what the product makes of their
commits. Exits 1 if a target is missed. docs/levels.md explains the figures.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from itertools import cycle
from statistics import fmean

import numpy as np

from benchmarks.paced_work import PacedWork
from benchmarks.simulated_users import FITS, USERS, WORLDS, as_answers, noise_metrics
from benchmarks.timing import Verdicts
from vibe_hooks.instruments.baseline import GradientStep
from vibe_hooks.levels.advice import capped, forecast, recommend
from vibe_hooks.levels.formula import Answers, ceiling, first_advice, formula_level
from vibe_hooks.levels.model import learn
from vibe_hooks.levels.samples import Sample

SESSIONS = (10, 30, 100)
TASKS = 150
PACES = (1, 5, 20, 60)  # minutes between commits


def simulate(world, user, work, random):
    """One user's figures on fresh tasks. Advice is right if it is the true level, capped."""
    sessions, scored = [], []
    for truly in world.sessions(random, user, max(SESSIONS)):
        smoothness, spiral, unseen, vibe_score = work.judge(truly.smoothness, random.random())
        sessions.append(replace(truly, smoothness=smoothness, had_trouble=spiral, unseen=unseen))
        scored.append(replace(truly, smoothness=vibe_score))
    tasks = world.tasks(random, TASKS)
    answers = as_answers(tasks)
    metrics = [noise_metrics(random) for _ in answers]
    truth = world.true_probabilities(user, tasks)
    capped_truth = list(map(capped, truth, map(ceiling, answers)))

    def advice(probabilities):
        return list(map(forecast, map(capped, probabilities, map(ceiling, answers))))

    def held(true_rows, runs):
        pairs = zip(true_rows, runs, strict=True)
        return fmean(row[low : high + 1].sum() for row, (low, high) in pairs)

    def accuracy(levels):
        return held(capped_truth, [(level, level) for level in levels])

    figures = {
        "formula": accuracy(map(first_advice, answers)),
        "true": accuracy(each.level for each in advice(truth)),
    }
    for count in SESSIONS:
        probabilities = learn(sessions[:count]).probabilities(answers, metrics)
        refit = advice(probabilities)
        figures[f"refit {count}"] = accuracy(each.level for each in refit)
        figures[f"cover {count}"] = held(capped_truth, [each.interval for each in refit])
        figures[f"width {count}"] = fmean(1 + np.ptp(each.interval) for each in refit)
    by_score = advice(learn(scored).probabilities(answers, metrics))
    figures["score"] = accuracy(each.level for each in by_score)
    step = GradientStep()
    step.learn(sessions)
    figures["step"] = accuracy(each.level for each in advice(step.probabilities(answers, metrics)))
    return figures


def mean_of(rows):
    return {name: fmean(row[name] for row in rows) for name in rows[0]}


def closed(row, count):
    return (row[f"refit {count}"] - row["formula"]) / (row["true"] - row["formula"])


def coverage(row):
    return min(row[f"cover {count}"] for count in SESSIONS)


def show(name, row, differs=True):
    columns = ("formula", "step", "score", *(f"refit {count}" for count in SESSIONS), "true")
    gaps = "".join(f"{closed(row, count):6.0%}" for count in SESSIONS[1:]) if differs else " " * 12
    print(f"{name:42}{''.join(f'{row[c]:6.2f}' for c in columns)}{gaps}{coverage(row):7.0%}")


def raised_on_irreversible_tasks(random):
    """After 100 smooth sessions, on how many irreversible tasks is the advice higher?"""
    tasks = [Answers(-2, *rest[1:]) for rest in as_answers(WORLDS["any task"].tasks(random, 100))]
    smooth = [Sample(str(n), n, task, ceiling(task), 0.97) for n, task in enumerate(tasks)]
    return sum(recommend(task, smooth).level > formula_level(task) for task in tasks)


def main(users):
    print(f"Simulated accuracy; {users} users of each kind in each world")
    print("After 100 sessions: `step` by the gradient step, `score` by a refit to the Vibe Score")
    print(f"{'':42}  form  step score    10    30   100  true gap30 gap100 cover")
    works = {pace: PacedWork(pace) for pace in PACES}
    cells, paces = defaultdict(dict), defaultdict(list)
    for w, (place, world) in enumerate(WORLDS.items()):
        print(place)
        for k, (kind, make) in enumerate(USERS.items()):
            rows = []
            for number, pace in zip(range(users), cycle(PACES)):
                random = np.random.default_rng([w, k, number])
                rows.append(simulate(world, make(random), works[pace], random))
                paces[pace, kind != FITS].append(rows[-1])
            cells[kind][place] = mean_of(rows)
            show(f"  {kind}", cells[kind][place], kind != FITS)
    print("all worlds")
    kinds = {kind: mean_of(list(rows.values())) for kind, rows in cells.items()}
    for kind, row in kinds.items():
        show(f"  {kind}", row, kind != FITS)
    differing = [row for kind, row in kinds.items() if kind != FITS]
    show("  all who differ", mean_of(differing))

    by_pace = {key: mean_of(rows) for key, rows in sorted(paces.items())}
    print("by pace")
    for (pace, differs), row in by_pace.items():
        show(f"  every {pace} min, {'all who differ' if differs else FITS}", row, differs)

    every = [row for rows in cells.values() for row in rows.values()]
    losses = [r["formula"] - r[f"refit {n}"] for r in cells[FITS].values() for n in SESSIONS]
    verdicts = Verdicts()
    for count, share in ((30, 0.5), (100, 0.75)):
        least = min(closed(row, count) for row in differing)
        verdicts.at_least(f"gap closed after {count} sessions, least of any kind", least, share)
        least = min(closed(row, count) for (_, differs), row in by_pace.items() if differs)
        verdicts.at_least(f"gap closed after {count} sessions, least of any pace", least, share)
    verdicts.at_most("accuracy lost where the formula fits, most", max(losses), 0.05)
    fitting = [row for (_, differs), row in by_pace.items() if not differs]
    losses = [row["formula"] - row[f"refit {count}"] for row in fitting for count in SESSIONS]
    verdicts.at_most("the same, most of any pace", max(losses), 0.05)
    verdicts.at_least("coverage, least", min(map(coverage, every)), 0.9)
    for count in SESSIONS:
        verdicts.note(f"levels in an interval after {count}", mean_of(every)[f"width {count}"])
    raised = raised_on_irreversible_tasks(np.random.default_rng(0))
    verdicts.at_most("irreversible tasks raised by 100 smooth sessions", raised, 0)
    verdicts.exit()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
