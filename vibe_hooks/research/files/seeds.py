"""SERENDIPITY.md: unexpected observations, under headings, as YAML, in fences or in a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import Fence, Section, read_fields, read_outline, read_rows
from vibe_hooks.inputs.record import Record, word
from vibe_hooks.inputs.structured import parse_yaml_documents
from vibe_hooks.research.layout import SEEDS

TRIAGE_WITHIN = 5
QUEUE_FROM, INTERRUPT_FROM, MAX_SCORE = 10, 15, 20

_ID = re.compile(r"\W*((?:SEED|SER|S)[-_\u2010-\u2014]?\d[\d-]*)\b[\s*`]*[:.\u2013\u2014-]?", re.I)
_ID_LINE = re.compile(r"[\s{\[-]*+[\"']?seed_id[\"']?\s*:", re.I)
_CLAIM = re.compile(r"\b(?:C|CLM|CLAIM)-?\d+\b", re.I)
_FENCES = ("vibe-seed", "seed")
_STATUSES = {
    **dict.fromkeys(("", "none", "not", "pending", "new", "open"), "PENDING_TRIAGE"),
    # What its score calls for, which says nothing of a triage yet.
    **dict.fromkeys(("file", "filed", "interrupt", "escalated"), "PENDING_TRIAGE"),
    **dict.fromkeys(("queued", "queue", "deferred"), "QUEUED"),
    **dict.fromkeys(("testing", "in", "investigating"), "TESTING"),
    **dict.fromkeys(("killed", "dismissed", "rejected", "closed", "noise"), "KILLED"),
    **dict.fromkeys(("promoted", "validated"), "PROMOTED_TO_CLAIM"),
}


@dataclass(frozen=True)
class Seed:
    """An unexpected observation that waits to be followed up.

    `form` is `heading`, `table`, `block` (a `vibe-seed` fence) or `yaml`. Only `yaml` is meant to
    fit the schema, but `status` is always in its words. `claims` are the ids that it names.
    """

    id: str
    line: int
    form: str
    status: str
    score: int | None
    description: str
    source: str | None
    source_claim: str | None
    claims: tuple[str, ...]
    deadline_cycle: int | None
    record: Record

    @property
    def is_open(self) -> bool:
        return self.status not in ("KILLED", "PROMOTED_TO_CLAIM")

    @property
    def interrupts(self) -> bool:
        """It scores 15 or more, and nobody is testing it yet."""
        return self.status in ("PENDING_TRIAGE", "QUEUED") and (self.score or 0) >= INTERRUPT_FROM

    def is_due(self, cycle: int | None) -> bool:
        """Untriaged, and at its deadline or interrupting. A low-scoring note sets no deadline."""
        if self.status != "PENDING_TRIAGE":
            return False
        late = cycle is not None and self.deadline_cycle is not None
        return self.interrupts or (late and (cycle or 0) >= (self.deadline_cycle or 0))


class SeedLog(NamedTuple):
    """The seeds in a file, and the entries that look like seeds but cannot be read."""

    seeds: list[Seed]
    problems: list[InputError]


def read_seeds(text: str, name: str = SEEDS) -> SeedLog:
    """Where an id is repeated, a later entry updates the first; whole YAML replaces it."""
    entries: dict[str, tuple[str, Record]] = {}
    problems: list[InputError] = []
    for section in read_outline(text, name):
        for form, record in _entries(section, name, problems):
            if form != "yaml" and record.label in entries:
                first_form, first = entries[record.label]
                values = {**first.values, **record.values}
                record = Record(values, name, first.line, first.label)
                if first_form != "yaml":
                    form = first_form
            entries[record.label] = form, record
    seeds = []
    for form, record in entries.values():
        try:
            seeds.append(_seed(form, record))
        except InputError as problem:
            problems.append(problem)
    return SeedLog(seeds, problems)


def _entries(section: Section, name: str, problems: list[InputError]) -> list[tuple[str, Record]]:
    fences = [fence for fence in section.fences if _holds_seeds(fence)]
    bare = any(map(_ID_LINE.match, section.lines))
    if bare:
        fences.insert(0, Fence(section.line + 1, "yaml", _bare_yaml(section.lines)))
    titled = _ID.match(section.title)
    found: list[tuple[str, Record]] = []
    if titled and not bare:
        values = {"title": section.title[titled.end() :].strip()} | read_fields(section.lines)
        own = Record(values, name, section.line, titled[1].upper())
        # Without fields of its own, it is only the title of the block below it.
        if not fences or own.has("score", "description", "follow_up_status", "status"):
            found.append(("heading", own))
    for fence in fences:
        try:
            form = "yaml"
            if fence.kind in _FENCES:
                form = "block"
            for line, values in _fenced(fence, name):
                found.append((form, _labelled(values, name, line, titled[1] if titled else "")))
        except InputError as problem:
            problems.append(problem)
    for line, cells in read_rows(section):
        if _ID.match(Record(cells, name).text("seed_id", "id", "seed")):
            found.append(("table", _labelled(cells, name, line)))
    return found


def _holds_seeds(fence: Fence) -> bool:
    return fence.kind in _FENCES or any(map(_ID_LINE.match, fence.text.split("\n")))


def _bare_yaml(lines: list[str]) -> str:
    """Unfenced YAML, without the prose above it. Each `seed_id:` starts a document."""
    first = next(
        at for at, line in enumerate(lines) if re.match(r"[\s-]*\w+:", line) or _ID_LINE.match(line)
    )
    kept = [""] * first + lines[first:]
    for at in range(first + 1, len(kept)):
        if kept[at].lower().startswith("seed_id") and not kept[at - 1].strip():
            kept[at - 1] = "---"
    return "\n".join(kept)


def _fenced(fence: Fence, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    try:
        documents = parse_yaml_documents(fence.text, name, fence.line)
    except InputError:
        if fence.kind not in _FENCES:
            raise
        documents = [(fence.line, read_fields(fence.text.split("\n")))]  # flat, and often unquoted
    for line, data in documents or [(fence.line, None)]:
        if isinstance(data, dict) and len(data) == 1:
            data = next((v for v in data.values() if isinstance(v, dict | list)), data)
        for values in data if isinstance(data, list) else [data]:
            if not isinstance(values, dict):
                raise InputError(name, line, "a seed without fields", "Write `key: value` lines.")
            yield line, values


def _labelled(values: dict[str, Any], name: str, line: int, fallback: str = "") -> Record:
    label = Record(values, name).text("seed_id", "id", "seed") or fallback
    if not label:
        raise InputError(name, line, "a seed without an id", "Add `seed_id: S-001`.")
    return Record(values, name, line, label.upper())


def _seed(form: str, record: Record) -> Seed:
    said = record.text("status", "follow_up_status")
    if word(said) not in _STATUSES:
        words = ", ".join(dict.fromkeys(_STATUSES.values()))
        raise record.error(f"{said!r} is no status", f"Write one of {words}.")
    score = record.count("score")
    if score is not None and not 0 <= score <= MAX_SCORE:
        raise record.error(f"the score is {score}", f"Write 0 to {MAX_SCORE}.")
    source_claim = _CLAIM.search(record.text("source_claim_id", "source_claim", "claim", "source"))
    cycle = record.count("created_cycle", "cycle")
    deadline = record.count("triage_deadline_cycle", "triage_deadline")
    only_noted = form in ("heading", "table") and score is not None and score < QUEUE_FROM
    if deadline is None and cycle is not None and (source_claim or not only_noted):
        deadline = cycle + TRIAGE_WITHIN
    named = _CLAIM.findall(" ".join(map(str, record.values.values())))
    return Seed(
        id=record.label,
        line=record.line or 1,
        form=form,
        status=_STATUSES[word(said)],
        score=score,
        description=record.text("description", "causal_question", "narrative", "title"),
        source=record.text("source").upper() or None,
        source_claim=source_claim[0].upper() if source_claim else None,
        claims=tuple(dict.fromkeys(claim.upper() for claim in named)),
        deadline_cycle=deadline,
        record=record,
    )
