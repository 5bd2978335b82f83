"""One finding of `doctor`."""

from typing import Literal, NamedTuple

from vibe_hooks.installation import own_command


class Diagnosis(NamedTuple):
    """A finding. An error means that something is silent or blocked.

    `fix` is a command where one exists.
    """

    id: str
    status: Literal["ok", "warning", "error"]
    message: str
    fix: str | None = None


def install_command(flags: str = "") -> str:
    return f"{own_command()} install {flags}".rstrip()
