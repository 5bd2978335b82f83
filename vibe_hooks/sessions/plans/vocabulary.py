"""What the rules for plans share: the verbs of change, and how paths stand among words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from vibe_hooks.sessions.model import CREATE, DELETE, MODIFY
from vibe_hooks.sessions.plans.paths import Word

# How plainly the plan says it: after `Create:`, in a list or table of files, or in a sentence.
LABELLED, LISTED, SAID = 3, 2, 1
MOVE = "move"


_VERBS = {
    CREATE: frozenset(
        "create add write generate implement scaffold introduce build new created added".split()
    ),
    MODIFY: frozenset(
        """
        modify update edit change enhance extend refactor fix rewrite replace adjust patch bump
        append insert register wire configure document define export migrate convert integrate
        complete set setup rework revise simplify extract expose modified updated edited changed
        annotate overwrite
    """.split()
    ),
    DELETE: frozenset("delete remove drop deleted removed".split()),
    MOVE: frozenset("move rename moved renamed".split()),
}
ACTIONS = {verb: action for action, verbs in _VERBS.items() for verb in verbs}
_JOINERS = frozenset("and & + or plus".split())
FILLERS = frozenset(
    """
    a an the new main existing old file files module script root top-level both empty test
""".split()
)
# Check boxes, task numbers and tags, then `Step 3:` and the like.
_PREFIX = re.compile(
    r"(?:(?:\[[^\]]{0,12}\](?!/)|[A-Z]{1,4}-?\d+[a-z]?[.:]?|\d[\d.]*[a-z]?[.):]?|[^\w\s`./~(]+"
    r"|(?i:step|task|phase|part|chunk) ?[\dA-Z][\w.]*:?)\s+){0,8}"
)


@dataclass(frozen=True)
class Mention:
    """A file that a plan names. `action` is None where it does not say what to do with it."""

    path: str
    action: str | None
    plainness: int


def without_prefix(text: str) -> str:
    prefix = _PREFIX.match(text)
    if prefix:
        return text[prefix.end() :]
    return text


def plain_words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower().replace("(s)", ""))


def leading(sentence: Sequence[Word]) -> list[Word]:
    """The paths that a sentence starts with."""
    return list(takewhile(lambda word: word.paths or word.text in _JOINERS, sentence))


def past_fillers(sentence: Sequence[Word]) -> list[Word]:
    return list(dropwhile(lambda word: word.text in FILLERS, sentence))


def paths_of(found: Sequence[Word]) -> list[str]:
    return [path for word in found for path in word.paths]


def moved(sources: list[str], targets: list[str], plainness: int) -> list[Mention]:
    if targets[0].endswith("/"):
        targets = [targets[0] + source.rpartition("/")[2] for source in sources]
    gone = [Mention(path, DELETE, plainness) for path in sources]
    return gone + [Mention(path, CREATE, plainness) for path in targets]
