"""One finding of `doctor`."""

from typing import Literal, NamedTuple


class Check(NamedTuple):
    """An error means that something is silent or blocked. A `fix` is a command where one exists."""

    id: str
    status: Literal["ok", "warning", "error"]
    message: str
    fix: str | None = None
