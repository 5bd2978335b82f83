"""An agent's turns, as its hooks recorded them, and the work that they add up to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from vibe_hooks.clock import from_iso
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.model import MODIFY, Work
from vibe_hooks.sessions.spirals import from_summary
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.signals.stretches import GAP
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.records import DAMAGE, read_as


@dataclass(frozen=True)
class AgentTurn:
    """What an agent did between a prompt and its answer."""

    agent: str
    agent_session: str
    started: float
    stopped: float
    paths: tuple[str, ...] = ()
    spirals: tuple[Spiral, ...] = ()  # as they stood after it
    failing: bool | None = None  # None if no check ran
    ended: bool = False  # the agent's session ended with it
    work_tree: str = "."


def read_turns(repo: Repository) -> list[AgentTurn]:
    turns = []
    for record in Journal.of(repo).read(kinds.AGENT_TURN):
        with suppress(*DAMAGE):
            times = {"started": from_iso(record["started"]), "stopped": from_iso(record["at"])}
            turn = read_as(AgentTurn, record | times | {"spirals": ()})
            summaries = record.get("spirals", ())
            spirals = [from_summary(each, from_iso(each["began"])) for each in summaries]
            turns.append(replace(turn, spirals=tuple(spirals)))
    return turns


def agent_runs(turns: Sequence[AgentTurn]) -> list[list[AgentTurn]]:
    """The turns of each agent session. One that is resumed after its end or a gap starts anew."""
    runs: list[list[AgentTurn]] = []
    latest: dict[str, list[AgentTurn]] = {}
    for turn in turns:
        run = latest.get(turn.agent_session)
        if run is None or run[-1].ended or turn.started - run[-1].stopped > GAP:
            run = latest[turn.agent_session] = []
            runs.append(run)
        run.append(turn)
    return runs


def spirals_in(turns: Sequence[AgentTurn]) -> list[Spiral]:
    """The sure ones, each as it last stood. A spiral is known again by when it began."""
    latest = {}
    for turn in turns:
        for spiral in turn.spirals:
            latest[turn.agent_session, spiral.attempts[0].time] = spiral
    return [spiral for spiral in latest.values() if spiral.sure]


def with_turns(work: Work, turns: Sequence[AgentTurn]) -> Work:
    """The work of some commits, with what an agent did meanwhile."""
    edited = {path: MODIFY for turn in turns for path in turn.paths}
    if not edited:
        return work
    checks = [turn.failing for turn in turns if turn.failing is not None]
    return replace(
        work,
        changes=work.changes or edited,
        spirals=(*work.spirals, *spirals_in(turns)),
        agent_turns=sum(bool(turn.paths) for turn in turns),
        check_failing=bool(checks) and checks[-1],
    )
