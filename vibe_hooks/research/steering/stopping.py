"""The six conditions under which work on a question should stop or turn."""

from typing import NamedTuple

from vibe_hooks.research.checks import failed
from vibe_hooks.research.files.tree import health, health_is_due
from vibe_hooks.research.ledger import statuses
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.steering.selection import Advice
from vibe_hooks.text import counted, listed

_PATIENCE_CYCLES = 15
_CYCLES_A_FINDING = 3
_MIN_DATA_AVAILABLE = 0.5


class Stop(NamedTuple):
    """A stop condition that holds."""

    condition: str
    reason: str
    advice: str


def stop_conditions(notebook: Notebook, advice: Advice) -> list[Stop]:
    """Those that hold now."""
    found = (
        _success(notebook),
        _negative_result(notebook),
        _pivot(notebook),
        _diminishing_returns(notebook),
        _dead_end(notebook, advice),
        _collapse(notebook, advice),
    )
    return [stop for stop in found if stop]


def _success(notebook: Notebook) -> Stop | None:
    criteria = []
    if notebook.question:
        criteria = notebook.question.success_criteria
    claims = notebook.ledger.claims
    unsettled = {None, statuses.DISPUTED, "CHALLENGED"} | statuses.OPEN
    if not (criteria and all(criterion.met for criterion in criteria)):
        return None
    if any(c.standing in unsettled for c in claims) or not any(c.is_promoted for c in claims):
        return None
    reason = "Every success criterion is ticked, and no claim awaits review."
    return Stop("success", reason, "Go to stage 5 for the final review.")


def _negative_result(notebook: Notebook) -> Stop | None:
    question = notebook.question
    if question is None:
        return None
    reasons = [f"A kill condition is ticked: {c.text}" for c in question.kill_conditions if c.met]
    if question.data_available is not None and question.data_available < _MIN_DATA_AVAILABLE:
        reasons.append(f"The data's availability is {question.data_available:g}, under 0.5.")
    if not reasons:
        return None
    return Stop("negative-result", reasons[0], "Write up the result.")


def _pivot(notebook: Notebook) -> Stop | None:
    seeds = [seed.id for seed in notebook.seeds.seeds if seed.interrupts]
    if not seeds:
        return None
    reason = f"A score of 15 or more: {listed(seeds)}."
    return Stop("serendipity-pivot", reason, "Test it now, or make it a question of its own.")


def _diminishing_returns(notebook: Notebook) -> Stop | None:
    cycle = notebook.cycle or 0
    findings = len(notebook.ledger.claims) or notebook.state.claims_total or 0
    if cycle <= _PATIENCE_CYCLES or findings * _CYCLES_A_FINDING >= cycle:
        return None
    reason = f"{counted(findings, 'claim')} in {cycle} cycles is under one in three."
    return Stop("diminishing-returns", reason, "Allow three more aimed cycles, or pivot.")


def _dead_end(notebook: Notebook, advice: Advice) -> Stop | None:
    leads = advice.candidates or advice.debug or any(s.is_open for s in notebook.seeds.seeds)
    if leads or not notebook.tree.nodes:
        return None
    reason = "No node is left to build on or to debug, and no seed is open."
    return Stop("dead-end", reason, "Draft another approach, or record what was learned.")


def _collapse(notebook: Notebook, advice: Advice) -> Stop | None:
    faults = []
    if health_is_due(notebook.tree):
        faults = failed(health(notebook.tree))
    debugging = any(c.node.type == "debug" and not c.node.is_finished for c in advice.candidates)
    if debugging or not faults:
        return None
    reason = f"The tree fails {listed([check.name for check in faults])}, with no debug pending."
    return Stop("tree-collapse", reason, "Have the strategy reviewed, then pivot or conclude.")
