"""A lock between processes. The system frees it when its holder dies, so it is never stale."""

import os
import sys
import time

from vibe_hooks.errors import VibeError


class FileLock:
    """Re-entrant. Waits `patience` seconds at most."""

    def __init__(self, path: str, patience: float = 10.0) -> None:
        self.path = path
        self.patience = patience
        self._depth = 0
        self._file = -1

    def __enter__(self) -> None:
        if not self._depth:
            os.makedirs(os.path.dirname(self.path), exist_ok=True)
            self._file = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o666)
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
