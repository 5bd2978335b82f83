"""The learnings that bear on a prompt, from a small file of ready lines.

Whatever gathers the learnings writes that file, so a prompt's hook need not. Standard library only.
"""

from __future__ import annotations

import marshal
import os

from vibe_hooks.disk import read_checked, write_checked
from vibe_hooks.store.journal import Journal, state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.git.repository import Repository
    from vibe_hooks.learnings.model import Learning
    from vibe_hooks.settings import Settings

_MOST_KEPT = 200
_MAX_SEEN = 1000  # characters of a learning's evidence


def _path(repo: Repository) -> str:
    return os.path.join(state_dir(repo), "recall-v1")


def prepare(repo: Repository, learnings: Sequence[Learning]) -> None:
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


def recalled(repo: Repository, settings: Settings, prompt: str, limit: int = 3) -> dict[str, str]:
    """By id, a line for each, the best first. The prompt is only searched with."""
    content = read_checked(_path(repo))
    if content is None and os.path.exists(Journal.of(repo).path):  # an older release wrote none
        from vibe_hooks.installation import load_libraries

        load_libraries()
        from vibe_hooks.learnings.gather import read_learnings

        read_learnings(repo, settings, in_hook=True)
        content = read_checked(_path(repo))
    columns = marshal.loads(content) if content else None
    if not columns or not columns["ids"]:
        return {}
    from vibe_hooks.learnings.search import matches

    scores = matches(prompt, columns["titles"], columns["bodies"])
    best = sorted(scores, key=lambda at: -scores[at] * columns["confidences"][at])[:limit]
    return {columns["ids"][at]: columns["lines"][at] for at in best}
