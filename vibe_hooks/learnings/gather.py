"""A repository's learnings, from every source."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.learnings import from_journal, shelf
from vibe_hooks.learnings.from_agents import agent_evidence
from vibe_hooks.learnings.from_history import spiral_evidence
from vibe_hooks.learnings.from_sessions import SPIRAL, remembered_spirals, session_evidence
from vibe_hooks.learnings.meaning import Encoder, ranked
from vibe_hooks.learnings.model import Learning, Occurrence, synthesise
from vibe_hooks.learnings.ready import write_ready
from vibe_hooks.research.project import find_projects
from vibe_hooks.sessions import records
from vibe_hooks.sessions.model import FORGOTTEN_AFTER, Session
from vibe_hooks.settings import Settings
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal

#: A hook takes this many of the latest records from each source in the journal.
HOOK_RECORDS = 200


def read_learnings(
    repo: Repository, settings: Settings, *, in_hook: bool = False
) -> list[Learning]:
    """All of them, strongest first; `Learning.is_shown` tells which are worth a reader's time.

    A hook reads only the latest of the journal, of the spine and of the other repositories.
    """
    now, journal = clock.now(), Journal.of(repo)

    def read(*wanted: str) -> list[dict[str, Any]]:
        if in_hook:
            return journal.recent(*wanted, last=HOOK_RECORDS)
        return journal.read(*wanted)

    last = None
    if in_hook:
        last = HOOK_RECORDS

    of_sessions = read(*records.KINDS)
    sessions = records.fold(of_sessions)
    spirals = spiral_evidence(repo, settings, now, in_hook)
    spirals += agent_evidence(repo, read(kinds.STUMBLE), now, last)
    noted = from_journal.journal_evidence(
        each for kind in from_journal.KINDS for each in read(kind)
    )
    evidence = _in_sessions([*noted, *spirals, *_from_research(repo, now, in_hook)], sessions)
    evidence += session_evidence(sessions) + remembered_spirals(sessions, spirals)
    if not settings.learnings.across_repositories:
        shelf.share(repo, [])
    else:
        with_errors = settings.learnings.share_errors
        if not in_hook or len(of_sessions) < HOOK_RECORDS:  # a part must not replace the whole
            shelf.share(repo, evidence, with_errors)
        evidence += shelf.from_other_repositories(
            repo, evidence, with_errors=with_errors, latest_only=in_hook
        )
    dismissed = {}
    for record in read(kinds.LEARNING_DISMISSAL):
        with suppress(KeyError, TypeError, ValueError):
            dismissed[record["learning"]] = clock.from_iso(record["at"])
    learnings = synthesise(evidence, now, dismissed)
    write_ready(repo, learnings)
    return learnings


def relevant(
    learnings: Sequence[Learning], text: str, encoder: Encoder | None = None
) -> list[Learning]:
    """Those that share a telling word with `text` or, by the `encoder`, its meaning."""
    titles = [learning.topic.description for learning in learnings]
    bodies = [learning.seen for learning in learnings]
    confidences = [learning.confidence for learning in learnings]
    return [learnings[at] for at in ranked(text, titles, bodies, encoder, confidences)]


def for_session(repo: Repository, learnings: Sequence[Learning]) -> list[Learning]:
    """Those worth showing, with the ones that bear on the open session first."""
    return shown_for(records.open_session(repo, records.recent_sessions(repo)), learnings)


def shown_for(session: Session | None, learnings: Sequence[Learning]) -> list[Learning]:
    shown = [learning for learning in learnings if learning.is_shown]
    first: list[Learning] = []
    if session:
        about = (session.feature, session.domain, *(file.path for file in session.planned_files))
        with suppress(VibeError):  # without FTS5 they stay in order of confidence
            first = relevant(shown, " ".join(filter(None, about)))
    ids = {learning.topic.id for learning in first}
    return first + [learning for learning in shown if learning.topic.id not in ids]


def dismiss(repo: Repository, learnings: Sequence[Learning], name: str) -> None:
    if all(learning.topic.id != name for learning in learnings):
        raise VibeError(f"no learning is called {name!r}. See: vibe-hooks learnings --all")
    Journal.of(repo).append(kinds.LEARNING_DISMISSAL, {"learning": name})


def _from_research(repo: Repository, now: float, in_hook: bool) -> Iterator[Occurrence]:
    if repo.bare:
        return
    for project in find_projects(WorkTree.of(repo)):
        from vibe_hooks.learnings.from_research import notebook_of, research_evidence

        yield from research_evidence(repo, notebook_of(project, in_hook), now)


def _in_sessions(evidence: Sequence[Occurrence], sessions: Sequence[Session]) -> list[Occurrence]:
    """Give a sighting that has no occasion the session that made it."""
    own = [session for session in reversed(sessions) if not session.imported]
    makers = {commit: s.id for s in own if s.work for commit in s.work.commits}

    def session_of(each: Occurrence) -> str | None:
        if each.topic.kind == SPIRAL and each.commit in makers:
            return makers[each.commit]
        # Within a forgotten session, each stretch of work is still an occasion of its own.
        ends = ((s, s.ended or s.started + FORGOTTEN_AFTER) for s in own)
        return next((s.id for s, end in ends if s.started <= each.time <= end), None)

    return [replace(each, occasion=each.occasion or session_of(each)) for each in evidence]
