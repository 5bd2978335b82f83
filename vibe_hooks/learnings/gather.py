"""A repository's learnings, from every source."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.learnings import from_journal, shelf
from vibe_hooks.learnings.from_sessions import SPIRAL, remembered_spirals, session_evidence
from vibe_hooks.learnings.model import Evidence, Learning, synthesise
from vibe_hooks.learnings.search import relevant
from vibe_hooks.sessions.model import FORGOTTEN_AFTER, Session
from vibe_hooks.sessions.records import open_session, read_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.store.journal import Journal

_DISMISSAL = "learning-dismissal"


def read_learnings(repo: Repository, settings: Settings, *, quick: bool = False) -> list[Learning]:
    """All of them, strongest first; `Learning.is_shown` tells which are worth a reader's time.

    A `quick` call starts no git and writes nothing. For history and research files it takes
    what the last full call found.
    """
    now, sessions = clock.now(), read_sessions(repo)
    derived = shelf.load(shelf.derived_file(repo))
    if not quick:
        derived = _derive(repo, settings, derived, now)
        shelf.save(shelf.derived_file(repo), derived)
    records = Journal.of(repo).read(_DISMISSAL, *from_journal.KINDS)
    evidence = _in_sessions([*from_journal.journal_evidence(records), *derived.evidence], sessions)
    evidence += session_evidence(sessions) + remembered_spirals(sessions, derived.evidence)
    across = settings.learnings.across_repositories
    if not quick:
        shelf.share(repo, evidence if across else [])
    if across:
        evidence += shelf.from_other_repositories(repo, evidence)
    dismissed = {}
    for record in records:
        if record["kind"] == _DISMISSAL:
            with suppress(KeyError, TypeError, ValueError):
                dismissed[record["learning"]] = clock.from_iso(record["at"])
    return synthesise(evidence, now, dismissed)


def recall(repo: Repository, settings: Settings, text: str, limit: int = 3) -> list[Learning]:
    """The learnings that bear on a prompt. The text is not stored. Standard library only."""
    learnings = read_learnings(repo, settings, quick=True)
    return relevant([each for each in learnings if each.is_shown], text)[:limit]


def context_of(session: Session | None) -> str:
    """What a session is about, as a text to search with."""
    if session is None:
        return ""
    paths = (file.path for file in session.planned_files)
    return " ".join(filter(None, (session.feature, session.domain, *paths)))


def for_session(repo: Repository, learnings: Sequence[Learning]) -> list[Learning]:
    """Those worth showing, with the ones that bear on the open session first."""
    shown = [learning for learning in learnings if learning.is_shown]
    first: list[Learning] = []
    with suppress(VibeError):  # without FTS5 they stay in order of confidence
        first = relevant(shown, context_of(open_session(repo, read_sessions(repo))))
    ids = {learning.topic.id for learning in first}
    return first + [learning for learning in shown if learning.topic.id not in ids]


def dismiss(repo: Repository, learnings: Sequence[Learning], name: str) -> None:
    if all(learning.topic.id != name for learning in learnings):
        raise VibeError(f"no learning is called {name!r}. See: vibe-hooks learnings --all")
    Journal.of(repo).append(_DISMISSAL, {"learning": name})


def _derive(repo: Repository, settings: Settings, earlier: shelf.Shelf, now: float) -> shelf.Shelf:
    from vibe_hooks.git.snapshot import WorkTree
    from vibe_hooks.learnings.from_history import spiral_evidence
    from vibe_hooks.research.project import find_projects

    found, reach = spiral_evidence(repo, settings, earlier, now)
    for project in [] if repo.bare else find_projects(WorkTree(repo.root, repo)):
        from vibe_hooks.learnings.from_research import research_evidence
        from vibe_hooks.research.notebook import Notebook

        found = [*found, *research_evidence(repo, Notebook(project), now)]
    return shelf.Shelf(found, reach)


def _in_sessions(evidence: Sequence[Evidence], sessions: Sequence[Session]) -> list[Evidence]:
    """Give a sighting that has no occasion the session that made it."""
    own = [session for session in reversed(sessions) if not session.imported]
    makers = {commit: s.id for s in own if s.work for commit in s.work.commits}

    def session_of(each: Evidence) -> str | None:
        if each.topic.kind == SPIRAL and each.commit in makers:
            return makers[each.commit]
        # Within a forgotten session, each stretch of work is still an occasion of its own.
        ends = ((s, s.ended or s.started + FORGOTTEN_AFTER) for s in own)
        return next((s.id for s, end in ends if s.started <= each.time <= end), None)

    return [
        each if each.occasion else replace(each, occasion=session_of(each)) for each in evidence
    ]
