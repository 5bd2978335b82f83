"""The spiral warning."""

from __future__ import annotations

from vibe_hooks.text import counted, duration, ordinal, printable, shell_word, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.attempts import Attempt, Rewrite
    from vibe_hooks.signals.spirals import Spiral

_MOST_ATTEMPTS = 6
_MOST_RANGES = 3
_MOST_FILES = 3


def place(rewrite: Rewrite) -> str:
    """`src/app.py:12-14,30`."""
    ranges = [
        str(first) if first == last else f"{first}-{last}" for first, last in rewrite["lines"]
    ]
    more = ",..." if len(ranges) > _MOST_RANGES else ""
    return f"{printable(rewrite['path'])}:{','.join(ranges[:_MOST_RANGES])}{more}"


def fact(rewrite: Rewrite) -> str:
    """`3rd attempt in 12 min`."""
    times = [attempt["time"] for attempt in rewrite["chain"]["attempts"]]
    return f"{ordinal(rewrite['chain']['count'])} attempt in {duration(max(times) - min(times))}"


def back_at(rewrite: Rewrite) -> str | None:
    """The earlier version that the lines have returned to, if they have."""
    index, attempts = rewrite["back_at"], rewrite["chain"]["attempts"]
    if index is None:
        return None
    if index == 0:
        return "the version before the first attempt"
    return f"the earlier version of {attempts[index - 1]['commit'][:7]}"


def warning(rewrites: Sequence[Rewrite], earlier: Sequence[Spiral], command: str | None) -> str:
    """A few lines for the first of these rewrites, or one if it has had its warning.

    Without a `command`, it does not offer to mute.
    """
    main, *others = rewrites
    also = ", ".join(printable(other["path"]) for other in others[:_MOST_FILES])
    if len(others) > _MOST_FILES:
        also += f" and {len(others) - _MOST_FILES} more"
    back = back_at(main)
    headline = f"vibe-hooks: spiral in {place(main)}, {fact(main)}"
    if main["repeat"]:
        return (
            headline + (f", back at {back}" if back else "") + (f"; also in {also}" if also else "")
        )
    attempts = main["chain"]["attempts"]
    lines = [*_attempt_lines(attempts)]
    if back:
        lines.append(f"These lines are back at {back}.")
    if also:
        lines.append(f"Also rewritten again: {also}")
    if earlier:
        lines += _recall(earlier)
    lines += _next_steps(main["path"], attempts[0], command)
    return "\n  ".join([headline, *lines])


def _attempt_lines(attempts: Sequence[Attempt]) -> list[str]:
    now = attempts[-1]["time"]
    lines = []
    for attempt in attempts:
        age = "just now" if attempt["time"] >= now else f"{duration(now - attempt['time'])} ago"
        subject = shortened(printable(attempt["subject"]), 54)
        lines.append(f"{attempt['commit'][:7]}  {age:>10}  {subject}")
    if len(lines) > _MOST_ATTEMPTS:
        lines[1 : 2 - _MOST_ATTEMPTS] = ["..."]
    return lines


def _recall(earlier: Sequence[Spiral]) -> list[str]:
    last = earlier[-1].last_attempt
    usual = sorted(spiral.count for spiral in earlier)[len(earlier) // 2]
    return [
        f"You had {counted(len(earlier), 'spiral')} in this file before "
        f"({'usually ' if earlier[1:] else ''}{usual} attempts). The last one ended with",
        f"{last.commit[:7]}  {shortened(printable(last.subject), 66)}",
    ]


def _pathspec(path: str) -> str:
    """Names the file from any folder."""
    is_plain = (path[0].isalnum() or path[0] == ".") and not any(char in path for char in "*?[\\")
    return shell_word(f":/{path}" if is_plain else f":(top,literal){path}")


def _next_steps(path: str, first: Attempt, command: str | None) -> list[str]:
    """Both are safe: the first only reads, and the second only silences us."""
    spec = " ".join(map(_pathspec, dict.fromkeys([first["path"], path])))
    what = "the last commit before the spiral" if first["parent"] else "the first attempt"
    step = f"Compare with {what}: git diff {(first['parent'] or first['commit'])[:7]} -- {spec}"
    if command is None:
        return [step]
    word = shell_word(f"./{path}" if path.startswith("-") else path)
    return [step, f"Not a spiral? {command} mute {word} --wrong"]
