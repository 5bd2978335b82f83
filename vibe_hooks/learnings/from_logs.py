"""Learns from coding agents' logs. Only commands do this, and never a hook."""

from itertools import chain
from pathlib import Path

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs.cached import from_each_log
from vibe_hooks.history.agent_logs.finding import logs_at
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.agent_logs.spirals import agent_spirals
from vibe_hooks.learnings.from_agents import keep_logged
from vibe_hooks.learnings.from_history import LOOK_BACK
from vibe_hooks.learnings.model import Learning, synthesise
from vibe_hooks.learnings.stumbles.evidence import stumble_evidence
from vibe_hooks.learnings.stumbles.logged import read_logs, sightings_in


def read_own_logs(repo: Repository) -> None:
    """Read the logs about this repository, and keep what they show for `read_learnings`."""
    now = clock.now()
    since = now - LOOK_BACK
    sessions = from_each_log(repo, "logged-stumbles", "", since, read_logs)
    keep_logged(repo, agent_spirals(repo, since), sightings_in(chain(*sessions)), now)


def learnings_at(path: Path) -> list[Learning]:
    """The stumbles in the logs at `path`, as they stood when the last of those sessions ended."""
    sessions = list(chain(*read_logs(logs_at(path), LogScope())))
    if not sessions and path.is_file() and path.stat().st_size:
        raise VibeError(f"--logs: {path} is no log of a coding agent that vibe-hooks knows.")
    latest = max((time for _, time, _, _ in sessions), default=0)
    return synthesise(stumble_evidence(sightings_in(sessions)), latest)
