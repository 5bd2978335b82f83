"""Finds a gate's JSON and YAML artefacts anywhere in the folder: by name, or by their keys.

The parsers are imported where they are used, as a commit that stages a ledger does without them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.project import Project

if TYPE_CHECKING:
    from vibe_hooks.inputs.record import Record

_NO_EVIDENCE = pattern(r"(?:^|/)(?:schemas|snapshots|archive|templates)/|\.schema\.", re.I)
_VERDICT = pattern(r"(?:^|/)verdicts/", re.I)
_BULK = pattern(r"(?:^|/)(?:03.data|data|knowledge)/", re.I)
_TIMES = ("checked_at", "completed_at", "concluded_at", "promoted_at", "reviewed_at", "timestamp")


class Document:
    """A JSON or YAML file of a project. `values` is empty if there is an `error`."""

    def __init__(
        self,
        name: str,
        path: str,
        text: str,
        values: dict[str, Any],
        error: InputError | None = None,
    ) -> None:
        self.name = name
        self.path = path
        self.text = text
        self.values = values
        self.error = error

    @cached_property
    def record(self) -> Record:
        from vibe_hooks.inputs.record import Record

        return Record(self.values, self.path)

    @property
    def question(self) -> int | None:
        """The research question that it belongs to, if it or its place says so."""
        return question_number(self.name) or question_number(self.record.text("rq_id", "rq"))

    @cached_property
    def order(self) -> tuple[float, str]:
        """By its own time, then by name with numbers counted as numbers."""
        from vibe_hooks.inputs.dates import parse_time

        time = 0.0
        with suppress(ValueError):
            time = parse_time(self.record.text(*_TIMES, "date"), 0.0)
        return time, re.sub(r"\d+", lambda digits: digits[0].zfill(20), self.name)

    def line(self, *path: str | int) -> int:
        from vibe_hooks.inputs.structured import line_of

        return line_of(self.text, path)

    def rows(self, key: str) -> list[Record]:
        """The mappings listed under a key. A project's own schema may admit anything there."""
        from vibe_hooks.inputs.record import Record

        return [Record(row, self.path) for row in self.record.items(key) if isinstance(row, dict)]


def evidence_files(project: Project, *patterns: str) -> list[str]:
    """`Project.glob` without schemas, and without copies that are kept for the record."""
    return [name for name in project.glob(*patterns) if not _NO_EVIDENCE.search(name)]


def readable_texts(project: Project, *patterns: str) -> dict[str, str]:
    """By name, the text of each matching file that can be read."""
    names = evidence_files(project, *patterns)
    project.prefetch(names)
    texts = {}
    for name in names:
        with suppress(InputError):
            texts[name] = project.read_text(name) or ""
    return texts


def is_named(name: str, *stems: str) -> bool:
    """Whether the file's name opens with one of these words, or its folder has that name."""
    *folders, file = name.lower().replace("_", "-").split("/")
    words = "|".join(re.escape(stem.lower()) for stem in stems)
    opens = re.match(rf"(?:gate-)?(?:{words})(?![a-z0-9])", file)
    return bool(opens or (folders and re.fullmatch(words, folders[-1])))


def is_gate_file(name: str, gate: str) -> bool:
    """Elsewhere, `S4.json` or `d1-counts.json` may well be a sample or a day."""
    in_place = re.search(r"(?:^|/)gates?[-_/]", name, re.I) or gate.startswith("DQ")
    return bool(in_place) and is_named(name, gate) and not _VERDICT.search(name)


class Documents:
    """A project's JSON and YAML files, each parsed once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._parsed: dict[str, Document] = {}

    @cached_property
    def _names(self) -> list[str]:
        return evidence_files(self._project, "*.json", "*.yaml", "*.yml")

    @cached_property
    def _texts(self) -> dict[str, str]:
        """What may be an artefact under any name. Searching it is far quicker than parsing it."""
        names = [name for name in self._names if not _BULK.search(name)]
        self._project.prefetch(names)
        texts = {}
        for name in names:
            try:
                texts[name] = self._project.read_text(name, MEGABYTE) or ""
            except InputError as error:
                remark(error.path, None, f"not searched for a gate's artefact: {error.problem}.")
        return texts

    def read(self, name: str) -> Document:
        if name not in self._parsed:
            self._parsed[name] = self._parse(name)
        return self._parsed[name]

    def _parse(self, name: str) -> Document:
        from vibe_hooks.inputs.structured import parse_structured

        path = self._project.path(name)
        try:
            text = self._project.read_text(name) or ""
            values = parse_structured(text, path)
            if not isinstance(values, dict):
                raise InputError(
                    path, 1, "it has no fields", "Write one mapping of keys to values."
                )
        except InputError as error:
            return Document(name, path, "", {}, error)
        return Document(name, path, text, values)

    def named(self, matches: Callable[[str], bool]) -> list[Document]:
        return [self.read(name) for name in self._names if matches(name)]

    def with_keys(self, *keys: str) -> list[Document]:
        """Those that have all of these keys at the top, or name them and cannot be parsed."""
        naming = [name for name, text in self._texts.items() if all(key in text for key in keys)]
        found = map(self.read, naming)
        return [doc for doc in found if doc.error or all(key in doc.values for key in keys)]

    def of_gate(self, gate: str, stem: str, *keys: str) -> list[Document]:
        """Named after the gate or `stem`, or holding `keys`."""
        named = self.named(lambda name: is_gate_file(name, gate) or is_named(name, stem))
        if keys:
            named += self.with_keys(*keys)
        return [document for document in dict.fromkeys(named) if not is_verdict(document)]


def is_verdict(document: Document) -> bool:
    """A reviewer's word on a gate, as against an artefact that a program can check."""
    record = document.record
    said = record.has("gate") and record.has("verdict") and not record.has("checks", "dimensions")
    return said or bool(_VERDICT.search(document.name))


def latest(
    documents: Iterable[Document], subject: Callable[[Document], Hashable] = lambda _: None
) -> list[Document]:
    """The newest for each question and subject. One that cannot be read is never superseded."""
    newest: dict[Hashable, Document] = {}
    for document in sorted(documents, key=lambda document: document.order):
        if document.error:
            newest[document] = document
        else:
            newest[document.question, subject(document)] = document
    return list(newest.values())
