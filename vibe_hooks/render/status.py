"""What `status` prints: where the user stands, and what they can do next."""

from typing import Any

from vibe_hooks.inputs.secrets import redact
from vibe_hooks.render.history import attempt_fields, spiral_fields
from vibe_hooks.render.push import stops_text, unsettled_text
from vibe_hooks.render.results import result_lines, state_name
from vibe_hooks.render.warning import findings, mute_arguments, place, span, summary
from vibe_hooks.report.way_out import TriedAttempt, WayOut
from vibe_hooks.research.gates.push_result import CommitCheck
from vibe_hooks.signals.spirals import AGENT
from vibe_hooks.text import counted, duration, listed, printable

_MOST_STEP_LINES = 30


def _diff(tried: TriedAttempt) -> list[str]:
    lines = []
    for path, diff in tried.diffs.items():
        lines.append(printable(path))
        for line in diff:
            if line.sign:
                lines.append(f"{line.sign}{line.text}".rstrip())
            else:
                lines.append(f"... {line.text}")
    others = [printable(path) for path in tried.attempt.paths if path not in tried.diffs]
    if others and lines:
        lines.append(f"also {listed(others)}")
    return redact("\n".join(lines)).splitlines()


def open_spiral_fields(way_out: WayOut) -> dict[str, Any]:
    spiral, comparison = way_out.spiral, way_out.comparison
    attempts, failing = [], list(spiral.failing)
    for tried in way_out.tried:
        fields = attempt_fields(tried.attempt)
        fields.update(number=tried.number, paths=tried.attempt.paths, failures=None)
        fields["diff"] = "\n".join(_diff(tried))
        if result := comparison.of(tried.number):
            fields["failures"] = result.failures
        attempts.append(fields)
    if spiral.source != AGENT and (last := comparison.of(spiral.count)):
        failing = list(last.failing)
    return {
        **spiral_fields(spiral),
        "sure": spiral.sure,
        "source": spiral.source,
        "check": comparison.check or None,
        "failing": failing,
        "count": spiral.count,
        "base": spiral.base,
        "best": comparison.best,
        "advice": way_out.advice,
        "step_commands": [redact(line) for line in way_out.step_commands],
        "attempts": attempts,
    }


def spiral_text(way_out: WayOut, now: float, command: str) -> str:
    spiral, comparison = way_out.spiral, way_out.comparison
    lines = _headline(way_out)
    if spiral.source != AGENT and (start := comparison.of(0)):
        lines += ["", f"0. {state_name(spiral, 0)}"]
        lines += [f"   {line}" for line in result_lines(start)]
    for tried in way_out.tried:
        age = f"{duration(now - tried.attempt.time)} ago"
        lines += ["", f"{tried.number}. {redact(state_name(spiral, tried.number))}  ({age})"]
        lines += [f"     {line}" for line in _diff(tried)]
        if result := comparison.of(tried.number):
            lines += [f"   {line}" for line in result_lines(result)]
    lines.append("")
    if spiral.sure:
        lines.append(way_out.advice)
    if way_out.step_commands:
        lines.append("The step that was being changed runs these commands. Try them here:")
        script = redact("\n".join(way_out.step_commands[:_MOST_STEP_LINES]))
        lines += [f"    {line}" for line in script.splitlines()]
        if rest := way_out.step_commands[_MOST_STEP_LINES:]:
            lines.append(f"    # and {counted(len(rest), 'more line')}")
        if "${{" in script:
            lines.append("Put your own value in place of each ${{ ... }}.")
    return "\n".join(lines + _next_steps(way_out, command))


def _headline(way_out: WayOut) -> list[str]:
    spiral = way_out.spiral
    if spiral.source == AGENT:
        where = ""
        if spiral.path:
            where = f" in {place(spiral)}"
        made = f"{counted(way_out.tried[-1].number, 'attempt')}{span(spiral)}"
        if spiral.check:
            made = f"`{printable(spiral.check)}` still fails after {made}"
        if not spiral.sure:
            return [f"Your agent may be in a spiral{where}: {made}.", *findings(spiral)]
        return [f"Your agent is in a spiral{where}: {made}.", *findings(spiral)]
    if spiral.sure:
        return [f"You are in a {summary(spiral)}.", *findings(spiral)]
    commits = f"{spiral.count} commits{span(spiral)} to {place(spiral)}"
    return [
        f"This may be a spiral: {commits} look like attempts at one problem.",
        *findings(spiral),
    ]


def _next_steps(way_out: WayOut, command: str) -> list[str]:
    spiral, comparison = way_out.spiral, way_out.comparison
    steps = []
    if way_out.why_no_files:
        steps.append(f"The attempts cannot be taken back: {way_out.why_no_files}")
    else:
        if comparison.of(way_out.tried[-1].number) is None:
            check = way_out.check_to_offer or "YOUR TEST COMMAND"
            steps.append(f"Run your check on each attempt: {command} compare -- {check}")
        if comparison.best and comparison.best < way_out.tried[-1].number:
            steps.append(f"Go back to the best one, {comparison.best}: {command} rewind --to best")
        steps.append(f"Take all attempts back: {command} rewind")
    steps.append(f"Tell an assistant what was tried: {command} status --note")
    if not spiral.sure:
        steps.append(f"It is a spiral: {command} status --confirm")
    steps.append(f"Not a spiral? {command} {mute_arguments(spiral)} --wrong")
    return [f"  {step}" for step in steps]


def rewound_text(way_out: WayOut, command: str) -> str:
    """What stands in for "No spiral is open" until the problem is solved or left."""
    where = printable(way_out.spiral.path) or "this work tree"
    what = f"The attempts in {where} were taken back"
    if way_out.rewound_to:
        what = f"You went back to attempt {way_out.rewound_to} in {where}"
    return (
        f"No spiral is open. {what}.\n"
        f"  Tell an assistant what was tried: {command} status --note\n"
        f"  Bring the attempts back: {command} rewind --undo"
    )


def push_fields(check: CommitCheck | None, *, has_hook: bool) -> dict[str, Any]:
    stops = []
    if check is not None:
        stops = [{"id": name, "reason": reason} for name, reason in check.reasons.items()]
    return {"checked": check is not None, "stopped": bool(stops) and has_hook, "stops": stops}


def push_text(check: CommitCheck | None, command: str, *, has_hook: bool) -> str:
    if check is None:
        return "Nothing would stop a push."
    if check.reasons and has_hook:
        return f"A push would be stopped.\n\n{stops_text(check)}"
    if check.reasons:
        lines = ["This commit fails the push checks, but no hook runs them in this clone."]
        lines += [f"  {printable(reason)}" for reason in check.reasons.values()]
        return "\n".join([*lines, f"To have such a push stopped: {command} install"])
    unsettled = unsettled_text(check).removeprefix("vibe-hooks: ")
    return f"Nothing would stop a push.\n{unsettled}".rstrip()
