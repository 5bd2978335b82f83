"""Our sections of `.git/info/exclude`, each of which keeps a file of ours out of `git status`."""

import os
from pathlib import Path

from vibe_hooks.git.repository import Repository
from vibe_hooks.install.receipts import put
from vibe_hooks.install.scripts import text_of
from vibe_hooks.install.sections import with_section, without_section


def add(repo: Repository, name: str) -> None:
    begin, end = _marks(name)
    _write(repo, with_section(text_of(_file(repo)), begin, f"/{name}", end))


def remove(repo: Repository, name: str) -> None:
    _write(repo, without_section(text_of(_file(repo)), *_marks(name)))


def _marks(name: str) -> tuple[str, str]:
    return f"# vibe-hooks: begin {name}".rstrip(), f"# vibe-hooks: end {name}".rstrip()


def _file(repo: Repository) -> Path:
    return Path(repo.common_dir, "info", "exclude").resolve()


def _write(repo: Repository, text: str) -> None:
    if text == text_of(_file(repo)):
        return
    if text:
        put(_file(repo), os.fsencode(text))
    else:
        _file(repo).unlink()
