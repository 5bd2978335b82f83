"""The learnings in a form that is ready to be searched, so that a prompt's hook gathers none.

Standard library only.
"""

from __future__ import annotations

from vibe_hooks.store.derived import derived

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.learnings.model import Learning

_TABLE = "recall"
_MOST_KEPT = 200
_MAX_SEEN = 1000  # characters of a learning's evidence


def write_ready(repo: Repository, learnings: Sequence[Learning]) -> None:
    """Keep the strongest of those that are worth showing."""
    from vibe_hooks.learnings.search import searchable

    shown = [learning for learning in learnings if learning.is_shown][:_MOST_KEPT]
    columns = {
        "ids": [each.topic.id for each in shown],
        "lines": [each.line for each in shown],
        "confidences": [each.confidence for each in shown],
        "titles": [searchable(each.topic.description) for each in shown],
        "bodies": [searchable(each.seen[:_MAX_SEEN]) for each in shown],
    }
    derived(repo, _TABLE).put("", columns)


def read_ready(repo: Repository) -> dict[str, list[Any]] | None:
    columns: dict[str, list[Any]] | None = derived(repo, _TABLE).get()
    return columns
