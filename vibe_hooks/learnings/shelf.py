"""Evidence kept in files: for other repositories to read, and to spare reading history again.

Both kinds are derived, and written whole each time, so a damaged one is only skipped.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from glob import escape, glob
from typing import NamedTuple

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.text import read_bytes
from vibe_hooks.learnings.model import Evidence, Topic
from vibe_hooks.store.journal import state_dir

_VERSION = 1


class Reach(NamedTuple):
    """How far history had been read, when, and for which author and settings."""

    head: str
    time: float
    rule: str


class Shelf(NamedTuple):
    evidence: Sequence[Evidence] = ()
    reach: Reach | None = None


def shared_folder() -> str | None:
    """None without HOME: whoever unset it does not want the account's own looked up."""
    home = os.environ.get("USERPROFILE" if os.name == "nt" else "HOME", "")
    return os.path.join(home, ".vibe-check", "vibe-hooks") if os.path.isabs(home) else None


def shared_file(repo: Repository) -> str | None:
    """Where this repository leaves its evidence for the others."""
    folder = shared_folder()
    name = hashlib.sha256(os.fsencode(os.path.realpath(repo.common_dir))).hexdigest()[:16]
    return folder and os.path.join(folder, f"learnings-{name}.json")


def derived_file(repo: Repository) -> str:
    return os.path.join(state_dir(repo), "derived-evidence.json")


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
            write_atomically(path, json.dumps(document).encode(), 0o600)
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


def _evidence(topic: Topic, fields: dict[str, str]) -> Evidence:
    def text(name: str) -> str | None:
        return None if fields[name] is None else str(fields[name])

    return Evidence(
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


def share(repo: Repository, evidence: Sequence[Evidence]) -> None:
    """Replace what this repository shares by the part of `evidence` that may hold elsewhere."""
    path = shared_file(repo)
    folder = os.path.dirname(repo.common_dir) if repo.common_dir.endswith(".git") else repo.root
    name = os.path.basename(repo.root if repo.bare else folder)
    shared = [each for each in evidence if each.topic.portable]
    # What mended a file here, or went well with it, says nothing of its namesake elsewhere.
    shared += [replace(e, remedy=None) for e in evidence if e.topic.about_path and not e.against]
    if path:
        save(path, Shelf([replace(each, repository=name) for each in shared]))


def from_other_repositories(repo: Repository, own: Sequence[Evidence]) -> list[Evidence]:
    """A repository that was moved or cloned again has left the same events under two names."""
    folder, own_file = shared_folder(), shared_file(repo)
    found: list[Evidence] = []
    seen, repositories = _events(own), Counter(_paths(own))
    for path in sorted(glob(os.path.join(escape(folder), "learnings-*.json"))) if folder else ():
        if path != own_file:
            new = [e for e in load(path).evidence if seen.isdisjoint((e.occasion, e.commit))]
            seen |= _events(new)
            repositories.update(_paths(new))
            found += new

    def holds_here(topic: Topic) -> bool:
        has_file = os.path.lexists(os.path.join(repo.root, topic.key))
        return repositories[topic.id] >= (2 if has_file else 3)

    return [each for each in found if not each.topic.about_path or holds_here(each.topic)]


def _events(evidence: Sequence[Evidence]) -> set[str]:
    return {name for each in evidence for name in (each.occasion, each.commit) if name}


def _paths(evidence: Sequence[Evidence]) -> set[str]:
    return {each.topic.id for each in evidence if each.topic.about_path and not each.against}
