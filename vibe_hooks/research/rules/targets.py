"""What `claims check PATH` is about: research folders, or one ledger that stands alone."""

import os
import posixpath
from typing import NamedTuple

from vibe_hooks.disk import real_path
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git.lineage import fork_of
from vibe_hooks.git.snapshot import CommitTree, Index, Snapshot
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.ledger.reader import is_ledger_name, ledger_files
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import (
    Project,
    changed_projects,
    find_projects,
    projects_near,
    work_tree_at,
)


class NoLedgerError(VibeError):
    """There is nothing to check yet."""


class Target(NamedTuple):
    """What a command is to check."""

    tree: WorkTree
    #: Each version to check, with the one to compare it with, if any.
    notebooks: list[tuple[Notebook, list[Notebook]]]


def find_target(path: str | None, *, base: str | None = None, staged: bool = False) -> Target:
    """Without `base`, the comparison is with HEAD, where there is one."""
    real = real_path(path or ".")
    if not os.path.exists(real):
        raise InputError(path or ".", None, "no such file or folder", "Check the path.")
    if os.path.isdir(real):
        folder, name = real, ""
    else:
        folder, name = os.path.split(real)
    tree, below = work_tree_at(folder)
    if tree.repo is None and (base or staged):
        raise VibeError(f"{folder} is not in a git repository, so it has no other version.")
    now: Snapshot = tree
    if tree.repo and staged:
        now = Index(tree.repo)
    earlier = _earlier(tree, base)
    projects = _projects(now, earlier, below, name, named=path is not None)
    if not projects and not name:
        raise NoLedgerError(
            f"there is no {FOLDER} folder or claim ledger in {path or folder}. "
            "Name a ledger, or run: vibe-hooks research init"
        )
    notebooks = []
    for project in projects:
        parents = []
        if earlier:
            parents = [Notebook(project.version_in(earlier))]
        notebooks.append((Notebook(project), parents))
    if not notebooks:
        was_there = earlier and earlier.exists(posixpath.join(below, name))
        parents = []
        if earlier and was_there:
            parents = [_lone(earlier, below, name)]
        notebooks = [(_lone(now, below, name), parents)]
    for notebook, _ in notebooks:
        for ledger in notebook.ledger_files:
            notebook.project.read_text(ledger)  # here, a file that is no text is bad input
    return Target(tree, notebooks)


def _lone(snapshot: Snapshot, folder: str, name: str) -> Notebook:
    return Notebook(Project(snapshot, folder, only=name), alone=True)


def _earlier(tree: WorkTree, base: str | None) -> CommitTree | None:
    commit = tree.repo and tree.repo.commit_id(base or "HEAD")
    if tree.repo and base and not commit:
        cut = ""
        if tree.repo.shallow_boundary():
            cut = " This clone is shallow: git fetch --unshallow"
        raise VibeError(f"{base} names no commit here.{cut}")
    if tree.repo and base and commit:  # what `base` has gained since the fork was not deleted here
        commit = fork_of(tree.repo, commit, "HEAD") or commit
    if not (tree.repo and commit):
        return None
    return CommitTree(tree.repo, commit)


def _projects(
    now: Snapshot, earlier: Snapshot | None, folder: str, name: str, *, named: bool
) -> list[Project]:
    if name:
        if FOLDER not in folder.lower().split("/"):
            return []
        path = posixpath.join(folder, name)
        return [p for p in find_projects(now) if path in map(p.path, ledger_files(p))]
    if earlier:
        projects = changed_projects(now, earlier)
    else:
        projects = find_projects(now)
    if not named and projects:
        return projects_near(projects, folder)
    here = posixpath.join(folder, "")
    inside = [
        p for p in projects if f"{p.folder}/".startswith(here) or here.startswith(f"{p.folder}/")
    ]
    if inside or not isinstance(now, WorkTree):
        return inside
    holds_ledger = any(map(is_ledger_name, os.listdir(os.path.join(now.root, folder))))
    if not holds_ledger:
        return []
    return [Project(now, folder)]
