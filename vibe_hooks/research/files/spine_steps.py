"""An agent's steps, which wait in the journal: a hook must not write the tracked SPINE.md."""

from __future__ import annotations

import os

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.research.layout import MAX_ACTION_LENGTH
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from vibe_hooks.git.repository import Repository


def record_step(
    repo: Repository, project: str, kind: str, action: str, errors: str | None = None
) -> None:
    """`project` is the research folder's path on disk, and `kind` a type of action."""
    fields = {
        "step": os.urandom(4).hex(),
        "time": round(clock.now(), 3),
        "work_tree": repo.work_tree_name,
        "project": repo.relative(project),
        "type": kind,
        "action": shortened(action, MAX_ACTION_LENGTH),
        "errors": errors,
    }
    Journal.of(repo).append(kinds.SPINE_STEP, fields, durable=False)


def waiting_steps(repo: Repository, project: str) -> dict[str, str]:
    """By id, the entries of the steps that are not yet in this research folder's SPINE.md.

    A work tree that has been removed leaves its steps to the others.
    """
    from vibe_hooks.research.files.spine_log import format_entry

    waiting: dict[str, str] = {}
    for record in Journal.of(repo).read(kinds.SPINE_STEP, kinds.SPINE_SYNC):
        try:
            if record["kind"] == kinds.SPINE_SYNC:
                for step in record["steps"]:
                    waiting.pop(step, None)
            elif record["project"] == project and not _is_anothers(repo, record["work_tree"]):
                step, errors = record["step"], record["errors"]
                waiting[step] = format_entry(
                    record["type"], record["action"], record["time"], errors=errors, id=step
                )
        except (KeyError, TypeError, ValueError, AttributeError, VibeError):
            continue  # a damaged record loses nothing else
    return waiting


def _is_anothers(repo: Repository, work_tree: str) -> bool:
    exists = os.path.isdir(os.path.join(repo.common_dir, work_tree))
    return exists and work_tree != repo.work_tree_name


def mark_synced(repo: Repository, steps: Iterable[str]) -> None:
    """So that no other branch gets them again."""
    Journal.of(repo).append(kinds.SPINE_SYNC, {"steps": list(steps)})
