"""A project's working files, each read once, when it is first needed."""

from dataclasses import replace
from functools import cached_property

from vibe_hooks.research.files.question import Question, question_number, read_question
from vibe_hooks.research.files.seeds import SeedLog, read_seeds
from vibe_hooks.research.files.spine import Spine, read_spine
from vibe_hooks.research.files.state import State, read_state
from vibe_hooks.research.files.tree import Tree
from vibe_hooks.research.files.tree_forms import read_tree, tree_in_state
from vibe_hooks.research.layout import SEEDS, SPINE, STATE, TREE
from vibe_hooks.research.ledger.model import Ledger
from vibe_hooks.research.ledger.reader import load_ledger
from vibe_hooks.research.project import Project
from vibe_hooks.research.schemas.domain import FILE_NAMES, DomainConfig, parse_domain_config


class Notebook:
    """A missing file reads as an empty one. One that cannot be read raises `InputError`."""

    def __init__(self, project: Project) -> None:
        self.project = project

    def _text_and_path(self, name: str) -> tuple[str, str]:
        return self.project.read_text(name) or "", self.project.path(name)

    @cached_property
    def config(self) -> DomainConfig:
        name = next(filter(self.project.find, FILE_NAMES), None)
        return parse_domain_config(*self._text_and_path(name)) if name else DomainConfig()

    @cached_property
    def state(self) -> State:
        return read_state(*self._text_and_path(STATE))

    @cached_property
    def own_tree(self) -> Tree | None:
        """What TREE-STATE.json holds."""
        return read_tree(*self._text_and_path(TREE)) if self.project.find(TREE) else None

    @cached_property
    def tree(self) -> Tree:
        """TREE-STATE.json, unless only STATE.md holds nodes."""
        own = self.own_tree
        tree = own if own and own.nodes else tree_in_state(self.state) or own
        tree = tree or Tree(self.project.path(STATE))
        return replace(tree, mode=tree.mode or self.state.tree_mode, config=self.config)

    @cached_property
    def seeds(self) -> SeedLog:
        return read_seeds(*self._text_and_path(SEEDS))

    @cached_property
    def spine(self) -> Spine:
        return read_spine(*self._text_and_path(SPINE))

    @cached_property
    def ledger(self) -> Ledger:
        return load_ledger(self.project)

    @cached_property
    def question(self) -> Question | None:
        """The one that STATE.md names, else the last."""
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
