"""What `replay` and `timeline` print."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vibe_hooks import clock
from vibe_hooks.render.warning import back_at, fact, place
from vibe_hooks.text import counted, ordinal, printable, shortened

if TYPE_CHECKING:
    from vibe_hooks.history.timeline import Timeline
    from vibe_hooks.signals.attempts import Attempt, Rewrite
    from vibe_hooks.signals.spirals import Spiral


def _when(seconds: float) -> str:
    return clock.iso(seconds)[:16].replace("T", " ")


def _continued(rewrites: Sequence["Rewrite"]) -> set[tuple[str, str]]:
    """The attempts, by commit and path, that another attempt at the same lines followed."""
    before = (rewrite["chain"]["attempts"][-2] for rewrite in rewrites)
    return {(attempt["commit"], attempt["path"]) for attempt in before}


def replay_fields(commits: int, unread: int, rewrites: Sequence["Rewrite"]) -> dict[str, Any]:
    continued = _continued(rewrites)
    warnings: list[dict[str, Any]] = [
        {
            "commit": last["commit"],
            "author": rewrite["chain"]["author"],
            "time": clock.iso(last["time"]),
            "path": rewrite["path"],
            "lines": rewrite["lines"],
            "attempts": rewrite["chain"]["count"],
            "chain": [attempt["commit"] for attempt in rewrite["chain"]["attempts"]],
            "back_at_earlier": rewrite["back_at"] is not None,
            "more_rework": (last["commit"], rewrite["path"]) in continued,
        }
        for rewrite in rewrites
        if rewrite["warn"] and (last := rewrite["chain"]["attempts"][-1])
    ]
    warned = {warning["commit"] for warning in warnings}
    followed = {warning["commit"] for warning in warnings if warning["more_rework"]}
    return {
        "commits": commits,
        "unread_commits": unread,
        "warned_commits": len(warned),
        "more_rework_share": len(followed) / len(warned) if warned else None,
        "warnings": warnings,
    }


def replay_text(fields: dict[str, Any], rewrites: Sequence["Rewrite"], limit: int) -> str:
    warnings = [rewrite for rewrite in rewrites if rewrite["warn"]]
    lines = []
    for rewrite in warnings[-limit:]:
        attempts = rewrite["chain"]["attempts"]
        lines.append(f"{_when(attempts[-1]['time'])}  spiral in {place(rewrite)}, {fact(rewrite)}")
        lines += [_attempt_line(a) for a in (attempts[-1:] if rewrite["repeat"] else attempts)]
        if back := back_at(rewrite):
            lines.append(f"    These lines are back at {back}.")
    if lines:
        lines.append("")
    if 0 < limit < len(warnings):
        lines.append(f"These are the latest {limit} of {len(warnings):,}; --limit 0 shows all.")
    commits, warned = counted(fields["commits"], "commit"), fields["warned_commits"]
    if warned:
        share, again = warned / fields["commits"], fields["more_rework_share"]
        lines.append(f"The hook would have warned on {warned:,} of {commits} ({share:.1%}).")
        lines.append(f"After {again:.0%} of those, the same lines were rewritten yet again.")
    else:
        lines.append(f"No spiral in {commits}: the hook would have said nothing.")
    return "\n".join(lines)


def _attempt_line(attempt: "Attempt") -> str:
    return f"    {attempt['commit'][:7]}  {shortened(printable(attempt['subject']), 66)}"


def _attempt_fields(attempt: "Attempt") -> dict[str, Any]:
    return {
        "commit": attempt["commit"],
        "time": clock.iso(attempt["time"]),
        "subject": attempt["subject"],
    }


def spiral_fields(spiral: "Spiral") -> dict[str, Any]:
    return {
        "kind": spiral.kind,
        "path": spiral.path,
        "lines": spiral.lines,
        "attempts": spiral.count,
        "chain": [attempt.commit for attempt in spiral.attempts],
        "started": clock.iso(spiral.attempts[0].time),
        "minutes": spiral.minutes,
        "ending": spiral.ending,
        "ended_by": (last := spiral.ended_by)
        and {"commit": last.commit, "time": clock.iso(last.time), "subject": last.subject},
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
            "amended": [_attempt_fields(attempt) for attempt in touch.amended],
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
        return f"{_when(time)}  {id[:7]}  {size:>9}  {note:12}  {shortened(printable(subject), 28)}"

    touches = counted(len(timeline.touches), "touch", "touches")
    lines = [f"{printable(timeline.path)}: {touches}, {counted(len(timeline.spirals), 'spiral')}"]
    if not timeline.is_watched:
        lines.append(
            "It is not watched for spirals; spiral.include and spiral.exclude decide that."
        )
    for touch in timeline.touches:
        commit, change = touch.commit, touch.change
        lines += [
            row(a["time"], a["commit"], "", "amended away", a["subject"]) for a in touch.amended
        ]
        size = "" if change.hunks is None else f"+{change.added} -{change.deleted}"
        note = {"A": "created", "D": "deleted", "R": "renamed"}.get(change.status, "")
        if touch.attempt and touch.attempt > 1:
            note = f"{ordinal(touch.attempt)} attempt"
        lines.append(row(commit.time, commit.id, size, note, commit.subject))
    return "\n".join(lines)
