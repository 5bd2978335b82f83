"""One finding of `doctor`, and the check that every way of running a hook needs."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple

from vibe_hooks.install.scripts import text_of
from vibe_hooks.installation import own_command
from vibe_hooks.text import shell_word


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


def check_scripts(hook: str, *paths: Path) -> Diagnosis | None:
    """Why one of these files cannot start, if so."""
    for path in paths:
        if not os.access(path, os.X_OK):
            message = f"Git ignores {path}, as it is not executable."
            return Diagnosis(hook, "error", message, f"chmod +x {shell_word(str(path))}")
        if os.name != "nt" and re.match(r"#!.*\r\n", text_of(path)):
            message = f"{path} cannot start, as its lines end in CRLF."
            return Diagnosis(hook, "error", message, "Save it with LF.")
    return None
