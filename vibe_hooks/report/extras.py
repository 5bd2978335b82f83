"""What only the page shows, and so is only read for it."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import Commit, Snapshot, WorkTree
from vibe_hooks.history.window import latest_before
from vibe_hooks.report.attempts import ShownAttempt, read_steps
from vibe_hooks.report.figures import Report
from vibe_hooks.research.project import find_projects
from vibe_hooks.settings import Settings

if TYPE_CHECKING:
    from vibe_hooks.report.research import Research

_MOST_SPIRALS = 20
_MOST_PROJECTS = 5


@dataclass(frozen=True)
class Extras:
    """`steps` belong to the first of the report's spirals, in their order."""

    name: str
    steps: list[list[ShownAttempt]]
    research: list["Research"]
    problem: str | None  # why research folders could not be read


def read_extras(repo: Repository, settings: Settings, report: Report) -> Extras:
    with ThreadPoolExecutor(4) as pool:
        steps = pool.map(partial(read_steps, repo), report.spirals[:_MOST_SPIRALS])
        try:
            research, problem = _research(repo, settings, report), None
        except VibeError as error:
            research, problem = [], str(error)
        name = os.path.basename(repo.root).removesuffix(".git")
        return Extras(name, list(steps), research, problem)


def _research(repo: Repository, settings: Settings, report: Report) -> list["Research"]:
    """The files on disk for a report of today; else those of the last commit that it covers."""
    scope = report.scope
    latest = latest_before(repo, scope.revisions, scope.now)
    tip = latest.id if latest else None
    snapshot: Snapshot
    if not (repo.bare or scope.range) and abs(clock.now() - scope.now) < clock.HOUR:
        snapshot = WorkTree.of(repo)
    elif tip:
        snapshot = Commit(repo, tip)
    else:
        return []
    projects = find_projects(snapshot)[:_MOST_PROJECTS]
    if not projects:
        return []
    from vibe_hooks.report.research import read_research

    return [read_research(repo, settings, project, tip, scope.now) for project in projects]
