"""What the project itself says of a gate. It is believed on a failure, but not on a pass."""

import re
from collections.abc import Iterator
from contextlib import suppress

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline, read_rows
from vibe_hooks.inputs.record import Record
from vibe_hooks.research.files.documents import Document, is_gate_file, is_verdict, latest
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import (
    NotDue,
    Open,
    fault,
    fault_in,
    says_failed,
    unreadable,
)
from vibe_hooks.research.gates.runs import run_folders
from vibe_hooks.research.gates.table import Gate
from vibe_hooks.research.layout import STATE

_GATE_CELL = re.compile(r"\W*([A-Z]{1,2}-?\d)\b")


def reported_failures(context: GateContext, gate: Gate) -> Iterator[Finding]:
    if _in_state(context, gate) == "fail":
        message = f"STATE.md records {gate.id} as failed."
        fix = "Mend what failed, then update STATE.md."
        yield fault(context.project.path(STATE), None, message, fix)
    yield from (finding for name, finding in context.once(_in_run_reports) if name == gate.id)
    if not gate.id.startswith("DQ"):  # saved results are the very evidence of those
        yield from _in_saved_results(context, gate)


def unfounded_pass(context: GateContext, gate: Gate) -> Iterator[Finding | Open | NotDue]:
    """For a gate that found nothing to judge."""
    if _in_state(context, gate) != "pass":
        return
    note = f"STATE.md records {gate.id} as passed, with no evidence on file"
    if gate.schema:
        fix = f"Commit its {gate.schema} artefact, or set the gate to pending."
        yield fault(context.project.path(STATE), None, f"{note}.", fix)
    elif gate.reviewer:
        yield Open(gate.id, "", note)
    else:
        yield NotDue(note)


def _in_state(context: GateContext, gate: Gate) -> str | None:
    state = context.notebook.readable_state
    if not state:
        return None
    return state.gates.get(gate.id)


def _in_run_reports(context: GateContext) -> list[tuple[str, Finding]]:
    """Each failed row of a Gate and Status table, with the gate's id."""
    names = [f"{run.folder}/report.md" for run in run_folders(context)]
    context.project.prefetch(names)
    failures = []
    for name in names:
        path, text = context.project.path(name), ""
        with suppress(InputError):  # a report is prose: no gate passes by what it says
            text = context.project.read_text(name) or ""
        for line, cells in (row for part in read_outline(text, path) for row in read_rows(part)):
            row = Record(cells, path)
            named = _GATE_CELL.match(row.text("gate"))
            if named and says_failed(row.text("status", "result")):
                fix = 'Mend it and run again, or give the manifest "status": "failed".'
                failures.append((named[1], fault(path, line, f"It says {named[1]} failed.", fix)))
    return failures


def _in_saved_results(context: GateContext, gate: Gate) -> Iterator[Finding]:
    found = context.documents.named(lambda name: is_gate_file(name, gate.id))
    found += context.naming(gate.id)
    for document in latest((d for d in found if not is_verdict(d)), _subject):
        claim = context.claim(document.record.text("claim_id"))
        said = document.record.text("status", "result")
        if document.error:
            yield unreadable(document.error)
        elif says_failed(said) and not (claim and claim.is_killed):
            fix = "Mend what failed, and save the new result."
            yield fault_in(document, "status", f"It says {said}.", fix)


def _subject(document: Document) -> str:
    return document.record.text("claim_id", "run_id", "node_id")
