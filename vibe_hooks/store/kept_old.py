"""Copies of the files that `rewind` overwrites, a numbered folder for each time.

A folder appears whole, and before any file is touched, so a kill at any moment loses nothing.
"""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from vibe_hooks.disk import write_atomically
from vibe_hooks.git.blobs import FileContent
from vibe_hooks.git.listings import EXECUTABLE, LINK
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.lock import FileLock

REWIND, UNDO = "rewind", "undo"


def read_version(path: Path) -> FileContent | None:
    """None if there is no such file."""
    if path.is_symlink():
        return FileContent(LINK, os.fsencode(os.readlink(path)))
    if not path.exists():
        return None
    return FileContent(EXECUTABLE if path.stat().st_mode & 0o100 else "100644", path.read_bytes())


def write_version(path: Path, version: FileContent | None, draft: Path) -> None:
    """The draft lies outside the work tree, so that a kill leaves nothing behind in it."""
    if version is None:
        path.unlink(missing_ok=True)
        return
    draft.unlink(missing_ok=True)
    if version.mode == LINK:
        draft.symlink_to(os.fsdecode(version.content))
    else:
        write_atomically(str(draft), version.content)
        # A private file stays private.
        usual = (path if path.is_file() and not path.is_symlink() else draft).stat().st_mode & 0o666
        draft.chmod(usual | (usual & 0o444) >> 2 if version.mode == EXECUTABLE else usual)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_symlink():
        path.unlink()  # or a move between two disks would write through it
    shutil.move(draft, path)


class OldKept:
    """The files as they were before one rewind, or before one undo."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = folder / "files"

    def versions(self) -> dict[str, FileContent | None]:
        paths = json.loads((self.folder / "paths.json").read_bytes())
        return {path: read_version(self.files / path) for path in paths}

    def mark(self, state: str) -> None:
        (self.folder / state).touch()

    def is_marked(self, state: str) -> bool:
        return (self.folder / state).exists()


class OldKeptFiles:
    """All that was kept of one work tree. Hold `lock` while changing it."""

    def __init__(self, repo: Repository) -> None:
        self._folder = Path(repo.git_dir, "vibe-hooks", "rewinds")
        self.lock = FileLock(str(self._folder / "lock"))
        self.draft = self._folder / "draft"

    def of(self, action: str) -> list[OldKept]:
        """Oldest first."""
        return [OldKept(folder) for folder in sorted(self._folder.glob(f"*-{action}"))]

    def keep(self, action: str, versions: Mapping[str, FileContent | None]) -> OldKept:
        new = self._folder / "new"
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir(mode=0o700)
        for path, version in versions.items():
            write_version(OldKept(new).files / path, version, self.draft)
        write_atomically(str(new / "paths.json"), json.dumps(list(versions)).encode())
        return OldKept(new.rename(self._folder / f"{_next(self._folder.iterdir()):06}-{action}"))


def _next(folders: Iterable[Path]) -> int:
    numbers = (folder.name.partition("-")[0] for folder in folders)
    return 1 + max((int(number) for number in numbers if number.isdigit()), default=0)
