"""A counter for runs that take long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_FIRST_AFTER = 0.5
_EVERY = 0.1


@contextmanager
def counter(things: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `report(done, total)`, which draws on a terminal only, and leaves no trace."""
    if sys.stderr.isatty():
        due = time.monotonic() + _FIRST_AFTER
    else:
        due = float("inf")
    shown = ""

    def report(done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due = time.monotonic() + _EVERY
            shown = f"Reading {things}: {done:,} of {total:,}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
