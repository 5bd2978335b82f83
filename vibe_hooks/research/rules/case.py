"""All that the rules look at in one version of a project. Each file is read when first needed."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from vibe_hooks.errors import InputError
from vibe_hooks.git.snapshot import Snapshot
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Ledger
from vibe_hooks.research.ledger.reader import (
    ledger_files,
    load_ledger,
    read_ledgers,
    unreadable_file,
)
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.assumptions import REGISTER_FILE, read_assumptions
from vibe_hooks.research.rules.dossier import Dossier
from vibe_hooks.research.schemas.domain import FILE_NAMES, DomainConfig, parse_domain_config
from vibe_hooks.research.schemas.validation import Schemas
from vibe_hooks.research.seeds import SeedLog, read_seeds
from vibe_hooks.research.state import State, read_state

_Read = TypeVar("_Read")


class Case:
    """A ledger that stands `alone` is its project's only file, whatever its name."""

    def __init__(self, project: Project, *, alone: bool = False) -> None:
        self.project = project
        self.alone = alone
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

    def read(self, name: str, parse: Callable[[str, str], _Read]) -> _Read | None:
        """`parse(text, path)` of a file; None if it is missing or unreadable."""
        try:
            text = None if self.alone else self.project.read_text(name)
            return None if text is None else parse(text, self.project.path(name))
        except InputError as error:
            self.unreadable.append(unreadable_file(error)._replace(severity="warning"))
            return None

    def text(self, name: str) -> str | None:
        return self.read(name, lambda text, _path: text)

    @cached_property
    def ledger(self) -> Ledger:
        return load_ledger(self.project, self.ledger_files)

    @cached_property
    def state(self) -> State | None:
        return self.read("STATE.md", read_state)

    @cached_property
    def seeds(self) -> SeedLog:
        return self.read("SERENDIPITY.md", read_seeds) or SeedLog([], [])

    @cached_property
    def assumptions(self) -> dict[str, str | None] | None:
        return self.read(REGISTER_FILE, lambda text, _path: read_assumptions(text))

    @cached_property
    def domain(self) -> DomainConfig:
        found = (self.read(name, parse_domain_config) for name in FILE_NAMES)
        return next(filter(None, found), DomainConfig())

    @cached_property
    def schemas(self) -> Schemas:
        return Schemas(lambda file: self.read(f"schemas/{file}", lambda text, path: (path, text)))

    @cached_property
    def dossier(self) -> Dossier:
        return Dossier(self.project, self.schemas)
