"""A research folder in a snapshot, and how to find one."""

import fnmatch
import os
import posixpath
from collections.abc import Mapping
from functools import cached_property

from vibe_hooks.disk import real_path, write_atomically
from vibe_hooks.errors import NoRepositoryError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import Snapshot
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, decode_in_hook
from vibe_hooks.research.layout import FOLDER, loosely


class Project:
    """A research folder. Names are relative to it, and match as `layout.loosely` says."""

    def __init__(self, snapshot: Snapshot, folder: str = FOLDER, only: str | None = None) -> None:
        """With `only`, the project is that one file of the folder."""
        self.snapshot = snapshot
        self.folder = folder
        self._only = only

    @cached_property
    def files(self) -> list[str]:
        """The name of every file, sorted."""
        if self._only:
            return [self._only]
        start = len(posixpath.join(self.folder, ""))
        return [path[start:] for path in self.snapshot.files(self.folder)]

    @cached_property
    def _loose_names(self) -> dict[str, str]:
        return {name: loosely(name) for name in self.files}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        by_loose_name = {loose: name for name, loose in reversed(self._loose_names.items())}
        return by_loose_name | {name: name for name in self.files}

    @property
    def is_hollow(self) -> bool:
        """Whether git stores it as a link or a submodule, and so holds none of its files."""
        is_stored = not isinstance(self.snapshot, WorkTree)
        return is_stored and not self.files and self.folder in self.snapshot.folders_named(FOLDER)

    @property
    def repo(self) -> Repository | None:
        return getattr(self.snapshot, "repo", None)

    @property
    def revision(self) -> str:
        """The commit that this version is, or grows from."""
        return getattr(self.snapshot, "commit", "HEAD")

    def find(self, name: str) -> str | None:
        """The file's name as it is spelled here; None if there is no such file."""
        return self._spellings.get(name) or self._spellings.get(loosely(name))

    def glob(self, *patterns: str) -> list[str]:
        """The names that match a pattern. Its only wildcard is `*`, which also crosses folders."""
        found = set()
        for pattern in map(loosely, patterns):
            # Most patterns match nothing, and this test spares a hook from compiling them.
            needed = max(pattern.split("*"), key=len)
            escaped = pattern.replace("[", "[[]").replace("?", "[?]")
            for name, loose in self._loose_names.items():
                if needed in loose and fnmatch.fnmatchcase(loose, escaped):
                    found.add(name)
        return sorted(found)

    def path(self, name: str) -> str:
        """The file's path from the top of the snapshot, as messages and findings give it."""
        return posixpath.join(self.folder, self.find(name) or name)

    def read_bytes(self, name: str, limit: int = MAX_TEXT_BYTES) -> bytes | None:
        """None if there is no such file; `InputError` if it cannot be read."""
        if not self.find(name):
            return None
        return self.snapshot.read(self.path(name), limit)

    def read_text(self, name: str, limit: int = MAX_TEXT_BYTES) -> str | None:
        """Like `read_bytes`, decoded, with `\\n` for every line ending."""
        content = self.read_bytes(name, limit)
        if content is None:
            return None
        return decode_in_hook(content, self.path(name))

    def prefetch(self, names: list[str]) -> None:
        """Call before reading many files: from git, they then take one process."""
        self.snapshot.prefetch(map(self.path, names))

    def disk_path(self, name: str) -> str:
        """Where to write the file, for a project in a work tree."""
        if not isinstance(self.snapshot, WorkTree):
            raise VibeError(f"{self.path(name)} is in git's history, and cannot be written.")
        return self.snapshot.writable(self.path(name))

    def write(self, name: str, content: str | Mapping[str, object]) -> str:
        """Save text, or fields as JSON, in one step. Returns the file's path."""
        import json

        text = content
        if not isinstance(content, str):
            text = json.dumps(content, indent=2)
        write_atomically(self.disk_path(name), f"{text}\n".encode("utf-8", "backslashreplace"))
        return self.path(name)

    def version_in(self, snapshot: Snapshot) -> "Project":
        """This project in another snapshot, even if it has moved; empty if it is not there."""
        folders = snapshot.folders_named(FOLDER)
        same = [folder for folder in folders if folder.lower() == self.folder.lower()]
        if self.folder in folders or not folders:
            return Project(snapshot, self.folder)
        if same:
            return Project(snapshot, same[0])
        here = self.snapshot.folders_named(FOLDER)
        gone = [folder for folder in folders if folder not in here]
        moved = len(gone) == 1 and [f for f in here if f not in folders] == [self.folder]
        if moved:
            return Project(snapshot, gone[0])
        return Project(snapshot, self.folder)


def find_projects(snapshot: Snapshot) -> list[Project]:
    """Every research folder in the snapshot, the topmost first."""
    return [Project(snapshot, folder) for folder in snapshot.folders_named(FOLDER)]


def changed_projects(snapshot: Snapshot, earlier: Snapshot) -> list[Project]:
    """`find_projects`, and an empty project for each that `earlier` had and that is gone."""
    projects = find_projects(snapshot)
    kept = {project.version_in(earlier).folder for project in projects}
    gone = [folder for folder in earlier.folders_named(FOLDER) if folder not in kept]
    return projects + [Project(snapshot, folder) for folder in gone]


def work_tree_at(folder: str = ".") -> tuple[WorkTree, str]:
    """The work tree around a folder, and the folder's path in it (`""` at the top).

    Outside a repository the top is the nearest folder that holds a research folder.
    """
    real = real_path(folder)
    try:
        repo = Repository.discover(real)
    except NoRepositoryError:
        repo = None
    if repo and not repo.bare:
        tree = WorkTree(real_path(repo.root), repo)
    else:
        top = real
        while not _holds_project(top) and top != os.path.dirname(top):
            top = os.path.dirname(top)
        if not _holds_project(top):
            top = real
        tree = WorkTree(top)
    below = os.path.relpath(real, tree.root).replace(os.sep, "/")
    if below == ".":
        return tree, ""
    return tree, below


def _holds_project(folder: str) -> bool:
    """A folder of that name without any Markdown, as a plugin keeps in HOME, is no project."""
    try:
        named = (
            os.path.join(folder, name) for name in os.listdir(folder) if name.lower() == FOLDER
        )
        return any(file.lower().endswith(".md") for path in named for file in os.listdir(path))
    except OSError:
        return False


def projects_near(projects: list[Project], folder: str) -> list[Project]:
    """The projects that someone in `folder` means: the nearest above, else all below, else all."""
    here = posixpath.join(folder, "")
    above = [
        p for p in projects if here.startswith(posixpath.join(p.folder, "")[: -len(FOLDER) - 1])
    ]
    below = [p for p in projects if p.folder.startswith(here)]
    return above[-1:] or below or projects


def current_project(folder: str = ".") -> Project:
    """The one project on disk that a command run in `folder` is about; `VibeError` otherwise."""
    tree, below = work_tree_at(folder)
    projects = projects_near(find_projects(tree), below)
    if not projects:
        raise VibeError(f"there is no {FOLDER} folder here. Run: vibe-hooks research init")
    if len(projects) > 1:
        folders = ", ".join(project.folder for project in projects)
        raise VibeError(f"there are several research folders: {folders}. Choose with -C PATH.")
    return projects[0]
