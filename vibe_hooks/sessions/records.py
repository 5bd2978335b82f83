"""Sessions, folded from the journal's records."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from vibe_hooks.clock import from_iso, iso
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.json_object import spell
from vibe_hooks.levels.formula import LEVELS, QUESTIONS, to_answers
from vibe_hooks.sessions.model import ABANDONED, ACTIVE, COMPLETED, Deviation, Friction, Session
from vibe_hooks.sessions.spirals import from_summary, summary_of
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.records import DAMAGE, read_as

_WHO = ("author", "developer", "work_tree", "base", "reflog_length")
START_FIELDS = (*_WHO, "feature", "domain", "answers", "level", "advice", "features", "plan")
END_FIELDS = ("ended", "work", "result", "plan", "deviations", "retro", "tests_passing", "answers")
AUTO_FIELDS = (*START_FIELDS, "started", "ended", "work", "result", "agent", "agent_session")


def read_sessions(repo: Repository) -> list[Session]:
    """Every session of every work tree, oldest first. Reads the journal and nothing else."""
    return fold(Journal.of(repo).read(*KINDS))


def recent_sessions(repo: Repository) -> list[Session]:
    """For hooks, at a cost that does not grow: this work tree's latest, and the last completed."""
    journal, here = Journal.of(repo), f'"work_tree":{spell(repo.work_tree_name)}'
    latest = journal.recent(kinds.SESSION_START, last=1, mentioning=here)
    latest += journal.recent(kinds.SESSION_END, kinds.SESSION_AUTO, last=1)
    records = []
    for name in dict.fromkeys(spell(record.get("session")) for record in latest):
        records += journal.recent(kinds.SESSION_START, kinds.SESSION_AUTO, last=1, mentioning=name)
        records += journal.recent(*_UPDATES, mentioning=name)
    return fold(records)


def open_session(repo: Repository, sessions: Sequence[Session]) -> Session | None:
    """Each work tree has at most one."""
    here = repo.work_tree_name
    return next((s for s in reversed(sessions) if s.state == ACTIVE and s.work_tree == here), None)


def find_session(sessions: Sequence[Session], name: str) -> Session:
    """By its id, its number in `session history` (1 is the newest), or the start of its id."""
    found = [session for session in sessions if session.id == name]
    if not found and name.isdecimal() and len(name) < 6 and 0 < int(name) <= len(sessions):
        return sessions[-int(name)]
    found = found or [session for session in sessions if session.id.startswith(name)]
    if len(found) != 1:
        if found:
            problem = "several sessions start with"
        else:
            problem = "no session is called"
        raise VibeError(f"{problem} {name!r}. See: vibe-hooks session history")
    return found[0]


def random_id() -> str:
    return os.urandom(6).hex()


def developer_id(sessions: Sequence[Session], author: str | None) -> str:
    known = (s.developer for s in sessions if not s.imported and s.author == author)
    return next(known, None) or random_id()


def as_record(session: Session, *names: str) -> Mapping[str, Any]:
    """These fields of a session, as the journal keeps them."""
    fields = asdict(session)
    fields["started"] = iso(session.started)
    if session.ended is not None:
        fields["ended"] = iso(session.ended)
    if session.work:
        fields["work"]["times"] = [iso(time) for time in session.work.times]
        fields["work"]["spirals"] = [summary_of(spiral) for spiral in session.work.spirals]
    return {"session": session.id} | {name: fields[name] for name in names}


def fold(records: Iterable[Mapping[str, Any]]) -> list[Session]:
    """A record that is damaged, or whose session is unknown, is left out."""
    sessions: dict[str, Session] = {}
    for record in records:
        with suppress(*DAMAGE):
            if record["kind"] in _OPENINGS:
                session = _OPENINGS[record["kind"]](record)
                sessions[session.id] = session
            else:
                _UPDATES[record["kind"]](sessions[record["session"]], record)
    return sorted(sessions.values(), key=lambda session: session.started)


def _parts(record: Mapping[str, Any], **more: Any) -> Session:
    """A record's fields bear the names of a session's. Its times are spelled out."""
    fields = {"id": record["session"], **record, **more}
    fields["started"] = from_iso(record.get("started", record["at"]))
    if "work" in record:
        fields["ended"] = from_iso(record["ended"])
        times = [from_iso(time) for time in record["work"]["times"]]
        fields["work"] = {**record["work"], "times": times, "spirals": ()}
    session = read_as(Session, fields)
    if session.work:
        summaries = record["work"].get("spirals", ())
        spirals = tuple(from_summary(each, session.started) for each in summaries)
        session.work = replace(session.work, spirals=spirals)
    if session.level not in (None, *range(len(LEVELS))):
        raise ValueError("no such level")
    if session.answers:
        session.answers = to_answers([session.answers[name] for name in QUESTIONS])._asdict()
    return session


def _imported(record: Mapping[str, Any]) -> Session:
    return _parts(record, state=COMPLETED, imported=True, result=record["result"])


def _gathered(record: Mapping[str, Any]) -> Session:
    return _parts(record, state=COMPLETED, automatic=True)


def _end(session: Session, record: Mapping[str, Any]) -> None:
    # All is read before anything is set, so that a damaged record changes nothing.
    end = _parts(record)
    session.state, session.ended = COMPLETED, from_iso(record["ended"])
    session.work, session.result, session.tests_passing = end.work, end.result, end.tests_passing
    session.plan, session.answers = end.plan or session.plan, end.answers or session.answers
    session.deviations += end.deviations
    session.retro = end.retro or None


def _settle(session: Session, record: Mapping[str, Any]) -> None:
    session.result = _parts(record).result or session.result


def _abandon(session: Session, record: Mapping[str, Any]) -> None:
    session.ended, session.state = from_iso(record["at"]), ABANDONED


def _error(session: Session, record: Mapping[str, Any]) -> None:
    session.errors.append(read_as(Friction, {**record, "time": from_iso(record["at"])}))


def _resolve(session: Session, record: Mapping[str, Any]) -> None:
    session.errors[record["error"]] = replace(
        session.errors[record["error"]],
        resolution=str(record["resolution"]),
        resolved=from_iso(record["at"]),
    )


def _deviate(session: Session, record: Mapping[str, Any]) -> None:
    session.deviations.append(read_as(Deviation, record))


def _survey(session: Session, record: Mapping[str, Any]) -> None:
    session.survey = {**(session.survey or {}), **read_as(dict[str, int], record["survey"])}


def _rate(session: Session, record: Mapping[str, Any]) -> None:
    rater, rating = str(record["rater"]), read_as(dict[str, int], record["rating"])
    session.ratings[rater] = {**session.ratings.get(rater, {}), **rating}


_OPENINGS = {
    kinds.SESSION_START: _parts,
    kinds.SESSION_IMPORT: _imported,
    kinds.SESSION_AUTO: _gathered,
}
_UPDATES = {
    kinds.SESSION_END: _end,
    kinds.SESSION_SETTLE: _settle,
    kinds.SESSION_ABANDON: _abandon,
    kinds.SESSION_ERROR: _error,
    kinds.SESSION_RESOLUTION: _resolve,
    kinds.SESSION_DEVIATION: _deviate,
    kinds.SESSION_SURVEY: _survey,
    kinds.SESSION_RATING: _rate,
}
KINDS = (*_OPENINGS, *_UPDATES)
