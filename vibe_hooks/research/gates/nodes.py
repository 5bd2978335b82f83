"""T0 to T3: the search tree. A pruned node is past, and is not held against the project."""

from collections.abc import Iterator

from vibe_hooks.research.checks import failed
from vibe_hooks.research.files.tree import (
    MAX_DEBUG_ATTEMPTS,
    STAGES_BY_TYPE,
    Node,
    Tree,
    health,
    health_is_due,
)
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import Observations, Open, Passed, fault
from vibe_hooks.text import counted

_SETUP = ("parameters", "params", "config", "hyperparameters", "seed", "ablation_target")
_CURES = {
    "good_ratio": "Stop adding nodes, and have the approach reviewed.",
    "exploration_ratio": "Add a draft or serendipity node.",
    "no_stale_branches": "Prune that branch.",
    "branch_diversity": "Start a second branch, or set tree_mode to linear.",
}


def _living(nodes: list[Node]) -> list[Node]:
    return [node for node in nodes if node.status != "pruned"]


def _node_fault(context: GateContext, node: Node, problem: str, fix: str) -> Finding:
    path, line = node.record.path, node.record.line
    if line is None:
        text = context.project.read_text(path.rpartition("/")[2]) or ""
        line = text.count("\n", 0, max(0, text.find(f'"{node.id}":'))) + 1
    return fault(path, line, f"{node.id} {problem}.", fix)


def validity(context: GateContext) -> Observations:
    tree = context.notebook.tree
    nodes = _living(list(tree.nodes.values()))
    for node in nodes:
        yield from (_node_fault(context, node, *flaw) for flaw in _flaws(context, tree, node))
    if nodes:
        yield Passed(f"{counted(len(nodes), 'node')} with a fitting type, a parent and a plan")


def _flaws(context: GateContext, tree: Tree, node: Node) -> Iterator[tuple[str, str]]:
    if node.type not in STAGES_BY_TYPE:
        yield "has no valid type", f"Give it one of {', '.join(STAGES_BY_TYPE)}."
    elif node.stage and node.stage not in STAGES_BY_TYPE[node.type]:
        stages = " or ".join(map(str, STAGES_BY_TYPE[node.type]))
        yield f"is of type {node.type} in stage {node.stage}", f"That type is for stage {stages}."
    parent = tree.parent(node)
    if node.parent and not parent:
        yield f"has the parent {node.parent}, which is not in the tree", "Correct the id."
    elif parent and parent.status == "pruned" and not node.is_finished:
        yield f"grows from the pruned {parent.id}", "Prune it too, or give it another parent."
    # A drawing or a table in STATE.md has no room for plans.
    has_room = node.record.line is None or node.record.has("think_plan", "plan")
    is_due = has_room and node.status != "pending"
    if is_due and not node.plan and not _has_own_plan(context, node):
        yield "has no plan", "Say under think_plan what it will try."


def _has_own_plan(context: GateContext, node: Node) -> bool:
    own = context.documents.with_keys("node_id", "think_plan")
    return any(d.record.text("node_id") == node.id and d.record.text("think_plan") for d in own)


def debug_limit(context: GateContext) -> Observations:
    tree = context.notebook.tree
    for node in tree.nodes.values():
        if node.type != "debug":
            attempts = tree.debug_attempts(node)
        else:
            attempts = node.debug_attempts
        if attempts > MAX_DEBUG_ATTEMPTS and node.status != "pruned":
            problem = f"has had more than {MAX_DEBUG_ATTEMPTS} debug attempts"
            yield _node_fault(context, node, problem, "Prune it, and move on.")
        elif attempts > 1 and node.status != "pruned":
            yield Open(node.id, str(attempts), f"{node.id} had {attempts} debug attempts")
        elif attempts:
            yield Passed(f"{node.id} is within the limit, or pruned")


def diversity(context: GateContext) -> Observations:
    tree = context.notebook.tree
    for parent in (None, *tree.nodes):
        siblings = _living(tree.children(parent))
        first: dict[str, Node] = {}
        for node in siblings:
            setup = [node.record.get(key) for key in _SETUP]
            setup = [sorted(part.items()) if isinstance(part, dict) else part for part in setup]
            said = [" ".join(node.plan.lower().split()), *setup]
            twin = first.setdefault(repr([node.type, *said]), node)
            if twin is not node and any(said):
                fix = "Change its plan, parameters or seed, or prune it."
                yield _node_fault(context, node, f"repeats its sibling {twin.id}", fix)
        if len(siblings) > 1:
            name = parent or "root"
            yield Open(name, repr(list(first)), f"the {len(siblings)} children of {name} differ")


def tree_health(context: GateContext) -> Observations:
    tree = context.notebook.tree
    if not health_is_due(tree):
        return
    checks = health(tree)
    for check in failed(checks):
        message = f"The tree fails {check.name}: {check.detail}."
        yield fault(tree.path, None, message, _CURES[check.name], about=check.name)
    shown = [checks[0], *(check for check in checks[1:] if check.warning or check.passed is None)]
    yield Passed("; ".join(dict.fromkeys(check.detail for check in shown)))
