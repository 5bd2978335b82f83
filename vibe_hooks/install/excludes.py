"""Our section of `.git/info/exclude`, which keeps a file of ours out of `git status`."""

import os
from pathlib import Path

from vibe_hooks.disk import write_atomically
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.scripts import text_of
from vibe_hooks.install.sections import with_section, without_section

MARKS = ("# vibe-hooks: begin", "# vibe-hooks: end")


def exclude(repo: Repository, patterns: list[str]) -> None:
    """Make these the patterns of ours that git ignores in this clone."""
    path = Path(repo.common_dir, "info", "exclude").resolve()
    old = text_of(path)
    begin, end = MARKS
    if patterns:
        new = with_section(old, begin, "\n".join(patterns), end)
    else:
        new = without_section(old, begin, end)
    if new != old:
        write_atomically(str(path), os.fsencode(new))
