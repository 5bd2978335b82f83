"""Reads many logs side by side, in several processes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

from vibe_hooks.history.agent_logs.finding import LogFiles

_Result = TypeVar("_Result")

_MAX_WORKERS = 4  # each takes some 35 MB
_BYTES_A_WORKER = 16 << 20  # less is read before another process has started


def read_all(read: Callable[[LogFiles], _Result], groups: Sequence[LogFiles]) -> Iterator[_Result]:
    """A result for each group, in their order. `read` and its results must be picklable."""
    size = sum(os.path.getsize(path) for group in groups for path in group if path.exists())
    workers = min(_cores(), _MAX_WORKERS, len(groups), size // _BYTES_A_WORKER)
    if workers < 2:
        yield from map(read, groups)
        return
    pool = ProcessPoolExecutor(workers)
    try:
        yield from pool.map(read, groups, chunksize=1 + len(groups) // 200)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
