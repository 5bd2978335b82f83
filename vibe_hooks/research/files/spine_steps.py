"""An agent's steps, which wait in the journal: a hook must not write the tracked SPINE.md."""

from __future__ import annotations

import os

from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository

MAX_ACTION_LENGTH = 500


def record_step(
    repo: Repository, project: str, kind: str, action: str, errors: str | None = None
) -> None:
    """`project` is the research folder's path on disk, and `kind` a type of action."""
    fields = {
        "step": os.urandom(4).hex(),
        "work_tree": repo.work_tree_name,
        "project": repo.relative(project),
        "type": kind,
        "action": shortened(action, MAX_ACTION_LENGTH),
        "errors": errors,
    }
    Journal.of(repo).append(kinds.SPINE_STEP, fields, durable=False)
