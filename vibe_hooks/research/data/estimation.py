"""The confounder harness on a table: the raw, conditioned and matched effect, and a placebo.

Where a table can be read in several ordinary ways, the effect must survive each of them.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import Table
from vibe_hooks.research.data.clusters import Clustering, find_clusterings
from vibe_hooks.research.data.columns import Groups, is_fixed_by
from vibe_hooks.research.data.levels import Matching, conditioned_fit, matched_fit
from vibe_hooks.research.data.placebo import Placebo, placebo_of
from vibe_hooks.research.data.sample import StudyData, read_sample
from vibe_hooks.research.data.saved import Analysis, Slope
from vibe_hooks.research.data.verdict import SIGNIFICANCE, HarnessVerdict, judge

# Each category uses up one row's worth of comparisons. Matched pairs use up half of them.
_MOST_USED_UP = 0.6
# With fewer, even an effect that every cluster shows could be chance.
_FEWEST_CLUSTERS = 6


class TableReading(NamedTuple):
    """One way to read the table."""

    #: The confounders of whole numbers that are taken for codes.
    codes: tuple[str, ...] = ()
    clustering: Clustering | None = None


class PreparedAnalysis(NamedTuple):
    """All that is needed of a table, so that a large one need not stay in memory."""

    table_name: str
    sample: StudyData
    readings: list[TableReading]


class Fitted(NamedTuple):
    """What one reading gives."""

    reading: TableReading
    estimates: dict[str, Slope]
    matching: Matching
    placebo: Placebo | None
    verdict: HarnessVerdict


class Estimation(NamedTuple):
    """What the harness found. `fitted` is the reading that failed, or else the first."""

    sample: StudyData
    fitted: Fitted
    #: The other readings that the effect survived.
    survived: list[TableReading]
    #: The columns of whole numbers on whose reading the verdict may depend.
    doubted_codes: tuple[str, ...] = ()

    @property
    def verdict(self) -> HarnessVerdict:
        return self.fitted.verdict


def prepare(table: Table, analysis: Analysis) -> PreparedAnalysis:
    try:
        sample = read_sample(table, analysis)
        readings = list(_readings(sample, _clusterings(table, sample)))
    except ValueError as error:
        raise _no_estimate(table.name, error) from None
    return PreparedAnalysis(table.name, sample, readings)


def _no_estimate(name: str, error: ValueError) -> InputError:
    fix = "Choose other columns, or fewer to adjust for."
    return InputError(name, None, f"no effect can be estimated: {error}", fix)


def estimate(
    prepared: PreparedAnalysis, on_step: Callable[[str], None] = lambda step: None
) -> Estimation:
    """`on_step` is told what is being worked on."""
    sample = prepared.sample
    first, *others = prepared.readings
    on_step("Estimating the effects")
    try:
        fitted = _fit(sample, first, with_placebo=True)
    except ValueError as error:
        raise _no_estimate(prepared.table_name, error) from None
    if fitted.verdict.verdict != "ROBUST":
        return Estimation(sample, fitted, [], first.codes)
    survived = []
    for number, reading in enumerate(others, 1):
        on_step(f"Trying other readings of the table: {number} of {len(others)}")
        try:
            other = _fit(sample, reading, with_placebo=reading.codes == first.codes)
        except ValueError as error:
            if _is_too_fine(sample, reading, first):
                continue
            return _failed(sample, fitted, "INCONCLUSIVE", str(error), reading, first)
        if objection := _objection(sample, other, fitted):
            other = _fit(sample, reading, with_placebo=True)
            return _failed(sample, other, *objection, reading, first)
        survived.append(reading)
    return Estimation(sample, fitted, survived)


def _failed(
    sample: StudyData,
    shown: Fitted,
    verdict: str,
    reason: str,
    reading: TableReading,
    first: TableReading,
) -> Estimation:
    """The reason goes on to say how the failing reading differs from the first."""
    as_codes = tuple(name for name in reading.codes if name not in first.codes)
    as_numbers = tuple(name for name in first.codes if name not in reading.codes)
    ways = []
    if as_codes:
        ways.append(f"{' and '.join(as_codes)} read as categories")
    if as_numbers:
        ways.append(f"{' and '.join(as_numbers)} read as numbers")
    if reading.clustering and reading.clustering is not first.clustering:
        ways.append(f"the rows clustered by {reading.clustering.name}")
    judged = HarnessVerdict(verdict, f"{reason}, with {' and '.join(ways)}", shown.verdict.kept)
    return Estimation(sample, shown._replace(verdict=judged), [], as_codes + as_numbers)


def _clusterings(table: Table, sample: StudyData) -> list[Clustering]:
    if sample.cluster:
        return [Clustering(sample.cluster.name, sample.cluster.codes)]
    if sample.analysis.independent:
        return []
    return find_clusterings(table, sample)


def _readings(sample: StudyData, clusterings: list[Clustering]) -> Iterator[TableReading]:
    """The first is the likeliest. The others change the codes, or the clusters."""
    likely, possible = sample.likely_codes, sample.possible_codes
    main = next((each for each in clusterings if each.is_evident), None)
    choices = [likely, possible]
    for name in possible:
        choices.append(tuple(each for each in possible if each == name or each in likely))
    for codes in dict.fromkeys([*choices, ()]):
        yield TableReading(codes, main)
    for clustering in clusterings:
        if clustering is not main:
            codes = tuple(each for each in possible if each == clustering.name or each in likely)
            yield TableReading(codes, clustering)


def _fit(sample: StudyData, reading: TableReading, with_placebo: bool) -> Fitted:
    """Each regression is dropped as soon as it has answered, since a large one takes memory."""
    exposure, outcome = sample.exposure.values, sample.outcome.values
    confounders = sample.confounders_with_codes(reading.codes)
    clusters: Groups | None = None
    if reading.clustering:
        clusters = reading.clustering.groups
    estimates = {
        "raw": conditioned_fit(exposure, outcome, []).estimate(clusters),
        "conditioned": conditioned_fit(exposure, outcome, confounders).estimate(clusters),
    }
    regression, rows, matching = matched_fit(exposure, outcome, confounders, clusters)
    matched_clusters = None
    if clusters is not None:
        matched_clusters = clusters[rows]
    estimates["matched"] = regression.estimate(matched_clusters)
    placebo = None
    if sample.analysis.is_trial:
        placebo = placebo_of(conditioned_fit(exposure, outcome, []), clusters)
    elif with_placebo:
        placebo = placebo_of(regression, matched_clusters)
    verdict = _verdict(sample.analysis, reading, estimates, placebo)
    return Fitted(reading, estimates, matching, placebo, verdict)


def _verdict(
    analysis: Analysis, reading: TableReading, estimates: dict[str, Slope], placebo: Placebo | None
) -> HarnessVerdict:
    if estimates[analysis.level].effect == 0:
        return HarnessVerdict("INCONCLUSIVE", f"there is no {analysis.level} effect", (0.0, 0.0))
    effects = [each.as_effect() for each in estimates.values()]
    verdict = judge(effects, analysis.about, analysis.randomised)
    if verdict.verdict != "ROBUST":
        return verdict
    if reading.clustering and reading.clustering.size < _FEWEST_CLUSTERS:
        reason = f"{reading.clustering.size} clusters are too few to rule out chance"
        return HarnessVerdict("INCONCLUSIVE", reason, verdict.kept)
    if placebo and placebo.p_value > SIGNIFICANCE:
        reason = f"a false exposure does as well {placebo.p_value:.0%} of the time"
        return HarnessVerdict("INCONCLUSIVE", reason, verdict.kept)
    return verdict


def _is_too_fine(sample: StudyData, reading: TableReading, first: TableReading) -> bool:
    """Whole numbers that seldom repeat, such as incomes, leave little to compare as codes.

    Such a reading can confirm nothing. A subject's age repeats in each of its rows, so there it
    is the subjects that count.
    """
    confounders = sample.confounders_with_codes(reading.codes)
    added = [each for each in confounders if each.name in set(reading.codes) - set(first.codes)]
    if not added:
        return False
    clustering = reading.clustering
    if clustering and clustering.name not in reading.codes:
        of_clusters = [each for each in added if is_fixed_by(clustering.groups, each.values)]
        if sum(len(each.levels) for each in of_clusters) > _MOST_USED_UP * clustering.size:
            return True
    used_up = sum(len(each.levels) for each in confounders)
    return used_up > _MOST_USED_UP * len(sample.exposure.values)


def _objection(sample: StudyData, other: Fitted, first: Fitted) -> tuple[str, str] | None:
    """The verdict and its reason, if another reading stands against the first."""
    found, rival = first.estimates["conditioned"], other.estimates["conditioned"]
    allows_the_effect = rival.ci_lower <= found.effect <= rival.ci_upper
    if allows_the_effect and _is_too_fine(sample, other.reading, first.reading):
        return None
    if other.verdict.verdict != "ROBUST":
        return other.verdict.verdict, other.verdict.reason
    if sample.analysis.about == "adjusted" and not 0.5 <= rival.effect / found.effect <= 2:
        change = f"from {found.effect:.3g} to {rival.effect:.3g}"
        return "INCONCLUSIVE", f"the adjusted effect goes {change}"
    return None
