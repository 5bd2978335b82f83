"""Gathers the evidence on a task: its chance of a fix, and the facts about its files."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from vibe_hooks.clock import DAY
from vibe_hooks.levels.fix_chance import DIFF, FILES, FixForecast
from vibe_hooks.levels.fix_reasons import FixRecord, fix_reasons, record_here, record_of_files
from vibe_hooks.levels.hazards import RunningFile
from vibe_hooks.levels.inference import SPIRAL_DAYS, FileFacts, answers_in, infer
from vibe_hooks.levels.past_work import FileWork
from vibe_hooks.sessions.code_map import CodeMap
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.model import CREATE, Session, Work
from vibe_hooks.sessions.task_files import planned_edits, runs, start_of
from vibe_hooks.signals.paths import (
    BEHAVIOUR,
    TEST,
    WATCHED,
    is_data,
    is_generated,
    is_named_as_test,
    is_source,
)

_MOST_READ = 200  # files of one task
_INLINE_TESTS = "#[cfg(test)]"  # Rust keeps a file's tests in the file
_FEWEST_TOGETHER = 3  # commits in which a test changed with a file, to be taken for its test


@dataclass(frozen=True)
class Assessment:
    """All that is known of a task before any level is chosen."""

    forecast: FixForecast
    reasons: Sequence[str]  # for the forecast, the weightiest first
    here: FixRecord  # of the repository's recent commits
    of_files: FixRecord
    shows_fixes: bool
    facts: FileFacts


def assess(context: RepoContext, task: str, edits: Sequence[FileWork]) -> Assessment:
    now, past = context.now, context.past
    forecast = _forecast(context, task, edits, now)
    code_map = CodeMap(context.repo, context.tracked, [edit.path for edit in edits])
    counted = [edit for edit in edits if edit.role in WATCHED]
    return Assessment(
        forecast=forecast,
        reasons=fix_reasons(forecast, task, counted, past, now),
        here=record_here(past, now),
        of_files=record_of_files(counted, past, now),
        shows_fixes=past.shows_fixes(now),
        facts=_facts(context, edits, code_map, forecast.chance, now),
    )


def presumed_answers(
    context: RepoContext, sessions: Sequence[Session]
) -> Iterable[Mapping[str, int]]:
    """For work that is done: what would have been inferred from its files before it began."""
    works = [session.work or Work() for session in sessions]
    paths = {path for work in works for path in work.changes}
    code_map = CodeMap(context.repo, context.tracked, paths)
    for session, work in zip(sessions, works, strict=True):
        task = session.feature or ""
        if session.automatic:
            task = ""  # it is named after its first commit, which says little of the others
        before = min(session.started, context.now, *work.times) - 1
        edits = [
            edit._replace(is_new=work.changes[edit.path] == CREATE)
            for edit in planned_edits(context, list(work.changes))
        ]
        chance = _forecast(context, task, edits, before).chance
        yield answers_in(infer(task, _facts(context, edits, code_map, chance, before)))._asdict()


def _forecast(
    context: RepoContext, task: str, edits: Sequence[FileWork], now: float
) -> FixForecast:
    counted = [edit for edit in edits if edit.role in WATCHED]
    if edits and not counted:  # documents and data alone get no fix that would count
        is_written = any(edit.added is not None for edit in edits)
        return FixForecast(0.0, DIFF if is_written else FILES, {})
    return context.fix_model.forecast(task, counted, now)


def _facts(
    context: RepoContext, edits: Sequence[FileWork], code_map: CodeMap, chance: float, now: float
) -> FileFacts:
    edits = [edit for edit in edits if not is_generated(edit.path)] or edits
    paths = [edit.path for edit in edits]
    running: list[RunningFile] = []
    for edit in edits:
        if runs(edit.path):
            content = b""
            if len(running) < _MOST_READ:
                content = start_of(context.repo, edit.path)
            running.append(RunningFile(edit.path, edit.role, content.decode(errors="replace")))

    tests = Counter({path: 10 for path in paths if is_named_as_test(path)})
    importers: set[str] = set()
    untested = []
    for file in running:
        users = code_map.importers_of(file.path)
        importers.update(filter(runs, users))
        own_tests = _tests_of(context, file, code_map, users, now)
        tests.update(own_tests)
        if not own_tests and file.role == BEHAVIOUR and is_source(file.path):
            untested.append(file.path)
    if any(map(is_named_as_test, paths)):
        untested = []  # the work brings its tests

    since = now - SPIRAL_DAYS * DAY
    spirals = [
        spiral
        for spiral in context.spirals
        if spiral.path in paths and since < spiral.last_attempt.time <= now
    ]
    return FileFacts(
        files=paths,
        running=running,
        unrecoverable=[edit.path for edit in edits if _is_unrecoverable(context, edit)],
        tests=sorted(tests, key=lambda test: (-tests[test], test)),
        untested=untested,
        importers=sorted(importers.difference(paths)),
        lines={file.path: file.text.count("\n") for file in running if is_source(file.path)},
        spirals=spirals,
        changes=_count_changes(context, paths, since, now),
        commits=context.past.count_until(now),
        fix_chance=chance if context.past.shows_fixes(now) else None,
    )


def _tests_of(
    context: RepoContext, file: RunningFile, code_map: CodeMap, users: set[str], now: float
) -> Counter[str]:
    """Each with points for how closely it is tied to the file."""
    points = Counter(dict.fromkeys(code_map.tests_named_after(file.path), 5))
    points.update(filter(is_named_as_test, users))
    if _INLINE_TESTS in file.text:
        points[file.path] += 5
    changes = context.past.edits_of(file.path, context.past.count_until(now))
    together = Counter(
        edit.path for change in changes for edit in change.commit.edits if edit.role == TEST
    )
    for test, count in together.items():
        is_usual = count >= max(_FEWEST_TOGETHER, len(changes) / 4)
        if is_usual and test in context.tracked and is_named_as_test(test):
            points[test] += 3
    return points


def _is_unrecoverable(context: RepoContext, edit: FileWork) -> bool:
    """A file that the work itself has just made holds nothing that could be lost."""
    if edit.path in context.tracked or (edit.added is not None and not is_data(edit.path)):
        return False
    return os.path.lexists(os.path.join(context.repo.root, edit.path))


def _count_changes(context: RepoContext, paths: Sequence[str], since: float, now: float) -> int:
    count = context.past.count_until(now)
    commits = {
        change.commit.id
        for path in paths
        for change in context.past.edits_of(path, count)
        if change.commit.time > since
    }
    turns = [t for t in context.turns if since < t.stopped <= now and set(paths) & set(t.paths)]
    return len(commits) + len(turns)
