"""A limit on the time that a project's schema may take: its patterns can run for years."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_START_SECONDS = 2.0
_SECONDS_A_USE = 0.01


class OutOfTime(BaseException):
    """The end of a budget. Not an `Exception`, so that no library swallows it."""


def can_interrupt() -> bool:
    """Only a signal stops a running regular expression, and Windows has no timer for one."""
    import signal
    import threading

    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


class Budget:
    """Processor time, so a busy machine does not use it up. It grows a little with each use."""

    def __init__(self) -> None:
        self._left = _START_SECONDS
        self._deadline = 0.0

    @contextmanager
    def spending(self) -> Iterator[None]:
        import signal  # few projects have schemas of their own, and a commit pays for each import

        self._left += _SECONDS_A_USE
        self._deadline = time.process_time() + self._left
        timed = can_interrupt()
        if timed:
            handler = signal.signal(signal.SIGPROF, _stop)
            signal.setitimer(signal.ITIMER_PROF, self._left)
        try:
            yield
        finally:
            if timed:
                signal.setitimer(signal.ITIMER_PROF, 0)
                signal.signal(signal.SIGPROF, handler)
            self._left = max(0.0, self._deadline - time.process_time())

    def check(self) -> None:
        """For where there is no signal."""
        if time.process_time() > self._deadline:
            raise OutOfTime


def _stop(*_signal: object) -> None:
    raise OutOfTime
