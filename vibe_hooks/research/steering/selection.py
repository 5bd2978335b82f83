"""Which node to work on next, what to prune, and how much of the stage is left."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vibe_hooks.inputs.markdown import read_fields
from vibe_hooks.inputs.record import Record, word
from vibe_hooks.research.checks import failed
from vibe_hooks.research.files.seeds import Seed
from vibe_hooks.research.files.state import LAST_STAGE, State
from vibe_hooks.research.files.tree import (
    MAX_DEBUG_ATTEMPTS,
    STAGES,
    Node,
    Tree,
    health,
    health_is_due,
)
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.text import counted

_MIN_DRAFTS = 3
_STALE_COST = 0.5


class Candidate(NamedTuple):
    """A node to build on, with its score and the parts of it."""

    node: Node
    score: float
    confidence: float
    gain: float
    novelty: float
    stale: bool


class NextStep(NamedTuple):
    """What to do next: run `node`, or add a node under it. None stands for the root."""

    action: str
    node: str | None
    node_types: tuple[str, ...]
    reason: str

    @property
    def instruction(self) -> str:
        if self.node_types:
            kinds = " or ".join(self.node_types)
            article = "a"
            if kinds[0] in "aeiou":
                article = "an"
            return f"Add {article} {kinds} node under {self.node or 'the root'}."
        if self.action == "run":
            return f"Run {self.node}."
        if self.node:
            return f"Add no more nodes; the best is {self.node}."
        return "Add no more nodes."


@dataclass(frozen=True)
class Advice:
    """The next step, the `blockers` that come before it, and each node to `prune` with why."""

    step: NextStep
    stage: int
    nodes_in_stage: int
    candidates: list[Candidate]
    prune: dict[str, str]
    debug: list[str]
    blockers: list[str]
    notes: list[str]


def advise(notebook: Notebook) -> Advice:
    tree, stage = notebook.tree, notebook.stage or 1
    prune = to_prune(tree)
    alive = _alive(tree, prune)
    claims = {c.id: 0.0 if c.is_killed else c.confidence for c in notebook.ledger.claims}
    candidates = rank(tree, [node for node in alive if node.status != "buggy"], claims)
    debug = [node.id for node in alive if _needs_debugging(tree, node)]
    used = nodes_in_stage(tree, stage)
    step = _at_the_end(stage, used, candidates) or _interruption(notebook.seeds.seeds, alive)
    return Advice(
        step or _unfinished(candidates) or _new_node(tree, stage, candidates, debug),
        stage,
        used,
        candidates,
        prune,
        debug,
        _blockers(notebook.state, tree),
        _notes(tree),
    )


def nodes_in_stage(tree: Tree, stage: int) -> int:
    """Finished nodes. One that names no stage counts for the present one."""
    return sum(node.is_finished and node.stage in (stage, None) for node in tree.nodes.values())


def to_prune(tree: Tree) -> dict[str, str]:
    """Nodes that are vetoed or beyond repair, and all that grows from them."""
    reasons: dict[str, str] = {}
    for node in tree.descendants(None):
        if _is_vetoed(node):
            reasons[node.id] = "vetoed by the reviewer"
        elif node.parent in reasons:
            reasons[node.id] = f"grows from {node.parent}"
        elif _needs_debugging(tree, node) and tree.debug_attempts(node) >= MAX_DEBUG_ATTEMPTS:
            reasons[node.id] = f"still buggy after {tree.debug_attempts(node)} debug attempts"
    return {name: why for name, why in reasons.items() if tree.nodes[name].status != "pruned"}


def _is_vetoed(node: Node) -> bool:
    said = (word(node.record.text(key)) for key in ("r2_verdict", "r2_status", "r2"))
    flag = word(node.record.text("vetoed", "veto", "r2_veto"))
    return any(each in ("veto", "vetoed") for each in said) or flag not in ("", "false", "no")


def _needs_debugging(tree: Tree, node: Node) -> bool:
    """Buggy and unfixed. A failed attempt is charged to the node that it tried to fix."""
    parent = tree.parent(node)
    if node.status != "buggy" or (node.type == "debug" and parent and parent.status == "buggy"):
        return False
    return not any(attempt.is_good for attempt in tree.debug_nodes(node))


def _alive(tree: Tree, prune: Mapping[str, str]) -> list[Node]:
    cut = set(prune)
    for node in tree.descendants(None):
        if node.status == "pruned" or node.parent in cut:
            cut.add(node.id)
    return [node for node in tree.nodes.values() if node.id not in cut]


def rank(tree: Tree, nodes: list[Node], claims: Mapping[str, float | None]) -> list[Candidate]:
    """Best first; among equals the smaller branch, the shallower and then the older node."""
    stale = set(tree.stale_branches)

    def branch_size(node: Node) -> int:
        return len(tree.branches[tree.branch_of[node.id]])

    def scored(node: Node) -> Candidate:
        known = [
            c for name in node.claim_ids if (c := claims.get(claim_id(name) or "")) is not None
        ]
        confidence = max(known, default=node.confidence or 0.0)
        gain = min(1.0, max(0.0, tree.gain(node) or 0.0))
        if branch_size(node) < 3:
            novelty = 1.0
        elif branch_size(node) <= 7:
            novelty = 0.5
        else:
            novelty = 0.0
        is_stale = tree.branch_of[node.id] in stale
        score = 0.6 * confidence + 0.3 * gain + 0.1 * novelty
        if is_stale:
            score -= _STALE_COST
        return Candidate(node, round(score, 9), confidence, gain, novelty, is_stale)

    return sorted(
        map(scored, nodes), key=lambda c: (-c.score, branch_size(c.node), tree.depths[c.node.id])
    )


def _at_the_end(stage: int, used: int, candidates: list[Candidate]) -> NextStep | None:
    best = next((c.node.id for c in candidates if c.node.is_good), None)
    if used >= STAGES[stage].limit:
        reason = f"Stage {stage} has reached its limit of {STAGES[stage].limit} nodes. "
        return NextStep("close-stage", best, (), reason + f"Pass gate S{stage}, pivot or conclude.")
    if stage == LAST_STAGE and all(c.node.is_finished for c in candidates):
        return NextStep("synthesize", best, (), "Stage 5 adds no experiments. Write up and review.")
    return None


def _interruption(seeds: Sequence[Seed], alive: list[Node]) -> NextStep | None:
    for seed in sorted(seeds, key=lambda seed: -(seed.score or 0)):
        if seed.interrupts and not seed.record.text("follow_up_node"):
            source = seed.record.text("node").partition(" ")[0]
            parent = None
            if any(node.id == source for node in alive):
                parent = source
            reason = f"Seed {seed.id} scores {seed.score} of 20, which interrupts other work."
            return NextStep("follow-seed", parent, ("serendipity",), reason)
    return None


def _unfinished(candidates: list[Candidate]) -> NextStep | None:
    waiting = [c.node for c in candidates if not c.node.is_finished]
    if not waiting:
        return None
    node = min(waiting, key=lambda node: (node.status != "running", node.type != "debug"))
    return NextStep("run", node.id, (), f"It is {node.status}. Finish it before adding nodes.")


def _new_node(tree: Tree, stage: int, candidates: list[Candidate], debug: list[str]) -> NextStep:
    types = STAGES[stage].node_types
    good = {candidate.node.id: candidate for candidate in candidates}
    if not good and debug:
        left = MAX_DEBUG_ATTEMPTS - tree.debug_attempts(tree.nodes[debug[0]])
        reason = f"No node is good, and this one has {counted(left, 'attempt')} left."
        return NextStep("debug", debug[0], ("debug",), reason)
    if not good:
        return NextStep("draft", None, ("draft",), "There is no good node to build on.")
    if stage == 4 and tree.best_node in good:
        return NextStep("expand", tree.best_node, types, "Stage 4 tests the tree's best node.")
    if tree.mode == "linear":
        last = next(name for name in reversed(tree.nodes) if name in good)
        return NextStep("expand", last, types, "A linear tree grows from its last good node.")
    best = candidates[0]
    return NextStep("expand", best.node.id, types, f"It has the highest score, {best.score:.2f}.")


def _blockers(state: State, tree: Tree) -> list[str]:
    found = [f"Gate {gate} has failed." for gate, said in state.gates.items() if said == "fail"]
    for section in state.sections:
        demands = Record(read_fields(section.lines), "").text("open_demands")
        if demands and not demands.startswith("0"):
            found.append(f"The reviewer's demands are open: {demands}")
    if health_is_due(tree):
        found += [f"The tree is unhealthy: {check.detail}." for check in failed(health(tree))]
    return found + state.blockers


def _notes(tree: Tree) -> list[str]:
    if tree.stated_counts:
        return [f"{tree.path} gives only totals. List the nodes, so that they can be ranked."]
    notes = [f"Explore more: {check.detail}." for check in health(tree) if check.warning]
    drafts = sum(node.type == "draft" for node in tree.nodes.values())
    if tree.nodes and drafts < _MIN_DRAFTS and tree.mode != "linear":
        notes.append(f"{counted(drafts, 'draft')} so far. Try {_MIN_DRAFTS} before promoting one.")
    return notes
