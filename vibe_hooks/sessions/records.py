"""Sessions, folded from the journal's records."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from vibe_hooks.clock import from_iso
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.model import (
    ABANDONED,
    ACTIVE,
    COMPLETED,
    Advice,
    Deviation,
    Figures,
    Friction,
    Plan,
    PlannedFile,
    Result,
    Session,
    Work,
)
from vibe_hooks.store.journal import Journal

Record = Mapping[str, Any]


def read_sessions(repo: Repository) -> list[Session]:
    """Every session of every work tree, oldest first. Reads the journal and nothing else."""
    return fold(Journal.of(repo).read(*KINDS))


def work_tree_name(repo: Repository) -> str:
    """Git's own name for this work tree, which survives a move. The main one is `.`."""
    return os.path.relpath(repo.git_dir, repo.common_dir).replace(os.sep, "/")


def open_session(repo: Repository, sessions: Sequence[Session]) -> Session | None:
    """Each work tree has at most one."""
    here = work_tree_name(repo)
    return next((s for s in reversed(sessions) if s.state == ACTIVE and s.work_tree == here), None)


def find_session(sessions: Sequence[Session], name: str) -> Session:
    """By its id, its number in `session history` (1 is the newest), or the start of its id."""
    found = [session for session in sessions if session.id == name]
    if not found and name.isdecimal() and len(name) < 6 and 0 < int(name) <= len(sessions):
        return sessions[-int(name)]
    found = found or [session for session in sessions if session.id.startswith(name)]
    if len(found) != 1:
        problem = "several sessions start with" if found else "no session is called"
        raise VibeError(f"{problem} {name!r}. See: vibe-hooks session history")
    return found[0]


def fold(records: Iterable[Record]) -> list[Session]:
    """A record that is damaged, or whose session is unknown, is left out."""
    sessions: dict[str, Session] = {}
    for record in records:
        with suppress(LookupError, TypeError, ValueError, AttributeError, OverflowError):
            if record["kind"] in _OPENINGS:
                session = _OPENINGS[record["kind"]](record)
                sessions[session.id] = session
            else:
                _UPDATES[record["kind"]](sessions[record["session"]], record)
    return sorted(sessions.values(), key=lambda session: session.started)


def _optional(convert: Callable[[Any], Any], value: Any) -> Any:
    return None if value is None else convert(value)


def _level(value: Any) -> int:
    return range(6).index(value)


def _figures(table: Record) -> Figures:
    return {name: None if value is None else float(value) for name, value in table.items()}


def _whole_numbers(table: Record) -> dict[str, int]:
    return {name: int(value) for name, value in table.items()}


def _advice(table: Record) -> Advice:
    confidence = _optional(float, table.get("confidence"))
    weights = tuple(map(float, table.get("weights") or ())) or None
    arm, version = (_optional(str, table.get(name)) for name in ("arm", "version"))
    return Advice(_level(table["level"]), confidence, arm, weights, version)


def _plan(table: Record) -> Plan:
    files = tuple(PlannedFile(str(file["path"]), str(file["action"])) for file in table["files"])
    done = _optional(int, table.get("steps_done"))
    return Plan(str(table["path"]), table.get("title"), files, int(table["steps"]), done)


def _result(table: Record) -> Result:
    return Result(
        float(table["score"]),
        _figures(table["metrics"]),
        _figures(table["messages"]),
        _optional(_figures, table.get("weights")),
        bool(table["settled"]),
    )


def _work(table: Record) -> Work:
    return Work(
        tuple(map(str, table["commits"])),
        tuple(map(from_iso, table["times"])),
        dict(table["changes"]),
        int(table["lines_added"]),
        int(table["lines_removed"]),
        tuple(map(_spiral, table["spirals"])),
    )


def _spiral(table: Record) -> Record:
    types = {"path": str, "attempts": int, "minutes": float, "last_commit": str}
    return {name: convert(table[name]) for name, convert in types.items()}


def _deviation(table: Record) -> Deviation:
    description = str(table["description"])
    return Deviation(str(table["type"]), description, table.get("path"), table.get("reason"))


def _started(record: Record) -> Session:
    return Session(
        str(record["session"]),
        from_iso(record["at"]),
        developer=_optional(str, record.get("developer")),
        author=_optional(str, record.get("author")),
        work_tree=_optional(str, record.get("work_tree")),
        base=_optional(str, record.get("base")),
        reflog_length=int(record.get("reflog_length", 0)),
        feature=_optional(str, record.get("feature")),
        domain=_optional(str, record.get("domain")),
        answers=_optional(_whole_numbers, record.get("answers")),
        level=_optional(_level, record.get("level")),
        advice=_optional(_advice, record.get("advice")),
        features=_optional(_figures, record.get("features")),
        plan=_optional(_plan, record.get("plan")),
    )


def _imported(record: Record) -> Session:
    session = _started(record)
    session.started = from_iso(record["started"])
    session.state, session.imported = COMPLETED, True
    session.result = _result(record["result"])
    session.survey = _optional(_whole_numbers, record.get("survey"))
    for rater, rating in record.get("ratings", {}).items():
        session.ratings[rater] = _whole_numbers(rating)
    return session


def _end(session: Session, record: Record) -> None:
    # All is read before anything is set, so that a damaged record changes nothing.
    ended, work = from_iso(record["ended"]), _work(record["work"])
    result = _optional(_result, record.get("result"))
    plan = _optional(_plan, record.get("plan"))
    deviations = [_deviation(table) for table in record.get("deviations", ())]
    retro = {name: list(map(str, notes)) for name, notes in (record.get("retro") or {}).items()}
    session.state, session.ended, session.work, session.result = COMPLETED, ended, work, result
    session.plan = plan or session.plan
    session.deviations += deviations
    session.retro = retro or None
    session.tests_passing = _optional(bool, record.get("tests_passing"))


def _settle(session: Session, record: Record) -> None:
    session.result = _result(record["result"])


def _abandon(session: Session, record: Record) -> None:
    session.ended, session.state = from_iso(record["at"]), ABANDONED


def _error(session: Session, record: Record) -> None:
    time, file = from_iso(record["at"]), _optional(str, record.get("file"))
    error = Friction(str(record["type"]), time, str(record["message"]), file)
    session.errors.append(replace(error, resolution=_optional(str, record.get("resolution"))))


def _resolve(session: Session, record: Record) -> None:
    session.errors[record["error"]] = replace(
        session.errors[record["error"]],
        resolution=str(record["resolution"]),
        resolved=from_iso(record["at"]),
    )


def _deviate(session: Session, record: Record) -> None:
    session.deviations.append(_deviation(record))


def _survey(session: Session, record: Record) -> None:
    session.survey = {**(session.survey or {}), **_whole_numbers(record["survey"])}


def _rate(session: Session, record: Record) -> None:
    rater, rating = str(record["rater"]), _whole_numbers(record["rating"])
    session.ratings[rater] = {**session.ratings.get(rater, {}), **rating}


_OPENINGS = {"session-start": _started, "session-import": _imported}
_UPDATES = {
    "session-end": _end,
    "session-settle": _settle,
    "session-abandon": _abandon,
    "session-error": _error,
    "session-resolution": _resolve,
    "session-deviation": _deviate,
    "session-survey": _survey,
    "session-rating": _rate,
}
KINDS = (*_OPENINGS, *_UPDATES)
