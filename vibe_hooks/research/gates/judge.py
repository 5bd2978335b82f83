"""Turns what a gate's check observed, and the verdicts on file, into the gate's status."""

import posixpath
from collections.abc import Iterable, Sequence

from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext, GateOptions
from vibe_hooks.research.gates.reported import reported_failures, unfounded_pass
from vibe_hooks.research.gates.results import (
    GateResult,
    GateStatus,
    NotDue,
    Observation,
    Observations,
    Open,
    Passed,
    fault,
    unreadable,
)
from vibe_hooks.research.gates.table import GATES, Gate, gates_named
from vibe_hooks.research.gates.verdicts import GateVerdict, read_verdicts
from vibe_hooks.research.layout import STATE
from vibe_hooks.research.review.store import Reviews
from vibe_hooks.settings import Settings
from vibe_hooks.text import and_more

RULE_PREFIX = "gate-"
_HOW = {
    "D1": "Run `claims promote ID`.",
    "L0": "Run `research cite`, and commit its lock file.",
    "J0": "Run `research review judge`.",
    **dict.fromkeys(("D2", "S5"), "Run `research conclude`."),
}


def read_options(settings: Settings, repo: Repository | None) -> GateOptions:
    """Raises `VibeError` if the settings name a gate that does not exist."""
    skipped = gates_named(settings.push.skip_gates, "in push.skip_gates, ")
    seeded = []
    if repo:
        reviews = Reviews(repo)
        reviews.close_packets()
        seeded = reviews.planted()
    return GateOptions(settings.claims.skip_rules, [gate.id for gate in skipped], seeded)


def judge_gates(context: GateContext, gates: Iterable[Gate] | None = None) -> list[GateResult]:
    """By default, all that the settings leave on."""
    if gates is None:
        gates = [gate for gate in GATES.values() if gate.id not in context.options.skip_gates]
    return [_judge(context, gate) for gate in gates]


def as_warning(result: GateResult) -> Finding:
    """A gate that needs a review, as a finding."""
    gate = GATES[result.id]
    fix = f"File a reviewer's verdict with `research review verdict {gate.id}`."
    if not gate.reviewer:
        fix = _HOW.get(gate.id, f"Write its {gate.schema} artefact.")
    message = f"{gate.id} needs a review: {result.reason}."
    return Finding(
        RULE_PREFIX + gate.id, "warning", result.place, None, None, message, fix, gate.id
    )


def _verdicts(context: GateContext) -> list[GateVerdict]:
    return read_verdicts(context, GATES)


def _observe(context: GateContext, gate: Gate) -> Observations:
    """Evidence that cannot be read is no pass."""
    try:
        yield from gate.check(context)
        yield from reported_failures(context, gate)
    except InputError as error:
        yield unreadable(error)


def _judge(context: GateContext, gate: Gate) -> GateResult:
    seen = list(_observe(context, gate)) or list(unfounded_pass(context, gate))
    subjects = tuple(item for item in seen if isinstance(item, Open))
    verdicts = [verdict for verdict in context.once(_verdicts) if verdict.gate == gate.id]
    if not (subjects and gate.reviewer):  # a review may well refuse what is not yet attempted
        verdicts = [verdict for verdict in verdicts if not verdict.is_report]
    deciding = {subject: _deciding(gate, verdicts, subject) for subject in subjects}
    if subjects:
        standing = [*deciding.values()]
    else:
        standing = [v for v in verdicts[-1:] if not v.covers]
    refusals = [_refusal(v) for v in standing if v and not v.accepts and not v.flaw]
    unread = [unreadable(v.document.error) for v in verdicts if v.document.error]
    found = [item for item in seen if isinstance(item, Finding)] + refusals + unread
    faults = tuple(dict.fromkeys(_owned(context, gate, finding) for finding in found))
    waiting = tuple(subject for subject, verdict in deciding.items() if verdict is None)
    status, reason = _summary(gate, seen, faults, waiting, verdicts)
    project = context.project
    place = project.path(next((s.subject for s in waiting if project.find(s.subject)), STATE))
    return GateResult(
        gate.id, gate.name, status, reason, project.folder, place, faults, subjects, waiting
    )


def _deciding(gate: Gate, verdicts: Sequence[GateVerdict], subject: Open) -> GateVerdict | None:
    valid = (v for v in reversed(verdicts) if not v.flaw and v.is_about(subject))
    return next((verdict for verdict in valid if gate.reviewer or not verdict.accepts), None)


def _refusal(verdict: GateVerdict) -> Finding:
    reason = " ".join(verdict.reason.split()).rstrip(".") or "no reason is given"
    message = f"{verdict.reviewer or 'A reviewer'} refused it: {reason}."
    return fault(verdict.document.path, None, message, "Answer that, and ask for a new verdict.")


def _owned(context: GateContext, gate: Gate, finding: Finding) -> Finding:
    """A ledger rule's finding stays that rule's. Our own are told apart by their file too."""
    if finding.rule:
        return finding
    name = finding.path.removeprefix(posixpath.join(context.project.folder, ""))
    about = f"{name}: {finding.about or finding.message}"
    return finding._replace(rule=RULE_PREFIX + gate.id, about=about)


def _and_more(first: str, count: int) -> str:
    if count > 1:
        return f"{first} ({and_more(count - 1)})"
    return first


def _summary(
    gate: Gate,
    seen: Sequence[Observation],
    faults: Sequence[Finding],
    waiting: Sequence[Open],
    verdicts: Sequence[GateVerdict],
) -> tuple[GateStatus, str]:
    if faults:
        said = f"{posixpath.basename(faults[0].path)}: {faults[0].message.removesuffix('.')}"
        return "fail", _and_more(said, len(faults))
    if waiting:
        reason = _and_more(waiting[0].note, len(waiting))
        if gate.reviewer:
            reason += f"; a reviewer must confirm that {gate.reviewer}"
        for void in (verdict for verdict in verdicts[-1:] if verdict.flaw):
            reason += f"; {void.document.name} does not count, as {void.flaw}"
        return "needs-review", reason
    if notes := [item.note for item in seen if isinstance(item, Passed | Open)]:
        reason = _and_more(notes[0], len(notes))
        if any(isinstance(item, Open) for item in seen):
            reason += "; a reviewer agrees"
        return "pass", reason
    excuses = [item.note for item in seen if isinstance(item, NotDue)]
    if excuses:
        return "not-due", excuses[0]
    return "not-due", f"due with {gate.due}"
