"""B0, L-1 and L0 to L2: the direction, the searches, the sources and the reviews' follow-up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.inputs.markdown import read_fields, read_outline, read_rows
from vibe_hooks.inputs.record import Record, column_key
from vibe_hooks.research.citations.cited import CitedWorks, cited_works
from vibe_hooks.research.citations.lock import LOCK, Lookup, read_lock
from vibe_hooks.research.files.documents import Document, latest
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.conclusion import claims_of_question, is_on_file
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.decisions import decisions
from vibe_hooks.research.gates.results import (
    Observations,
    Open,
    Passed,
    fault,
    fault_in,
    outcome_of,
)
from vibe_hooks.research.layout import PROGRESS
from vibe_hooks.research.references import reference_typed
from vibe_hooks.text import counted, listed

MIN_DATABASES, MIN_STRATEGIES = 2, 3
#: Steps that come before the results, and so cannot be made up for afterwards.
MAY_BE_LEFT_OUT = {"B0": "brainstorm", "L-1": "check for prior work", "L1": "literature search"}

_LOGS = ("*queries.log", "*queries.md", "*search-log*", "*literature-pre*check*.md")
_QUERY = re.compile(r"[\s*+-]*+query\W", re.I)
_SEARCHED = re.compile(
    r"(?:literature|prior[ -](?:art|work)) (?:search|review|check)"
    r"|\bsearch\w* .{0,40}(?:literature|prior (?:art|work)|pubmed|scopus|arxiv|scholar|openalex)",
    re.I,
)
_DIRECTION = re.compile(r"\bL-1\b|prior (?:art|work)|literature", re.I)


class Search(NamedTuple):
    """A logged search of the literature."""

    query: str
    databases: frozenset[str]
    strategy: str
    decision: str


def _unless_left_out(context: GateContext, gate: str, lack: Finding) -> Finding | Open:
    """A step that RQ.md says was left out is no fault, and no pass either."""
    why = context.left_out.get(gate)
    if why:
        return Open(context.question_id, why, f"it was left out: {why}")
    return lack


def brainstorm(context: GateContext) -> Observations:
    documents = latest(context.artefacts("B0", "brainstorm-quality", "verified_novel_gaps"))
    if context.is_past_brainstorm:
        for lack in context.lack(documents, "B0", "Work has gone past the brainstorm"):
            yield _unless_left_out(context, "B0", lack)
    for document in documents:
        if misfits := context.misfits(document, "brainstorm-quality"):
            yield from misfits
            continue
        yield from context.refusal(document, "r2_brainstorm_verdict")
        gaps = {gap.text("gap_id") for gap in document.rows("gaps")}
        for name in (gap.text("gap_id") for gap in document.rows("verified_novel_gaps")):
            if name not in gaps:
                message = f"The novel gap {name} is none of the gaps."
                yield fault_in(document, "verified_novel_gaps", message, "Correct the id.")
        yield Passed(f"{document.name} records an approved direction")


def _searches(context: GateContext) -> list[Search]:
    searches = []
    for name, text in context.texts(*_LOGS).items():
        if not context.is_current(question_number(name)):
            continue
        for fields in _entries(text, context.project.path(name)):
            entry = Record(fields, name)
            names = re.split(r"[,;+|/]| and ", entry.text("database", "databases", "db", "source"))
            if query := entry.text("query", "queries"):
                databases = frozenset(filter(None, map(column_key, names)))
                searches.append(
                    Search(query, databases, entry.text("strategy"), entry.text("decision"))
                )
    return searches


def _entries(text: str, path: str) -> Iterator[dict[str, str]]:
    """A search is a table's row, a run of `Key: value` lines, or a line of such pairs."""
    for section in read_outline(text, path):
        rows = dict(read_rows(section))
        yield from rows.values()
        groups: list[list[str]] = [[]]
        for line in (line for number, line in section.numbered() if number not in rows):
            parts = [part.strip() for part in line.split(" | ")]
            if len(parts) > 1 and any(map(_QUERY.match, parts)):
                yield read_fields(parts)
                continue
            if _QUERY.match(line) and any(map(_QUERY.match, groups[-1])):
                groups.append([])
            groups[-1].append(line)
        yield from map(read_fields, groups)


def _logged_searches(context: GateContext) -> list[Search]:
    """The entries of PROGRESS.md whose action was a search. They seldom give the query."""
    path = context.project.path(PROGRESS)
    sections = read_outline(context.project.read_text(PROGRESS) or "", path)
    entries = (Record(read_fields(section.lines), path) for section in sections)
    return [
        Search(entry.text("action"), frozenset(), "", entry.text("decision"))
        for entry in entries
        if _SEARCHED.search(entry.text("action"))
    ]


def precheck(context: GateContext) -> Observations:
    searches = context.once(_searches)
    if context.is_past_brainstorm and not searches:
        searches = _logged_searches(context)
    decided = [search.decision for search in searches if search.decision]
    decided += [d.id for d in decisions(context) if _DIRECTION.search(" ".join(d.lines))]
    if searches and decided:
        note = f"{counted(len(searches), 'search', 'searches')} and a decision are logged"
        yield Open(context.question_id, decided[0], note)
    elif context.is_past_brainstorm:
        lack = "search for prior work"
        if searches:
            lack = "decision on prior work"
        fix = "Add a table with the columns Query, Database, Results and Decision."
        path = context.place("00-brainstorm/literature-precheck.md")
        message = f"Work has gone past the brainstorm with no {lack}."
        yield _unless_left_out(context, "L-1", fault(path, None, message, fix, about="log"))


def coverage(context: GateContext) -> Observations:
    searches = context.once(_searches)
    databases = frozenset().union(*(search.databases for search in searches))
    named = {column_key(search.strategy) for search in searches} - {""}
    # A log that names no strategies is judged by how many different queries it has.
    strategies = named or {column_key(search.query) for search in searches}
    tally = counted(len(databases), "database")
    tally += " and " + counted(len(strategies), "strategy", "strategies")
    if len(databases) >= MIN_DATABASES and len(strategies) >= MIN_STRATEGIES:
        yield Open(context.question_id, "", f"the searches used {tally}")
    elif context.is_past_stage_one:
        message = f"The searches used {tally}; {MIN_DATABASES} and {MIN_STRATEGIES} are needed."
        fix = "Search further, and log each with its Query, Database and Strategy."
        lack = fault(context.place("queries.log"), None, message, fix, about="coverage")
        yield _unless_left_out(context, "L1", lack)


def sources(context: GateContext) -> Observations:
    found = context.artefacts("L0", "source-validity", "sources", "claims_verified")
    documents = latest(found, lambda document: document.record.text("review_id"))
    works, lock = cited_works(context.notebook), read_lock(context.project)
    is_in_a_paper = any(each.path in works.paper_files for each in works.citations)
    if lock is not None or is_in_a_paper or works.problems:
        yield from _looked_up(works, lock or {})
    in_claims = [each for claim in context.claims for each in claim.references]
    is_in_a_claim = any(reference.kind in ("doi", "pmid") for reference in in_claims)
    if lock is None and is_in_a_claim and context.is_past_stage_one:
        for lack in context.lack(documents, "L0", "The ledger cites papers, stage 1 is over"):
            yield lack._replace(fix="Run `research cite`, and commit its lock file.")
    for document in documents:
        if misfits := context.misfits(document, "source-validity"):
            yield from misfits
        else:
            yield from _source_faults(context, document)


def _looked_up(works: CitedWorks, lock: dict[str, Lookup]) -> Observations:
    for problem in dict.fromkeys(works.problems_by(lock)):
        yield fault(*problem)
    references = {str(citation.reference) for citation in works.citations}
    unchecked = ""
    if works.without_id:
        unchecked = f"; {counted(len(works.without_id), 'entry', 'entries')} without an id left out"
    if unknown := sorted(references - lock.keys()):
        yield Open(LOCK, "", f"`research cite` has yet to look up {listed(unknown, 2)}")
    elif references:
        yield Passed(f"{counted(len(references), 'cited work')} looked up{unchecked}")


def _source_faults(context: GateContext, document: Document) -> Observations:
    cited = document.rows("sources")
    for at, source in enumerate(cited):
        typed = source.text("doi_or_pmid")
        reference = reference_typed(typed)
        if reference is None or not reference.is_work:
            fix = "Write it as 10.1234/abc or PMID:123456."
            yield fault_in(document, ("sources", at), f"{typed!r} is no DOI or PMID.", fix)
    for at, row in enumerate(document.rows("claims_verified")):
        if not context.claim(name := row.text("claim_id")):
            message, fix = f"{name} is not in the ledger.", "Add it, or correct the id."
            yield fault_in(document, ("claims_verified", at), message, fix)
    if cited:
        yield Passed(f"{document.name} records {counted(len(cited), 'verified source')}")


def completeness(context: GateContext) -> Observations:
    found = context.artefacts("L2", "review-completeness", "r2_ensemble_reports")
    documents = latest(found, lambda document: document.record.text("review_scope_id"))
    if context.is_concluded:
        yield from context.lack(documents, "L2", "The question is concluded")
    for document in documents:
        if misfits := context.misfits(document, "review-completeness"):
            yield from misfits
        else:
            yield from _report_faults(context, document, found)


def _report_faults(context: GateContext, document: Document, lists: list[Document]) -> Observations:
    rows = document.rows("r2_ensemble_reports")
    last = {row.text("finding_id"): row for row in rows}
    for at, row in enumerate(rows):
        name, claim = row.text("report_id"), context.claim(row.text("finding_id"))
        refused = outcome_of(row.text("verdict")) is False and last[row.text("finding_id")] is row
        stands = not document.rows("fatal_flaws")
        if claim:
            stands = claim.is_promoted
        if not is_on_file(context, name, but=[each.name for each in lists]):
            message, fix = f"The report {name} is not on file.", "Put it in 05-reviewer2/."
            yield fault_in(document, ("r2_ensemble_reports", at), message, fix)
        elif refused and stands:
            message = f"{name} says {row.text('verdict')}, and nothing came of it."
            fix = "Withdraw the finding, or list the flaw's resolution and a later review."
            yield fault_in(document, ("r2_ensemble_reports", at), message, fix)
    has_promoted = any(claim.is_promoted for claim in claims_of_question(context))
    is_current = context.is_current(document.question)
    if has_promoted and is_current and not document.rows("counter_evidence_searches"):
        message, fix = "It lists no search for counter-evidence.", "Run `research conclude`."
        yield fault_in(document, "counter_evidence_searches", message, fix)
    yield Passed(f"{document.name} accounts for {counted(len(rows), 'report')}")
