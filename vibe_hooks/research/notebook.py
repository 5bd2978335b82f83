"""A project's working files, each read once, when it is first needed.

So is each reader imported: the commit hook needs few of them, and pays for every import.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from vibe_hooks.errors import InputError
from vibe_hooks.research.basis.dossier import Dossier
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.layout import DOMAIN_CONFIGS, REGISTER, SEEDS, SPINE, STATE, TREE
from vibe_hooks.research.ledger.keyed import read_keys
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.reader import (
    ledger_files,
    load_ledger,
    read_ledgers,
    unreadable_file,
)
from vibe_hooks.research.project import Project
from vibe_hooks.research.schemas.validation import Schemas

if TYPE_CHECKING:
    from vibe_hooks.research.files.question import Question
    from vibe_hooks.research.files.seeds import SeedLog
    from vibe_hooks.research.files.spine import Spine
    from vibe_hooks.research.files.state import State
    from vibe_hooks.research.files.tree import Tree
    from vibe_hooks.research.schemas.domain import DomainConfig

_Read = TypeVar("_Read")


class Notebook:
    """One version of a project's files. A ledger that stands `alone` is its only file.

    A missing file reads as an empty one. One that cannot be read raises `InputError`.
    """

    def __init__(self, project: Project, *, alone: bool = False) -> None:
        self.project = project
        self.alone = alone
        #: What `if_readable` went on without.
        self.unreadable: list[Finding] = []

    def if_readable(self, read: Callable[[], _Read]) -> _Read | None:
        """For a rule, which goes on without a file that cannot be read, and says so."""
        try:
            return read()
        except InputError as error:
            self.unreadable.append(unreadable_file(error)._replace(severity="warning"))
            return None

    def text(self, name: str) -> str | None:
        """None if the file is missing or unreadable."""
        return self.if_readable(lambda: self.project.read_text(name))

    def _text_and_path(self, name: str) -> tuple[str, str]:
        return self.project.read_text(name) or "", self.project.path(name)

    @cached_property
    def config(self) -> DomainConfig:
        from vibe_hooks.research.schemas.domain import DomainConfig, parse_domain_config

        name = next(filter(self.project.find, DOMAIN_CONFIGS), None)
        return parse_domain_config(*self._text_and_path(name)) if name else DomainConfig()

    @cached_property
    def state(self) -> State:
        from vibe_hooks.research.files.state import read_state

        return read_state(*self._text_and_path(STATE))

    @cached_property
    def readable_state(self) -> State | None:
        return self.if_readable(lambda: self.state) if self.project.find(STATE) else None

    @cached_property
    def own_tree(self) -> Tree | None:
        """What TREE-STATE.json holds."""
        from vibe_hooks.research.files.tree_forms import read_tree

        return read_tree(*self._text_and_path(TREE)) if self.project.find(TREE) else None

    @cached_property
    def tree(self) -> Tree:
        """TREE-STATE.json, unless only STATE.md holds nodes."""
        from dataclasses import replace

        from vibe_hooks.research.files.tree import Tree
        from vibe_hooks.research.files.tree_forms import tree_in_state

        own = self.own_tree
        tree = own if own and own.nodes else tree_in_state(self.state) or own
        tree = tree or Tree(self.project.path(STATE))
        return replace(tree, mode=tree.mode or self.state.tree_mode, config=self.config)

    @cached_property
    def seeds(self) -> SeedLog:
        from vibe_hooks.research.files.seeds import read_seeds

        return read_seeds(*self._text_and_path(SEEDS))

    @cached_property
    def spine(self) -> Spine:
        from vibe_hooks.research.files.spine import read_spine

        return read_spine(*self._text_and_path(SPINE))

    @cached_property
    def ledger_files(self) -> list[str]:
        return self.project.files if self.alone else ledger_files(self.project)

    @cached_property
    def ledger(self) -> Ledger:
        return load_ledger(self.project, self.ledger_files)

    def ledger_file_of(self, claim: Claim) -> str:
        """The one that gives its status."""
        path = claim.place("status")[0]
        return next(name for name in self.ledger_files if self.project.path(name) == path)

    def with_ledger(self, name: str, text: str) -> Notebook:
        """As it would be if this ledger file held `text`."""
        texts = {self.project.path(n): self.project.read_text(n) or "" for n in self.ledger_files}
        edited = Notebook(self.project, alone=self.alone)
        edited.ledger = read_ledgers(texts | {self.project.path(name): text})
        read_keys(edited.ledger, self.project)
        return edited

    @cached_property
    def assumptions(self) -> dict[str, str | None] | None:
        from vibe_hooks.research.basis.assumptions import read_assumptions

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
        return Dossier(self.project, self.ledger, self.schemas)

    @cached_property
    def question(self) -> Question | None:
        """The one that STATE.md names, else the last."""
        from vibe_hooks.research.files.question import question_number, read_question

        names = [name for name in self.project.glob("rq-*/rq.md") if name.count("/") == 1]
        wanted = question_number(self.state.rq or "")
        names = [name for name in names if question_number(name) == wanted] or names
        return read_question(*self._text_and_path(names[-1])) if names else None

    @property
    def stage(self) -> int | None:
        """If STATE.md and the tree disagree, one has fallen behind: the later stage holds."""
        staged = _highest(*(node.stage for node in self.tree.nodes.values()))
        stated = _highest(self.state.stage, self.tree.stage)
        return staged if stated is None else stated

    @property
    def cycle(self) -> int | None:
        return _highest(self.state.cycle, self.tree.cycle)


def _highest(*numbers: int | None) -> int | None:
    return max((number for number in numbers if number is not None), default=None)
