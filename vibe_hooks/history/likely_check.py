"""The command that most likely runs a project's tests, to offer for `compare`."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from vibe_hooks.signals.paths import is_named_as_test
from vibe_hooks.text import shell_word

# A file at the top, a text that it must hold, and the command.
_RUNNERS = (
    ("package.json", '"test":', "npm test"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("pytest.ini", "", "pytest"),
    ("pyproject.toml", "pytest", "pytest"),
    ("Makefile", "\ntest:", "make test"),
)


def likely_check(root: str, changed: Sequence[str]) -> str:
    """Empty if nothing points to a program that is installed. `changed` may hold the test."""
    tests = []
    for path in dict.fromkeys(changed):
        place = os.path.join(root, path)
        is_python_test = path.endswith(".py") and is_named_as_test(path) and "conftest" not in path
        if is_python_test and os.path.isfile(place):
            tests.append(shell_word(os.path.relpath(place)))
    if tests and shutil.which("pytest"):
        return " ".join(["pytest", *tests[:3]])
    for name, mark, command in _RUNNERS:
        file = Path(root, name)
        if not file.is_file() or not shutil.which(command.split()[0]):
            continue
        if mark in file.read_text("utf-8", "replace"):
            return command
    return ""
