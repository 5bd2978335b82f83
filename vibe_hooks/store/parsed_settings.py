"""Remembers the parsed settings, as loading a TOML parser would add a third to a hook's time."""

from __future__ import annotations

from vibe_hooks.settings import parse_table, read_settings
from vibe_hooks.store.derived import derived

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.errors import InputError
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import Settings


def hook_settings(repo: Repository) -> tuple[Settings, list[InputError]]:
    """What `read_settings` gives. The file is parsed only when its text has changed."""

    def parse(text: str, name: str) -> dict[str, object]:
        kept = derived(repo, "settings", stamp=(name, text))
        table: dict[str, object] | None = kept.get()
        if table is not None:
            return table
        table = parse_table(text, name)
        try:
            kept.put("", table)
        except ValueError:
            return table  # it holds a date, which no setting takes
        return table

    return read_settings(repo.root, parse)
