"""A promoted claim answers for all that speaks against it: results, figures and reviewers.

Earlier releases did not ask this. A claim that they reviewed answers only for what is new.
"""

import posixpath
import re
from collections.abc import Callable, Iterator

from vibe_hooks.research.claims import tried
from vibe_hooks.research.claims.direction import UP, coding_of, denies_an_effect, direction_of
from vibe_hooks.research.claims.figures import LevelEffect
from vibe_hooks.research.claims.intervals import uncertainty_of
from vibe_hooks.research.claims.reviewers import standing_refusals
from vibe_hooks.research.decisions import read_decisions
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.proof import bound_claims
from vibe_hooks.text import shell_word

Objections = Callable[[Notebook, Claim], Iterator[Finding]]


def contradictions(notebook: Notebook, claim: Claim) -> Iterator[Finding]:
    for other in tried.everything_tried(notebook, claim):
        if other.contradicts and not other.reason:
            problem = f"is contradicted by what else was tried: {other.summary}"
            yield _needs_reason(claim, other.name, problem, "Take the claim back")
    yield from _intervals(notebook, claim)
    yield from _direction(notebook, claim)


def _needs_reason(claim: Claim, name: str, problem: str, remedy: str) -> Finding:
    command = f"vibe-hooks claims promote {claim.id} --despite {shell_word(f'{name}: WHY')}"
    return finding(claim, None, problem, f"{remedy}, or say why it stands: {command}", about=name)


def _intervals(notebook: Notebook, claim: Claim) -> Iterator[Finding]:
    """The harness has judged its own intervals. These stand in a file of the user's."""
    if tried.cited_results(notebook, claim):
        return
    for figure in notebook.dossier.figures(claim):
        beside = uncertainty_of(figure, notebook.dossier.sources(claim).results)
        if beside and beside.doubt:
            problem = (
                f"is INCONCLUSIVE: its {figure.level} effect of {beside.figure:g} comes with "
                f"{beside.doubt}, so it cannot be told from no effect"
            )
            fix = "Gather more data, or take the claim back."
            yield finding(claim, figure.level, problem, fix, about="interval")
            return


def _direction(notebook: Notebook, claim: Claim) -> Iterator[Finding]:
    problem = _wrong_direction(notebook, claim)
    if problem and not tried.reason_for(notebook, claim, tried.DIRECTION):
        yield _needs_reason(claim, tried.DIRECTION, problem, "Correct its text")


def _wrong_direction(notebook: Notebook, claim: Claim) -> str | None:
    text, figures = claim.text or "", notebook.dossier.figures(claim)
    if not figures:
        return None
    if denies_an_effect(text):
        return "says that there is no effect, which contradicts the effect that it cites"
    results = list(tried.cited_results(notebook, claim).values())
    if len(results) > 1:
        return None  # its words may be about any of them
    size = figures[-1].effect.value - figures[-1].no_effect
    said, meaning = direction_of(text), "its effect"
    if not results and size > 0 and not _has_a_sign(notebook, claim, figures[-1]):
        return None
    for result in results:
        direction = direction_of(text, [result.analysis.exposure, result.analysis.outcome])
        said = (direction or 0) * (coding_of(text, result.categories) or 0)
        size, meaning = result.estimate.effect, f"the {result.meaning}"
    if not said or said * size >= 0:
        return None
    way = "negative"
    if said != UP:
        way = "positive"
    return f'says "{text}", but its result shows the opposite: {meaning} is {way}'


def _has_a_sign(notebook: Notebook, claim: Claim, figure: LevelEffect) -> bool:
    """A bare positive number may be the size of a fall. A ratio or a model's estimate is not."""
    beside = uncertainty_of(figure, notebook.dossier.sources(claim).results)
    if figure.effect.is_ratio or figure.effect.is_clear is not None:
        return True
    if beside and set(beside.numbers) - {"n"}:
        return True
    return bool(re.search("slope|coef|beta|estimate|effect", figure.key or "", re.I))


def refusals(notebook: Notebook, claim: Claim) -> Iterator[Finding]:
    for refusal, passed, is_by_author in standing_refusals(notebook, claim):
        who = refusal.reviewer or "a reviewer"
        problem = f"was failed by {who} in {refusal.review}, and the pass in {passed.review} "
        if is_by_author:
            problem += f"is by its own author, {passed.reviewer}"
        else:
            problem += "was given without sight of that"
        fix = f"Answer the objection, then ask {who} or another colleague for a new review."
        yield finding(claim, "reviewer2", problem, fix, about=refusal.review)


def contradicted(notebook: Notebook) -> Iterator[Finding]:
    return _standing(contradictions, notebook)


def newly_contradicted(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    return _brought_in(contradictions, notebook, earlier)


def overruled(notebook: Notebook) -> Iterator[Finding]:
    return _standing(refusals, notebook)


def newly_overruled(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    return _brought_in(refusals, notebook, earlier)


def _standing(objections: Objections, notebook: Notebook) -> Iterator[Finding]:
    for claim in bound_claims(notebook):
        if not notebook.dossier.predates_checks(claim):
            yield from objections(notebook, claim)


def _brought_in(objections: Objections, notebook: Notebook, earlier: Notebook) -> Iterator[Finding]:
    """For the claims that `_standing` passes over."""
    dossier, before_by_id = notebook.dossier, notebook.ledger.earlier_selves(earlier.ledger)
    for claim in bound_claims(notebook):
        if not dossier.predates_checks(claim):
            continue
        before = before_by_id.get(claim.id)
        known: set[str | None] = set()
        if before and before.is_promoted:
            known = {tried.OTHER_OUTCOMES, *(each.about for each in objections(earlier, before))}
        elif dossier.pins(claim.id) and (before is None or dossier.promotion_case(claim.id)):
            continue  # release 0.2.0 promoted it, and it is only now being pushed
        yield from (each for each in objections(notebook, claim) if each.about not in known)


def result_deleted(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    """A result may move, be computed again, or go with a logged decision that names it."""
    if not notebook.project.files:
        return
    present = notebook.dossier.saved_results
    kept = {result.analysis for result in present.values()}
    for path, result in earlier.dossier.saved_results.items():
        if result.verdict == "ROBUST" or path in present or result.analysis in kept:
            continue
        name = posixpath.basename(path)
        if not any(name in "\n".join(each.lines) for each in read_decisions(notebook.project)):
            message = f"The saved result {name}, which was {result.verdict}, is gone."
            fix = "Restore it, as it shows what was tried, or log a decision that names it."
            yield Finding("", "error", path, None, None, message, fix)
