"""Evidence that the user's repositories share with each other, in a file each under HOME.

A file is written whole each time, so a damaged one is only skipped.
"""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from glob import escape, glob

from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.inputs.text import read_bytes
from vibe_hooks.learnings.from_sessions import ERROR_KINDS
from vibe_hooks.learnings.model import Occurrence, Topic, as_document, from_document
from vibe_hooks.store import registry
from vibe_hooks.store.folders import home_folder
from vibe_hooks.store.records import DAMAGE

_VERSION = 1
_HOOK_BYTES = 192 << 10


def share(repo: Repository, evidence: Sequence[Occurrence], with_errors: bool = False) -> None:
    """Replace what this repository shares by the part of `evidence` that may hold elsewhere."""
    name = _folder_name(repo)
    shared = [replace(each, repository=name) for each in _travelling(evidence, with_errors)]
    if shared:
        repository_id = registry.remember(repo)
    else:
        repository_id = registry.own_id(repo)
    _save(_file_of(repository_id), shared)
    _save(_file_by_path(repo), [])


def from_other_repositories(
    repo: Repository, own: Sequence[Occurrence], *, with_errors: bool, latest_only: bool
) -> list[Occurrence]:
    """A repository that was copied or cloned again has left the same events under two names."""
    own_file = _file_of(registry.own_id(repo))
    paths = [path for path in _all_files() if path != own_file]
    if latest_only:
        paths = _latest(paths)
    found: list[Occurrence] = []
    seen = _events(own)
    repositories = Counter(_topics_about_paths(own))
    for path in paths:
        new = [each for each in _load(path) if seen.isdisjoint((each.occasion, each.commit))]
        seen |= _events(new)
        repositories.update(_topics_about_paths(new))
        found += new

    def holds_here(topic: Topic) -> bool:
        if not topic.about_path:
            return True
        if os.path.lexists(os.path.join(repo.root, topic.key)):
            return repositories[topic.id] >= 2
        return repositories[topic.id] >= 3

    # Earlier releases shared more, so what is read passes the same filter as what is written.
    return [each for each in _travelling(found, with_errors) if holds_here(each.topic)]


def unshare(repo: Repository, sessions: Collection[str]) -> list[str]:
    """Delete the files that hold this repository's `sessions` under no registered id."""
    registered = {_file_of(name) for name in registry.ids()}
    deleted = []
    for path in _all_files():
        if path in registered:
            continue
        if path == _file_by_path(repo) or any(each.occasion in sessions for each in _load(path)):
            os.unlink(path)
            deleted.append(path)
    return deleted


def _travelling(evidence: Iterable[Occurrence], with_errors: bool) -> list[Occurrence]:
    """Topics and counts. A sighting's own words may hold an error or a commit's subject."""
    found = []
    topics: dict[Topic, Topic] = {}
    for each in evidence:
        topic = each.topic
        is_error_text = topic.kind in ERROR_KINDS and not (topic.broad or topic.about_path)
        if is_error_text and not with_errors:
            continue
        # What went well with a file here says nothing of its namesake elsewhere.
        if not topic.portable and (not topic.about_path or each.against):
            continue
        if topic not in topics:
            topics[topic] = replace(topic, description=redact(topic.description))
        remedy = None
        if is_error_text and each.remedy:
            remedy = redact(each.remedy)
        found.append(replace(each, topic=topics[topic], detail="", remedy=remedy))
    return found


def _folder_name(repo: Repository) -> str:
    """That of the main work tree."""
    if not repo.bare and repo.common_dir.endswith(".git"):
        return os.path.basename(os.path.dirname(repo.common_dir))
    return os.path.basename(repo.root)


def _file_of(repository_id: str | None) -> str | None:
    folder = home_folder()
    if not folder or not repository_id:
        return None
    return os.path.join(folder, f"learnings-{repository_id}.json")


def _file_by_path(repo: Repository) -> str | None:
    """Where release 0.1.0 stored this repository's evidence: under a name made from its path."""
    path = os.fsencode(os.path.realpath(repo.common_dir))
    return _file_of(hashlib.sha256(path).hexdigest()[:16])


def _all_files() -> list[str]:
    folder = home_folder()
    if not folder:
        return []
    return sorted(glob(os.path.join(escape(folder), "learnings-*.json")))


def _save(path: str | None, evidence: Sequence[Occurrence]) -> None:
    """Nothing depends on it: a read-only home or a full disk is no failure."""
    if path is None:
        return
    with suppress(OSError):
        if evidence:
            document = {"v": _VERSION, **as_document(evidence)}
            write_atomically(path, json.dumps(document).encode(), 0o600, durable=False)
        else:
            os.unlink(path)


def _load(path: str) -> list[Occurrence]:
    try:
        document = json.loads(read_bytes(path))
        if document["v"] != _VERSION:
            return []
        return from_document(document)
    except (InputError, RecursionError, *DAMAGE):
        return []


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


def _events(evidence: Sequence[Occurrence]) -> set[str]:
    return {name for each in evidence for name in (each.occasion, each.commit) if name}


def _topics_about_paths(evidence: Sequence[Occurrence]) -> set[str]:
    return {each.topic.id for each in evidence if each.topic.about_path and not each.against}
