"""An agent's turns, as its hooks recorded them, and the work that they add up to."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from vibe_hooks.clock import from_iso
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.model import MODIFY, RecordedSpiral, Work
from vibe_hooks.signals.stretches import GAP
from vibe_hooks.store import kinds
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.records import DAMAGE, read_as


@dataclass(frozen=True)
class TurnSpiral:
    """A spiral as it stood after a turn. It is known again by when it `began`."""

    began: str
    attempts: int
    minutes: float
    path: str = ""


@dataclass(frozen=True)
class AgentTurn:
    """What an agent did between a prompt and its answer."""

    agent: str
    agent_session: str
    started: float
    stopped: float
    paths: tuple[str, ...] = ()
    spirals: tuple[TurnSpiral, ...] = ()
    failing: bool | None = None  # None if no check ran
    ended: bool = False  # the agent's session ended with it
    work_tree: str = "."


def read_turns(repo: Repository) -> list[AgentTurn]:
    turns = []
    for record in Journal.of(repo).read(kinds.AGENT_TURN):
        with suppress(*DAMAGE):
            times = {"started": from_iso(record["started"]), "stopped": from_iso(record["at"])}
            turns.append(read_as(AgentTurn, record | times))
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


def spirals_in(turns: Sequence[AgentTurn]) -> list[RecordedSpiral]:
    latest = {(turn.agent_session, each.began): each for turn in turns for each in turn.spirals}
    return [RecordedSpiral(each.path, each.attempts, each.minutes, "") for each in latest.values()]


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
