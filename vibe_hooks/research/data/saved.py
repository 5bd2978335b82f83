"""The result that `research harness --data` saves, read back as a value.

The commit hook reads results too, so this module keeps to the standard library.
"""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.research.data.verdict import LEVELS, SIGNIFICANCE, Effect, judge
from vibe_hooks.research.project import Project
from vibe_hooks.text import shell_word

DIGEST = "digest"


class Analysis(NamedTuple):
    """What the user asked of a table. The fields are the options of `research harness`."""

    exposure: str
    outcome: str
    adjust: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    cluster: str | None = None
    independent: bool = False
    randomised: bool = False
    about: str = "raw"
    #: `point` or `comma`, for columns that do not show their decimal mark.
    decimal: str | None = None

    @property
    def level(self) -> str:
        """The level whose effect a claim states."""
        if self.about == "adjusted":
            return "conditioned"
        return "raw"

    @property
    def is_trial(self) -> bool:
        """Whether the raw effect and the placebo alone decide."""
        return self.randomised and self.about == "raw"


class Slope(NamedTuple):
    """An effect for one unit of the exposure, with its 95% interval, from `n` rows."""

    effect: float
    ci_lower: float
    ci_upper: float
    p_value: float
    n: int

    def as_effect(self) -> Effect:
        return Effect(self.effect, is_clear=self.p_value <= SIGNIFICANCE)


class SavedResult(NamedTuple):
    """One analysis of one version of a table."""

    #: The table's path from the top of the work tree, and the hash of its bytes.
    table: str
    table_digest: str
    analysis: Analysis
    verdict: str
    reason: str
    meaning: str
    estimates: dict[str, Slope]
    #: For the exposure and the outcome, if they are categories: the baseline, then the other.
    categories: dict[str, tuple[str, ...]]
    #: Whether somebody changed the file after the harness wrote it.
    edited: bool

    @property
    def level(self) -> str:
        return self.analysis.level

    @property
    def estimate(self) -> Slope:
        """The one that a claim states."""
        return self.estimates[self.level]


def read_result(values: Any) -> SavedResult | None:
    """None unless this parsed JSON is a result of the harness."""
    try:
        [(table, table_digest)] = values["inputs"].items()
        result = SavedResult(
            table=table,
            table_digest=str(table_digest),
            analysis=_analysis(values),
            verdict=str(values["verdict"]),
            reason=str(values["reason"]),
            meaning=str(values["meaning"]),
            estimates={level: _estimate(values["estimates"][level]) for level in LEVELS},
            categories=_categories(values),
            edited=False,
        )
        return result._replace(edited=_is_edited(values, result))
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        return None


def saved_results(project: Project) -> dict[str, SavedResult]:
    """Every result in the research folder, by its path from the top."""
    names = project.glob("harness-*.json", "*/harness-*.json")
    project.prefetch(names)
    results = {}
    for name in names:
        try:
            result = read_result(parse_json(project.read_text(name, MEGABYTE) or "", name))
        except InputError:
            continue
        if result:
            results[project.path(name)] = result
    return results


def repeat_command(path: str) -> str:
    """The command that computes a saved result again, in its place."""
    return f"vibe-hooks research harness --repeat {shell_word(path)}"


def digest_of_fields(fields: Mapping[str, Any]) -> str:
    """The same however the file is indented or its keys are ordered."""
    import hashlib

    content = {key: value for key, value in fields.items() if key not in (DIGEST, "schema_version")}
    # Formatters differ in whether they write 0.0 or 0.
    as_floats = json.loads(json.dumps(content), parse_int=float)
    return "sha256:" + hashlib.sha256(json.dumps(as_floats, sort_keys=True).encode()).hexdigest()


def _analysis(values: Mapping[str, Any]) -> Analysis:
    """Release 0.2.0 had no options, so its results get the defaults."""
    options = values.get("options", {})
    return Analysis(
        exposure=str(values["exposure"]),
        outcome=str(values["outcome"]),
        adjust=tuple(map(str, values["adjust"])),
        categorical=tuple(map(str, options.get("categorical", ()))),
        numeric=tuple(map(str, options.get("numeric", ()))),
        cluster=_text(options.get("cluster")),
        independent=bool(options.get("independent")),
        randomised=bool(values.get("randomised")),
        about=str(values.get("about", "raw")),
        decimal=_text(options.get("decimal")),
    )


def _text(value: Any) -> str | None:
    if value is None:
        return None
    return str(value)


def _estimate(values: Mapping[str, Any]) -> Slope:
    effect, lower, upper, p_value, rows = (float(values[key]) for key in Slope._fields)
    return Slope(effect, lower, upper, p_value, int(rows))


def _categories(values: Mapping[str, Any]) -> dict[str, tuple[str, ...]]:
    found = {}
    for column in values.get("columns", ()):
        if column["role"] in ("exposure", "outcome") and column["categories"]:
            found[column["role"]] = tuple(map(str, column["categories"]))
    return found


def _is_edited(values: Mapping[str, Any], result: SavedResult) -> bool:
    if DIGEST in values or "options" in values:
        return bool(values.get(DIGEST) != digest_of_fields(values))
    return not _agrees_with_itself(values, result)


def _agrees_with_itself(values: Mapping[str, Any], result: SavedResult) -> bool:
    """Results of release 0.2.0 have no digest, but they state each effect in three ways."""
    for level, estimate in result.estimates.items():
        middle = (estimate.ci_lower + estimate.ci_upper) / 2
        rounding = 1e-6 * abs(estimate.ci_upper - estimate.ci_lower)
        is_centred = math.isclose(middle, estimate.effect, rel_tol=1e-6, abs_tol=rounding)
        if values.get(level) != estimate.effect or not is_centred:
            return False
    if result.verdict != "ROBUST":
        return True
    effects = [estimate.as_effect() for estimate in result.estimates.values()]
    return judge(effects).verdict == "ROBUST" and bool(values["placebo"]["passed"])
