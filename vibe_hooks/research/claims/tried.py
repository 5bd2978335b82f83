"""What else was tried on a claim's data, and which of it speaks against the claim."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from vibe_hooks.research.claims.direction import direction_of, terms_of, words_of
from vibe_hooks.research.data.saved import SavedResult, read_result
from vibe_hooks.research.data.verdict import LEVELS, SIGNIFICANCE
from vibe_hooks.research.decisions import read_decisions
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import claim_id, claim_ids
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.signals.paths import is_source

#: The names under which a reason is given for what is no file and no claim.
OTHER_OUTCOMES, DIRECTION = "other-outcomes", "direction"


class Tried(NamedTuple):
    """Another saved result, another run, a killed claim, or the number of outcomes tried."""

    #: The file's name, the run's, the claim's id, or `OTHER_OUTCOMES`.
    name: str
    #: What it found, as a sentence without its full stop.
    summary: str
    contradicts: bool = False
    #: Why the claim stands in spite of it, if a reason was logged.
    reason: str | None = None

    @property
    def sentence(self) -> str:
        sentence = f"{self.summary}."
        if self.reason:
            return f"{sentence} The claim stands in spite of it: {self.reason}"
        if self.contradicts:
            return f"{sentence} That speaks against the claim."
        return sentence


def cited_results(notebook: Notebook, claim: Claim) -> dict[str, SavedResult]:
    """The results of the harness that a claim cites, by path."""
    results = notebook.dossier.sources(claim).results
    return {path: saved for path, values in results.items() if (saved := read_result(values))}


def everything_tried(notebook: Notebook, claim: Claim) -> list[Tried]:
    """What contradicts the claim comes first."""
    cited = list(cited_results(notebook, claim).values())
    others = _other_results(notebook, claim)
    found = list(_other_outcomes(notebook, claim, others))
    for path, other in others.items():
        name = posixpath.basename(path)
        if cited:
            contradicts = any(_contradicts(other, own) for own in cited)
        else:
            contradicts = other.verdict != "ROBUST" and _names_both_columns(claim, other)
        found.append(
            Tried(name, _summary(name, other), contradicts, reason_for(notebook, claim, name))
        )
    reasons = {each.name: each.reason for each in found}
    for killed in _killed_twins(notebook, claim):
        # A reason that is given for its result is one for the claim too.
        results = map(posixpath.basename, cited_results(notebook, killed))
        reason = reason_for(notebook, claim, killed.id)
        reason = reason or next(filter(None, map(reasons.get, results)), None)
        summary = f'{killed.id} said the same and is {killed.standing}: "{killed.text}"'
        found.append(Tried(killed.id, summary, True, reason))
    found += _other_runs(notebook, claim)
    return sorted(found, key=lambda each: not each.contradicts)


def _other_results(notebook: Notebook, claim: Claim) -> dict[str, SavedResult]:
    """Those on the claim's data, on a copy of it, or on a table that a run made from it."""
    cited, data = cited_results(notebook, claim), _data_of(notebook, claim)
    digests = {result.table_digest for result in cited.values()}
    others = {}
    for path, result in notebook.dossier.saved_results.items():
        is_related = result.table_digest in digests or data & _origins(notebook, [result.table])
        if is_related and path not in cited:
            others[path] = result
    return others


def _data_of(notebook: Notebook, claim: Claim) -> set[str]:
    sources = notebook.dossier.sources(claim)
    tables = [result.table for result in cited_results(notebook, claim).values()]
    return _origins(notebook, [*tables, *sources.files, *sources.inputs])


def _origins(notebook: Notebook, paths: Sequence[str]) -> set[str]:
    """These files and all that runs made them from. A script that two runs share is no data."""
    found: set[str] = set()
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        if path not in found and not is_source(path):
            found.add(path)
            for manifest in notebook.dossier.writers.get(path, []):
                waiting += notebook.dossier.run_inputs[manifest]
    return found


def _other_runs(notebook: Notebook, claim: Claim) -> Iterator[Tried]:
    """Runs that read the same data, left metrics, and made nothing that the claim rests on."""
    dossier, data = notebook.dossier, _data_of(notebook, claim)
    used = data | {read.file for read in dossier.sources(claim).keyed}
    own = {manifest for path in used for manifest in dossier.writers.get(path, [])}
    for manifest, inputs in dossier.run_inputs.items():
        folder, shared = posixpath.dirname(manifest), sorted(data.intersection(inputs))
        if manifest in own or any(path.startswith(f"{folder}/") for path in used):
            continue
        if shared and notebook.project.snapshot.exists(f"{folder}/metrics.json"):
            name = posixpath.basename(folder)
            yield Tried(name, f"{name} is another run on {shared[0]}")


def _summary(name: str, result: SavedResult) -> str:
    analysis = result.analysis
    summary = f"{name} is {result.verdict} for {analysis.outcome} by {analysis.exposure}"
    if analysis.adjust:
        summary += f", given {', '.join(analysis.adjust)}"
    if result.edited:
        summary += ", but was edited by hand"
    return summary


def _pair(result: SavedResult) -> frozenset[str]:
    """An association is the same whichever of its two columns is called the outcome."""
    return frozenset([result.analysis.exposure.lower(), result.analysis.outcome.lower()])


def _contradicts(other: SavedResult, own: SavedResult) -> bool:
    if _pair(other) != _pair(own):
        return False
    adjusted = other.estimates["conditioned"]
    if own.analysis.about == "adjusted" and other.analysis.about != "adjusted":
        # That verdict is on the raw effect, of which the claim says nothing.
        holds = adjusted.p_value <= SIGNIFICANCE
    else:
        holds = other.verdict == "ROBUST"
    return other.edited or not holds or adjusted.effect * own.estimate.effect < 0


def _names_both_columns(claim: Claim, result: SavedResult) -> bool:
    """For a claim whose figures come from the user's own analysis."""
    words = set(words_of(claim.text or ""))
    return all(words.issuperset(words_of(column)) for column in _pair(result))


@cache  # each promoted claim is compared with every killed one
def _gist(text: str) -> tuple[int | None, frozenset[str]]:
    return direction_of(text), terms_of(text)


def _killed_twins(notebook: Notebook, claim: Claim) -> Iterator[Claim]:
    """Killed claims that go the same way, between the same columns or in the same words."""
    cited = cited_results(notebook, claim).values()
    direction, terms = _gist(claim.text or "")
    for killed in notebook.ledger.killed:
        if killed is claim or not killed.text:
            continue
        other_direction, other_terms = _gist(killed.text)
        if direction and other_direction and direction != other_direction:
            continue
        has_same_result = any(
            _pair(own) == _pair(other) and own.estimate.effect * other.estimate.effect > 0
            for own in cited
            for other in cited_results(notebook, killed).values()
        )
        # A claim that only narrows or widens a killed one says the same.
        is_within = len(terms & other_terms) >= 2 and (terms <= other_terms or other_terms <= terms)
        has_same_words = terms == other_terms or (is_within and direction is not None)
        if has_same_result or (has_same_words and direction == other_direction):
            yield killed


def _other_outcomes(
    notebook: Notebook, claim: Claim, others: Mapping[str, SavedResult]
) -> Iterator[Tried]:
    """What is tried after the review cannot have been a way to pick the claim."""
    cited = cited_results(notebook, claim).values()
    pins = notebook.dossier.pins(claim.id)
    counted = list(others.values())
    if claim.is_promoted and pins and pins.results is not None:
        counted = [others[path] for path in others if posixpath.basename(path) in pins.results]
    corrected = [_corrected_p_value(own, [*counted, *cited]) for own in cited]
    p_value, count = max(corrected, default=(0.0, 0))
    if count > 1:
        summary = (
            f"{count} pairs of exposure and outcome were tried. Corrected for multiple testing "
            f"(Holm), {claim.id} has p = {p_value:.2g}"
        )
        reason = reason_for(notebook, claim, OTHER_OUTCOMES)
        yield Tried(OTHER_OUTCOMES, summary, p_value > SIGNIFICANCE, reason)


def _corrected_p_value(own: SavedResult, others: Sequence[SavedResult]) -> tuple[float, int]:
    """Its p-value by Holm's correction, and how many pairs of columns were tried in all."""
    best: dict[frozenset[str], float] = {}
    for other in others:
        best[_pair(other)] = min(_p_value(other), best.get(_pair(other), 1.0))
    best[_pair(own)] = _p_value(own)
    corrected = 0.0
    for rank, p_value in enumerate(sorted(best.values())):
        if p_value <= _p_value(own):
            corrected = max(corrected, (len(best) - rank) * p_value)
    return min(corrected, 1.0), len(best)


def _p_value(result: SavedResult) -> float:
    """Of the effect that a claim states, or of the conditioned one if that is less clear."""
    levels = [result.level]
    if not result.analysis.randomised:
        levels.append(LEVELS[1])
    return max(result.estimates[level].p_value for level in levels)


def reason_for(notebook: Notebook, claim: Claim, name: str) -> str | None:
    """From the claim's `despite` field, or a logged decision that names both it and `name`."""
    for given, reason in claim.despite.items():
        if is_name_for(given, name):
            return reason
    if name == DIRECTION:  # an ordinary word, which a decision may use in any sense
        return None
    for decision in read_decisions(notebook.project):
        text = "\n".join([decision.title, *decision.lines])
        is_named = re.search(rf"(?<![\w-]){re.escape(name.removesuffix('.json'))}(?![\w-])", text)
        if is_named and claim.id in claim_ids(text):
            return f"see {decision.id}"
    return None


def is_name_for(given: str, name: str) -> bool:
    """A file may be given with its folder or without its ending, and an id in any spelling."""
    spelled = posixpath.basename(given.replace("\\", "/")).lower()
    return name.lower() in (spelled, f"{spelled}.json") or claim_id(given) == name


def despite_field(reasons: Mapping[str, str]) -> str:
    """As `Claim.despite` reads it."""
    return "; ".join(f"{name}: {reason.replace(';', ',')}" for name, reason in reasons.items())
