"""What holds up a stop or a teammate's task in a research project. Each thing does so once."""

from vibe_hooks.agent import roles
from vibe_hooks.agent.context import HookContext
from vibe_hooks.agent.permissions import is_blind
from vibe_hooks.installation import own_command
from vibe_hooks.render.findings import brief_text
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.lifecycle import kill_needs_seed
from vibe_hooks.text import listed

_MOST = 8


def loose_ends(context: HookContext) -> str | None:
    """A teammate hears of missing seeds only: a review is for the main agent to arrange."""
    role, is_main = roles.role_of(context.event.role), not context.event.subagent
    if role == roles.JUDGE or (role == roles.REVIEWER and is_blind(context)):
        return None  # they are to know their packet, and nothing of the ledger
    notebooks = [Notebook(project) for project in context.projects]
    unreviewed = []
    if is_main:
        unreviewed = [claim for notebook in notebooks for claim in _unreviewed(notebook)]
    wants_seeds = "kill-needs-seed" not in context.settings.claims.skip_rules
    seedless = [f for each in notebooks if wants_seeds for f in kill_needs_seed(each)]
    with context.memory as memory:
        unreviewed = [each for each in unreviewed if memory.is_news("review", each.path, each.id)]
        errors = (each for each in seedless if each.severity == "error")
        seedless = [each for each in errors if memory.is_news(is_main, each.path, each.claim)]
    if not (unreviewed or seedless):
        return None
    lines = ["vibe-hooks: the claim ledger has loose ends. They are raised only this once."]
    if unreviewed:
        names = [f"{claim.id} ({claim.path}:{claim.line})" for claim in unreviewed]
        lines.append(
            f"Unreviewed: {listed(names, _MOST)}. A review in a fresh context, as by the "
            f"vibe-reviewer subagent, settles that; `{own_command()} research review --help` "
            "shows how to prepare one."
        )
    if seedless:
        lines.append(brief_text(seedless))
    return "\n".join([*lines, "Any that must stay open can be named in the final answer."])


def _unreviewed(notebook: Notebook) -> list[Claim]:
    living = [c for c in notebook.ledger.claims if not (c.is_killed or c.is_disputed)]
    return [claim for claim in living if not notebook.reviews.outcome(claim)]


def failing_gates(context: HookContext) -> str | None:
    """Only once, as a fault may be another teammate's, in the files that they share."""
    from vibe_hooks.render.gates import distinct
    from vibe_hooks.research.gates.context import GateContext
    from vibe_hooks.research.gates.judge import judge_gates, read_options

    options = read_options(context.settings, context.repo)
    results = []
    for project in context.projects:
        results += judge_gates(GateContext(project, options))
    faults: dict[str, list[Finding]] = {}
    with context.memory as memory:
        for result in results:
            for fault in result.faults:
                if memory.is_news(
                    context.event.subagent, result.project, result.id, fault.identity
                ):
                    faults.setdefault(result.id, []).append(fault)
    if not faults:
        return None
    return (
        f"vibe-hooks: the task stays open, as these gates fail: {listed(list(faults), _MOST)}.\n"
        f"{brief_text(distinct([fault for found in faults.values() for fault in found]))}\n"
        f"All gates: {own_command()} gates\n"
        "A fault that this task did not cause can be reported to the lead. It is raised only once."
    )
