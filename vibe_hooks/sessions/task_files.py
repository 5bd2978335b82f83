"""Which files a task will touch: those that the user names, or those with uncommitted changes."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vibe_hooks.git.repository import Repository
from vibe_hooks.git.uncommitted import uncommitted_patch, untracked_files
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.levels.hazards import WRITING, found_in
from vibe_hooks.levels.past_work import FileWork
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.past_commits import as_edit
from vibe_hooks.signals.paths import WATCHED, FileRoles, is_document, is_test, matcher

STAND_INS = 3  # for a folder, as a task seldom changes all of it
_MOST_BYTES = 1 << 20  # read of one file
_MOST_UNTRACKED = 200


class TaskFiles(NamedTuple):
    """`paths` are all that was named, and `edits` the work that is expected there."""

    paths: Sequence[str] = ()
    edits: Sequence[FileWork] = ()
    is_uncommitted_work: bool = False  # nothing was named, so that stands in


def runs(path: str) -> bool:
    return not is_document(path) and not is_test(path)


def planned_edits(context: RepoContext, paths: Sequence[str]) -> list[FileWork]:
    rule = context.settings.spiral
    roles = FileRoles(rule.include, rule.exclude)
    return [FileWork(path, roles[path], is_new=path not in context.tracked) for path in paths]


def task_files(
    context: RepoContext, task: str, paths: Sequence[str], *, with_uncommitted: bool
) -> TaskFiles:
    """`paths` are git's. A folder or a glob stands for its files; a new name is yet to be made."""
    written = {}
    if with_uncommitted:
        written = uncommitted_edits(context)
    named: set[str] = set()
    expected: set[str] = set()
    for path in [*paths, *_named_in(task, context.tracked)]:
        files = _files_under(path, context, written)
        named.update(files)
        expected.update([file for file in files if file in written] or _busiest(files, context))
    if named:
        planned = planned_edits(context, sorted(expected))
        return TaskFiles(sorted(named), [written.get(edit.path, edit) for edit in planned])
    # A stray note must not make a task that is about something else look safe.
    if written and (not task or any(edit.role in WATCHED for edit in written.values())):
        return TaskFiles(sorted(written), sorted(written.values()), is_uncommitted_work=True)
    return TaskFiles()


def _files_under(path: str, context: RepoContext, written: Mapping[str, FileWork]) -> list[str]:
    if path in context.tracked or path in written:
        return [path]
    is_under = matcher([path if path == "." else f"/{path}"])
    return sorted(filter(is_under, context.tracked.union(written))) or [path]


def _busiest(files: Sequence[str], context: RepoContext) -> Sequence[str]:
    if len(files) <= STAND_INS:
        return files
    past = context.past

    def rank(path: str) -> tuple[bool, int]:
        return runs(path), len(past.edits_of(path, len(past.commits)))

    return sorted(files, key=rank, reverse=True)[:STAND_INS]


def _named_in(task: str, tracked: frozenset[str]) -> list[str]:
    """By their path or name, or in capitals without its ending, as in README.

    A name that several files bear names none. Documents and tests alone are mostly what a task
    goes by, as in "implement PLAN.md".
    """
    words = set()
    for word in re.findall(r"[\w./-]+", task):
        name = word.rstrip(".")
        if "." in name or "/" in name or not name.islower():  # "build" is no name, "Makefile" is
            words.add(name.removeprefix("./"))
    if not words:
        return []
    named = words & tracked
    by_name: dict[str, list[str]] = {}
    for path in tracked:
        name = path.rpartition("/")[2]
        stem = path.partition(".")[0]
        if name in words:
            by_name.setdefault(name, []).append(path)
        elif stem in words and stem.isupper():
            named.add(path)
    named.update(paths[0] for paths in by_name.values() if len(paths) == 1)
    if any(map(runs, named)) or found_in(task, WRITING):
        return sorted(named)
    return []


def uncommitted_edits(context: RepoContext) -> dict[str, FileWork]:
    """By path: how the work tree differs from HEAD, untracked files included."""
    repo = context.repo
    if repo.bare:
        return {}
    new = untracked_files(repo)
    if context.head is None:
        new += context.tracked
    planned = sorted(planned_edits(context, new), key=lambda edit: edit.role not in WATCHED)
    edits = {}
    for edit in planned[:_MOST_UNTRACKED]:
        lines = 0
        if edit.role in WATCHED:
            lines = len(start_of(repo, edit.path).splitlines())
        edits[edit.path] = edit._replace(is_new=True, added=lines, removed=0)
    if context.head:
        reader = ChangeReader(repo, context.settings.spiral)
        changes = reader.parse(uncommitted_patch(repo, context.head.id), fingerprints=False)
        edits |= {change.path: as_edit(change) for change in changes}
    return edits


def start_of(repo: Repository, path: str) -> bytes:
    """A file's first megabyte; empty for one that is binary, a link or not there."""
    place = os.path.join(repo.root, path)
    if os.path.islink(place) or not os.path.isfile(place):
        return b""
    try:
        with open(place, "rb") as file:
            content = file.read(_MOST_BYTES)
    except OSError:
        return b""
    if b"\0" in content:
        return b""
    return content
