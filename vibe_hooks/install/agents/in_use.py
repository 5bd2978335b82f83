"""Finds the agents that a repository is used with: by their files, commits and logs."""

import os
from itertools import islice
from pathlib import Path

from vibe_hooks.adapters.catalog import AGENTS, setup_of
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.marks import read_signatures
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs.finding import logs_kept
from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.assistants import assistant_of

#: How many of the latest commits, logs, and sessions in one log are looked at.
_RECENT = 200


def agents_in_use(repo: Repository) -> dict[str, str]:
    """Each agent that has an adapter and was seen, and where it was."""
    seen = {}
    for agent in _in_commits(repo):
        seen[agent] = "recent commits"
    for agent in AGENTS:
        for trace in setup_of(agent).traces:
            if os.path.isdir(Path(repo.root, trace)) or os.path.isfile(Path(repo.root, trace)):
                seen[agent] = trace
                break
    for agent in _in_logs(repo):
        seen[agent] = "its logs"
    return {agent: seen[agent] for agent in AGENTS if agent in seen}


def _in_commits(repo: Repository) -> set[str]:
    if repo.commit_id("HEAD") is None:
        return set()
    commits = [commit.id for commit in list_commits(repo, ["HEAD"], _RECENT)]
    assistants = map(assistant_of, read_signatures(repo, commits).values())
    return {assistant.tool for assistant in assistants if assistant}


def _in_logs(repo: Repository) -> set[str]:
    scope = LogScope.of(repo)
    paths = [files[0] for files in logs_kept(scope.folders) if files[0].is_file()]
    paths.sort(key=os.path.getmtime, reverse=True)
    logs = [Log(path) for path in paths[:_RECENT]]
    return {log.agent for log in logs if _is_about(log, scope)}


def _is_about(log: Log, scope: LogScope) -> bool:
    """By the first event of a session, so that no log is read to its end."""
    for events in islice(log.sessions(), _RECENT):
        if next(events, None) and log.reader and scope.top_of(log.reader):
            return True
    return False
