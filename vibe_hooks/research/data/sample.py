"""The columns that an analysis names, read from the rows that have all of them."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.inputs.table import Table
from vibe_hooks.research.data.columns import (
    Variable,
    categories_at,
    is_fixed_by,
    numbers_at,
    position_of,
    variable_at,
    varies,
)
from vibe_hooks.research.data.saved import Analysis
from vibe_hooks.text import listed, shell_word

_NAMES_OF_UNITS = frozenset(
    "id ids pid sid uid subject subj participant patient person individual respondent user "
    "customer student child animal mouse rat donor sample specimen family household litter cage "
    "tank plate batch plot block cluster site centre center clinic hospital ward school class "
    "classroom teacher firm company store village city county district region state country".split()
)
_NAMES_OF_PERIODS = ("year", "wave", "period")
_CODES_FOR_MISSING = (-9999, -999, -99, 99, 999, 9999, 99999)
_DECIMAL_MARKS = {"point": ".", "comma": ","}


class StudyData(NamedTuple):
    """The variables of an analysis. `rows` marks the table's rows that they come from."""

    #: With the columns' names as the table spells them.
    analysis: Analysis
    exposure: Variable
    outcome: Variable
    confounders: list[Variable]
    cluster: Variable | None
    rows: NDArray[np.bool_]
    #: How many values each column lacks, by its name.
    missing: dict[str, int]
    #: The confounders of whole numbers that may be codes as well as quantities.
    possible_codes: tuple[str, ...]
    #: Those of them whose names say that they are codes.
    likely_codes: tuple[str, ...]
    #: The positions of the columns that are known not to name a subject or a site.
    measured: set[int]

    def confounders_with_codes(self, codes: Collection[str]) -> list[Variable]:
        """With those that are named read as categories."""
        confounders = []
        for confounder in self.confounders:
            if confounder.name in codes:
                confounder = confounder.as_categories()
            confounders.append(confounder)
        return confounders


def read_sample(table: Table, asked: Analysis) -> StudyData:
    """`ValueError` if the columns allow no estimate."""
    if not table.size:
        raise InputError(table.name, None, "the table has no rows", "Export it again.")
    analysis = _as_the_table_spells_it(table, asked)
    names = [analysis.exposure, analysis.outcome, *analysis.adjust]
    if len(set(names)) < len(names) or analysis.cluster == analysis.outcome:
        raise ValueError("a column is named twice")
    variables = [_variable(table, name, analysis) for name in names]
    if analysis.cluster:
        variables.append(categories_at(table, position_of(table, analysis.cluster)))
    rows = np.ones(table.size, dtype=bool)
    missing = {}
    for variable in variables:
        is_known = ~np.isnan(variable.values)
        if not is_known.any():
            raise ValueError(f"{variable.name} is empty")
        missing[variable.name] = table.size - int(is_known.sum())
        rows &= is_known
    if not rows.any():
        raise ValueError("no row has all of these columns")
    exposure, outcome, *confounders = (variable.in_rows(rows) for variable in variables)
    cluster = None
    if analysis.cluster:
        cluster = confounders.pop()
    _refuse_unfit(exposure)
    _refuse_unfit(outcome)
    codes = [each for each in confounders if _may_be_code(each, analysis)]
    return StudyData(
        analysis=analysis,
        exposure=exposure,
        outcome=outcome,
        confounders=confounders,
        cluster=cluster,
        rows=rows,
        missing=missing,
        possible_codes=tuple(each.name for each in codes),
        likely_codes=tuple(each.name for each in codes if _is_likely_code(each, exposure)),
        measured={position_of(table, name) for name in (*names[:2], *analysis.numeric)},
    )


def _as_the_table_spells_it(table: Table, asked: Analysis) -> Analysis:
    def spelled(name: str) -> str:
        return table.header.cells[position_of(table, name)]

    def each_spelled(words: tuple[str, ...]) -> tuple[str, ...]:
        """A word may list several columns with commas."""
        names = []
        for word in words:
            if table.find(word) is None:
                names += [name.strip() for name in word.split(",") if name.strip()]
            else:
                names.append(word)
        return tuple(map(spelled, names))

    analysis = asked._replace(
        exposure=spelled(asked.exposure),
        outcome=spelled(asked.outcome),
        adjust=each_spelled(asked.adjust),
        categorical=tuple(sorted(set(each_spelled(asked.categorical)))),
        numeric=tuple(sorted(set(each_spelled(asked.numeric)))),
    )
    if asked.cluster:
        analysis = analysis._replace(cluster=spelled(asked.cluster))
    used = {analysis.exposure, analysis.outcome, analysis.cluster, *analysis.adjust}
    for name in analysis.categorical:
        if name in analysis.numeric:
            raise VibeError(f"{name} is given as both --categorical and --numeric. Choose one.")
        if name not in used:
            raise VibeError(f"--categorical {name} has no effect. Add {name} to --adjust too.")
    return analysis


def _variable(table: Table, name: str, analysis: Analysis) -> Variable:
    at = position_of(table, name)
    decimal = _DECIMAL_MARKS.get(analysis.decimal or "")
    if name in analysis.categorical:
        return categories_at(table, at)
    if name in analysis.numeric:
        return numbers_at(table, at, decimal)
    variable = variable_at(table, at, decimal)
    if not variable.levels and not names_a_unit(name):
        _refuse_code_for_missing(table, variable)
    return variable


def _refuse_code_for_missing(table: Table, variable: Variable) -> None:
    """Surveys write -99 or 999 for no answer. It shows by lying far from every other value."""
    known = variable.values[~np.isnan(variable.values)]
    is_code = np.isin(known, _CODES_FOR_MISSING)
    others = known[~is_code]
    if not varies(others):
        return
    low, high = others.min(), others.max()
    for code in np.unique(known[is_code]):
        if code < low - (high - low) or code > high + (high - low) or code < 0 <= low:
            problem = f"in column {variable.name}, {code:g} looks like a code for a missing value"
            fix = f"Empty those cells, or give --numeric {shell_word(variable.name)} if it is real."
            raise InputError(table.name, None, problem, fix)


def names_a_unit(name: str) -> bool:
    """`site`, `patient_id` and `SubjectNo` do, but `patient_age` does not."""
    words = re.findall(r"[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if len(words) > 1 and words[-1] in ("no", "nr", "num", "number", "code", "name"):
        words.pop()
    return bool(words) and words[-1] in _NAMES_OF_UNITS


def _refuse_unfit(variable: Variable) -> None:
    if not varies(variable.values):
        raise ValueError(f"{variable.name} has only one value")
    if len(variable.levels) > 2:
        kinds = f"{len(variable.levels)} categories as written ({listed(variable.levels, 4)})"
        raise ValueError(f"{variable.name} has {kinds}, and needs numbers or two categories")


def _may_be_code(confounder: Variable, analysis: Analysis) -> bool:
    """With two values both readings agree, and a code that never repeats groups nothing."""
    if analysis.is_trial or confounder.levels or confounder.name in analysis.numeric:
        return False
    if not confounder.is_whole and not names_a_unit(confounder.name):
        return False
    return 2 < len(np.unique(confounder.values)) < len(confounder.values)


def _is_likely_code(confounder: Variable, exposure: Variable) -> bool:
    """It must also leave rows that differ in their exposure."""
    if not names_a_unit(confounder.name) and confounder.name.lower() not in _NAMES_OF_PERIODS:
        return False
    groups = confounder.as_categories().codes
    return 2 * (groups.max() + 1) <= len(groups) and not is_fixed_by(groups, exposure.values)
