"""The learnings that bear on a prompt. Standard library only."""

from __future__ import annotations

import os

from vibe_hooks.learnings.ready import read_ready
from vibe_hooks.store.journal import Journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import Settings

_MOST = 3


def recalled(repo: Repository, settings: Settings, prompt: str) -> dict[str, str]:
    """By id, a line for each, the best first. The prompt is only searched with."""
    columns = read_ready(repo)
    if columns is None and os.path.exists(Journal.of(repo).path):  # the cache was cleared
        from vibe_hooks.installation import load_libraries

        load_libraries()
        from vibe_hooks.learnings.gather import read_learnings

        read_learnings(repo, settings, in_hook=True)
        columns = read_ready(repo)
    if not columns or not columns["ids"]:
        return {}
    from vibe_hooks.learnings.search import matches

    scores = matches(prompt, columns["titles"], columns["bodies"])
    best = sorted(scores, key=lambda at: -scores[at] * columns["confidences"][at])[:_MOST]
    return {columns["ids"][at]: columns["lines"][at] for at in best}
