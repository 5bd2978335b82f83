"""The context for a new session: a few facts under each heading, within a budget."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.history.open_spiral import open_spiral
from vibe_hooks.installation import own_command
from vibe_hooks.learnings.from_journal import REVIEW_WEAKNESS
from vibe_hooks.learnings.gather import read_learnings, shown_for
from vibe_hooks.learnings.model import Learning
from vibe_hooks.learnings.wording import one_line, spiral_cost
from vibe_hooks.levels.formula import LEVELS
from vibe_hooks.research.project import Project, find_projects
from vibe_hooks.sessions.model import COMPLETED, Session
from vibe_hooks.sessions.outcomes import outcome_of
from vibe_hooks.sessions.records import open_session, recent_sessions
from vibe_hooks.settings import Settings
from vibe_hooks.text import counted, duration, printable

TOKEN_BUDGET = 850
# English takes about 4 bytes a token; paths, ids and other scripts take fewer.
_BYTES_PER_TOKEN = 3
_HEADINGS = ("STATE", "ALERTS", "R2 CALIBRATION", "PATTERNS", "PENDING SEEDS", "HARNESS HINTS")
_MAX_FACT = 320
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

    @property
    def text(self) -> str:
        """Empty if there is nothing to tell."""
        lines = []
        for heading, facts in self.sections.items():
            lines += [f"[{heading}]", *(f"- {fact}" for fact in facts)]
            lines += [_MORE.format(self.left_out[heading])] if heading in self.left_out else []
        return "\n".join(lines)


def tokens(text: str) -> int:
    """An estimate on the high side."""
    return -(-len(text.encode()) // _BYTES_PER_TOKEN)


def make_brief(
    repo: Repository, settings: Settings, budget: int = TOKEN_BUDGET, *, in_hook: bool = False
) -> Brief:
    """Worded as facts: an agent may take orders in its context for an injection."""
    sessions = recent_sessions(repo)
    current = open_session(repo, sessions)
    facts = [*_spiral(repo, settings), *_sessions(current, sessions)]
    for project in [] if repo.bare else find_projects(WorkTree(repo.root, repo)):
        facts += _research(project, in_hook)
    facts += map(_learning, shown_for(current, read_learnings(repo, settings, in_hook=in_hook)))
    return within_budget(facts, budget)


def within_budget(facts: Sequence[Fact], budget: int) -> Brief:
    """The headings take turns, so that a long one cannot crowd out the others."""
    wanted = {name: [text for heading, text in facts if heading == name] for name in _HEADINGS}
    wanted = {name: texts for name, texts in wanted.items() if texts}
    room = budget - sum(tokens(f"[{name}]\n{_MORE.format(len(facts))}\n") for name in wanted)
    kept: dict[str, list[str]] = {name: [] for name in wanted}
    for turn, texts in enumerate(zip_longest(*wanted.values())):
        for name, text in zip(wanted, texts, strict=True):
            if text is not None and len(kept[name]) == turn:
                fact = printable(one_line(text, _MAX_FACT))
                if (cost := tokens(f"- {fact}\n")) <= room:
                    kept[name].append(fact)
                    room -= cost
    rest = {name: len(wanted[name]) - len(kept[name]) for name in wanted}
    return Brief(kept, {name: count for name, count in rest.items() if count})


def _learning(learning: Learning) -> Fact:
    if learning.topic.kind == REVIEW_WEAKNESS:
        return Fact(
            "R2 CALIBRATION", f"{learning.topic.description} (weight {learning.weight:.1f})."
        )
    is_hint = learning.topic.kind in ("command-failure", "gate-failure")
    return Fact("HARNESS HINTS" if is_hint else "PATTERNS", learning.line)


def _spiral(repo: Repository, settings: Settings) -> Iterator[Fact]:
    if spiral := open_spiral(repo, settings.spiral, clock.now()):
        cost = spiral_cost(spiral.count, spiral.minutes)
        note = f"`{own_command()} status --note` says what was tried"
        yield Fact("ALERTS", f"A spiral is open in {spiral.path}, after {cost}; {note}.")


def _sessions(current: Session | None, sessions: Sequence[Session]) -> Iterator[Fact]:
    now = clock.now()
    if current:
        yield Fact(
            "STATE", f"Open session{_about(current)}, for {duration(now - current.started)}."
        )
        if current.level is not None:
            yield Fact("STATE", f"Trust level {current.level} of 5: {LEVELS[current.level].verify}")
        if current.plan:
            files = ", ".join(file.path for file in current.plan.files)
            yield Fact("STATE", f"Its plan is {current.plan.path}: {files}")
        if current.is_forgotten(now):
            yield Fact(
                "ALERTS", "The open session looks forgotten; `vibe-hooks session end` closes it."
            )
    last = next((s for s in reversed(sessions) if s.state == COMPLETED and not s.imported), None)
    if last and last.ended:
        yield Fact(
            "STATE",
            f"Last session{_about(last)}, {duration(now - last.ended)} ago: {_went(last)}.",
        )
        for note in (last.retro or {}).get("what_didnt_work", ())[:2]:
            yield Fact("STATE", f"What did not work then: {note}")
    for session in filter(None, (current, last)):
        unresolved = (e.message for e in session.errors if e.message and not e.resolution)
        for message in [] if session.tests_passing else list(dict.fromkeys(unresolved))[-3:]:
            yield Fact("ALERTS", f"An error has no recorded fix: {message}")


def _about(session: Session) -> str:
    return f' on "{one_line(session.feature, 80)}"' if session.feature else ""


def _went(session: Session) -> str:
    work, outcome = session.work, outcome_of(session)
    parts = [counted(len(work.commits) if work else 0, "commit")]
    if outcome and not session.automatic:  # its level was only presumed
        parts.append(f"level {session.level} was {outcome.replace('_', ' ')}")
    if session.tests_passing is False:
        parts.append("tests failing")
    paths = dict.fromkeys(spiral.path for spiral in work.spirals if spiral.path) if work else ()
    return ", ".join([*parts, *(f"a spiral in {path}" for path in paths)])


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
        yield from [Fact("STATE", f"Its focus: {state.focus}")] if state.focus else []
        yield from (
            Fact("STATE", f"Its next action: {action}") for action in state.next_actions[:1]
        )
        yield from (Fact("ALERTS", f"Blocker: {blocker}") for blocker in state.blockers)
    for alert in observe(notebook):
        if alert.level != "INFO":
            yield Fact("ALERTS", f"{alert.level} {alert.path}: {alert.detail}")
    with suppress(VibeError):
        pending = [seed for seed in notebook.seeds.seeds if seed.status == "PENDING_TRIAGE"]
        for seed in sorted(pending, key=lambda seed: -(seed.score or 0)):
            score = "" if seed.score is None else f" (score {seed.score} of 20)"
            due = ", triage is due" if seed.is_due(notebook.cycle) else ""
            yield Fact("PENDING SEEDS", f"{seed.id}{score}{due}: {seed.description}")
