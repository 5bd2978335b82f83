"""Names a new run so that no other branch or clone gives another run the same name.

The clone in which the study began counts `run-001`, `run-002` over all its branches and work
trees. Any other clone cannot know which numbers are taken, and adds a random tag: `run-002-7f3a`.
"""

import os
import re

from vibe_hooks.git.origins import began_in_this_clone, ever_added, work_tree_roots
from vibe_hooks.git.repository import Repository
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.project import Project

_NUMBER = re.compile(r"run[-_]?(\d{1,6})\b", re.IGNORECASE)


def new_run_folder(project: Project, runs: str) -> str:
    """Create it in the project's folder `runs`, and return its name in the project."""
    parent, repo = project.disk_path(runs), project.repo
    with research_lock():
        os.makedirs(parent, exist_ok=True)
        taken = os.listdir(parent)
        if repo:
            taken += _names_elsewhere(repo, project.path(runs))
        numbers = [int(found[1]) for found in map(_NUMBER.match, taken) if found]
        name = f"run-{max(numbers, default=0) + 1:03}"
        if repo and not began_in_this_clone(repo, project.folder):
            name += f"-{os.urandom(2).hex()}"
        os.mkdir(os.path.join(parent, name))
    return f"{runs}/{name}"


def _names_elsewhere(repo: Repository, runs: str) -> list[str]:
    """In any commit of any branch, and in the other work trees."""
    names = [path.removeprefix(f"{runs}/") for path in ever_added(repo, runs)]
    for root in work_tree_roots(repo):
        folder = os.path.join(root, runs)
        if os.path.isdir(folder):
            names += os.listdir(folder)
    return names
