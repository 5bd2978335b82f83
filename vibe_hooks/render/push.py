"""What is said of a push. Nothing heavy is loaded unless there is a fault to show."""

from __future__ import annotations

from vibe_hooks.installation import own_command
from vibe_hooks.research.gates.push_result import CLAIMS, CommitCheck, PushResult

_BLIND = (
    "All of it counts as new, as git does not know what this URL has. If these faults are there "
    "already, add it as a remote, fetch, and push to that."
)
_WAY_OUT = 'To push anyway, on the record: VIBE_BYPASS="reason" git push'


def ruling_text(result: PushResult) -> str:
    """Empty if there is nothing to say."""
    lines = [f"vibe-hooks: {problem}" for problem in result.problems]
    lines += filter(None, dict.fromkeys(map(turned_off_text, result.checks)))
    if result.failure:
        lines.append(f"vibe-hooks: the pre-push check could not run: {result.failure}")
    if result.stopped:
        for check in (each for each in result.checks if each.reasons):
            update = check.update
            name = update.ref.removeprefix("refs/heads/").removeprefix("refs/")
            lines.append(f"vibe-hooks: the push of {name} ({update.new[:7]}) is stopped.\n")
            lines.append(stops_text(check) + "\n")
        lines.append(_WAY_OUT)
    elif result.bypass and (result.checks or result.failure):
        kept = " with no record"
        if result.is_recorded:
            kept = ", on the record"
        lines.append(f"vibe-hooks: gates bypassed{kept}: {result.bypass}")
    else:
        notes = []
        for check in result.checks:
            if check.changes_research:
                notes.append(unsettled_text(check, result.newly_waiting))
        lines += filter(None, dict.fromkeys(notes))
    return "\n".join(lines)


def stops_text(check: CommitCheck) -> str:
    """A paragraph for each gate and limit that stops the commit, and one on where to see more."""
    paragraphs = []
    if check.stops:
        paragraphs = _faults(check)
    for kind, reason, fix in check.breaches:
        if kind == "spiral":
            paragraphs.append(f"{reason}\n  To go on: {fix}")
        else:
            paragraphs.append(f"{reason}\n  See why: {fix}")
    return "\n\n".join(paragraphs)


def _faults(check: CommitCheck) -> list[str]:
    from vibe_hooks.render.findings import brief_text, filled
    from vibe_hooks.render.gates import distinct

    shown, paragraphs = distinct(check.findings), []
    for gate, found in check.stops.items():
        title = f"Gate {gate} fails:"
        if gate == CLAIMS:
            title = "New errors in the claim ledger:"
        if own := [finding for finding in found if finding in shown]:
            paragraphs.append(f"{title}\n{brief_text(own)}")
    advice = ["Commit the fix and push again. To see all findings:"]
    if set(check.stops) - {CLAIMS}:
        advice.append(f"  {own_command()} gates --rev {check.update.new[:12]}")
    if CLAIMS in check.stops and check.base:
        advice.append(f"  {own_command()} claims check --base {check.base[:12]}")
    elif CLAIMS in check.stops:
        advice.append(f"  {own_command()} claims check")
    paragraphs.append("\n".join(advice))
    if check.is_blind:
        paragraphs.append(filled(_BLIND))
    return paragraphs


def turned_off_text(check: CommitCheck) -> str:
    if not check.turned_off:
        return ""
    return (
        f"vibe-hooks: your settings skip {', '.join(check.turned_off)}, which the remote's do not. "
        "What they would find was not checked."
    )


def unsettled_text(check: CommitCheck, news: set[str] | None = None) -> str:
    """What does not stop the push, but is not settled either; empty if all is.

    With `news`, only those of the gates that need a review are named.
    """
    from vibe_hooks.render.findings import filled

    waiting = [gate for gate in check.waiting if news is None or gate.id in news]
    groups = {"needs-review": waiting, "failing as on the remote": check.inherited}
    said = [
        f"{label}: {' '.join(dict.fromkeys(result.id for result in results))}"
        for label, results in groups.items()
        if results
    ]
    if not said:
        return ""
    details = f"  To see why: {own_command()} gates --rev {check.update.new[:12]}"
    return "\n".join([filled("; ".join(said), "vibe-hooks: "), details])
