"""What `replay --logs` prints."""

from __future__ import annotations

from typing import Any

from vibe_hooks import clock
from vibe_hooks.history.agent_logs.replay import LogWarning
from vibe_hooks.history.agent_logs.survey import LogSurvey
from vibe_hooks.signals.failures.episodes import PASSED
from vibe_hooks.text import counted, duration, listed, printable


def survey_fields(survey: LogSurvey) -> dict[str, Any]:
    known = [log for log in survey.logs if log.agent]
    return {
        "sessions": survey.sessions,
        "logs": len(known),
        "records": sum(log.records for log in known),
        "unread_records": sum(log.unread for log in known),
        "unread_files": _unread_files(survey),
        "warnings": [_warning_fields(each) for each in survey.warnings],
    }


def _warning_fields(found: LogWarning) -> dict[str, Any]:
    spiral = found.spiral
    return {
        "log": found.log,
        "time": clock.iso(found.time),
        "kind": spiral.kind,
        "sure": spiral.sure,
        "agent": found.agent,
        "session": found.session,
        "check": spiral.check or None,
        "failure": found.failure or None,
        "paths": spiral.paths,
        "began": clock.iso(spiral.attempts[0].time),
        "attempts": spiral.count,
        "minutes": round(spiral.minutes, 1),
        "steps": found.steps,
        "tokens": found.tokens or None,
        "outcome": spiral.outcome,
    }


def _unread_files(survey: LogSurvey) -> list[str]:
    """A file without an agent is no log that we know, or is damaged from its start."""
    return [str(log.path) for log in survey.logs if log.problem or (log.records and not log.agent)]


def survey_text(survey: LogSurvey, limit: int) -> str:
    """The latest `limit` spirals, or all for 0, and then the sums."""
    warnings, read = survey.warnings, counted(survey.sessions, "session")
    if not warnings:
        return f"No spiral in {read}."
    blocks = [_spiral_text(each) for each in warnings[-limit:]]
    sure = [each for each in warnings if each.spiral.sure]
    total = f"No sure spiral in {read}."
    if sure:
        minutes = sum(each.spiral.minutes for each in sure)
        cost = _cost(minutes, sum(each.steps for each in sure), sum(each.tokens for each in sure))
        stuck = len({each.session or each.log for each in sure})
        total = f"{counted(len(sure), 'spiral')} in {stuck:,} of {read}: {cost}."
    if len(sure) < len(warnings):
        total += f" Not counted: {len(warnings) - len(sure):,} that may not be one problem."
    if len(blocks) < len(warnings):
        total += f"\nThese are the latest {len(blocks)}; `--limit 0` shows all."
    return "\n\n".join([*blocks, total])


def _spiral_text(found: LogWarning) -> str:
    spiral = found.spiral
    ending = "no pass was seen"
    if spiral.outcome == PASSED:
        ending = "then it passed"
    cost = _cost(spiral.minutes, found.steps, found.tokens)
    rows = {
        "on": found.failure,
        "tried": listed(list(spiral.paths), 3),
        "took": f"{counted(spiral.count, 'attempt')}, {cost}; {ending}",
        "log": found.log,
    }
    heading = f"{clock.minute(found.time)}  {found.agent}: {spiral.evidence[0].text}"
    if not spiral.sure:
        heading += " (perhaps not on one problem)"
    return "\n".join(
        [heading, *(f"  {name:6}{printable(row)}" for name, row in rows.items() if row)]
    )


def _cost(minutes: float, steps: int, tokens: int) -> str:
    parts = [duration(minutes * 60), counted(steps, "step")]
    if tokens >= 1_000_000:
        parts.append(f"{tokens / 1_000_000:,.1f} million tokens")
    elif tokens:
        parts.append(counted(tokens, "token"))
    return ", ".join(parts)


def unread_text(survey: LogSurvey) -> str:
    """Empty if all was read."""
    known = [log for log in survey.logs if log.agent]
    lines = []
    if unread := sum(log.unread for log in known):
        records = counted(sum(log.records for log in known), "record")
        names = listed([str(log.path) for log in known if log.unread], 1)
        lines.append(f"{unread:,} of {records} could not be read (cut off or damaged), in {names}.")
    if files := _unread_files(survey):
        lines.append(
            f"{counted(len(files), 'file')} could not be read as a log: {listed(files, 2)}."
        )
    problems = [log for log in survey.logs if log.problem]
    for log in problems[:3]:
        lines.append(f"  {printable(str(log.path))}: {log.problem}.")
    if any(log.agent for log in problems):
        lines.append("`replay --logs PATH` reads a log whichever repository it was about.")
    return "\n".join(lines)
