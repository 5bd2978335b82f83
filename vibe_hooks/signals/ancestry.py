"""Hands a state from parents to their children, and lets go of it after the last child."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import TypeVar

    from vibe_hooks.git.commits import Commit

    State = TypeVar("State")


def count_children(commits: Iterable[Commit]) -> dict[str, int]:
    children: dict[str, int] = {}
    for commit in commits:
        for parent in commit.parents:
            children[parent] = children.get(parent, 0) + 1
    return children


def inherit(
    commit: Commit, states: dict[str, State], children: dict[str, int]
) -> list[State | None]:
    """Each parent's state. What is left in `states` at the end belongs to the tips."""
    inherited = []
    for parent in commit.parents:
        children[parent] -= 1
        inherited.append(states.get(parent))
        if not children[parent]:
            states.pop(parent, None)
    return inherited


def lines_of_work(
    tips: Iterable[str], commits: Mapping[str, Commit]
) -> Iterator[tuple[str, list[str]]]:
    """Each tip, with itself and those of its ancestors that no tip before it descends from."""
    seen: set[str] = set()
    for tip in tips:
        own, stack = [], [tip]
        while stack:
            id = stack.pop()
            if id in commits and id not in seen:
                seen.add(id)
                own.append(id)
                stack += commits[id].parents
        if own:
            yield tip, own


def first_parent_line(tip: str, commits: Mapping[str, Commit]) -> Iterator[str]:
    """The tip, its first parent and so on, as far as `commits` reaches."""
    while tip in commits:
        yield tip
        tip = next(iter(commits[tip].parents), "")


def ancestors(tips: Iterable[str], commits: Mapping[str, Commit]) -> set[str]:
    """The tips and all that they descend from, as far as `commits` reaches."""
    return {id for _, ids in lines_of_work(tips, commits) for id in ids}
