"""What the next session or agent needs to know, gathered from the project's files."""

import re

from vibe_hooks.git.edits import Edit, edits_since
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.markdown import read_items, read_outline
from vibe_hooks.research.findings import errors
from vibe_hooks.research.gates.context import GateContext, GateOptions
from vibe_hooks.research.gates.judge import judge_gates
from vibe_hooks.research.layout import PROGRESS
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.steering.observe import observe
from vibe_hooks.research.steering.status import Status

_RECENT_ACTIONS = 5


class Handoff:
    """The parts of a handoff document."""

    def __init__(self, notebook: Notebook, edits: list[Edit], skip_rules: tuple[str, ...]) -> None:
        self.status = Status(notebook)
        self.focus = notebook.state.focus
        self.last_cycle = _last_cycle(notebook.project.read_text(PROGRESS) or "")
        done = [entry for entry in notebook.spine.entries if entry.type != "TOOL_USE"]
        self.recent_actions = [f"{entry.type}: {entry.action}" for entry in done[-_RECENT_ACTIONS:]]
        self.findings = notebook.state.items("key findings")
        newest_first = notebook.ledger.claims[::-1]
        # The dead come last, as a long list is cut from its end.
        self.claims = sorted(newest_first, key=lambda claim: claim.is_killed)
        self.best_node = _best_node(notebook, self.status)
        self.edits = edits
        self.open_questions = _open_questions(notebook, self.status, skip_rules)
        self.recommendations = _recommendations(self.status)


def recent_edits(repo: Repository, since: str | None) -> list[Edit]:
    """Since that commit; by default what is uncommitted, or else what the last commit changed."""
    if since:
        return edits_since(repo, since)
    return edits_since(repo, repo.commit_id("HEAD")) or edits_since(repo, repo.commit_id("HEAD~"))


def _best_node(notebook: Notebook, status: Status) -> str | None:
    good = [candidate.node for candidate in status.advice.candidates if candidate.node.is_good]
    if not good:
        return None
    best = next((node for node in good if node.id == notebook.tree.best_node), good[0])
    metrics = ", ".join(f"{name} {value:g}" for name, value in best.metrics.items())
    if metrics:
        return f"{best.id} ({metrics})"
    return best.id


def _last_cycle(progress: str) -> list[str]:
    """The entry with the highest cycle, wherever it stands; else the topmost."""

    def cycle(title: str) -> int:
        found = re.search(r"cycle\W{0,3}(\d{1,9})", title, re.IGNORECASE)
        if found:
            return int(found[1])
        return -1

    entries = [
        part
        for part in read_outline(progress, PROGRESS)
        if part.level > 1 and read_items(part.lines)
    ]
    latest = max(entries, key=lambda section: cycle(section.title), default=None)
    if not latest:
        return []
    return [item.replace("**", "") for item in read_items(latest.lines)]


def _open_questions(notebook: Notebook, status: Status, skip_rules: tuple[str, ...]) -> list[str]:
    context = GateContext(notebook.project, GateOptions(skip_rules))
    gates = judge_gates(context)
    questions = notebook.state.items("open question")
    questions += [
        f"Gate {gate.id} fails: {gate.reason}." for gate in gates if gate.status == "fail"
    ]
    if waiting := [gate.id for gate in gates if gate.status == "needs-review"]:
        questions.append(f"These gates need a review: {', '.join(waiting)}.")
    for claim in notebook.ledger.claims:
        if claim.is_disputed:
            questions.append(f"{claim.id} is disputed: {claim.get('dispute_reason') or claim.text}")
    for seed in status.seeds_due:
        questions.append(f"Seed {seed.id} is due for triage: {seed.description}")
    for fault in errors(context.claim_findings):
        questions.append(f"{fault.path}:{fault.line or 1}: {fault.message}")
    for alert in observe(notebook):
        if alert.level != "INFO":
            questions.append(f"{alert.path}: {alert.detail}")
    return questions


def _recommendations(status: Status) -> list[str]:
    advice = status.advice
    steps = [f"Clear first: {blocker}" for blocker in advice.blockers]
    steps += [f"{stop.reason} {stop.advice}" for stop in status.stops]
    steps += status.next_actions
    steps += [f"Prune {node}: {reason}." for node, reason in advice.prune.items()]
    if status.nodes:
        steps.append(f"{advice.step.instruction} {advice.step.reason}")
    return [*steps, *advice.notes]
