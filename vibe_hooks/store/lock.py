"""A lock between processes. The system frees it when its holder dies, so it is never stale."""

import os
import sys
import time

from vibe_hooks.disk import make_folders
from vibe_hooks.errors import VibeError


class FileLock:
    """A re-entrant lock between processes. It waits `patience` seconds at most."""

    def __init__(self, path: str, patience: float = 10.0) -> None:
        self.path = path
        self.patience = patience
        self._depth = 0
        self._file = -1

    def __enter__(self) -> None:
        if not self._depth:
            make_folders(os.path.dirname(self.path))
            self._file = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600)
            deadline = time.monotonic() + self.patience
            while not _take(self._file):
                if time.monotonic() > deadline:
                    os.close(self._file)
                    raise VibeError(f"another vibe-hooks holds {self.path}. Try again.")
                time.sleep(0.005)
        self._depth += 1

    def __exit__(self, *_exception: object) -> None:
        self._depth -= 1
        if not self._depth:
            os.close(self._file)


class TracelessLock(FileLock):
    """A lock whose file is there only while it is held. It is not re-entrant."""

    def __enter__(self) -> None:
        super().__enter__()
        while not os.fstat(self._file).st_nlink:  # the holder that we waited for has deleted it
            super().__exit__()
            super().__enter__()

    def __exit__(self, *_exception: object) -> None:
        if sys.platform == "win32":  # it deletes no open file, so neither one that is waited for
            super().__exit__()
            self._delete()
        else:
            self._delete()
            super().__exit__()

    def _delete(self) -> None:
        try:
            os.unlink(self.path)
        except OSError:
            return


def _take(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
