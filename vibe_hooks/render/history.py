"""What `replay` and `timeline` print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vibe_hooks import clock
from vibe_hooks.render.tables import table_text
from vibe_hooks.render.warning import findings, summary
from vibe_hooks.signals.spirals import Attempt, Spiral
from vibe_hooks.signals.trails import WARNING, Trail
from vibe_hooks.text import counted, ordinal, printable, shortened

if TYPE_CHECKING:
    from vibe_hooks.history.timeline import Timeline, Touch

_ANY_WIDTH = 10_000


def replay_fields(commits: int, unread: int, trails: Sequence[Trail]) -> dict[str, Any]:
    """`trails` are those of the attempts that were part of a spiral."""
    continued = {trail.attempts[-2].commit for trail in trails}
    warnings = [_warning_fields(trail, continued) for trail in trails if trail.says]
    more_rework_share = None
    if warnings:
        more_rework_share = sum(warning["more_rework"] for warning in warnings) / len(warnings)
    return {
        "commits": commits,
        "unread_commits": unread,
        "warned_commits": len(warnings),
        "more_rework_share": more_rework_share,
        "warnings": warnings,
    }


def _warning_fields(trail: Trail, continued: set[str]) -> dict[str, Any]:
    spiral = trail.spiral()
    return {
        "commit": spiral.last_attempt.commit,
        "author": spiral.author,
        "time": clock.iso(spiral.last_attempt.time),
        **_shared_fields(spiral),
        "reminder": trail.says != WARNING,
        "back_at_earlier": spiral.went_back,
        "more_rework": spiral.last_attempt.commit in continued,
    }


def replay_text(fields: dict[str, Any], trails: Sequence[Trail], limit: int) -> str:
    warnings = [trail for trail in trails if trail.says]
    lines = []
    for trail in warnings[-limit:]:
        spiral = trail.spiral()
        lines.append(f"{clock.minute(spiral.last_attempt.time)}  {summary(spiral)}")
        if trail.says == WARNING:
            lines += map(_attempt_line, spiral.attempts)
            lines += [f"    {line}" for line in findings(spiral)]
        else:
            lines.append(_attempt_line(spiral.last_attempt))
    if lines:
        lines.append("")
    if 0 < limit < len(warnings):
        lines.append(f"These are the latest {limit} of {len(warnings):,}; --limit 0 shows all.")
    commits, warned = counted(fields["commits"], "commit"), fields["warned_commits"]
    if warned:
        share, again = warned / fields["commits"], fields["more_rework_share"]
        lines.append(f"The hook would have warned on {warned:,} of {commits} ({share:.1%}).")
        if questions := sum(not trail.sure for trail in warnings):
            lines.append(f"On {questions:,} of them it would only have asked.")
        lines.append(f"After {again:.0%} of all these, yet another attempt followed.")
    else:
        lines.append(f"No spiral in {commits}: the hook would have said nothing.")
    return "\n".join(lines)


def _attempt_line(attempt: Attempt) -> str:
    return f"    {attempt.commit[:7]}  {shortened(printable(attempt.subject), 66)}"


def attempt_fields(attempt: Attempt) -> dict[str, Any]:
    return {
        "commit": attempt.commit or None,
        "time": clock.iso(attempt.time),
        "subject": attempt.subject,
    }


def _shared_fields(spiral: Spiral) -> dict[str, Any]:
    return {
        "kind": spiral.kind,
        "sure": spiral.sure,
        "path": spiral.path,
        "paths": spiral.paths,
        "lines": spiral.lines,
        "attempts": spiral.count,
        "chain": [attempt.commit for attempt in spiral.attempts if attempt.commit],
        "evidence": [{"sign": sign.name, "text": sign.text} for sign in spiral.evidence],
    }


def spiral_fields(spiral: Spiral) -> dict[str, Any]:
    return {
        **_shared_fields(spiral),
        "started": clock.iso(spiral.attempts[0].time),
        "minutes": spiral.minutes,
        "minutes_lost": spiral.minutes_lost,
        "source": spiral.source,
        "check": spiral.check or None,
        "failing": list(spiral.failing),
        "ending": spiral.ending,
        "ended_by": spiral.ended_by and attempt_fields(spiral.ended_by),
    }


def timeline_fields(timeline: "Timeline") -> dict[str, Any]:
    return {
        "path": timeline.path,
        "watched": timeline.is_watched,
        "touches": [_touch_fields(touch) for touch in timeline.touches],
        "spirals": [spiral_fields(spiral) for spiral in timeline.spirals],
    }


def _touch_fields(touch: "Touch") -> dict[str, Any]:
    added = deleted = None
    if touch.change.hunks is not None:
        added, deleted = touch.change.added, touch.change.deleted
    return {
        "commit": touch.commit.id,
        "author": touch.commit.author,
        "time": clock.iso(touch.commit.time, touch.commit.offset),
        "subject": touch.commit.subject,
        "path": touch.change.path,
        "added": added,
        "deleted": deleted,
        "attempt": touch.attempt,
        "amended": [attempt_fields(attempt) for attempt in touch.amended],
        "why_silent": touch.silence,
    }


def timeline_text(timeline: "Timeline") -> str:
    sure = sum(spiral.sure for spiral in timeline.spirals)
    counts = [counted(len(timeline.touches), "touch", "touches"), counted(sure, "spiral")]
    if unsure := len(timeline.spirals) - sure:
        counts.append(counted(unsure, "possible spiral"))
    lines = [f"{printable(timeline.path)}: {', '.join(counts)}"]
    if not timeline.is_watched:
        lines.append(
            "It is not watched for spirals; spiral.include and spiral.exclude decide that."
        )
    rows: list[list[str]] = []
    silences = {}  # by row
    for touch in timeline.touches:
        for each in touch.amended:
            rows.append(_row(each.time, each.commit, "", "amended away", each.subject))
        commit = touch.commit
        silences[len(rows)] = touch.silence
        rows.append(_row(commit.time, commit.id, _size(touch), _note(touch), commit.subject))
    table = table_text([""] * 5, rows, right=[2], width=_ANY_WIDTH)
    for number, line in enumerate(table.split("\n")):
        lines.append(line)
        if silence := silences.get(number):
            lines.append(f"{'':17}no warning: {silence}")
    return "\n".join(lines)


def _row(time: int, id: str, size: str, note: str, subject: str) -> list[str]:
    return [clock.minute(time), id[:7], size, note, shortened(printable(subject), 48)]


def _size(touch: "Touch") -> str:
    if touch.change.hunks is None:
        return ""
    return f"+{touch.change.added} -{touch.change.deleted}"


def _note(touch: "Touch") -> str:
    if touch.attempt and touch.attempt > 1:
        return f"{ordinal(touch.attempt)} attempt"
    return {"A": "created", "D": "deleted", "R": "renamed"}.get(touch.change.status, "")
