"""How often `research harness --data` says ROBUST, on simulated tables with and without an effect.

Usage: python benchmarks/harness.py [TABLES_A_ROW]
"""

import sys

import numpy as np

from vibe_hooks.inputs.table import parse_table
from vibe_hooks.research.data.estimation import estimate

# The exposure and the outcome without any effect, from the confounders and two kinds of noise.
KINDS = {
    "no confounding": lambda age, site, a, b: (a, b),
    "linear confounding": lambda age, site, a, b: (0.4 * age + a, 0.4 * (age + site) + b),
    "curved confounding": lambda age, site, a, b: (0.4 * age**2 + a, 0.4 * age**2 + b),
    "kinked confounding": lambda age, site, a, b: (np.abs(age) + a, np.abs(age) + b),
    "uneven spread": lambda age, site, a, b: (a, b * (0.2 + np.abs(a))),
    "skewed outcome": lambda age, site, a, b: (a, np.exp(b)),
    "two arms": lambda age, site, a, b: (0.4 * age + a > 0.5, 0.3 * age + b),
}


def is_robust(kind, rows, effect, seed):
    chance = np.random.default_rng(seed)
    age, first, second = chance.normal(size=(3, rows))
    site = chance.integers(3, size=rows)
    exposure, outcome = KINDS[kind](age, site, first, second)
    outcome = outcome + effect * exposure / exposure.std() * outcome.std()
    cells = zip(exposure.astype(float), outcome, age, site, strict=True)
    text = "x,y,age,site\n" + "".join(f"{x},{y},{a},s{s}\n" for x, y, a, s in cells)
    found = estimate(parse_table(text, "simulated.csv"), "x", "y", ["age", "site"])
    return found.verdict.verdict == "ROBUST"


def main(tables=300):
    print(f"{'Simulated':<20}{'rows':>6}{'no effect':>11}{'0.3 SD':>8}")
    for kind in KINDS:
        for rows in (60, 400):
            null = np.mean([is_robust(kind, rows, 0, seed) for seed in range(tables)])
            real = np.mean([is_robust(kind, rows, 0.3, seed) for seed in range(tables // 6)])
            print(f"{kind:<20}{rows:>6}{null:>11.1%}{real:>8.0%}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
