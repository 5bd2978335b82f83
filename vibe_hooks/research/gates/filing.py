"""Files a reviewer's verdict on a gate."""

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.judge import judge_gates
from vibe_hooks.research.gates.table import Gate
from vibe_hooks.research.project import Project
from vibe_hooks.research.review.store import unique_letters


def file_verdict(
    project: Project, gate: Gate, verdict: str, reviewer: str, reason: str
) -> tuple[str, list[str]]:
    """Its path and subjects. It is on what waits for a verdict, else on all that there is."""
    if not gate.reviewer:
        raise VibeError(f"{gate.id} is decided by its files, and takes no verdict.")
    (result,) = judge_gates(GateContext(project), [gate])
    if not result.subjects:
        raise VibeError(f"{gate.id} has nothing to judge: {result.reason}.")
    covered = result.waiting or result.subjects
    now = clock.iso(clock.now())
    fields = {
        "gate": gate.id,
        "verdict": verdict.upper(),
        "reviewer": reviewer,
        "reason": redact(reason),
        "reviewed_at": now,
        "covers": [subject.token for subject in covered],
    }
    opening = f"gates/verdicts/{gate.id}-{clock.day(clock.now())}-"
    number = len(project.glob(f"{opening}*")) + 1
    path = project.write(f"{opening}{number:03}-{unique_letters()}.json", fields)
    return path, [subject.subject for subject in covered]
