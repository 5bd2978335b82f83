"""Where a project stands: its stage, its tree's health, reasons to stop and seeds that wait."""

import re
from collections import Counter

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.research.checks import failed
from vibe_hooks.research.files.tree import health, health_is_due
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.steering.selection import advise
from vibe_hooks.research.steering.stopping import stop_conditions


class Status:
    """Where a project stands. Without a stated `stage`, `advice` takes it to be the first."""

    def __init__(self, notebook: Notebook) -> None:
        state, tree, question = notebook.state, notebook.tree, notebook.question
        self.rq = state.rq or (question and question.path.split("/")[-2]) or None
        self.question = (question and question.text) or None
        self.phase = state.phase
        self.stage = notebook.stage
        self.cycle = notebook.cycle
        self.next_actions = state.next_actions
        self.advice = advise(notebook)
        self.stops = stop_conditions(notebook, self.advice)

        self.tree_mode = tree.mode
        self.nodes = Counter(node.status for node in tree.nodes.values())
        self.checks = []
        if tree.nodes or tree.stated_counts:
            self.checks = health(tree)
        self.health = "not-due"
        if health_is_due(tree):
            self.health = "pass"
            if failed(self.checks):
                self.health = "fail"

        self.claims = Counter(claim.status or "NO STATUS" for claim in notebook.ledger.claims)
        self.findings = _count_findings(notebook)
        due = [seed for seed in notebook.seeds.seeds if seed.is_due(notebook.cycle)]
        self.seeds_due = sorted(due, key=lambda seed: -(seed.score or 0))
        self.seeds_open = sum(seed.is_open for seed in notebook.seeds.seeds)
        unread = [
            InputError(found.path, found.line, found.message.removesuffix("."), found.fix)
            for found in notebook.ledger.findings
        ]
        self.problems = unread + notebook.seeds.problems


def _count_findings(notebook: Notebook) -> int:
    """The `FINDING-001` sections of FINDINGS.md, with which some projects do without a ledger."""
    project = notebook.project
    ids = {
        (name, int(found[1]))
        for name in project.glob("findings.md", "rq*/findings.md")
        for section in read_outline(project.read_text(name) or "", project.path(name))
        if (found := re.match(r"\W*finding\W{0,2}(\d{1,9})", section.title, re.IGNORECASE))
    }
    return len(ids)
