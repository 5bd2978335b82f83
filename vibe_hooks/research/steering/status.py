"""Where a project stands: its stage, its tree's health, reasons to stop and seeds that wait."""

import re
from collections import Counter
from dataclasses import dataclass

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.research.checks import Check, failed
from vibe_hooks.research.files.seeds import Seed
from vibe_hooks.research.files.tree import health, health_is_due
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.steering.selection import Advice, advise
from vibe_hooks.research.steering.stopping import Stop, stop_conditions


@dataclass(frozen=True)
class Status:
    """Where a project stands. Without a stated `stage`, `advice` takes it to be the first."""

    rq: str | None
    question: str | None
    phase: str | None
    stage: int | None
    cycle: int | None
    tree_mode: str | None
    nodes: dict[str, int]
    health: str
    checks: list[Check]
    claims: dict[str, int]
    #: The `FINDING-001` sections of FINDINGS.md, with which some projects do without a ledger.
    findings: int
    stops: list[Stop]
    seeds_due: list[Seed]
    seeds_open: int
    next_actions: list[str]
    advice: Advice
    problems: list[InputError]


def status_of(notebook: Notebook) -> Status:
    state, tree, question = notebook.state, notebook.tree, notebook.question
    advice = advise(notebook)
    checks = health(tree) if tree.nodes or tree.stated_counts else []
    seeds = notebook.seeds.seeds
    due = [seed for seed in seeds if seed.is_due(notebook.cycle)]
    unread = [
        InputError(found.path, found.line, found.message.removesuffix("."), found.fix)
        for found in notebook.ledger.findings
    ]
    return Status(
        rq=state.rq or (question and question.path.split("/")[-2]) or None,
        question=(question and question.text) or None,
        phase=state.phase,
        stage=notebook.stage,
        cycle=notebook.cycle,
        tree_mode=tree.mode,
        nodes=Counter(node.status for node in tree.nodes.values()),
        health=("fail" if failed(checks) else "pass") if health_is_due(tree) else "not-due",
        checks=checks,
        claims=Counter(claim.status or "NO STATUS" for claim in notebook.ledger.claims),
        findings=_count_findings(notebook),
        stops=stop_conditions(notebook, advice),
        seeds_due=sorted(due, key=lambda seed: -(seed.score or 0)),
        seeds_open=sum(seed.is_open for seed in seeds),
        next_actions=state.next_actions,
        advice=advice,
        problems=unread + notebook.seeds.problems,
    )


def _count_findings(notebook: Notebook) -> int:
    project = notebook.project
    ids = {
        (name, int(found[1]))
        for name in project.glob("findings.md", "rq*/findings.md")
        for section in read_outline(project.read_text(name) or "", project.path(name))
        if (found := re.match(r"\W*finding\W{0,2}(\d{1,9})", section.title, re.IGNORECASE))
    }
    return len(ids)
