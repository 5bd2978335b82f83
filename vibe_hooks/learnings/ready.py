"""A small file of learnings that are ready to be searched, so that a prompt's hook gathers none.

Standard library only.
"""

from __future__ import annotations

import marshal
import os

from vibe_hooks.disk import read_checked, write_checked
from vibe_hooks.store.journal import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.learnings.model import Learning

_MOST_KEPT = 200
_MAX_SEEN = 1000  # characters of a learning's evidence


def _path(repo: Repository) -> str:
    return os.path.join(state_dir(repo), "recall-v1")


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
    write_checked(_path(repo), marshal.dumps(columns, 4))


def read_ready(repo: Repository) -> dict[str, list[Any]] | None:
    content = read_checked(_path(repo))
    return marshal.loads(content) if content else None
