"""What `replay` and `timeline` print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vibe_hooks import clock
from vibe_hooks.render.warning import findings, summary
from vibe_hooks.signals.spirals import Attempt, Spiral
from vibe_hooks.signals.trails import WARNING, Trail
from vibe_hooks.text import counted, ordinal, printable, shortened

if TYPE_CHECKING:
    from vibe_hooks.history.timeline import Timeline


def replay_fields(commits: int, unread: int, trails: Sequence[Trail]) -> dict[str, Any]:
    """`trails` are those of the attempts that were part of a spiral."""
    continued = {trail.attempts[-2].commit for trail in trails}
    warnings = [_warning_fields(trail, continued) for trail in trails if trail.says]
    followed = sum(warning["more_rework"] for warning in warnings)
    return {
        "commits": commits,
        "unread_commits": unread,
        "warned_commits": len(warnings),
        "more_rework_share": followed / len(warnings) if warnings else None,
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
        lines.append(f"After {again:.0%} of those, yet another attempt followed.")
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
    touches = [
        {
            "commit": touch.commit.id,
            "author": touch.commit.author,
            "time": clock.iso(touch.commit.time, touch.commit.offset),
            "subject": touch.commit.subject,
            "path": touch.change.path,
            "added": None if touch.change.hunks is None else touch.change.added,
            "deleted": None if touch.change.hunks is None else touch.change.deleted,
            "attempt": touch.attempt,
            "amended": [attempt_fields(attempt) for attempt in touch.amended],
            "why_silent": touch.silence,
        }
        for touch in timeline.touches
    ]
    spirals = [spiral_fields(spiral) for spiral in timeline.spirals]
    return {
        "path": timeline.path,
        "watched": timeline.is_watched,
        "touches": touches,
        "spirals": spirals,
    }


def timeline_text(timeline: "Timeline") -> str:
    def row(time: int, id: str, size: str, note: str, subject: str) -> str:
        said = shortened(printable(subject), 48)
        return f"{clock.minute(time)}  {id[:7]}  {size:>9}  {note:12}  {said}"

    touches = counted(len(timeline.touches), "touch", "touches")
    lines = [f"{printable(timeline.path)}: {touches}, {counted(len(timeline.spirals), 'spiral')}"]
    if not timeline.is_watched:
        lines.append(
            "It is not watched for spirals; spiral.include and spiral.exclude decide that."
        )
    for touch in timeline.touches:
        commit, change = touch.commit, touch.change
        lines += [row(a.time, a.commit, "", "amended away", a.subject) for a in touch.amended]
        size = "" if change.hunks is None else f"+{change.added} -{change.deleted}"
        note = {"A": "created", "D": "deleted", "R": "renamed"}.get(change.status, "")
        if touch.attempt and touch.attempt > 1:
            note = f"{ordinal(touch.attempt)} attempt"
        lines.append(row(commit.time, commit.id, size, note, commit.subject))
        if touch.silence:
            lines.append(f"{'':18}no warning: {touch.silence}")
    return "\n".join(lines)
