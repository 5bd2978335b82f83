"""Evidence kept in files: for other repositories to read, and to spare reading history again.

Both kinds are derived, and written whole each time, so a damaged one is only skipped.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from glob import escape, glob
from typing import NamedTuple

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.text import read_bytes
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.store import registry

_VERSION = 1
_HOOK_BYTES = 192 << 10


class Reach(NamedTuple):
    """How far history had been read, when, and for which author and settings."""

    head: str
    time: float
    rule: str


class Shelf(NamedTuple):
    """The content of one such file."""

    evidence: Sequence[Occurrence] = ()
    reach: Reach | None = None


def shared_file(repo: Repository) -> str | None:
    """Where release 0.1.0 left this repository's evidence: under a name made from its path."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(repo.common_dir))).hexdigest()[:16]
    return _shared_as(name)


def _shared_as(name: str | None) -> str | None:
    folder = registry.home_folder()
    return folder and name and os.path.join(folder, f"learnings-{name}.json")


def _all_shared() -> list[str]:
    folder = registry.home_folder()
    return sorted(glob(os.path.join(escape(folder), "learnings-*.json"))) if folder else []


def unshare(repo: Repository, sessions: Collection[str]) -> list[str]:
    """Delete the files that hold this repository's `sessions` under no registered id.

    Release 0.1.0 left one for each place where the repository had been.
    """
    registered = set(map(_shared_as, registry.ids()))
    paths = [
        path
        for path in _all_shared()
        if path == shared_file(repo)
        or (path not in registered and any(e.occasion in sessions for e in load(path).evidence))
    ]
    for path in paths:
        os.unlink(path)
    return paths


def save(path: str, shelf: Shelf) -> None:
    """Nothing depends on it: a read-only home or a full disk is no failure."""
    evidence = shelf.evidence
    topics = {topic: at for at, topic in enumerate(dict.fromkeys(e.topic for e in evidence))}
    document = {
        "v": _VERSION,
        "reach": shelf.reach,
        "topics": [asdict(topic) for topic in topics],
        "evidence": [vars(each) | {"topic": topics[each.topic]} for each in evidence],
    }
    with suppress(OSError):
        if evidence or shelf.reach:
            write_atomically(path, json.dumps(document).encode(), 0o600, durable=False)
        else:
            os.unlink(path)


def load(path: str) -> Shelf:
    try:
        document = json.loads(read_bytes(path))
        if document["v"] != _VERSION:
            return Shelf()
        topics = [_topic(fields) for fields in document["topics"]]
        evidence = [_evidence(topics[fields["topic"]], fields) for fields in document["evidence"]]
        reach = document["reach"]
        return Shelf(evidence, reach and Reach(str(reach[0]), float(reach[1]), str(reach[2])))
    except (InputError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Shelf()


def _topic(fields: dict[str, object]) -> Topic:
    kind, key, phase, said = (str(fields[name]) for name in ("kind", "key", "phase", "description"))
    prevention, shown_from = fields["prevention"], fields["shown_from"]
    if not isinstance(prevention, list) or not isinstance(shown_from, int):
        raise TypeError(key)
    flags = (bool(fields["portable"]), bool(fields["broad"]), bool(fields.get("about_path")))
    return Topic(kind, key, phase, said, tuple(map(str, prevention)), shown_from, *flags)


def _evidence(topic: Topic, fields: dict[str, str]) -> Occurrence:
    def text(name: str) -> str | None:
        return None if fields[name] is None else str(fields[name])

    return Occurrence(
        topic=topic,
        time=int(fields["time"]),
        detail=str(fields["detail"]),
        occasion=text("occasion"),
        commit=text("commit"),
        minutes=None if fields["minutes"] is None else float(fields["minutes"]),
        remedy=text("remedy"),
        against=bool(fields["against"]),
        repository=text("repository"),
    )


def share(repo: Repository, evidence: Sequence[Occurrence]) -> None:
    """Replace what this repository shares by the part of `evidence` that may hold elsewhere."""
    folder = os.path.dirname(repo.common_dir) if repo.common_dir.endswith(".git") else repo.root
    name = os.path.basename(repo.root if repo.bare else folder)
    shared = [each for each in evidence if each.topic.portable]
    # What mended a file here, or went well with it, says nothing of its namesake elsewhere.
    shared += [replace(e, remedy=None) for e in evidence if e.topic.about_path and not e.against]
    if path := _shared_as(registry.remember(repo) if shared else registry.own_id(repo)):
        save(path, Shelf([replace(each, repository=name) for each in shared]))
    if older := shared_file(repo):
        save(older, Shelf())


def _latest(paths: Sequence[str]) -> list[str]:
    """As many of the most recently written as a hook can afford."""
    status = {}
    for path in paths:
        with suppress(OSError):
            status[path] = os.stat(path)
    latest, room = [], _HOOK_BYTES
    for path in sorted(status, key=lambda path: -status[path].st_mtime):
        if status[path].st_size <= room:
            latest.append(path)
            room -= status[path].st_size
    return sorted(latest)


def from_other_repositories(
    repo: Repository, own: Sequence[Occurrence], *, latest_only: bool
) -> list[Occurrence]:
    """A repository that was copied or cloned again has left the same events under two names."""
    own_file = _shared_as(registry.own_id(repo))
    paths = [path for path in _all_shared() if path != own_file]
    found: list[Occurrence] = []
    seen, repositories = _events(own), Counter(_paths(own))
    for path in _latest(paths) if latest_only else paths:
        new = [e for e in load(path).evidence if seen.isdisjoint((e.occasion, e.commit))]
        seen |= _events(new)
        repositories.update(_paths(new))
        found += new

    def holds_here(topic: Topic) -> bool:
        has_file = os.path.lexists(os.path.join(repo.root, topic.key))
        return repositories[topic.id] >= (2 if has_file else 3)

    return [each for each in found if not each.topic.about_path or holds_here(each.topic)]


def _events(evidence: Sequence[Occurrence]) -> set[str]:
    return {name for each in evidence for name in (each.occasion, each.commit) if name}


def _paths(evidence: Sequence[Occurrence]) -> set[str]:
    return {each.topic.id for each in evidence if each.topic.about_path and not each.against}
