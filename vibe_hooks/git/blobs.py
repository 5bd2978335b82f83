"""Files' contents: as git stores them, or as a checkout would write them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vibe_hooks.git.listings import LINK, SUBMODULE, committed
from vibe_hooks.git.repository import Repository, as_lines


class FileContent(NamedTuple):
    """A file's content, or a link's target, with git's mode for it."""

    mode: str
    content: bytes


def read_blobs(repo: Repository, names: Sequence[str], limit: int) -> Iterator[bytes | None]:
    """For each id or `commit:path`, the content; None if it is missing or past `limit` bytes."""
    if not names:
        return
    lines = as_lines(name.replace("\n", "?") for name in names)
    process = repo.start("cat-file", "--batch", stdin=lines)
    try:
        for _ in names:
            size = process.stdout.readline().rpartition(b" ")[2].strip()
            if not size.isdigit():
                yield None
                continue
            length = int(size) + 1
            for start in range(0, length, limit):
                content = process.stdout.read(min(limit, length - start))
            if length <= limit:
                yield content[:-1]
            else:
                yield None
    finally:
        process.close()


def versions_at(repo: Repository, commit: str, paths: Sequence[str]) -> dict[str, FileContent]:
    """Of those paths that are files or links there. Line endings and filters are applied."""
    found = {}
    for path, entry in committed(repo, commit, *paths).items():
        if path in paths and entry.mode != SUBMODULE:
            if entry.mode == LINK:
                form = ["blob"]
            else:
                form = ["--filters", f"--path={path}"]
            found[path] = FileContent(entry.mode, repo.run("cat-file", *form, entry.id))
    return found
