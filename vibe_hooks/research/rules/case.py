"""One version of a project as the rules see it: a file that cannot be read is a finding."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from vibe_hooks.errors import InputError
from vibe_hooks.git.snapshot import Snapshot
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.files.seeds import SeedLog
from vibe_hooks.research.files.state import State
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.layout import REGISTER, STATE
from vibe_hooks.research.ledger.model import Ledger
from vibe_hooks.research.ledger.reader import (
    ledger_files,
    load_ledger,
    read_ledgers,
    unreadable_file,
)
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.assumptions import read_assumptions
from vibe_hooks.research.rules.dossier import Dossier
from vibe_hooks.research.schemas.domain import DomainConfig
from vibe_hooks.research.schemas.validation import Schemas

_Read = TypeVar("_Read")


class Case:
    """A ledger that stands `alone` is its project's only file, whatever its name."""

    def __init__(self, project: Project, *, alone: bool = False) -> None:
        self.project = project
        self.alone = alone
        self.notebook = Notebook(project)
        self.ledger_files = project.files if alone else ledger_files(project)
        #: The files that a rule needed and that could not be read.
        self.unreadable: list[Finding] = []

    @classmethod
    def lone(cls, snapshot: Snapshot, folder: str, name: str) -> "Case":
        project = Project(snapshot, folder)
        project.files = [name]
        return cls(project, alone=True)

    def with_ledger(self, name: str, content: bytes) -> "Case":
        """As it would be if this ledger file held `content`."""
        path = self.project.path(name)
        texts = {self.project.path(n): self.project.read_text(n) or "" for n in self.ledger_files}
        case = Case(self.project, alone=self.alone)
        case.ledger = read_ledgers(texts | {path: decode_text(content, path)})
        return case

    def _or_else(self, read: Callable[[], _Read], otherwise: _Read) -> _Read:
        """The rules go on without a file that cannot be read, and say so."""
        try:
            return otherwise if self.alone else read()
        except InputError as error:
            self.unreadable.append(unreadable_file(error)._replace(severity="warning"))
            return otherwise

    def text(self, name: str) -> str | None:
        """None if the file is missing or unreadable."""
        return self._or_else(lambda: self.project.read_text(name), None)

    @cached_property
    def ledger(self) -> Ledger:
        return load_ledger(self.project, self.ledger_files) if self.alone else self.notebook.ledger

    @cached_property
    def state(self) -> State | None:
        return (
            self._or_else(lambda: self.notebook.state, None) if self.project.find(STATE) else None
        )

    @cached_property
    def seeds(self) -> SeedLog:
        return self._or_else(lambda: self.notebook.seeds, SeedLog([], []))

    @cached_property
    def domain(self) -> DomainConfig:
        return self._or_else(lambda: self.notebook.config, DomainConfig())

    @cached_property
    def assumptions(self) -> dict[str, str | None] | None:
        text = self.text(REGISTER)
        return None if text is None else read_assumptions(text)

    @cached_property
    def schemas(self) -> Schemas:
        return Schemas(self._own_schema)

    def _own_schema(self, file: str) -> tuple[str, str] | None:
        text = self.text(f"schemas/{file}")
        return None if text is None else (self.project.path(f"schemas/{file}"), text)

    @cached_property
    def dossier(self) -> Dossier:
        return Dossier(self.project, self.schemas)
