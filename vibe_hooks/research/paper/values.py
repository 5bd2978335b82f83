"""The results that a paper can print by name, such as `C-001.effect`, rounded for print."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.research.data.saved import SavedResult, Slope, read_result
from vibe_hooks.research.data.sync import leaves_of
from vibe_hooks.research.files.keys import Key, locate, look_up
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.notebook import Notebook

PERCENT = "_percent"

_NUMBERED_LEVEL = re.compile(r"[.\[](\d+)(?:\]|(?=[.\[]|$))")
_MOST_OF_A_CLAIM = 200
_MOST_DECIMALS = 6


class UnknownResultError(LookupError):
    """A name that leads to no number. Its text is a clause that says why."""


class ResultValues:
    """Each value is plain text: `-0.42`, `2,892`, `3.1e-07`, `0.30 to 0.55`, `p < 0.001`."""

    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._of_claim: dict[str, dict[str, str]] = {}
        self._of_file: dict[str, dict[str, str]] = {}

    def all(self, wanted: Iterable[str], near: str) -> dict[str, str]:
        """The results of every claim that is alive, and those of `wanted` that exist."""
        values: dict[str, str] = {}
        for claim in self._notebook.ledger.claims:
            if not claim.is_killed:
                own = self._values_of(claim)
                names = (name for name in own if not name.endswith(PERCENT))
                for name in islice(names, _MOST_OF_A_CLAIM):
                    values[f"{claim.id}.{name}"] = own[name]
        for name in wanted:
            with suppress(UnknownResultError):
                values[name] = self.value(name, near)
        return values

    def value(self, name: str, near: str) -> str:
        """`C-001.n` is of a claim. `fit.raw.effect` is the key `fit.json#raw.effect`."""
        source, _, path = name.partition(".")
        if names_a_claim(name):
            return self._value_of_claim(source, path)
        try:
            whole = look_up(self._notebook.project, Key(f"{source}.json", ""), near)
        except InputError as error:
            raise UnknownResultError(error.problem) from None
        if whole.file not in self._of_file:
            self._of_file[whole.file] = _of_json(whole.value)
        if path not in self._of_file[whole.file]:
            raise UnknownResultError(f"{whole.file} has no number {path}")
        return self._of_file[whole.file][path]

    def file_of(self, name: str, near: str) -> str | None:
        """The result file that a name leads to. Of a claim's, the first."""
        source = name.partition(".")[0]
        if not names_a_claim(name):
            return locate(self._notebook.project, f"{source}.json", near)
        claim = self._notebook.claim(source)
        if claim is None or claim.is_killed:
            return None
        return next(iter(self._notebook.dossier.sources(claim).results), None)

    def _value_of_claim(self, spelled: str, path: str) -> str:
        claim = self._notebook.claim(spelled)
        if claim is None:
            raise UnknownResultError(f"the ledger has no claim {spelled}")
        if claim.is_killed:
            raise UnknownResultError(f"{claim.id} is {claim.standing} in the ledger")
        values = self._values_of(claim)
        if path not in values:
            raise UnknownResultError(f"the results that {claim.id} cites have no {path}")
        return values[path]

    def _values_of(self, claim: Claim) -> dict[str, str]:
        """Where two of its files have the same name for a number, the first one cited counts."""
        if claim.id not in self._of_claim:
            values: dict[str, str] = {}
            for content in self._notebook.dossier.sources(claim).results.values():
                values = _of_json(content) | values
            self._of_claim[claim.id] = values
        return self._of_claim[claim.id]


def names_a_claim(name: str) -> bool:
    source = name.partition(".")[0]
    return "." in name and claim_id(source) == source.upper()


def _of_harness(result: SavedResult) -> dict[str, str]:
    values = _of_estimate(result.estimate)
    for level, estimate in result.estimates.items():
        values |= {f"{level}.{name}": value for name, value in _of_estimate(estimate).items()}
    return values


def _of_estimate(estimate: Slope) -> dict[str, str]:
    """The interval's width sets the decimals of the effect and of both ends."""
    values = {}
    for suffix, factor in (("", 1), (PERCENT, 100)):
        width = factor * (estimate.ci_upper - estimate.ci_lower)
        effect, lower, upper = (_rounded(factor * each, width) for each in estimate[:3])
        values[f"effect{suffix}"] = effect
        values[f"ci_lower{suffix}"] = lower
        values[f"ci_upper{suffix}"] = upper
        values[f"interval{suffix}"] = f"{lower} to {upper}"
    values["n"] = _rounded(estimate.n)
    if estimate.p_value < 0.001:
        return values | {"p_value": "< 0.001", "p": "p < 0.001"}
    return values | {"p_value": f"{estimate.p_value:.3f}", "p": f"p = {estimate.p_value:.3f}"}


def _of_json(content: Any) -> dict[str, str]:
    """`ci[0]` is called `ci_0`, since Quarto cannot find a name that has a number as a level."""
    if result := read_result(content):
        return _of_harness(result)
    values = {}
    for path, value in leaves_of(content):
        if path and _is_number(value):
            name = _NUMBERED_LEVEL.sub(r"_\1", path)
            values[name] = _rounded(value)
            values[name + PERCENT] = _rounded(100.0 * value)
    return values


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(100.0 * value)


def _rounded(value: float, width: float = 0.0) -> str:
    """To two significant digits of its interval's width, or else to three of its own."""
    if isinstance(value, int):
        return f"{value:,}"
    if width > 0:
        decimals = 1 - math.floor(math.log10(width))
    elif value:
        decimals = 2 - math.floor(math.log10(abs(value)))
    else:
        decimals = 0
    if decimals > _MOST_DECIMALS and abs(value) < 0.001:
        return f"{value:.2e}"
    return f"{value:z,.{min(max(0, decimals), _MOST_DECIMALS)}f}"
