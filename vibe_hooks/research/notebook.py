"""A project's working files, each read once, when it is first needed.

So is each reader imported: the commit hook needs few of them, and pays for every import.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from vibe_hooks.errors import InputError
from vibe_hooks.research.claims.reviews import ReviewsOnFile
from vibe_hooks.research.files.documents import Documents
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.layout import DOMAIN_CONFIGS, REGISTER, SEEDS, SPINE, STATE, TREE
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.reader import (
    ledger_files,
    load_ledger,
    unreadable_file,
)
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.project import Project

if TYPE_CHECKING:
    from vibe_hooks.research.claims.dossier import Dossier
    from vibe_hooks.research.files.question import Question
    from vibe_hooks.research.files.seeds import SeedLog
    from vibe_hooks.research.files.spine import Spine
    from vibe_hooks.research.files.state import State
    from vibe_hooks.research.files.tree import Tree
    from vibe_hooks.research.schemas.domain import DomainConfig
    from vibe_hooks.research.schemas.validation import Schemas

_Read = TypeVar("_Read")


class Notebook:
    """One version of a project's files. A ledger that stands `alone` is its only file.

    A missing file reads as an empty one. One that cannot be read raises `InputError`.
    """

    def __init__(
        self,
        project: Project,
        *,
        alone: bool = False,
        config: DomainConfig | None = None,
        state: State | None = None,
        tree: Tree | None = None,
        edited: Mapping[str, str] | None = None,
    ) -> None:
        """`config`, `state`, `tree` and the `edited` ledgers stand in for the project's own."""
        self.project = project
        self.alone = alone
        self._config, self._state, self._tree, self._edited = config, state, tree, edited
        self.documents = Documents(project)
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

        if self._config:
            return self._config
        for name in DOMAIN_CONFIGS:
            if self.project.find(name):
                return parse_domain_config(*self._text_and_path(name))
        return DomainConfig()

    @cached_property
    def state(self) -> State:
        from vibe_hooks.research.files.state import read_state

        return self._state or read_state(*self._text_and_path(STATE))

    @cached_property
    def readable_state(self) -> State | None:
        if not self.project.find(STATE):
            return None
        return self.if_readable(lambda: self.state)

    @property
    def stated_stage(self) -> int | None:
        """What STATE.md says, if it can be read."""
        if self.readable_state is None:
            return None
        return self.readable_state.stage

    @cached_property
    def own_tree(self) -> Tree | None:
        """What TREE-STATE.json holds."""
        from vibe_hooks.research.files.tree_forms import read_tree

        if self._tree or not self.project.find(TREE):
            return self._tree
        return read_tree(*self._text_and_path(TREE))

    @cached_property
    def tree(self) -> Tree:
        """TREE-STATE.json, unless only STATE.md holds nodes."""
        from dataclasses import replace

        from vibe_hooks.research.files.tree import Tree
        from vibe_hooks.research.files.tree_forms import tree_in_state

        tree = self.own_tree
        if not (tree and tree.nodes):
            tree = tree_in_state(self.state) or tree or Tree(self.project.path(STATE))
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
        if self.alone:
            return self.project.files
        return ledger_files(self.project)

    @cached_property
    def ledger(self) -> Ledger:
        return load_ledger(self.project, self.ledger_files, self._edited)

    def claim(self, spelled: str) -> Claim | None:
        """By its id, in any spelling."""
        return self.ledger.by_id.get(claim_id(spelled) or "")

    def ledger_file_of(self, claim: Claim) -> str:
        """The one that gives its status."""
        path = claim.place("status")[0]
        return next(name for name in self.ledger_files if self.project.path(name) == path)

    def with_ledger(self, name: str, text: str) -> Notebook:
        """As it would be if this ledger file held `text`."""
        return Notebook(self.project, alone=self.alone, edited={name: text})

    @cached_property
    def assumptions(self) -> dict[str, str | None] | None:
        from vibe_hooks.research.claims.assumptions import read_assumptions

        text = self.text(REGISTER)
        if text is None:
            return None
        return read_assumptions(text)

    @cached_property
    def schemas(self) -> Schemas:
        from vibe_hooks.research.schemas.validation import Schemas

        return Schemas(self._own_schema)

    def _own_schema(self, file: str) -> tuple[str, str] | None:
        text = self.text(f"schemas/{file}")
        if text is None:
            return None
        return self.project.path(f"schemas/{file}"), text

    @cached_property
    def reviews(self) -> ReviewsOnFile:
        return ReviewsOnFile(self.project, self.ledger)

    @cached_property
    def dossier(self) -> Dossier:
        from vibe_hooks.research.claims.dossier import Dossier

        return Dossier(self.project, self.ledger, self.schemas, self.documents, self.reviews)

    @cached_property
    def question_number(self) -> int | None:
        """Of the current question: the one that STATE.md names, else the last."""
        numbers = filter(None, map(question_number, self.project.files))
        return question_number(self.state.rq or "") or max(numbers, default=None)

    @cached_property
    def home(self) -> str:
        """The current question's folder with its `/`; empty if it has none."""
        for name in self.project.files:
            top, slash, _ = name.partition("/")
            if slash and self.question_number and question_number(top) == self.question_number:
                return f"{top}/"
        return ""

    @cached_property
    def question(self) -> Question | None:
        """What the RQ.md in the current question's folder says."""
        from vibe_hooks.research.files.question import read_question

        name = f"{self.home}RQ.md"
        if not self.home or not self.project.find(name):
            return None
        return read_question(*self._text_and_path(name))

    @property
    def stage(self) -> int | None:
        """If STATE.md and the tree disagree, one has fallen behind: the later stage holds."""
        stated = _highest(self.state.stage, self.tree.stage)
        if stated is not None:
            return stated
        return _highest(*(node.stage for node in self.tree.nodes.values()))

    @property
    def cycle(self) -> int | None:
        return _highest(self.state.cycle, self.tree.cycle)


def _highest(*numbers: int | None) -> int | None:
    return max((number for number in numbers if number is not None), default=None)
