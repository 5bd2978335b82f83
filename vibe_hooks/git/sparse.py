"""The files that a sparse checkout keeps off the disk. They are not absent: the index has them."""

from __future__ import annotations

import os

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository, decode
from vibe_hooks.text import shell_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def may_be_sparse(root: str) -> bool:
    """Whether the work tree at `root` has ever been sparse. It starts no git."""
    git_dir = os.environ.get("GIT_DIR") or os.path.join(root, ".git")
    try:
        if os.path.isfile(git_dir):  # in a linked work tree or a submodule, it names the real one
            with open(git_dir, "rb") as file:
                named = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
            git_dir = os.path.join(root, named)
    except OSError:
        return False
    return os.path.exists(os.path.join(git_dir, "info", "sparse-checkout"))


def hidden_files(repo: Repository, *paths: str) -> set[str]:
    """Those below `paths`, or all."""
    if not may_be_sparse(repo.root):
        return set()
    rows = decode(repo.run("ls-files", "-z", "-t", "--", *paths)).split("\0")
    skipped = (row[2:] for row in rows if row.startswith("S "))
    return {path for path in skipped if not os.path.lexists(os.path.join(repo.root, path))}


def refuse_hidden(repo: Repository, paths: Iterable[str]) -> None:
    """Call it before changing these files, or a hidden one would be taken for absent."""
    if hidden := hidden_files(repo).intersection(paths):
        raise not_on_disk(min(hidden))


def not_on_disk(path: str) -> VibeError:
    fix = f"git sparse-checkout add {shell_word(os.path.dirname(path) or path)}"
    return VibeError(f"{path} is outside your sparse checkout. Run: {fix}")


def hidden_content(root: str, path: str) -> bytes | None:
    """A file's content, if it is one of the hidden files of the work tree at `root`."""
    if not may_be_sparse(root):
        return None
    repo = Repository.discover(root)
    if path in hidden_files(repo, path):
        return repo.run("cat-file", "blob", f":0:{path}")
    return None
