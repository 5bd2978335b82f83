"""Reads the commits that the advice rests on. After the first run, only new ones are read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from vibe_hooks.git.commits import Change, Commit
from vibe_hooks.git.log import list_commits, parents_first
from vibe_hooks.git.merges import read_merges
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.assistants import read_marks
from vibe_hooks.history.changes import ChangeReader
from vibe_hooks.history.measure import Progress
from vibe_hooks.history.window import from_time
from vibe_hooks.levels.fix_features import features_of_commits
from vibe_hooks.levels.past_work import LATEST_FIX, MOST_FILES, FileWork, PastCommit, PastWork
from vibe_hooks.levels.purposes import purpose_of
from vibe_hooks.settings import SpiralSettings
from vibe_hooks.signals.paths import WATCHED
from vibe_hooks.signals.subjects import Subject
from vibe_hooks.signals.survival import Survival
from vibe_hooks.store.cache import Cache
from vibe_hooks.store.derived import derived

MOST_COMMITS = 1000


class RecentHistory(NamedTuple):
    """HEAD's latest commits, and the features of those that wrote code, by id."""

    past: PastWork
    features: Mapping[str, Sequence[float]]


def read_recent_history(
    repo: Repository,
    rule: SpiralSettings,
    head: str | None,
    progress: Progress | None = None,
    most: int = MOST_COMMITS,
) -> RecentHistory:
    if head is None:
        return RecentHistory(PastWork([], is_whole=True), {})
    boundary = sorted(repo.shallow_boundary())
    table = derived(repo, "past-commits", (rule.include, rule.exclude, boundary, most))
    stored = table.get() or {"head": None, "commits": []}
    known = [_from_plain(fields) for fields in stored["commits"]]
    if stored["head"] == head:
        return RecentHistory(PastWork(known, is_whole=stored["is_whole"]), stored["features"])

    listed = parents_first(list_commits(repo, [head], most))
    by_id = {commit.id: commit for commit in known}
    if listed[0].id not in by_id and not listed[0].is_merge:
        by_id = {}  # the window reaches further back than before, where known fixes may point
    by_id |= {each.id: each for each in _read_new(repo, rule, listed, by_id, progress)}
    commits = [by_id[commit.id] for commit in listed if commit.id in by_id]
    past = PastWork(commits, is_whole=len(listed) < most and not boundary)
    features = {id: tuple(row) for id, row in features_of_commits(past).items()}
    if not any(commit.unread and commit.id not in boundary for commit in listed):
        plain = [_as_plain(commit) for commit in commits]
        table.put(
            "", {"head": head, "commits": plain, "is_whole": past.is_whole, "features": features}
        )
    return RecentHistory(past, features)


def _read_new(
    repo: Repository,
    rule: SpiralSettings,
    listed: list[Commit],
    known: Mapping[str, PastCommit],
    progress: Progress | None,
) -> Iterator[PastCommit]:
    new = [commit for commit in listed if commit.id not in known and not commit.is_merge]
    if not new:
        return
    fixes = {commit.id: commit.time for commit in new if _says_fix(commit.subject)}
    wanted = {commit.id for commit in new}
    if fixes:  # to see whose lines a fix replaced, follow all that is young enough
        wanted.update(each.id for each in from_time(listed, min(fixes.values()) - LATEST_FIX))
    commits = [commit for commit in listed if commit.id in wanted]
    marks = read_marks(repo, {commit.id for commit in new})
    survival = Survival(commits, [commits[-1].id])
    merges = read_merges(repo, [commit.id for commit in commits if commit.is_merge])
    with Cache(repo, rule, create=True) as cache:
        for done, commit in enumerate(ChangeReader(repo, rule, cache).fill(commits), 1):
            if progress:
                progress(done, len(commits))
            if commit.is_merge:
                survival.feed(commit, next(merges))
                continue
            survival.feed(commit)
            if commit.id in known:
                continue
            edits, replaced = [], []
            if len(commit.changes) <= MOST_FILES:
                edits = [as_edit(change) for change in commit.changes if change.role in WATCHED]
                if commit.id in fixes:
                    replaced = [(each.commit.id, each.path) for each in survival.replaced_by_last()]
            yield PastCommit(
                id=commit.id,
                time=commit.time,
                purpose=purpose_of(commit.subject),
                is_fix=commit.id in fixes,
                is_pull_request=bool(re.search(r"\(#\d+\)$", commit.subject)),
                is_assisted=commit.id in marks.commits or bool(marks.lines.get(commit.id)),
                edits=edits,
                replaced=replaced,
            )


def _says_fix(subject: str) -> bool:
    return Subject(subject).fixes or bool(re.search(r"\brevert", subject, re.IGNORECASE))


def as_edit(change: Change) -> FileWork:
    renamed_from = ""
    if change.status == "R":
        renamed_from = change.old_path
    is_new = change.status in "AR"
    return FileWork(change.path, change.role, is_new, change.added, change.deleted, renamed_from)


def _as_plain(commit: PastCommit) -> tuple[Any, ...]:
    *about, _, _ = commit
    return (*about, [tuple(edit) for edit in commit.edits], commit.replaced)


def _from_plain(fields: Sequence[Any]) -> PastCommit:
    *about, edits, replaced = fields
    return PastCommit._make([*about, [FileWork._make(edit) for edit in edits], replaced])
