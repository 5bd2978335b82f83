"""All that is known of the agents' spirals in a repository, for reports. Never for a hook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs.cached import from_each_log
from vibe_hooks.history.agent_logs.finding import LogFiles
from vibe_hooks.history.agent_logs.replay import LogWarning
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.agent_logs.survey import each_once, replay_all
from vibe_hooks.history.agent_spirals import record_of, recorded_spirals, spiral_in
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.spirals import Spiral


def agent_spirals(repo: Repository, since: float, until: float | None = None) -> list[Spiral]:
    """Those that the hooks warned of or would have, each once, in the order of their warnings."""
    live = recorded_spirals(repo, since)
    found = list(live)
    for warning in _logged(repo, since):
        if not any(_is_same(warning.spiral, other) for other in live):
            found.append(warning.spiral)
    due = [each for each in found if each.warned_at >= since]
    if until:
        due = [each for each in due if each.warned_at <= until]
    return sorted(due, key=lambda each: each.warned_at)


def _is_same(one: Spiral, other: Spiral) -> bool:
    """A hook's clock and a log's differ by a moment, and a hook may have come late to a session."""
    starts = max(one.attempts[0].time, other.attempts[0].time)
    ends = min(one.last_attempt.time, other.last_attempt.time)
    # Release 0.2 recorded `python` for what is now `python app.py`.
    is_same_check = one.check.split()[:1] == other.check.split()[:1]
    return is_same_check and starts <= ends + clock.MINUTE


def _logged(repo: Repository, since: float) -> list[LogWarning]:
    rule = load_settings(repo.root).spiral

    def read(groups: list[LogFiles], scope: LogScope) -> Iterator[list[dict[str, Any]]]:
        for replay in replay_all(groups, rule, scope):
            yield [vars(each) | {"spiral": record_of(each.spiral)} for each in replay.warnings]

    stamp = rule.attempts, rule.window_minutes, tuple(rule.exclude)
    warnings = []
    for stored in from_each_log(repo, "logged-spirals", stamp, since, read):
        for fields in stored:
            spiral = spiral_in(fields["spiral"], clock.now())
            warnings.append(LogWarning(**fields | {"spiral": spiral}))
    return each_once(warnings)
