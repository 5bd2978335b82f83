"""Rules on how the ledger and the schemas differ from an earlier version."""

from collections.abc import Iterator

from vibe_hooks.research import layout
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.statuses import DISPUTED, KILLED
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules import lifecycle
from vibe_hooks.research.rules.finding import finding


def _pairs(notebook: Notebook, earlier: Notebook) -> Iterator[tuple[Claim, Claim]]:
    """Each claim with its earlier self. An id that is defined twice has no clear self."""
    twice = set()
    for ledger in (notebook.ledger, earlier.ledger):
        twice |= {claim.id for claim in ledger.claims if ledger.by_id[claim.id] is not claim}
    for name, before in notebook.ledger.earlier_selves(earlier.ledger).items():
        if name not in twice:
            yield notebook.ledger.by_id[name], before


def _reviews(claim: Claim) -> list[tuple[str | None, ...]]:
    reviewed = [entry for entry in claim.entries if entry.review]
    return [(entry.get("reviewer2"), entry.get("r2_verdict")) for entry in reviewed]


def _newly_reviewed(claim: Claim, before: Claim) -> bool:
    return bool(_reviews(claim)) and _reviews(claim) != _reviews(before)


def status_change(notebook: Notebook, earlier: Notebook, adjacent: bool) -> Iterator[Finding]:
    """Between versions that are not `adjacent`, steps that we do not see may have been taken."""
    for claim, before in _pairs(notebook, earlier):
        steps = lifecycle.steps_of(claim)
        start = before.standing
        if not start or not steps or any(status == start for status, _ in steps):
            continue  # the ledger tells the way from there, and is judged by that
        if start == DISPUTED and _newly_reviewed(claim, before):
            continue
        status, entry = steps[-1]
        one_step = adjacent and len(steps) == 1
        if one_step or start in KILLED or start == DISPUTED:
            yield from filter(None, [lifecycle.illegal_change(claim, start, status, entry)])


def type_changed(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    for claim, before in _pairs(notebook, earlier):
        if before.type and claim.type != before.type and not _newly_reviewed(claim, before):
            problem = f"changed its type from {before.type} to {claim.type or 'none'}"
            fix = "The type sets the floor and the need for a harness: have the change reviewed."
            yield finding(claim, "type", problem, fix, "warning")


def confidence_explosion(
    notebook: Notebook, earlier: Notebook, adjacent: bool
) -> Iterator[Finding]:
    for claim, before in _pairs(notebook, earlier):
        low, high = before.confidence, claim.confidence
        if low is None or high is None or not lifecycle.is_leap(low, high):
            continue
        told = any(entry.confidence == low for entry in claim.entries if entry.form != "table")
        if (
            not told
            and not _newly_reviewed(claim, before)
            and _is_recent(notebook, earlier, adjacent)
        ):
            yield lifecycle.explosion(claim, low, high)


def _is_recent(notebook: Notebook, earlier: Notebook, adjacent: bool) -> bool:
    now, then = notebook.readable_state, earlier.readable_state
    if now and then and now.cycle is not None and then.cycle is not None:
        return now.cycle - then.cycle <= lifecycle.RISE_CYCLES
    return adjacent


def disputed(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    for claim, before in _pairs(notebook, earlier):
        if not (claim.is_disputed and before.is_disputed) or _newly_reviewed(claim, before):
            continue
        for key in ("text", "confidence", "dispute_reason", "researcher_position"):
            now, then = (_frozen(version, key) for version in (claim, before))
            if then is not None and now != then and not claim.get("human_override_rationale"):
                fix = "Restore it. A dispute ends by new data, withdrawal or a human's override."
                yield finding(claim, key, f"is DISPUTED, but its {key} changed", fix)


def _frozen(claim: Claim, key: str) -> object:
    if key == "text":
        return claim.text
    if key == "confidence":
        return claim.confidence
    return (claim.get(key) or "").split() or None


def claim_deleted(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    claims = notebook.ledger.claims
    if claims:
        path = claims[0].path
    else:
        path = notebook.project.path(layout.LEDGER)
    if not claims and notebook.ledger.findings:
        return  # the ledger cannot be read, which is reported already
    for name, before in earlier.ledger.by_id.items():
        blank = before.status is None and before.confidence is None and before.type is None
        if name not in notebook.ledger.by_id and not (blank and before.history):  # a bare template
            fix = "Restore it. To drop a claim, set it to REJECTED or KILLED."
            message = f"{name} was deleted from the ledger."
            line = 1
            if claims:
                line = before.line
            yield Finding("", "error", path, line, name, message, fix)
    for claim, before in _pairs(notebook, earlier):
        if _refusals(claim) < _refusals(before):
            problem = "has lost the event of a review that refused it"
            yield finding(claim, None, problem, "Restore it: events are only added.")


def _refusals(claim: Claim) -> int:
    return sum(e.is_event and e.review == "refused" for e in claim.entries)


def schema_changed(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    if notebook.alone or not earlier.project.files or not notebook.project.files:
        return
    patterns = ("schemas/*.json", *layout.DOMAIN_CONFIGS)
    names = notebook.project.glob(*patterns)
    names += [name for name in earlier.project.glob(*patterns) if not notebook.project.find(name)]
    for version in (notebook, earlier):
        version.project.prefetch(names)
    for name in names:
        now, then = notebook.text(name), earlier.text(name)
        if now is None:
            yield _standard_changed(notebook, name, "removed")._replace(line=None)
        elif then is None:
            yield _standard_changed(notebook, name, "added")
        elif now.split() != then.split():
            yield _standard_changed(notebook, name, "changed")


def _standard_changed(notebook: Notebook, name: str, how: str) -> Finding:
    path = notebook.project.path(name)
    message = f"{name} was {how}, which changes what the checks accept."
    if name.lower().startswith("schemas/"):
        fix = 'Restore it; or, if a person decided so, VIBE_BYPASS="reason" git push'
        return Finding("", "error", path, 1, None, message, fix)
    return Finding("", "warning", path, 1, None, message, "Check that a person decided so.")
