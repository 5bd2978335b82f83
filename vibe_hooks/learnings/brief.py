"""The context for a new session: a few facts under each heading, within a budget."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.installation import own_command
from vibe_hooks.learnings.from_journal import REVIEW_WEAKNESS
from vibe_hooks.learnings.gather import read_learnings, shown_for
from vibe_hooks.learnings.model import Learning
from vibe_hooks.learnings.wording import one_line
from vibe_hooks.levels.formula import LEVELS
from vibe_hooks.research.project import Project, find_projects
from vibe_hooks.sessions.model import COMPLETED, Session
from vibe_hooks.sessions.outcomes import outcome_of
from vibe_hooks.sessions.records import open_session, recent_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.store.kinds import STUMBLE
from vibe_hooks.text import counted, duration, printable

if TYPE_CHECKING:
    from vibe_hooks.research.notebook import Notebook

TOKEN_BUDGET = 850
# English takes about 4 bytes a token; paths, ids and other scripts take fewer.
_BYTES_PER_TOKEN = 3
_HEADINGS = ("STATE", "ALERTS", "R2 CALIBRATION", "PATTERNS", "PENDING SEEDS", "HARNESS HINTS")
_MAX_FACT = 320
_MOST_STUMBLES = 5
_NOTE_HEADING = "[WHAT WAS TRIED]"
_NOTE_SHARE = 0.6
_MORE = "- and {} more"


class Fact(NamedTuple):
    """One line of the brief."""

    heading: str
    text: str


@dataclass(frozen=True)
class Brief:
    """Facts by heading. `left_out` counts, by heading, those that did not fit."""

    sections: Mapping[str, Sequence[str]]
    left_out: Mapping[str, int]
    note: str = ""  # what was tried in the spiral that is open or was just rewound

    @property
    def text(self) -> str:
        """Empty if there is nothing to tell."""
        lines = []
        if self.note:
            lines += [_NOTE_HEADING, self.note]
        for heading, facts in self.sections.items():
            lines.append(f"[{heading}]")
            lines += [f"- {fact}" for fact in facts]
            if heading in self.left_out:
                lines.append(_MORE.format(self.left_out[heading]))
        return "\n".join(lines)


def tokens(text: str) -> int:
    """An estimate on the high side."""
    return math.ceil(len(text.encode()) / _BYTES_PER_TOKEN)


def room_for_note(budget: int = TOKEN_BUDGET) -> int:
    """How many characters of the budget the note may take."""
    return int(budget * _BYTES_PER_TOKEN * _NOTE_SHARE)


def make_brief(
    repo: Repository,
    settings: Settings,
    budget: int = TOKEN_BUDGET,
    *,
    in_hook: bool = False,
    note: str | None = None,
) -> Brief:
    """Worded as facts: an agent may take orders in its context for an injection."""
    sessions = recent_sessions(repo)
    current = open_session(repo, sessions)
    facts = list(_sessions(current, sessions))
    if not repo.bare:
        for project in find_projects(WorkTree(repo.root, repo)):
            facts += _research(project, in_hook)
    facts += _learnings(shown_for(current, read_learnings(repo, settings, in_hook=in_hook)))
    if not note:
        return within_budget(facts, budget)
    note = note.encode()[: room_for_note(budget)].decode(errors="ignore")
    rest = within_budget(facts, budget - tokens(f"{_NOTE_HEADING}\n{note}\n"))
    return replace(rest, note=note)


def within_budget(facts: Sequence[Fact], budget: int) -> Brief:
    """The headings take turns, so that a long one cannot crowd out the others."""
    wanted: dict[str, list[str]] = {}
    room = budget
    for name in _HEADINGS:
        texts = [fact.text for fact in facts if fact.heading == name]
        frame = tokens(f"[{name}]\n{_MORE.format(len(facts))}\n")
        if texts and frame <= room:
            wanted[name] = texts
            room -= frame
    kept: dict[str, list[str]] = {name: [] for name in wanted}
    for turn, row in enumerate(zip_longest(*wanted.values())):
        for name, text in zip(wanted, row, strict=True):
            if text is None or len(kept[name]) < turn:
                continue
            line = printable(one_line(text, _MAX_FACT))
            cost = tokens(f"- {line}\n")
            if cost <= room:
                kept[name].append(line)
                room -= cost
    rest = {name: len(wanted[name]) - len(kept[name]) for name in wanted}
    return Brief(kept, {name: count for name, count in rest.items() if count})


def _learnings(learnings: Sequence[Learning]) -> Iterator[Fact]:
    stumbles = [each for each in learnings if each.topic.kind == STUMBLE and each.occasions > 1]
    for learning in stumbles[:_MOST_STUMBLES]:
        yield Fact("HARNESS HINTS", learning.line)
    for learning in learnings:
        topic = learning.topic
        if topic.kind == REVIEW_WEAKNESS:
            yield Fact("R2 CALIBRATION", f"{topic.description} (weight {learning.weight:.1f}).")
        elif topic.kind in ("command-failure", "gate-failure"):
            yield Fact("HARNESS HINTS", learning.line)
        elif topic.kind != STUMBLE:
            yield Fact("PATTERNS", learning.line)


def _sessions(current: Session | None, sessions: Sequence[Session]) -> Iterator[Fact]:
    now = clock.now()
    if current:
        yield from _open_session(current, now)
    last = next((s for s in reversed(sessions) if s.state == COMPLETED and not s.imported), None)
    if last and last.ended:
        ago = duration(now - last.ended)
        yield Fact("STATE", f"Last session{_about(last)}, {ago} ago: {_went(last)}.")
        for note in (last.retro or {}).get("what_didnt_work", ())[:2]:
            yield Fact("STATE", f"What did not work then: {note}")
    for session in (current, last):
        if session is None or session.tests_passing:
            continue
        unresolved = [e.message for e in session.errors if e.message and not e.resolution]
        for message in list(dict.fromkeys(unresolved))[-3:]:
            yield Fact("ALERTS", f"An error has no recorded fix: {message}")


def _open_session(session: Session, now: float) -> Iterator[Fact]:
    yield Fact("STATE", f"Open session{_about(session)}, for {duration(now - session.started)}.")
    if session.level is not None:
        yield Fact("STATE", f"Trust level {session.level} of 5: {LEVELS[session.level].verify}")
    if session.plan:
        files = ", ".join(file.path for file in session.plan.files)
        yield Fact("STATE", f"Its plan is {session.plan.path}: {files}")
    if session.is_forgotten(now):
        ending = f"`{own_command()} session end` closes it"
        yield Fact("ALERTS", f"The open session looks forgotten; {ending}.")


def _about(session: Session) -> str:
    if not session.feature:
        return ""
    return f' on "{one_line(session.feature, 80)}"'


def _went(session: Session) -> str:
    commits = 0
    paths: list[str] = []
    if session.work:
        commits = len(session.work.commits)
        paths = [spiral.path for spiral in session.work.spirals if spiral.path]
    parts = [counted(commits, "commit")]
    outcome = outcome_of(session)
    if outcome and not session.automatic:  # its level was only presumed
        parts.append(f"level {session.level} was {outcome.replace('_', ' ')}")
    if session.tests_passing is False:
        parts.append("tests failing")
    parts += [f"a spiral in {path}" for path in dict.fromkeys(paths)]
    return ", ".join(parts)


def _research(project: Project, in_hook: bool) -> Iterator[Fact]:
    """What cannot be read is left out; the observer's alerts say why."""
    from vibe_hooks.learnings.from_research import notebook_of
    from vibe_hooks.research.steering.observe import observe

    notebook = notebook_of(project, in_hook)
    with suppress(VibeError):
        state, claims = notebook.state, notebook.ledger.claims
        named = (("question", state.rq), ("stage", notebook.stage), ("cycle", notebook.cycle))
        place = "".join(f"{name} {value}, " for name, value in named if value is not None)
        fates = f"{sum(c.is_promoted for c in claims)} promoted, "
        fates += f"{sum(c.is_killed for c in claims)} killed"
        yield Fact(
            "STATE",
            f"Research in {project.folder}: {place}{counted(len(claims), 'claim')} ({fates}).",
        )
        if state.focus:
            yield Fact("STATE", f"Its focus: {state.focus}")
        if state.next_actions:
            yield Fact("STATE", f"Its next action: {state.next_actions[0]}")
        for blocker in state.blockers:
            yield Fact("ALERTS", f"Blocker: {blocker}")
    for alert in observe(notebook):
        if alert.level != "INFO":
            yield Fact("ALERTS", f"{alert.level} {alert.path}: {alert.detail}")
    yield from _pending_seeds(notebook)


def _pending_seeds(notebook: "Notebook") -> Iterator[Fact]:
    with suppress(VibeError):
        pending = [seed for seed in notebook.seeds.seeds if seed.status == "PENDING_TRIAGE"]
        for seed in sorted(pending, key=lambda seed: -(seed.score or 0)):
            name = seed.id
            if seed.score is not None:
                name += f" (score {seed.score} of 20)"
            if seed.is_due(notebook.cycle):
                name += ", triage is due"
            yield Fact("PENDING SEEDS", f"{name}: {seed.description}")
