"""Remembers the parsed settings, as loading a TOML parser would add a third to a hook's time."""

from __future__ import annotations

import marshal
import os

from vibe_hooks.disk import read_checked, write_checked
from vibe_hooks.settings import parse_table, read_settings
from vibe_hooks.store.journal import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.errors import InputError
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import Settings


def hook_settings(repo: Repository) -> tuple[Settings, list[InputError]]:
    """What `read_settings` gives. The file is parsed only when its text has changed."""
    path = os.path.join(state_dir(repo), "parsed-settings-v2")

    def parse(text: str, name: str) -> dict[str, object]:
        kept = read_checked(path)
        source, table = marshal.loads(kept) if kept else (None, {})
        if source != (name, text):
            table = parse_table(text, name)
            try:
                write_checked(path, marshal.dumps(((name, text), table), 4))
            except ValueError:
                return table  # it holds a date, which no setting takes
        return table

    return read_settings(repo.root, parse)
