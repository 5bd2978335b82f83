"""DQ1 to DQ4: a summary is judged afresh, and a stored result is taken at its checks' word."""

import posixpath
import re
from collections.abc import Iterator

from vibe_hooks.inputs.record import Record, word
from vibe_hooks.inputs.structured import front_matter, parse_json
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.checks import failed, passes
from vibe_hooks.research.data.prose import read_prose
from vibe_hooks.research.data.quality import check_data, gates_of
from vibe_hooks.research.data.sync import keyed_mismatches, mismatches, numbers_in
from vibe_hooks.research.files.documents import Document, is_verdict, latest
from vibe_hooks.research.files.keys import look_up
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import (
    Observations,
    Open,
    Passed,
    fault,
    fault_in,
    says_failed,
    unreadable,
)
from vibe_hooks.research.paper.check import check_papers
from vibe_hooks.research.paper.sources import papers
from vibe_hooks.research.rules.table import RULES
from vibe_hooks.research.rules.writeup import WRITE_UPS, fallen_claims_in_papers
from vibe_hooks.text import counted

_STAMP = re.compile(r"[-_ ]?\d{4}-?\d\d-?\d\d[\dT:_.+Z-]*|[-_]\d{10,}|\.\w+$", re.I)
_UNNAMED = re.compile(r"(?:^|/)gates/(?!dq\d)[^/]+$", re.I)
_WRITTEN_UP = ("*runs/*/report.md", "*paper*.md", *WRITE_UPS)
_AGAIN = "Correct the data or the analysis, then run `research data --save` again."


def _artefacts(context: GateContext, gate: str) -> list[Document]:
    documents = context.documents
    found = documents.of_gate(gate, gate) + context.naming(gate)
    unnamed = documents.named(lambda name: bool(_UNNAMED.search(name)))
    found += [d for d in unnamed if gate in gates_of(d.values) and not d.record.has("gate")]
    if gate == "DQ4":
        found += documents.of_gate(gate, "finding-validation", "finding_id", "numbers_verified")
    return latest([d for d in dict.fromkeys(found) if not is_verdict(d)], _subject)


def _subject(document: Document) -> str:
    """Results that differ only by the time in their names are about the same thing."""
    stated = document.record.text("finding_id", "source", "data_file", "dataset", "input")
    return stated or _STAMP.sub("", document.name).lower()


def data_quality(gate: str, context: GateContext) -> Observations:
    for document in _artefacts(context, gate):
        record = document.record
        if document.error:
            yield unreadable(document.error)
        elif says_failed(record.text("status")):
            yield from _result_faults(document)
        elif record.has("numbers_verified", "r2_inline_checklist"):
            yield from _validation_faults(document)
        elif gate in gates_of(document.values) or not record.has("status", "checks"):
            yield from _summary_faults(gate, document, context)
        else:
            yield from _result_faults(document)
        yield Open(document.name, document.text, f"{document.name} passes its checks")


def _validation_faults(document: Document) -> Iterator[Finding]:
    """Of the inline checklist, only what DQ4 asks for counts. The rest of it is advice."""
    record, checklist = document.record, document.record.part("r2_inline_checklist")
    name = record.text("finding_id") or "The finding"
    numbers = record.flag("numbers_verified") and not record.items("number_mismatches")
    if not numbers or checklist.flag("numbers_match") is False:
        message = f"{name} has numbers that are not verified."
        yield fault_in(document, "numbers_verified", message, "Check them with `research sync`.")
    if not record.flag("sample_size_reported"):
        message = f"{name} reports no sample size."
        yield fault_in(document, "sample_size_reported", message, "State it in the finding.")
    if not (record.items("alternative_explanations") or checklist.flag("alternatives")):
        message = f"{name} weighs no alternative explanation."
        yield fault_in(document, "r2_inline_checklist", message, "List one in the finding.")


def _summary_faults(gate: str, document: Document, context: GateContext) -> Iterator[Finding]:
    checks = check_data(gate, document.values, document.path, context.notebook.config)
    for check in failed(checks):
        message = f"The check {check.name} fails: {check.detail}."
        yield fault(document.path, None, message, _AGAIN, about=check.name)
    if not passes(checks) and not failed(checks):
        yield fault(document.path, None, "The summary allows no check.", "Fill it in.")


def _result_faults(document: Document) -> Iterator[Finding]:
    outcomes = [
        (row.text("check", "name"), str(row.get("passed", "status", "result")).lower())
        for row in document.rows("checks")
    ]
    bad = [name for name, said in outcomes if said in ("false", "fail", "failed", "halt", "no")]
    for name in bad:
        yield fault_in(document, "checks", f"The check {name} failed.", _AGAIN)
    status = document.record.text("status")
    passed = any(said in ("true", "pass", "passed", "yes") for _, said in outcomes)
    synced = document.record.count("matched") and not document.record.count("mismatched")
    if not bad and word(status) not in ("pass", "passed", "warn"):
        yield fault_in(document, "status", f"It says {status or 'nothing'}.", _AGAIN)
    elif not (bad or passed or synced):
        yield fault(document.path, None, "It says PASS, but lists no check that passed.", _AGAIN)


def finding_quality(context: GateContext) -> Observations:
    yield from data_quality("DQ4", context)
    yield from (each for each in context.claim_findings if RULES[each.rule].gate == "DQ4")
    findings = context.texts("*finding*.md")
    in_papers = {path for paper in papers(context.project) for path in paper.files}
    for name, text in (findings | context.texts(*_WRITTEN_UP)).items():
        if name in findings:
            yield from _numbers_in_prose(context, name, text, is_finding=True)
        elif ".json#" in text.lower() and context.project.path(name) not in in_papers:
            yield from _numbers_in_prose(context, name, text, is_finding=False)
    found = check_papers(context.notebook)
    for path, count in found.checked.items():
        yield Passed(f"{path} has {counted(count, 'number')} from the results")
    yield from found.findings
    if "write-up-claim" not in context.options.skip_rules:
        yield from fallen_claims_in_papers(context.notebook)


def _numbers_in_prose(context: GateContext, name: str, text: str, is_finding: bool) -> Observations:
    """Those with a key by that key, and a finding's others against its source."""
    project, path = context.project, context.project.path(name)
    fields = Record(front_matter(text, path)[0], path)
    source = None
    if is_finding:
        source = _source_of(context, name, fields)
    figures, keyed = read_prose(text, path)
    wrong = list(keyed_mismatches(keyed, lambda key: look_up(project, key, name).value))
    if source:
        data = decode_text(project.snapshot.read(source), source)
        known = numbers_in(parse_json(data, source))
        tolerance = context.notebook.config.thresholds["dq4_number_tolerance"]
        rounded = bool(fields.flag("rounded"))
        wrong += mismatches(figures, known, tolerance, rounded, posixpath.basename(source))
        yield Open(name, text + data, f"the numbers in {name} match their source")
    elif keyed:
        yield Passed(f"{name} agrees with its {counted(len(keyed), 'key')}")
    yield from (fault(path, each.line, f"{each.problem}.", each.fix) for each in wrong)


def _source_of(context: GateContext, name: str, fields: Record) -> str | None:
    """The JSON that a finding's front matter names, else the one of the same name beside it."""
    named = fields.text("source", "source_json", "data_source")
    if not named.lower().endswith(".json"):
        beside = context.project.find(name[: -len(".md")] + ".json")
        if beside is None:
            return None
        return context.project.path(beside)
    if found := context.locate(named, name):
        return found
    raise fields.error(
        f"its source {named} does not exist", "Correct the path, or commit the file."
    )
