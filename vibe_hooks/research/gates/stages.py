"""S1 to S4: what a stage must leave behind. Each is due once the project has moved past it."""

import re
from collections.abc import Callable, Iterator

from vibe_hooks.research.files.documents import Document, latest
from vibe_hooks.research.files.tree import Node, Tree, lower_is_better
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import NotDue, Observations, Open, Passed, fault, fault_in
from vibe_hooks.research.gates.runs import MIN_SEEDS, needs_one_seed, run_folders, seeds_of
from vibe_hooks.text import counted

MIN_DRAFTS = 3
MIN_FINAL_SEEDS = 3

_Shortfalls = Iterator[str]


def _nodes_of(tree: Tree, stage: int) -> list[Node]:
    """A node that names no stage belongs to the first that admits its type."""
    usual = {"hyperparameter": 2, "improve": 2, "ablation": 4, "replication": 4}
    return [n for n in tree.nodes.values() if (n.stage or usual.get(n.type, 1)) == stage]


def _is_skipped(context: GateContext, stage: int) -> bool:
    """A literature study goes from 1 to 5; others may leave out stage 2 or stage 3."""
    tree = context.notebook.tree
    if stage == 1 or _nodes_of(tree, stage):
        return False
    route = re.findall(r"[1-5]", context.design.text("stages", "stage_mapping"))
    if route:
        return str(stage) not in route
    declared = context.notebook.state.gates.get(f"S{stage}") in ("skip", "skipped")
    other_taken = stage in (2, 3) and bool(_nodes_of(tree, 5 - stage))
    return declared or other_taken or tree.mode == "linear"


def _has_left(context: GateContext, stage: int) -> bool:
    return context.stage > stage or context.notebook.state.gates.get(f"S{stage}") == "pass"


def _exit(
    context: GateContext, stage: int, lacks: Callable[[GateContext], _Shortfalls]
) -> Observations:
    if not _has_left(context, stage):
        return
    if _is_skipped(context, stage):
        yield NotDue(f"the project's route leaves out stage {stage}")
        return
    tree = context.notebook.tree
    if tree.nodes or tree.mode != "linear":
        for lack in lacks(context):
            fix = f"Record it in the tree, or set the stage back to {stage}."
            yield fault(tree.path, None, f"Stage {stage} was left {lack}.", fix)
    note = f"stage {stage} has {counted(len(_nodes_of(tree, stage)), 'node')}"
    yield Open(context.question_id, "", note)


def _measured(tree: Tree, stage: int) -> list[Node]:
    return [node for node in _nodes_of(tree, stage) if node.is_good and node.metrics]


def _first_lacks(context: GateContext) -> _Shortfalls:
    tree = context.notebook.tree
    good = [node for node in _nodes_of(tree, 1) if node.is_good]
    if not good or (tree.mode != "linear" and not _measured(tree, 1)):
        yield "without a good node that has metrics"
    elif tree.mode != "linear":
        runs = run_folders(context)
        records = [node.record for node in good] + [run.manifest for run in runs]
        trains_nothing = bool(runs) and not any(run.trains_a_model for run in runs)
        excused = trains_nothing or any(map(needs_one_seed, records))
        if not excused and len(set().union(*map(seeds_of, records))) < MIN_SEEDS:
            yield f"with fewer than {MIN_SEEDS} seeds"


def _second_lacks(context: GateContext) -> _Shortfalls:
    tree = context.notebook.tree
    tried = [node for node in _nodes_of(tree, 2) if node.is_finished and node.type != "debug"]
    if len(tried) < 2:
        yield "with fewer than 2 configurations tried"
    if not _beats_first_stage(tree):
        yield "without beating the best node of stage 1"
    if not any(
        n.type in ("hyperparameter", "ablation") or n.record.get("ablation_target") for n in tried
    ):
        yield "without an ablation of one hyperparameter"


def _beats_first_stage(tree: Tree) -> bool:
    """By the first metric that both stages report."""
    first, second = _measured(tree, 1), _measured(tree, 2)
    for metric in dict.fromkeys(name for node in first for name in node.metrics):
        sign = 1
        if lower_is_better(metric, tree.config):
            sign = -1
        before, after = (
            [sign * n.metrics[metric] for n in ns if metric in n.metrics] for ns in (first, second)
        )
        if after:
            return max(after) > max(before)
    return False


def _third_lacks(context: GateContext) -> _Shortfalls:
    nodes = context.notebook.tree.nodes.values()
    if sum(node.type == "draft" and node.is_finished for node in nodes) < MIN_DRAFTS:
        yield f"with fewer than {MIN_DRAFTS} drafts explored"


def first(context: GateContext) -> Observations:
    return _exit(context, 1, _first_lacks)


def second(context: GateContext) -> Observations:
    return _exit(context, 2, _second_lacks)


def third(context: GateContext) -> Observations:
    return _exit(context, 3, _third_lacks)


def fourth(context: GateContext) -> Observations:
    documents = latest(context.artefacts("S4", "stage4-exit", "ablation_matrix", "stage"))
    if _has_left(context, 4):
        if not _is_skipped(context, 4):
            yield from context.lack(documents, "S4", "Stage 4 was left")
        yield NotDue("the project's route leaves out stage 4")
    for document in documents:
        yield from context.misfits(document, "stage4-exit") or _fourth_faults(context, document)


def _fourth_faults(context: GateContext, document: Document) -> Observations:
    yield from context.refusal(document, "r2_batch_review")
    seeds = {row.text("seed") for row in document.rows("multi_seed_results")}
    if len(seeds) < MIN_FINAL_SEEDS:
        message = f"It has fewer than {MIN_FINAL_SEEDS} different seeds."
        yield fault_in(document, "multi_seed_results", message, "Run more.")
    if document.record.text("cross_validation_result").upper().startswith("FAIL"):
        fix = "Narrow the claims to where they hold, and validate those."
        yield fault_in(document, "cross_validation_result", "The cross-validation FAILED.", fix)
    key, listed = "promoted_claims_harnesses", set()
    for row in document.rows(key):
        name, verdict = row.text("claim_id"), row.text("harness_verdict").upper()
        claim, note = context.claim(name), row.text("harness_file_ref")
        listed.add(claim)
        if claim is None:
            yield fault_in(document, key, f"{name} is not in the ledger.", "Correct the id.")
        elif verdict in ("ARTIFACT", "CONFOUNDED"):
            fix = "Take its promotion back, and take it off this list."
            yield fault_in(document, key, f"The harness of {name} says {verdict}.", fix)
        elif not context.locate(note, document.name):
            message = f"The harness file {note} does not exist."
            yield fault_in(document, key, message, "Correct the path.")
    for claim in context.claims:
        is_due = claim.is_promoted and context.is_current(document.question)
        if is_due and claim not in listed and not claim.harness:
            message = f"{claim.id} is promoted, and has no harness."
            yield fault_in(document, key, message, "Run and list it.")
    yield Passed(f"{document.name} records ablations, {len(seeds)} seeds and a passed review")
