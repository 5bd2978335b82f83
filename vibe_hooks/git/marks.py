"""What commits say about who helped write them: their trailers, and notes beside them."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from vibe_hooks.git.blobs import read_blobs
from vibe_hooks.git.repository import Repository, as_lines

MAX_NOTE_BYTES = 16 << 20  # a note can hold a whole conversation

# Not git's own trailer parser: a squash leaves these lines in the middle of the message.
_TRAILER = re.compile(
    r"^ {0,4}(co-authored-by|assisted-by|generated-by|claude-session):(.{1,300})$",
    re.IGNORECASE | re.MULTILINE,
)


class Signature(NamedTuple):
    """The author as `Name <email>`, and trailers with their keys in lower case."""

    author: str
    trailers: tuple[tuple[str, str], ...]


def read_signatures(repo: Repository, ids: Collection[str]) -> dict[str, Signature]:
    if not ids:
        return {}
    listing = ("rev-list", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8")
    output = repo.run(*listing, "--format=%x00%H%x00%an <%ae>%x00%b%x00", stdin=as_lines(ids))
    fields = output.decode("utf-8", "replace").split("\0")
    return {
        id: Signature(author, tuple((k.lower(), v.strip()) for k, v in _TRAILER.findall(body)))
        for id, author, body in zip(fields[1::4], fields[2::4], fields[3::4], strict=False)
    }


def read_notes(repo: Repository, ref: str, ids: Collection[str]) -> Iterator[tuple[str, bytes]]:
    """Each of these commits that has a readable note under `ref`, with that note."""
    listed = (line.split() for line in (repo.ask("notes", "--ref", ref, "list") or "").splitlines())
    noted = [(blob, commit) for blob, commit in listed if commit in ids]
    notes = read_blobs(repo, [blob for blob, _ in noted], MAX_NOTE_BYTES)
    return ((commit, note) for (_, commit), note in zip(noted, notes, strict=True) if note)
