"""Copies `templates/NAME/FOLDER/` to `.NAME/FOLDER/`: an agent's commands, roles or plugin.

The roles in `agents/`, and all under `research/`, which has the same layout, are only for a
repository with a research folder.
"""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.disk import inside
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.install.receipts import Receipts
from vibe_hooks.installation import templates_dir
from vibe_hooks.research.layout import FOLDER


class Template(NamedTuple):
    """A file that we ship, and its place in the work tree."""

    name: str
    path: Path
    content: bytes
    is_for_research: bool

    def is_in_place(self) -> bool:
        """Git may have checked it out with other line endings."""
        if not self.path.is_file() or self.path.is_symlink():
            return False
        return self.path.read_bytes().splitlines() == self.content.splitlines()


def templates_of(repo: Repository, agent: str) -> list[Template]:
    source = Path(templates_dir(), agent)
    found = []
    for file in sorted(filter(Path.is_file, source.glob("*/**/*"))):
        relative = file.relative_to(source).as_posix()
        name = f".{agent}/{relative.removeprefix('research/')}"
        path = Path(inside(repo.root, os.path.dirname(name)), file.name)
        is_for_research = relative.startswith(("research/", "agents/"))
        found.append(Template(name, path, file.read_bytes(), is_for_research))
    return found


def due(repo: Repository, templates: list[Template]) -> list[Template]:
    """Those that this repository has a use for."""
    plain = [each for each in templates if not each.is_for_research]
    return templates if plain != templates and WorkTree.of(repo).folders_named(FOLDER) else plain


def write(repo: Repository, templates: list[Template]) -> list[str]:
    """A file that the user wrote or edited stays."""
    receipts, wanted = Receipts(repo), due(repo, templates)
    done = []
    for each in wanted:
        is_free = not os.path.lexists(each.path) or receipts.is_as_we_left_it(each.path)
        if is_free and not each.is_in_place():
            receipts.write(each.path, each.content)
            done.append(f"Wrote {each.name}.")
    return done + remove(repo, [each for each in templates if each not in wanted])


def kept(repo: Repository, templates: list[Template]) -> list[str]:
    return [f"Kept your {each.name}." for each in due(repo, templates) if not each.is_in_place()]


def remove(
    repo: Repository, templates: list[Template], *, whoever_added: bool = False
) -> list[str]:
    receipts = Receipts(repo)
    done = []
    for each in templates:
        is_ours = whoever_added or receipts.knows(each.path)
        if receipts.is_as_we_left_it(each.path) or (is_ours and each.is_in_place()):
            each.path.unlink()
            done.append(f"Removed {each.name}.")
            remove_empty_folders(each.path.parent)
        receipts.forget(each.path)
    return done


def remove_empty_folders(innermost: Path) -> None:
    with contextlib.suppress(OSError):
        os.removedirs(innermost)
