"""B0, L-1 and L0 to L2: the direction, the searches, the sources and the reviews' follow-up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vibe_hooks.inputs.markdown import read_fields, read_outline, read_rows
from vibe_hooks.inputs.record import Record, column_key
from vibe_hooks.research.citations.lock import NOT_FOUND, RETRACTED, Lookup, read_lock
from vibe_hooks.research.citations.references import LOCK, citations_of
from vibe_hooks.research.files.documents import Document, latest
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.conclusion import claims_of_question, is_on_file
from vibe_hooks.research.gates.decisions import decisions
from vibe_hooks.research.gates.evidence import Evidence
from vibe_hooks.research.gates.results import (
    Observations,
    Open,
    Passed,
    fault,
    fault_in,
    outcome_of,
)
from vibe_hooks.research.layout import PROGRESS
from vibe_hooks.text import counted, listed

MIN_DATABASES, MIN_STRATEGIES = 2, 3
#: Steps that come before the results, and so cannot be made up for afterwards.
MAY_BE_LEFT_OUT = {"B0": "brainstorm", "L-1": "check for prior work", "L1": "literature search"}

_LOGS = ("*queries.log", "*queries.md", "*search-log*", "*literature-pre*check*.md")
_REFERENCE = re.compile(
    r"(?:doi:? ?|https?://(?:dx\.)?doi\.org/)?10\.\d{4,9}(?:\.\d+)*/\S+"
    r"|(?:pmid:? ?)?\d{1,9}|pmc\d{1,9}|arxiv: ?[\w./-]+",
    re.I,
)
_CITES = re.compile(r"\b10\.\d{4,9}/\S|\bPMID\W{0,3}\d", re.I)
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


def _unless_left_out(evidence: Evidence, gate: str, lack: Finding) -> Finding | Open:
    """A step that RQ.md says was left out is no fault, and no pass either."""
    why = evidence.left_out.get(gate)
    return Open(evidence.question_id, why, f"it was left out: {why}") if why else lack


def brainstorm(evidence: Evidence) -> Observations:
    documents = latest(evidence.artefacts("B0", "brainstorm-quality", "verified_novel_gaps"))
    if evidence.is_past_brainstorm:
        for lack in evidence.lack(documents, "B0", "Work has gone past the brainstorm"):
            yield _unless_left_out(evidence, "B0", lack)
    for document in documents:
        if misfits := evidence.misfits(document, "brainstorm-quality"):
            yield from misfits
            continue
        yield from evidence.refusal(document, "r2_brainstorm_verdict")
        gaps = {gap.text("gap_id") for gap in document.rows("gaps")}
        for name in (gap.text("gap_id") for gap in document.rows("verified_novel_gaps")):
            if name not in gaps:
                message = f"The novel gap {name} is none of the gaps."
                yield fault_in(document, "verified_novel_gaps", message, "Correct the id.")
        yield Passed(f"{document.name} records an approved direction")


def _searches(evidence: Evidence) -> list[Search]:
    searches = []
    for name, text in evidence.texts(*_LOGS).items():
        if not evidence.is_current(question_number(name)):
            continue
        for fields in _entries(text, evidence.project.path(name)):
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


def _logged_searches(evidence: Evidence) -> list[Search]:
    """The entries of PROGRESS.md whose action was a search. They seldom give the query."""
    path = evidence.project.path(PROGRESS)
    sections = read_outline(evidence.project.read_text(PROGRESS) or "", path)
    entries = (Record(read_fields(section.lines), path) for section in sections)
    return [
        Search(entry.text("action"), frozenset(), "", entry.text("decision"))
        for entry in entries
        if _SEARCHED.search(entry.text("action"))
    ]


def precheck(evidence: Evidence) -> Observations:
    searches = evidence.once(_searches)
    if evidence.is_past_brainstorm and not searches:
        searches = _logged_searches(evidence)
    decided = [search.decision for search in searches if search.decision]
    decided += [d.id for d in decisions(evidence) if _DIRECTION.search(" ".join(d.lines))]
    if searches and decided:
        note = f"{counted(len(searches), 'search', 'searches')} and a decision are logged"
        yield Open(evidence.question_id, decided[0], note)
    elif evidence.is_past_brainstorm:
        lack = "decision on prior work" if searches else "search for prior work"
        fix = "Add a table with the columns Query, Database, Results and Decision."
        path = evidence.place("00-brainstorm/literature-precheck.md")
        message = f"Work has gone past the brainstorm with no {lack}."
        yield _unless_left_out(evidence, "L-1", fault(path, None, message, fix, about="log"))


def coverage(evidence: Evidence) -> Observations:
    searches = evidence.once(_searches)
    databases = frozenset().union(*(search.databases for search in searches))
    named = {column_key(search.strategy) for search in searches} - {""}
    # A log that names no strategies is judged by how many different queries it has.
    strategies = named or {column_key(search.query) for search in searches}
    tally = counted(len(databases), "database")
    tally += " and " + counted(len(strategies), "strategy", "strategies")
    if len(databases) >= MIN_DATABASES and len(strategies) >= MIN_STRATEGIES:
        yield Open(evidence.question_id, "", f"the searches used {tally}")
    elif evidence.is_past_stage_one:
        message = f"The searches used {tally}; {MIN_DATABASES} and {MIN_STRATEGIES} are needed."
        fix = "Search further, and log each with its Query, Database and Strategy."
        lack = fault(evidence.place("queries.log"), None, message, fix, about="coverage")
        yield _unless_left_out(evidence, "L1", lack)


def sources(evidence: Evidence) -> Observations:
    found = evidence.artefacts("L0", "source-validity", "sources", "claims_verified")
    documents = latest(found, lambda document: document.record.text("review_id"))
    cited = (
        text for claim in evidence.claims for text in claim.every("evidence", "narrative", "doi")
    )
    lock = read_lock(evidence.project)
    if lock is not None:
        yield from _looked_up(evidence, lock)
    elif evidence.is_past_stage_one and any(map(_CITES.search, cited)):
        for lack in evidence.lack(documents, "L0", "The ledger cites papers, stage 1 is over"):
            yield lack._replace(fix="Run `research cite`, and commit its lock file.")
    for document in documents:
        misfits = evidence.misfits(document, "source-validity")
        yield from misfits or _source_faults(evidence, document)


def _looked_up(evidence: Evidence, lock: dict[str, Lookup]) -> Observations:
    citations = list(citations_of(evidence.notebook))
    for reference, path, line, owns_up in citations:
        answer = lock.get(reference)
        if answer and answer.status == NOT_FOUND:
            fix = "Correct or remove it, and run `research cite` again."
            yield fault(path, line, f"{reference} does not exist, says {answer.source}.", fix)
        elif answer and answer.status == RETRACTED and not owns_up:
            fix = "Cite another work, or say on this line that it was retracted."
            yield fault(path, line, f"{reference} is retracted, says {answer.source}.", fix)
    references = {citation.reference for citation in citations}
    if unknown := sorted(references - lock.keys()):
        yield Open(LOCK, "", f"`research cite` has yet to look up {listed(unknown, 2)}")
    elif references:
        yield Passed(f"{counted(len(references), 'cited work')} looked up")


def _source_faults(evidence: Evidence, document: Document) -> Observations:
    cited = document.rows("sources")
    for at, reference in enumerate(source.text("doi_or_pmid") for source in cited):
        if not _REFERENCE.fullmatch(reference):
            fix = "Write it as 10.1234/abc or PMID:123456."
            yield fault_in(document, ("sources", at), f"{reference!r} is no DOI or PMID.", fix)
    for at, row in enumerate(document.rows("claims_verified")):
        if not evidence.claim(name := row.text("claim_id")):
            message, fix = f"{name} is not in the ledger.", "Add it, or correct the id."
            yield fault_in(document, ("claims_verified", at), message, fix)
    yield Passed(f"{document.name} records {counted(len(cited), 'verified source')}")


def completeness(evidence: Evidence) -> Observations:
    found = evidence.artefacts("L2", "review-completeness", "r2_ensemble_reports")
    documents = latest(found, lambda document: document.record.text("review_scope_id"))
    if evidence.is_concluded:
        yield from evidence.lack(documents, "L2", "The question is concluded")
    for document in documents:
        misfits = evidence.misfits(document, "review-completeness")
        yield from misfits or _report_faults(evidence, document, found)


def _report_faults(evidence: Evidence, document: Document, lists: list[Document]) -> Observations:
    rows = document.rows("r2_ensemble_reports")
    last = {row.text("finding_id"): row for row in rows}
    for at, row in enumerate(rows):
        name, claim = row.text("report_id"), evidence.claim(row.text("finding_id"))
        refused = outcome_of(row.text("verdict")) is False and last[row.text("finding_id")] is row
        if not is_on_file(evidence, name, but=[each.name for each in lists]):
            message, fix = f"The report {name} is not on file.", "Put it in 05-reviewer2/."
            yield fault_in(document, ("r2_ensemble_reports", at), message, fix)
        elif refused and (claim.is_promoted if claim else not document.rows("fatal_flaws")):
            message = f"{name} says {row.text('verdict')}, and nothing came of it."
            fix = "Withdraw the finding, or list the flaw's resolution and a later review."
            yield fault_in(document, ("r2_ensemble_reports", at), message, fix)
    has_promoted = any(claim.is_promoted for claim in claims_of_question(evidence))
    is_current = evidence.is_current(document.question)
    if has_promoted and is_current and not document.rows("counter_evidence_searches"):
        message, fix = "It lists no search for counter-evidence.", "Run `research conclude`."
        yield fault_in(document, "counter_evidence_searches", message, fix)
    yield Passed(f"{document.name} accounts for {counted(len(rows), 'report')}")
