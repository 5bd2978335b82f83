"""Copies `templates/NAME/FOLDER/` to `.NAME/FOLDER/`: an agent's commands, roles or plugin.

The roles in `agents/`, and all under `research/`, which has the same layout, are only for a
repository with a research folder.
"""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.install.receipts import Receipts
from vibe_hooks.install.user_file import locate
from vibe_hooks.installation import own_command, templates_dir
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.store.kept_files import overwrite_file

_PLUGIN_MARK = b"// Written by `vibe-hooks install"


class Template(NamedTuple):
    """A file that we ship, and its place in the work tree."""

    name: str
    path: Path
    content: bytes
    is_for_research: bool

    def found(self) -> bytes:
        """What is in its place; empty for nothing, and for a link."""
        if not self.path.is_file() or self.path.is_symlink():
            return b""
        return self.path.read_bytes()

    def is_in_place(self) -> bool:
        """Git may have checked it out with other line endings."""
        return self.found().splitlines() == self.content.splitlines()


def templates_of(repo: Repository, agent: str) -> list[Template]:
    source = Path(templates_dir(), agent)
    found = []
    for file in sorted(filter(Path.is_file, source.glob("*/**/*"))):
        relative = file.relative_to(source).as_posix()
        name = f".{agent}/{relative.removeprefix('research/')}"
        path = locate(repo.root, os.path.dirname(name)) / file.name
        is_for_research = relative.startswith(("research/", "agents/"))
        found.append(Template(name, path, file.read_bytes(), is_for_research))
    return found


def due(repo: Repository, templates: list[Template]) -> list[Template]:
    """Those that this repository has a use for."""
    plain = [each for each in templates if not each.is_for_research]
    if plain != templates and WorkTree.of(repo).folders_named(FOLDER):
        return templates
    return plain


def outdated(repo: Repository, templates: list[Template]) -> list[Template]:
    """Those that `write` would write. A prompt that the user wrote or edited stays."""
    receipts = Receipts(repo)
    found = []
    for each in due(repo, templates):
        is_ours = receipts.is_as_we_left_it(each.path) or each.found().startswith(_PLUGIN_MARK)
        if not os.path.lexists(each.path) or (is_ours and not each.is_in_place()):
            found.append(each)
    return found


def write(repo: Repository, templates: list[Template]) -> list[str]:
    receipts = Receipts(repo)
    done = []
    for each in outdated(repo, templates):
        if each.path.exists() and not receipts.is_as_we_left_it(each.path):
            done.append(_replace_plugin(each, receipts))
        else:
            receipts.write(each.path, each.content)
            done.append(f"Wrote {each.name}.")
    wanted = due(repo, templates)
    return done + remove(repo, [each for each in templates if each not in wanted])


def _replace_plugin(plugin: Template, receipts: Receipts) -> str:
    """It came from another release, through a clone, and someone may have edited it."""
    receipts.record(plugin.path, plugin.found(), plugin.content)
    kept = overwrite_file(str(plugin.path), plugin.content, "install")
    if kept is None:
        return f"Wrote {plugin.name}."
    return f"Replaced {plugin.name}. To get the old one back: {own_command()} restore {kept.id}"


def kept(repo: Repository, templates: list[Template]) -> list[str]:
    return [f"Kept your {each.name}." for each in due(repo, templates) if not each.is_in_place()]


def remove(
    repo: Repository, templates: list[Template], *, whoever_added: bool = False
) -> list[str]:
    receipts = Receipts(repo)
    done = []
    for each in templates:
        is_ours = whoever_added or receipts.knows(each.path)
        if not whoever_added and receipts.original(each.path) is not None:
            receipts.restore(each.path)
            done.append(f"Restored {each.name}.")
        elif receipts.is_as_we_left_it(each.path) or (is_ours and each.is_in_place()):
            each.path.unlink()
            done.append(f"Removed {each.name}.")
            remove_empty_folders(repo, each.name)
        receipts.forget(each.path)
    return done


def remove_empty_folders(repo: Repository, name: str) -> None:
    """Those above a file that is gone, up to the first link."""
    with contextlib.suppress(OSError):
        os.removedirs(Path(repo.root, name).parent)
