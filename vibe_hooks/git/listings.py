"""Git's lists of files: in a commit, in the index, and on disk."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from vibe_hooks.git.repository import Repository, decode, literally

LINK, EXECUTABLE, SUBMODULE = "120000", "100755", "160000"


class TreeEntry(NamedTuple):
    """A file as git holds it."""

    mode: str
    id: str
    #: False if git has been told not to look at the file on disk.
    is_watched: bool = True


def committed(repo: Repository, commit: str, *paths: str) -> dict[str, TreeEntry]:
    found = {}
    for row in repo.rows("ls-tree", "-r", "--full-tree", commit, *literally(*paths)):
        about, _, path = row.partition("\t")
        mode, _kind, blob = about.split()
        found[path] = TreeEntry(mode, blob)
    return found


def staged(repo: Repository) -> dict[str, TreeEntry]:
    found = {}
    for row in repo.rows("ls-files", "-v", "--stage"):
        about, _, path = row.partition("\t")
        tag, mode, blob, _stage = about.split()
        found[path] = TreeEntry(mode, blob, tag == "H")
    return found


def unmodified(repo: Repository) -> dict[str, str]:
    """The blob id of each plain file that is on disk as it was staged."""
    modified = set(repo.rows("ls-files", "--modified"))
    return {
        path: entry.id
        for path, entry in staged(repo).items()
        if entry.is_watched and entry.mode != LINK and path not in modified
    }


def leads_to(repo: Repository, folder: str) -> list[str]:
    """Paths among which is every folder of that name, without a walk through ignored trees."""
    listing = ("ls-files", "--others", "--exclude-standard")
    within = repo.rows(*listing, "--cached", "--", f":(icase,glob)**/{folder}/**")
    return within + repo.rows(*listing, "--ignored", "--directory") + os.listdir(repo.root)


def ignored(repo: Repository, paths: Iterable[str]) -> list[str]:
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    process = repo.start("check-ignore", "-z", "--stdin", stdin=asked)
    found = decode(process.stdout.read()).split("\0")[:-1]
    process.close()  # its exit status is 1 when nothing is ignored
    return [path.removeprefix("./") for path in found]


def tracked_files(repo: Repository) -> list[str]:
    return repo.rows("ls-files")


def uncommitted_paths(repo: Repository) -> list[str]:
    rows = (repo.ask("status", "--porcelain", "-z", "--no-renames") or "").split("\0")[:-1]
    return [row[3:] for row in rows]
