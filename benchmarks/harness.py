"""How often `research harness --data` says ROBUST, on simulated tables with and without an effect.

No option says which columns are codes or clusters. Trials get --randomised, and panels
--about adjusted.

Usage: python -m benchmarks.harness [TABLES_A_DESIGN [WORD_IN_THE_DESIGNS_NAME]]
"""

import sys
from functools import partial

import numpy as np

from benchmarks.timing import Verdicts
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.research.data.estimation import estimate, prepare
from vibe_hooks.research.data.saved import Analysis

EFFECT = 0.5  # standard deviations of the outcome for one of the exposure
MOST_FALSE = 7  # per cent

# The exposure and the outcome without any effect, from the confounders and two kinds of noise.
SHAPES = {
    "no confounding": lambda age, site, a, b: (a, b),
    "linear confounding": lambda age, site, a, b: (0.4 * age + a, 0.4 * (age + site) + b),
    "curved confounding": lambda age, site, a, b: (0.4 * age**2 + a, 0.4 * age**2 + b),
    "kinked confounding": lambda age, site, a, b: (np.abs(age) + a, np.abs(age) + b),
    "uneven spread": lambda age, site, a, b: (a, b * (0.2 + np.abs(a))),
    "skewed outcome": lambda age, site, a, b: (a, np.exp(b)),
    "two arms": lambda age, site, a, b: (0.4 * age + a > 0.5, 0.3 * age + b),
}


def independent_rows(shape, rows, chance):
    age, first, second = chance.normal(size=(3, rows))
    site = chance.integers(3, size=rows)
    x, y = SHAPES[shape](age, site, first, second)
    columns = {"x": x, "y": y, "age": np.round(45 + 10 * age), "site": [f"s{s}" for s in site]}
    return columns, Analysis("x", "y", ("age", "site"))


def coded_sites(sites, rows, chance):
    site = chance.integers(sites, size=rows)
    shared = 0.7 * chance.normal(size=sites)[site]
    x, y = shared + chance.normal(size=(2, rows))
    columns = {"x": x, "y": y, "z": site + 1, "age": chance.integers(20, 70, size=rows)}
    return columns, Analysis("x", "y", ("z", "age"))


def repeated_rows(name, sizes, varies_within, resemblance, chance, *, is_trial=False):
    unit = chance.permutation(np.repeat(chance.permutation(len(sizes)), sizes))
    x = (unit % 2) + varies_within * chance.normal(size=len(unit))
    own = np.sqrt(1 - resemblance) * chance.normal(size=len(unit))
    y = np.sqrt(resemblance) * chance.normal(size=len(sizes))[unit] + own
    age = chance.integers(20, 70, size=len(sizes))[unit]
    columns = {"x": x, "y": y, name: unit, "age": age}
    if is_trial:
        return columns, Analysis("x", "y", randomised=True)
    return columns, Analysis("x", "y", ("age",))


def panel(name, units, years, chance):
    """Half of the units adopt a policy in some year, and each unit's outcome drifts."""
    unit, year = np.divmod(np.arange(units * years), years)
    start = chance.integers(2, years - 1, size=units) + years * (np.arange(units) % 2)
    drift = chance.normal(size=(units, years))
    for at in range(1, years):
        drift[:, at] += 0.8 * drift[:, at - 1]
    y = drift.ravel() + chance.normal(size=units)[unit] + 0.1 * year
    columns = {"x": year >= start[unit], "y": y, name: unit + 1, "year": 2000 + year}
    return columns, Analysis("x", "y", (name, "year"), about="adjusted")


def trial(rows, is_binary, chance):
    y = chance.normal(size=rows)
    columns = {"x": np.arange(rows) % 2, "y": np.exp(y), "site": chance.integers(12, size=rows)}
    if is_binary:
        columns["y"] = y > 0.5
    return columns, Analysis("x", "y", randomised=True)


UNEVEN = [4, 6, 8, 10, 15, 20, 30, 60] * 3
DESIGNS = {
    "5 coded sites, 200 rows": partial(coded_sites, 5, 200),
    "60 coded sites, 600 rows": partial(coded_sites, 60, 600),
    "120 coded sites, 150 rows": partial(coded_sites, 120, 150),
    "150 coded sites, 300 rows": partial(coded_sites, 150, 300),
    "clusters: 12 subjects of 30 rows": partial(repeated_rows, "subject", [30] * 12, 0, 0.5),
    "clusters: 100 pairs, column named k": partial(repeated_rows, "k", [2] * 100, 0, 0.5),
    "clusters: 24 uneven, column named k": partial(repeated_rows, "k", UNEVEN, 0, 0.3),
    "clusters: 30 faint, column named k": partial(repeated_rows, "k", [20] * 30, 0, 0.04),
    "clusters: 30, exposure varies within": partial(repeated_rows, "k", [20] * 30, 0.5, 0.3),
    "panel: 40 states, 10 years": partial(panel, "state", 40, 10),
    "panel: 40 units, column named k": partial(panel, "k", 40, 10),
    "trial: 100 rows, skewed outcome": partial(trial, 100, False),
    "trial: 200 rows, yes or no": partial(trial, 200, True),
    "trial: 20 schools": partial(repeated_rows, "school", [25] * 20, 0, 0.1, is_trial=True),
    **{
        f"{shape}, {rows} rows": partial(independent_rows, shape, rows)
        for shape in SHAPES
        for rows in (60, 400)
    },
}


def is_robust(design, effect, seed):
    columns, analysis = DESIGNS[design](np.random.default_rng(seed))
    x, y = np.array([columns["x"], columns["y"]], dtype=float)
    columns |= {"x": x, "y": y + effect * x / x.std() * y.std()}
    rows = [columns, *zip(*columns.values(), strict=True)]
    text = "\n".join(",".join(map(str, row)) for row in rows)
    prepared = prepare(parse_table(text, "simulated.csv"), analysis)
    return estimate(prepared).verdict.verdict == "ROBUST"


def main(tables="200", word=""):
    verdicts = Verdicts()
    for design in DESIGNS:
        if word in design:
            false = [is_robust(design, 0, seed) for seed in range(int(tables))]
            true = [is_robust(design, EFFECT, seed) for seed in range(int(tables) // 4)]
            name = f"{design} (finds {np.mean(true):.0%} of true ones)"
            verdicts.at_most(f"{name}: % of null", 100 * np.mean(false), MOST_FALSE)
    verdicts.exit()


if __name__ == "__main__":
    main(*sys.argv[1:])
