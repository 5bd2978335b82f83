"""Git's lists of files: in a commit, in the index, and on disk."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from vibe_hooks.git.repository import Repository, decode

LINK, SUBMODULE = "120000", "160000"


class TreeEntry(NamedTuple):
    """A file as git holds it."""

    mode: str
    id: str
    #: False if git has been told not to look at the file on disk.
    is_watched: bool = True


def _rows(repo: Repository, *args: str) -> list[str]:
    return decode(repo.run(args[0], "-z", *args[1:])).split("\0")[:-1]


def committed(repo: Repository, commit: str) -> dict[str, TreeEntry]:
    found = {}
    for row in _rows(repo, "ls-tree", "-r", "--full-tree", commit):
        about, _, path = row.partition("\t")
        mode, _kind, blob = about.split()
        found[path] = TreeEntry(mode, blob)
    return found


def staged(repo: Repository) -> dict[str, TreeEntry]:
    found = {}
    for row in _rows(repo, "ls-files", "-v", "--stage"):
        about, _, path = row.partition("\t")
        tag, mode, blob, _stage = about.split()
        found[path] = TreeEntry(mode, blob, tag == "H")
    return found


def unmodified(repo: Repository) -> dict[str, str]:
    """The blob id of each plain file that is on disk as it was staged."""
    modified = set(_rows(repo, "ls-files", "--modified"))
    return {
        path: entry.id
        for path, entry in staged(repo).items()
        if entry.is_watched and entry.mode != LINK and path not in modified
    }


def leads_to(repo: Repository, folder: str) -> list[str]:
    """Paths among which is every folder of that name, without a walk through ignored trees."""
    listing = ("ls-files", "--others", "--exclude-standard")
    within = _rows(repo, *listing, "--cached", "--", f":(icase,glob)**/{folder}/**")
    return within + _rows(repo, *listing, "--ignored", "--directory") + os.listdir(repo.root)


def ignored(repo: Repository, paths: Iterable[str]) -> list[str]:
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    process = repo.start("check-ignore", "-z", "--stdin", stdin=asked)
    found = decode(process.stdout.read()).split("\0")[:-1]
    process.close()  # its exit status is 1 when nothing is ignored
    return [path.removeprefix("./") for path in found]
