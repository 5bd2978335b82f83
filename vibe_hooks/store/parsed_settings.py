"""Remembers the parsed settings, as loading a TOML parser would add a third to a hook's time."""

from __future__ import annotations

import marshal
import os
from zlib import crc32

from vibe_hooks.disk import write_atomically
from vibe_hooks.settings import parse_table, read_settings
from vibe_hooks.store.journal import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.errors import InputError
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import Settings


def hook_settings(repo: Repository) -> tuple[Settings, list[InputError]]:
    """What `read_settings` gives. The file is parsed only when its text has changed."""
    path = os.path.join(state_dir(repo), "parsed-settings")

    def parse(text: str, name: str) -> dict[str, object]:
        source = (name + text).encode()
        try:
            with open(path, "rb") as file:
                check, content = file.read(4), file.read()
            if check == _check(source, content):
                return dict(marshal.loads(content))
        except OSError:
            pass
        table = parse_table(text, name)
        try:
            content = marshal.dumps(table, 4)
            write_atomically(path, _check(source, content) + content)
        except (OSError, ValueError):
            pass  # a read-only clone, or a date, which no setting takes
        return table

    return read_settings(repo.root, parse)


def _check(source: bytes, content: bytes) -> bytes:
    return crc32(content, crc32(source)).to_bytes(4)
