"""What taking commits back needs of git: their files, merges of one file, and where they are."""

import os
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from vibe_hooks.git.blobs import FileContent
from vibe_hooks.git.listings import LINK, TreeEntry
from vibe_hooks.git.repository import Repository, decode, literally

_NO_MODE = "000000"
# In git's directory, a sign of each operation that stops half way, and the command that it is.
_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class TreeChange(NamedTuple):
    """One file before and after; None where it does not exist."""

    old_path: str
    old: TreeEntry | None
    new_path: str
    new: TreeEntry | None


def tree_changes(repo: Repository, old: str, new: str) -> list[TreeChange]:
    """Between two commits, with renames."""
    rows = iter(repo.rows("diff-tree", "-r", "-M", "--raw", "--no-abbrev", old, new, "--"))
    changes = []
    for row in rows:
        old_mode, new_mode, old_id, new_id, status = row.removeprefix(":").split()
        old_path = new_path = next(rows)
        if status.startswith("R"):
            new_path = next(rows)
        before, after = _entry(old_mode, old_id), _entry(new_mode, new_id)
        changes.append(TreeChange(old_path, before, new_path, after))
    return changes


def _entry(mode: str, blob: str) -> TreeEntry | None:
    if mode == _NO_MODE:
        return None
    return TreeEntry(mode, blob)


def checked_out(repo: Repository, path: str, entry: TreeEntry) -> FileContent:
    """As a checkout would write it, with line endings and filters applied."""
    if entry.mode == LINK:
        return FileContent(entry.mode, repo.run("cat-file", "blob", entry.id))
    return FileContent(entry.mode, repo.run("cat-file", "--filters", f"--path={path}", entry.id))


def merge_file(repo: Repository, base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Both sides' changes to `base`; None if they conflict or the file is binary."""
    with tempfile.TemporaryDirectory(prefix="vibe-hooks-merge-") as folder:
        paths = []
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            paths.append(os.path.join(folder, name))
            with open(paths[-1], "wb") as file:
                file.write(content)
        process = repo.start("merge-file", "--stdout", "--quiet", *paths)
        merged = process.stdout.read()
        if process.close():
            return None
    return merged


def operation_under_way(repo: Repository) -> str | None:
    """`merge`, `rebase`, `cherry-pick`, `revert` or `am`, if one has stopped half way."""
    for sign, operation in _OPERATIONS.items():
        if os.path.exists(os.path.join(repo.git_dir, sign)):
            return operation
    return None


def unmerged_paths(repo: Repository) -> list[str]:
    rows = repo.rows("ls-files", "--unmerged")
    return sorted({row.partition("\t")[2] for row in rows})


def remote_branch_with(repo: Repository, commit: str) -> str | None:
    """A remote-tracking branch that holds the commit, such as `origin/main`."""
    options = (f"--contains={commit}", "--format=%(refname:lstrip=2)", "refs/remotes")
    for name in (repo.ask("for-each-ref", *options) or "").split():
        if not name.endswith("/HEAD"):
            return name
    return None


def blobs_ever_at(repo: Repository, paths: Sequence[str]) -> set[str]:
    """The ids of all that these files have held, on any branch."""
    found = set()
    for start in range(0, len(paths), 500):  # a command line has its limit
        options = ("--all", "--root", "--full-history", "--no-renames", "--raw", "--no-abbrev")
        listing = repo.ask("log", *options, "--format=", *literally(*paths[start : start + 500]))
        for row in (listing or "").split("\n"):
            if row.startswith(":"):
                found.add(row.split()[3])
    return found


def blob_id(repo: Repository, place: str) -> str:
    """Of the file's very bytes. Nothing is written."""
    return decode(repo.run("hash-object", "--no-filters", "--", place)).strip()


def head_name(repo: Repository) -> str:
    """The branch that is checked out; empty if none is."""
    return repo.ask("symbolic-ref", "--quiet", "HEAD") or ""


def paths_changed_since(repo: Repository, commit: str) -> list[str]:
    """The files that the commits after this one have added or changed."""
    options = ("-r", "-z", "--name-only", "--diff-filter=d", "--end-of-options")
    return (repo.ask("diff-tree", *options, commit, "HEAD") or "").split("\0")[:-1]
