"""Rules on what a claim is made of: its schema, its id and its confidence."""

from collections.abc import Iterator
from typing import Any

from vibe_hooks.research.findings import Finding, Severity
from vibe_hooks.research.ledger import confidence, phrases, values
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.record import record_of
from vibe_hooks.research.ledger.statuses import KILLED, known_status
from vibe_hooks.research.ledger.values import COMPONENTS
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.schemas.validation import shipped_schema
from vibe_hooks.research.schemas.violations import Violation
from vibe_hooks.text import shortened

#: From here on, a confidence is not taken on trust.
UNARGUED = 0.9

_HARNESS_RESULT = pattern(r"\bharness-\S+\.json")
_FIXES = {
    "confidence": "Write a number from 0 to 1, such as 0.65.",
    "components": "Write each like E=0.8.",
    "status": "Write one status, such as UNVERIFIED, VERIFIED, CHALLENGED or REJECTED.",
    "type": "Write DATA, INFERENCE or OPINION; or descriptive, correlative, causal or predictive.",
    "r2_verdict": "Write ACCEPT, REJECT or DEFER.",
}


def claim_schema(notebook: Notebook) -> Iterator[Finding]:
    own = notebook.schemas.own_path("claim")
    for claim in notebook.ledger.claims:
        record = record_of(claim)
        if own:
            violations = notebook.schemas.validate("claim", record)
        else:
            violations = _misfits(record)
        missing = [found.field for found in violations if found.keyword == "required"]
        if missing and (own or missing != ["confidence"] or _needs_confidence(claim)):
            problem = f"has no {' and no '.join(missing)}"
            severity: Severity = "warning"
            if own or claim.is_promoted:
                severity = "error"
            fields = " ".join(f"{key}=..." for key in missing)
            fix = f"Complete it: vibe-hooks claims set {claim.id} {fields}"
            yield finding(claim, None, problem, fix, severity)
        wrong = {v.path[:1]: v for v in violations if v.keyword != "required"}
        for violation in wrong.values():
            yield _wrong_value(claim, record, violation, own)


def _needs_confidence(claim: Claim) -> bool:
    """The harness adds its claims without one, which `claims promote` then asks for."""
    if claim.is_promoted:
        return True
    return not claim.is_killed and not _HARNESS_RESULT.search(claim.evidence)


def _misfits(record: dict[str, Any]) -> list[Violation]:
    """Our own schema lists words and shares, and a commit cannot wait for jsonschema to load."""
    schema = shipped_schema("claim.schema.json")
    misfits = [Violation((key,), "required", "") for key in schema["required"] if key not in record]
    for key, value in record.items():
        words = schema["properties"].get(key, {}).get("enum")
        shares = {"confidence": [value], "components": value}.get(key, [])
        if isinstance(shares, dict):
            shares = shares.values()
        if (words and value not in words) or not all(map(values.is_share, shares)):
            misfits.append(Violation((key,), "enum", ""))
    return misfits


def _wrong_value(
    claim: Claim, record: dict[str, object], violation: Violation, own: str | None
) -> Finding:
    key = ""
    if violation.path:
        key = str(violation.path[0])
    if own:
        problem, fix = f"does not fit the schema: {violation}", f"Make it fit {own}."
    elif key == "components":
        problem, fix = "has a component that is no number from 0 to 1", _FIXES[key]
    else:
        problem, fix = f'has the unusable {key} "{shortened(str(record[key]), 40)}"', _FIXES[key]
    if key == "components":
        key = "confidence"
    return finding(claim, key, problem, fix)


def keyed_value(notebook: Notebook) -> list[Finding]:
    return notebook.ledger.key_faults


def duplicate_id(notebook: Notebook) -> Iterator[Finding]:
    for claim in notebook.ledger.claims:
        first = notebook.ledger.by_id[claim.id]
        if first is not claim:
            if first.path == claim.path:
                place = f"line {first.line}"
            else:
                place = f"{first.path}:{first.line}"
            fix = "Give this one a new id. If a merge has just brought it: vibe-hooks claims merge"
            yield finding(claim, None, f"is already defined at {place}", fix, about="")


def status_conflict(notebook: Notebook) -> Iterator[Finding]:
    for claim in notebook.ledger.claims:
        stated = {known_status(entry.status) for entry in claim.history}
        if claim.is_killed:
            stated |= KILLED
        rows = [entry for entry in claim.entries if entry.form == "table"]
        # A log also holds the statuses of the past.
        logged = any(row.is_log_row and known_status(row.status) in stated for row in rows)
        for row in (row for row in rows if not (logged and row.is_log_row)):
            said = known_status(row.status)
            if said and claim.standing and said not in stated:
                problem = f"is {said} in this table, but {claim.standing} in its entry"
                found = finding(claim, None, problem, "Make the two agree.")
                yield found._replace(path=row.path, line=row.line)


def confidence_formula(notebook: Notebook) -> Iterator[Finding]:
    for claim in notebook.ledger.claims:
        stated = claim.confidence
        given = {k: v for k, v in claim.components.items() if v is not None and 0 <= v <= 1}
        if stated is None:
            continue
        if not given:
            if UNARGUED <= stated <= 1 and not (
                claim.is_killed or notebook.dossier.promotion_case(claim.id)
            ):
                problem = f"has confidence {stated:g}, with no components to show for it"
                fix = f"Compute it: vibe-hooks claims set {claim.id} --components E=,R=,C=,K=,D="
                yield finding(claim, "confidence", problem, fix, "warning")
        elif confidence.is_vetoed(given) and stated > 0:
            problem = f"has confidence {stated:g}, but an E or D below 0.05 makes it 0"
            yield finding(claim, "confidence", problem, "Write 0.00.")
        elif len(given) == len(COMPONENTS):
            stage = None
            if confidence.needs_floor(given):  # reading STATE.md is slow
                stage = notebook.stated_stage
            floors = confidence.floors(claim.type, stage)
            scores = [confidence.score(given, floor) for floor in floors]
            if all(abs(stated - score) > confidence.TOLERANCE for score in scores):
                yield _miscomputed(claim, stated, scores[0], given)


def _miscomputed(claim: Claim, stated: float, score: float, given: dict[str, float]) -> Finding:
    problem = f"has confidence {stated:g}, but its components give {score:.2f}"
    fix, about = f"Write {score:.2f}, or correct the components.", f"{stated} {given}"
    older = abs(stated - confidence.weighted_score(given)) <= confidence.TOLERANCE / 2
    if older:
        problem += " (it looks like the weighted sum of Vibe Science 4)"
    return finding(claim, "confidence", problem, fix, about=about)


def confounder_status(notebook: Notebook) -> Iterator[Finding]:
    fix = "Write RAW, CONDITIONED, MATCHED, ROBUST or NOT_APPLICABLE."
    for claim in notebook.ledger.claims:
        said = claim.get("confounder_status")
        verdict = claim.harness
        if said and not phrases.harness_word(said):
            problem = f"has an unclear confounder_status: {shortened(' '.join(said.split()), 40)}"
            yield finding(claim, "confounder_status", problem, fix, "warning")
        elif not verdict and any(entry.is_event for entry in claim.entries):
            yield finding(claim, None, "has no confounder_status", fix)
        elif verdict == "ARTIFACT" and not (claim.is_killed or claim.is_promoted):
            problem, kill = "is an ARTIFACT by its harness, but still alive", "Kill it as ARTIFACT."
            yield finding(claim, "status", problem, kill, "warning")
