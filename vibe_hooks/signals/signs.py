"""The signs that a commit is another go at what an earlier one failed to do.

Each sign is a check, with its name, its points and its words above it. `docs/spirals.md` has the
same table, and a test holds the two together.
"""

from __future__ import annotations

from vibe_hooks.signals.lines import is_debug_output
from vibe_hooks.signals.links import rewritten_share
from vibe_hooks.signals.paths import LOOKS, RUN_ELSEWHERE
from vibe_hooks.signals.spirals import Sign

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import TypeVar

    from vibe_hooks.signals.links import Link

    Check = Callable[[Link], bool | str]  # a text fills the `{}` in the sign's words
    SomeCheck = TypeVar("SomeCheck", bound=Check)
    Signs = Mapping[str, str]  # the signs that were found, each with that text

_SMALL_LINES = 30
_SMALL_PLACES = 3
_LARGE_LINES = 100
_PAUSE_SECONDS = 1800

# How far a sign convinces a reader.
STRONG = "strong"  # a spiral is sure only with one of these
PLAIN = "plain"
WEAK = "weak"  # it counts, but is never shown


class SignRule:
    """A sign, with the check that finds it."""

    def __init__(self, points: int, strength: str, words: str, check: Check) -> None:
        self.points = points
        self.strength = strength
        self.words = words
        self.check = check


RULES: dict[str, SignRule] = {}  # by name, the most telling first


def _sign(
    name: str, points: int, words: str, strength: str = PLAIN
) -> Callable[[SomeCheck], SomeCheck]:
    def register(check: SomeCheck) -> SomeCheck:
        RULES[name] = SignRule(points, strength, words, check)
        return check

    return register


def find_signs(link: Link) -> dict[str, str]:
    found = {}
    for name, rule in RULES.items():
        result = rule.check(link)
        if result is True:
            found[name] = ""
        elif result:
            found[name] = result
    return found


def points(signs: Signs) -> int:
    return sum(RULES[name].points for name in signs)


def is_strong(signs: Signs) -> bool:
    return any(RULES[name].strength == STRONG for name in signs)


def worded(signs: Signs, *, against: bool = False) -> list[Sign]:
    """The signs that can be shown for a spiral, or those against one."""
    found = []
    for name, rule in RULES.items():
        if name in signs and rule.strength != WEAK and (rule.points < 0) == against:
            found.append(Sign(name, rule.words.format(signs[name])))
    return found


@_sign("said", 3, 'you wrote "{}"', STRONG)
def _said(link: Link) -> str:
    if link.later.is_amend:
        return ""
    return link.later.subject.retry or link.later.seen.get("said", "")


@_sign("check-failed", 2, "`{}` failed after an attempt", STRONG)
def _check_failed(link: Link) -> str:
    # Checks fail and commits are pushed all day, so each counts only beside other signs.
    if not (link.same_place or _shares_topic(link)):
        return ""
    return link.later.seen.get("check-failed", "")


@_sign("undone", 1, "lines are back at {}", STRONG)
def _undone(link: Link) -> str:
    return link.back_at


@_sign("debug", 1, "debug output was added")
def _adds_debug_output(link: Link) -> bool:
    return link.later.adds_debug_output and not any(map(is_debug_output, link.later.removed))


@_sign("pushed", 2, "an attempt was pushed before the next", STRONG)
def _pushed(link: Link) -> bool:
    if "pushed" not in link.later.seen or not (link.same_place or _shares_topic(link)):
        return False
    return link.later.is_tried_by_running or link.later.subject.runs_elsewhere


@_sign("replaced", 2, "most of an attempt was replaced by the next")
def _replaced(link: Link) -> bool:
    if not link.taken_back or 2 * link.taken_back < len(link.earlier.wrote):
        return False
    return _says_fix(link) or _is_rewrite(link)


def _is_rewrite(link: Link) -> bool:
    """Rather than a commit that only clears the lines away, or is mostly about something else."""
    share = rewritten_share(link.earlier, link.later)
    return share > 0 and share >= link.min_share


@_sign("rewritten", 1, "freshly written lines were rewritten")
def _rewritten(link: Link) -> bool:
    """Where the subject tells nothing, a small rewrite of fresh lines stands for the word "fix"."""
    later = link.later
    if not link.taken_back or later.added > _SMALL_LINES or _says_fix(link) or _planned(link):
        return False
    if _taste(link) or (later.subject.is_telling and not link.same_subject):
        return False
    return _is_rewrite(link)


@_sign("loop", 0, "a change to CI, build or deployment files needed a fix there", STRONG)
def _loop(link: Link) -> bool:
    """Settings are also changed step by step, without anything having failed."""
    return _both_elsewhere(link) and _says_fix(link)


@_sign("both-elsewhere", 1, "both change only CI, build or deployment files", WEAK)
def _both_elsewhere(link: Link) -> bool:
    return (link.earlier.watched_roles | link.later.watched_roles) <= RUN_ELSEWHERE


@_sign("elsewhere", 1, "it changes only tests, or only CI, build or deployment files", WEAK)
def _elsewhere(link: Link) -> bool:
    return link.later.is_tried_by_running


@_sign("refix", 1, "the commit before it is a fix too", WEAK)
def _refix(link: Link) -> bool:
    return _says_fix(link) and link.earlier.subject.is_fix


@_sign("fix", 2, "the subject says fix", WEAK)
def _says_fix(link: Link) -> bool:
    return link.later.subject.is_fix and not link.later.is_amend


@_sign("followed", 1, "the subjects in different files share {}")
def _followed(link: Link) -> str:
    if link.shares_file or len(link.words) < 2 or link.later.added > _SMALL_LINES:
        return ""
    return f'"{link.words[0]}" and "{link.words[1]}"'


@_sign("same-place", 1, "the same place was changed again")
def _same_place(link: Link) -> bool:
    return link.same_place


@_sign("topic", 1, "the subjects share a word", WEAK)
def _shares_topic(link: Link) -> bool:
    if link.words:
        return True
    if not link.same_subject:
        return False
    # Some call every commit "wip", also the one that only clears an attempt away.
    only_clears = link.taken_back and not rewritten_share(link.earlier, link.later)
    return _says_fix(link) or not only_clears


@_sign("small", 1, "the change is small", WEAK)
def _small(link: Link) -> bool:
    return link.later.added <= _SMALL_LINES and link.later.places <= _SMALL_PLACES


@_sign("pause", -1, "over half an hour has passed")
def _pause(link: Link) -> bool:
    return link.seconds > _PAUSE_SECONDS


@_sign("large", -1, "it is a large change")
def _large(link: Link) -> bool:
    return link.later.added > _LARGE_LINES


@_sign("tested", -2, "it comes with a new test")
def _tested(link: Link) -> bool:
    return link.later.brings_a_test


@_sign("lint", -2, "it tidies up")
def _lint(link: Link) -> bool:
    return link.later.subject.is_lint


@_sign("guard", -3, "it guards against a further case")
def _guard(link: Link) -> bool:
    return link.later.subject.is_guard and not link.later.is_amend


@_sign("other-scope", -1, "its subject names another scope")
def _other_scope(link: Link) -> bool:
    before, now = link.earlier.subject.scope, link.later.subject.scope
    return bool(before and now) and before != now


@_sign("other-symptom", -2, "its subject names another problem")
def _other_symptom(link: Link) -> bool:
    earlier, later = link.earlier.subject, link.later.subject
    # The way to a passing run often leads through one error after another.
    if _replaced(link) or _said(link) or link.later.is_tried_by_running:
        return False
    if not later.is_telling:
        return False
    if link.problem:
        return link.problem.isdisjoint(later.topics)
    return earlier.is_telling and not link.words and not link.taken_back


@_sign("first-draft", -1, "the commit before it is planned work, or adjusts looks")
def _first_draft(link: Link) -> bool:
    subject = link.earlier.subject
    return (subject.is_planned or subject.is_taste) and not subject.fixes


@_sign("settled", -1, "the commit before it looks finished")
def _settled(link: Link) -> bool:
    earlier = link.earlier
    return earlier.has_changelog or earlier.subject.is_review or earlier.brings_a_test


@_sign("planned", -2, "it reads as planned work")
def _planned(link: Link) -> bool:
    subject = link.later.subject
    return subject.is_planned and not subject.fixes and not link.later.is_amend


@_sign("taste", -1, "it adjusts looks or wording")
def _taste(link: Link) -> bool:
    if link.later.is_tried_by_running:
        return False
    if link.later.subject.is_taste:
        return True
    return link.later.watched_roles == {LOOKS} and not _says_fix(link)


@_sign("review", -3, "it answers a review or an issue")
def _review(link: Link) -> bool:
    return link.later.subject.is_review and not link.later.is_amend


@_sign("changelog", -2, "it has a changelog entry")
def _changelog(link: Link) -> bool:
    return link.later.has_changelog
