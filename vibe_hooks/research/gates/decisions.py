"""D0, G2 and DC0: decisions are logged in full, and a run or a deviation has one."""

import re
from collections.abc import Iterator

from vibe_hooks.inputs.markdown import Section, read_items, read_outline, read_rows
from vibe_hooks.inputs.record import is_blank, word
from vibe_hooks.research.decisions import DECISION_ID, Decision, decision_fields, read_decisions
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.files.spine import design_changes
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import Observations, Open, fault
from vibe_hooks.research.gates.runs import run_folders
from vibe_hooks.research.layout import SPINE
from vibe_hooks.research.ledger.values import claim_ids
from vibe_hooks.text import counted, shortened

LOG = "07-audit/decision-log.md"

_FULL_ID = re.compile(r"DEC-\d{8}-\d{3,}")
_DEVIATIONS = re.compile(r"(?<!standard )(?<!absolute )deviation(?!s? (?:rule|polic))", re.I)
_NO_DEVIATION = re.compile(r"\W*(?:(?:none|nothing)\b(?! of)|no (?:\w+ )?deviation)", re.I)


def decisions(context: GateContext) -> list[Decision]:
    return context.once(_logged)


def _logged(context: GateContext) -> list[Decision]:
    return read_decisions(context.project)


def _gaps(decision: Decision, context: GateContext) -> Iterator[tuple[str, str]]:
    fields = decision_fields(decision.lines)
    said = {key: " ".join(lines).strip() for key, lines in fields.items()}
    if not _FULL_ID.fullmatch(decision.id):
        yield "has no id of the form DEC-YYYYMMDD-NNN", "Put one in its heading."
    for key in ("decision", "justification", "trade-offs"):
        if not said.get(key) or (key != "trade-offs" and is_blank(said[key])):
            yield f"states no {key}", f"Add **{key.capitalize()}:** and a sentence."
    items = read_items(fields.get("alternatives", []))
    if len(items) < 2 and len(re.split(r"; |\s\(?[2b][.)] ", "".join(items))) < 2:
        yield "weighs fewer than 2 alternatives", "List them under **Alternatives considered:**."
    reversibility = said.get("reversibility", "")
    if is_blank(reversibility) or word(reversibility) not in ("high", "medium", "low"):
        yield "does not say how reversible it is", "Add **Reversibility:** HIGH, MEDIUM or LOW."
    if not said.get("claims"):
        yield "does not list the claims that it affects", "Add **Claims affected:** ids, or none."
    for name in claim_ids(said.get("claims", "")):
        if not context.claim(name):
            yield f"names {name}, which is not in the ledger", "Correct the id."


def justification(context: GateContext) -> Observations:
    for decision in decisions(context):
        path = context.project.path(decision.name)
        for gap, fix in _gaps(decision, context):
            yield fault(path, decision.line, f"{decision.id} {gap}.", fix)
        yield Open(decision.id, "\n".join(decision.lines).strip(), f"{decision.id} is complete")


def design(context: GateContext) -> Observations:
    for question in dict.fromkeys(question_number(run.folder) for run in run_folders(context)):
        logged = [d for d in decisions(context) if question_number(d.name) in (None, question)]
        subject = "the project"
        if question:
            subject = f"RQ-{question:03}"
        runs = [run for run in run_folders(context) if question_number(run.folder) == question]
        if not logged and all(run.manifest.has("recorded_by") for run in runs):
            yield Open(subject, "", f"{subject} has recorded runs, and no logged decision")
        elif not logged:
            message = f"There are runs for {subject}, and no decision on their design."
            yield fault(context.place(LOG), None, message, "Log one as a DEC entry.")
        else:
            yield Open(subject, "", f"{subject} has {counted(len(logged), 'logged decision')}")


def _listed_in(section: Section) -> list[tuple[int, str]]:
    """A table's rows, or a section that is about one deviation, or else its bullets."""
    if rows := [(line, " ".join(cells.values())) for line, cells in read_rows(section)]:
        return rows
    items = read_items([line for line in section.lines if "|" not in line])
    if items and section.level > 1 and "deviations" not in section.title.lower():
        return [(section.line, " ".join([section.title, *items]))]
    bullets = any(re.match(r"[-*+] |\d+[.)] ", line) for line in section.lines)
    return [(section.line or 1, item) for item in items if bullets]


def _deviations(context: GateContext) -> Iterator[tuple[str, int, str]]:
    """The path, line and text of each departure from the design that the project admits."""
    notes = context.texts("*deviations.md", "*design-compliance*.md", "rq.md", "rq*/rq.md")
    for name, text in notes.items():
        for section in read_outline(text, context.project.path(name)):
            if _DEVIATIONS.search(section.title) or name.lower().endswith("deviations.md"):
                for line, said in _listed_in(section):
                    if not is_blank(said) and not _NO_DEVIATION.match(said):
                        yield context.project.path(name), line, said
    for entry in design_changes(context.project):
        said = " ".join((entry.action, entry.inputs, entry.outputs, entry.gate)).strip()
        yield context.project.path(SPINE), entry.line, said


def _unlogged(context: GateContext, path: str, line: int, text: str) -> Iterator[Finding]:
    logged = decisions(context)
    cited = {name.upper() for name in DECISION_ID.findall(text)}
    quoted = any(text in " ".join(decision.lines) for decision in logged)
    if not quoted and not cited & {decision.id for decision in logged}:
        message = f"The deviation {shortened(text, 60)!r} has no logged decision."
        yield fault(path, line, message, "Log one, and name its id here or quote this in it.")


def compliance(context: GateContext) -> Observations:
    deviations = list(_deviations(context))
    for deviation in deviations:
        yield from _unlogged(context, *deviation)
    if deviations or context.is_past_stage_one:
        content = repr([context.stage, *(text for _, _, text in deviations)])
        note = f"{counted(len(deviations), 'deviation')} logged by stage {context.stage}"
        yield Open(context.question_id, content, note)
