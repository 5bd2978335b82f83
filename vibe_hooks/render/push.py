"""What is said of a push. Nothing heavy is loaded unless there is a fault to show."""

from __future__ import annotations

from vibe_hooks.installation import own_command
from vibe_hooks.research.gates.judgement import CLAIMS, Judgement, Ruling

_BLIND = (
    "All of it counts as new, as git does not know what this URL has. If these faults are there "
    "already, add it as a remote, fetch, and push to that."
)
_WAY_OUT = 'To push anyway, on the record: VIBE_BYPASS="reason" git push'


def ruling_text(ruling: Ruling) -> str:
    """Empty if there is nothing to say."""
    lines = [f"vibe-hooks: {problem}" for problem in ruling.problems]
    if ruling.failure:
        lines.append(f"vibe-hooks: the pre-push check could not run: {ruling.failure}")
    if ruling.stopped:
        for judgement in (each for each in ruling.judgements if each.reasons):
            update = judgement.update
            name = update.ref.removeprefix("refs/heads/").removeprefix("refs/")
            lines.append(f"vibe-hooks: the push of {name} ({update.new[:7]}) is stopped.\n")
            lines.append(stops_text(judgement) + "\n")
        lines.append(_WAY_OUT)
    elif ruling.bypass and (ruling.judgements or ruling.failure):
        kept = ", on the record" if ruling.is_recorded else " with no record"
        lines.append(f"vibe-hooks: gates bypassed{kept}: {ruling.bypass}")
    else:
        notes = (unsettled_text(each) for each in ruling.judgements if each.changes_research)
        lines += filter(None, dict.fromkeys(notes))
    return "\n".join(lines)


def stops_text(judgement: Judgement) -> str:
    """A paragraph for each gate and limit that stops the commit, and one on where to see more."""
    paragraphs = _faults(judgement) if judgement.stops else []
    for kind, reason, fix in judgement.breaches:
        paragraphs.append(f"{reason}\n  {'To go on' if kind == 'spiral' else 'See why'}: {fix}")
    return "\n\n".join(paragraphs)


def _faults(judgement: Judgement) -> list[str]:
    from vibe_hooks.render.findings import brief_text, filled
    from vibe_hooks.render.gates import distinct

    shown, paragraphs = distinct(judgement.findings), []
    for gate, found in judgement.stops.items():
        title = "New errors in the claim ledger:" if gate == CLAIMS else f"Gate {gate} fails:"
        if own := [finding for finding in found if finding in shown]:
            paragraphs.append(f"{title}\n{brief_text(own)}")
    advice = ["Commit the fix and push again. To see all findings:"]
    if set(judgement.stops) - {CLAIMS}:
        advice.append(f"  {own_command()} gates --rev {judgement.update.new[:12]}")
    if CLAIMS in judgement.stops:
        since = f" --base {judgement.base[:12]}" if judgement.base else ""
        advice.append(f"  {own_command()} claims check{since}")
    paragraphs.append("\n".join(advice))
    if judgement.is_blind:
        paragraphs.append(filled(_BLIND))
    return paragraphs


def unsettled_text(judgement: Judgement) -> str:
    """What does not stop the push, but is not settled either; empty if all is."""
    from vibe_hooks.render.findings import filled

    groups = {"needs-review": judgement.waiting, "failing as on the remote": judgement.inherited}
    said = [
        f"{label}: {' '.join(dict.fromkeys(result.id for result in results))}"
        for label, results in groups.items()
        if results
    ]
    if not said:
        return ""
    details = f"  To see why: {own_command()} gates --rev {judgement.update.new[:12]}"
    return "\n".join([filled("; ".join(said), "vibe-hooks: "), details])
