"""The result of one named test of a tree or of data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """A test's result. `passed` is None if it could not run; `warning` marks a narrow pass."""

    name: str
    passed: bool | None
    detail: str
    flagged: Sequence[str] = ()
    warning: bool = False


def failed(checks: Iterable[Check]) -> list[Check]:
    return [check for check in checks if check.passed is False]


def passes(checks: Sequence[Check]) -> bool:
    """Nothing failed, and something was tested."""
    return not failed(checks) and any(check.passed for check in checks)
