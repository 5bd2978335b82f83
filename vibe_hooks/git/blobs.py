"""Reads many files' contents from one git."""

from collections.abc import Iterator, Sequence

from vibe_hooks.git.repository import Repository


def read_blobs(repo: Repository, names: Sequence[str], limit: int) -> Iterator[bytes | None]:
    """For each id or `commit:path`, the content; None if it is missing or past `limit` bytes."""
    if not names:
        return
    lines = "".join(name.replace("\n", "?") + "\n" for name in names)
    process = repo.start("cat-file", "--batch", stdin=lines.encode("utf-8", "surrogateescape"))
    try:
        for _ in names:
            size = process.stdout.readline().rpartition(b" ")[2].strip()
            if not size.isdigit():
                yield None
                continue
            length = int(size) + 1
            for start in range(0, length, limit):
                content = process.stdout.read(min(limit, length - start))
            yield content[:-1] if length <= limit else None
    finally:
        process.close()
