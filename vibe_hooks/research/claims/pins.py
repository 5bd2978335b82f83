"""What a claim said and stood on at one moment, and what has changed since.

A file is pinned by git's id of it, so that one that has not changed is never read. Only if the
id differs does the digest decide, which spacing does not change.
"""

import json
import os
import posixpath
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import Snapshot
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MEGABYTE, decode_in_hook
from vibe_hooks.research.files.keys import agrees
from vibe_hooks.research.ledger.phrases import LEVELS
from vibe_hooks.research.references import is_cited_in
from vibe_hooks.text import shortened

#: The value under which a reference is pinned.
CITED = "cited"
_LARGEST_TEXT = 8 * MEGABYTE
_CLOCK_TICK = 2  # seconds, on the coarsest file systems
_PROSE = (".md", ".markdown", ".txt", ".rst", ".tex")


class Basis(NamedTuple):
    """All that a review of a claim vouches for."""

    #: Its text, type and figures, its cited papers, and each value that it takes by key.
    values: dict[str, str]
    #: Git's id of each file, by path.
    files: dict[str, str]
    digest: Callable[[str], str | None]
    #: The files that git ignores, which only the clone that has them can check.
    ignored: frozenset[str] = frozenset()
    #: Git's ids of the files that it cites by key.
    keyed: frozenset[str] = frozenset()
    #: The figures that are read from a file, and so may have more digits than were typed.
    computed: frozenset[str] = frozenset()
    #: The text in which it cites, since an older release pinned references in other spellings.
    citing: str = ""

    def pins(self) -> dict[str, Any]:
        files = {
            path: {"blob": blob, "digest": self.digest(path), "ignored": path in self.ignored}
            for path, blob in self.files.items()
        }
        return {"values": self.values, "files": files}

    def ignored_at(self, reference: str) -> list[str]:
        """The files that a reference names, of those that were there and are kept out of git."""
        wanted = f"/{posixpath.normpath(reference.partition('#')[0]).lstrip('./')}/"
        return [path for path in self.ignored if wanted in f"/{path}/".replace("/.", "/")]


class Pins(NamedTuple):
    """The basis on which a review judged a claim, as it is on file."""

    outcome: str
    basis: Basis
    #: The claim's earlier reviews and the saved results that were on file at the time.
    #: None in the pins of release 0.2.0.
    reviews: list[str] | None = None
    results: list[str] | None = None


def pins_name(report_file: str, review: str, claim: str) -> str:
    stem = re.sub(r"[^\w.-]+", "-", review)[:80]
    return posixpath.join(posixpath.dirname(report_file), "pins", f"{stem}-{claim}.json")


def read_pins(text: str, path: str) -> Pins:
    try:
        stored = json.loads(text)
        files = stored["files"].items()
        basis = Basis(
            {name: str(value) for name, value in stored["values"].items()},
            {name: file["blob"] for name, file in files},
            {name: file["digest"] for name, file in files}.get,
            frozenset(name for name, file in files if file["ignored"]),
        )
        reviews, results = (_names(stored.get(key)) for key in ("reviews", "results"))
        return Pins(stored["outcome"], basis, reviews, results)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(path, None, "not the pins of a review", "Restore it from git.") from None


def _names(stored: Any) -> list[str] | None:
    if stored is None:
        return None
    return [str(name) for name in stored]


def blob_id_of(snapshot: Snapshot, path: str) -> str | None:
    """A large file on disk is read only if its size or its times are new to us."""
    if not (isinstance(snapshot, WorkTree) and snapshot.repo):
        return snapshot.blob_id(path)
    try:
        status = os.stat(os.path.join(snapshot.root, path))
    except OSError:
        return snapshot.blob_id(path)
    # A file that has just been written can change again without a change in its times.
    if status.st_size < MEGABYTE or time.time() - status.st_ctime < _CLOCK_TICK:
        return snapshot.blob_id(path)
    from vibe_hooks.store.derived import derived

    known = derived(snapshot.repo, "blob-ids", most=1000)
    key = f"{path} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    blob: str | None = known.get(key)
    if blob is None:
        blob = snapshot.blob_id(path)
        known.put(key, blob)
    return blob


def has_changed_on_disk(repo: Repository, path: str, pinned: Basis) -> bool:
    """False if the file is not there."""
    tree = WorkTree.of(repo)
    if repo.bare or path not in pinned.files or not tree.exists(path):
        return False
    if blob_id_of(tree, path) == pinned.files[path]:
        return False
    digest = pinned.digest(path)
    return digest is None or digest != digest_of(tree, path)


def hidden(value: str) -> str:
    """Stands in the pins for a value that must not be committed."""
    import hashlib

    return f"sha256:{hashlib.sha256(value.encode()).hexdigest()}"


def digest_of(snapshot: Snapshot, path: str) -> str | None:
    """Of the content without its spacing; None unless it is text of a modest size."""
    import hashlib

    try:
        text = decode_in_hook(snapshot.read(path, _LARGEST_TEXT), path)
    except InputError:
        return None
    if path.lower().endswith(".json"):
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), sort_keys=True)
    elif path.lower().endswith(_PROSE):
        text = " ".join(text.split())
    else:  # in a table or a script, tabs, line breaks and indents have a meaning
        lines = (line.rstrip(" ") for line in text.split("\n") if line.strip(" "))
        text = re.sub(r" ?([,;\t]) ?", r"\1", re.sub(r"(?<=\S) +", " ", "\n".join(lines)))
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()


def changes(then: Basis, now: Basis) -> Iterator[str]:
    """What no longer holds, each as a clause. What has been added since takes nothing away."""
    yield from _changed_values(then, now)
    yield from _changed_files(then, now)


def _changed_values(then: Basis, now: Basis) -> Iterator[str]:
    for name, old in then.values.items():
        new = now.values.get(name)
        if new == old:
            continue
        if new is None:
            if name in ("text", "type", *LEVELS):
                yield f"its {_label(name)} is gone"
            elif not _is_still_cited(name, then, now):
                yield f"it no longer cites {name}"
        elif name == "text":
            yield f'its text was "{shortened(old, 120)}"'
        elif old.startswith("sha256:"):
            if old != hidden(new):
                yield f"{name} has changed"
        elif "#" in name:
            yield f"{name} was {shortened(old, 40)} and is {shortened(new, 40)}"
        elif not (name in now.computed and agrees(old, new)):
            yield f"its {_label(name)} was {shortened(old, 40)} and is {shortened(new, 40)}"


def _changed_files(then: Basis, now: Basis) -> Iterator[str]:
    blobs = {*now.files.values(), *now.keyed}
    for path, blob in then.files.items():
        if path not in now.files:
            if blob not in blobs and path not in then.ignored:  # it may have moved
                yield f"{path} is gone or no longer cited"
        elif now.files[path] != blob and not _is_respaced(path, then, now):
            yield f"{path} has changed"


def _is_still_cited(name: str, then: Basis, now: Basis) -> bool:
    """In another spelling, or as a key in an ignored file that this version does not hold."""
    if then.values[name] == CITED:
        return is_cited_in(name, now.citing)
    return "#" in name and bool(then.ignored_at(name))


def _label(name: str) -> str:
    if name in LEVELS:
        return f"{name} effect"
    return name


def _is_respaced(path: str, then: Basis, now: Basis) -> bool:
    digest = then.digest(path)
    return digest is not None and digest == now.digest(path)
