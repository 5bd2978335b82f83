"""The search tree: its nodes, its branches and its health. `tree_forms` reads it."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from vibe_hooks.inputs.record import Record
from vibe_hooks.research.checks import Check
from vibe_hooks.research.schemas.domain import DomainConfig
from vibe_hooks.text import counted, listed

STATUSES = ("pending", "running", "good", "buggy", "pruned", "promoted")
STAGES_BY_TYPE = {
    "draft": (1, 3),
    "hyperparameter": (2,),
    "improve": (2, 3, 4, 5),
    "ablation": (4,),
    "replication": (4, 5),
    "debug": (1, 2, 3, 4, 5),
    "serendipity": (1, 2, 3, 4, 5),
}
MAX_DEBUG_ATTEMPTS = 3
STALE_AFTER = 5
MIN_GOOD_SHARE = 0.2
EXPLORATION_WARNS, EXPLORATION_FAILS = 0.2, 0.1

_COSTS = {"loss", "error", "err", "mse", "rmse", "mae", "mape", "nll", "perplexity", "ppl"}
_COSTS |= {"brier", "ece", "wer", "fid", "latency", "cost", "time", "aic", "bic", "logloss"}


class Stage(NamedTuple):
    """A stage of the work: how many nodes it may take, and of which types."""

    name: str
    limit: int
    node_types: tuple[str, ...]


STAGES = {
    1: Stage("preliminary investigation", 20, ("draft",)),
    2: Stage("hyperparameter tuning", 12, ("hyperparameter", "improve")),
    3: Stage("research agenda", 12, ("draft", "improve")),
    4: Stage("ablation and validation", 18, ("ablation", "replication")),
    5: Stage("synthesis and review", 5, ()),
}


def lower_is_better(metric: str, config: DomainConfig) -> bool:
    """As the project says, else judged from the name: `val_loss`, `RMSE`."""
    if metric.lower() in config.minimised + config.maximised:
        return metric.lower() in config.minimised
    words = set(re.findall(r"[a-z]+", metric.lower()))
    return bool(words & _COSTS) and "neg" not in words


@dataclass(frozen=True)
class Node:
    """One experiment. `parent` is None below the root. `record` has every field as written."""

    id: str
    parent: str | None
    type: str
    status: str
    stage: int | None
    cycle: int | None
    plan: str
    metrics: dict[str, float]
    metric_delta: dict[str, float]
    claim_ids: tuple[str, ...]
    confidence: float | None
    debug_attempts: int
    record: Record

    @property
    def is_good(self) -> bool:
        return self.status in ("good", "promoted")

    @property
    def is_finished(self) -> bool:
        return self.status not in ("pending", "running")


@dataclass(frozen=True)
class Tree:
    """The experiments, in order of creation and without the root.

    A STATE.md may give only totals: then `stated_counts` is (good, all) and `nodes` is empty.
    """

    path: str
    nodes: dict[str, Node] = field(default_factory=dict)
    mode: str | None = None
    stage: int | None = None
    cycle: int | None = None
    current_node: str | None = None
    best_node: str | None = None
    stated_counts: tuple[int, int] | None = None
    config: DomainConfig = field(default_factory=DomainConfig)

    @cached_property
    def _children(self) -> dict[str | None, list[Node]]:
        children = defaultdict(list)
        for node in self.nodes.values():
            children[node.parent if node.parent in self.nodes else None].append(node)
        return dict(children)

    def children(self, node_id: str | None) -> list[Node]:
        """For None, the nodes below the root and those whose parent is missing."""
        return self._children.get(node_id, [])

    def parent(self, node: Node) -> Node | None:
        return self.nodes.get(node.parent or "")

    def descendants(self, node_id: str | None) -> list[Node]:
        """Parents come before their children."""
        found = list(self.children(node_id))
        for node in found:
            found.extend(self.children(node.id))
        return found

    @cached_property
    def depths(self) -> dict[str, int]:
        depths: dict[str, int] = {}
        for node in self.descendants(None):
            depths[node.id] = depths.get(node.parent or "", 0) + 1
        return depths

    @cached_property
    def branch_of(self) -> dict[str, str]:
        """A node's own `branch`, else its parent's; a child of the root starts one."""
        names: dict[str, str] = {}
        for node in self.descendants(None):
            names[node.id] = node.record.text("branch") or names.get(node.parent or "", node.id)
        return names

    @cached_property
    def branches(self) -> dict[str, list[Node]]:
        branches = defaultdict(list)
        for node in self.nodes.values():
            branches[self.branch_of[node.id]].append(node)
        return dict(branches)

    def gain(self, node: Node) -> float | None:
        """How much better than its parent a node's first metric is; None if unknown.

        A metric beyond 0 to 1 has a unit, so its gain is a share of the parent's value.
        """
        parent = self.parent(node)
        before = {}
        if parent:
            before = parent.metrics
        changes = node.metric_delta or {
            name: value - before[name] for name, value in node.metrics.items() if name in before
        }
        for name, change in changes.items():
            if not math.isfinite(change):
                return 0.0
            share = change / max(1.0, abs(before.get(name, 1.0)))
            if not lower_is_better(name, self.config):
                return share
            return -share
        return None

    def debug_nodes(self, node: Node) -> list[Node]:
        """The attempts to fix a node, whether they hang on it or on each other."""
        tried = [node]
        for attempt in tried:
            if attempt is node or not attempt.is_good:
                tried.extend(child for child in self.children(attempt.id) if child.type == "debug")
        return tried[1:]

    def debug_attempts(self, node: Node) -> int:
        """Its own count, or its finished debug nodes, if they are more."""
        return max(node.debug_attempts, sum(each.is_finished for each in self.debug_nodes(node)))

    @cached_property
    def stale_branches(self) -> list[str]:
        """Branches whose last five nodes brought no gain, and have not been pruned for it."""
        stale = []
        for name, nodes in self.branches.items():
            # Ablations and replications are not meant to gain.
            tries = [
                n for n in nodes if n.is_finished and n.type not in ("ablation", "replication")
            ]
            run = list(takewhile(self._brought_no_gain, reversed(tries)))
            if len(run) >= STALE_AFTER and any(node.status != "pruned" for node in run):
                stale.append(name)
        return stale

    def _brought_no_gain(self, node: Node) -> bool:
        gain = self.gain(node)
        return not node.is_good or (gain is not None and gain <= 0)

    @property
    def good_of_finished(self) -> tuple[int, int]:
        nodes = self.nodes.values()
        return self.stated_counts or (
            sum(node.is_good for node in nodes),
            sum(node.is_finished for node in nodes),
        )


def health_is_due(tree: Tree) -> bool:
    """A tree is judged once five nodes have finished. Before that, its shares say little."""
    return tree.good_of_finished[1] >= STALE_AFTER


def health(tree: Tree) -> list[Check]:
    """The checks of gate T3."""
    good, finished = tree.good_of_finished
    checks = [
        Check(
            "good_ratio",
            good / finished >= MIN_GOOD_SHARE if finished else None,
            f"{good} of {counted(finished, 'finished node')} good; {MIN_GOOD_SHARE:.0%} needed",
        )
    ]
    if not tree.nodes:
        names = ("exploration_ratio", "no_stale_branches", "branch_diversity")
        return checks + [Check(name, None, f"{tree.path} lists no nodes") for name in names]
    stale = tree.stale_branches
    no_gain = f"branches with {STALE_AFTER} nodes in a row without gain: {listed(stale) or 'none'}"
    checks += [_exploration(tree), Check("no_stale_branches", not stale, no_gain, stale)]
    if tree.mode != "linear":
        detail = f"{counted(len(tree.branches), 'branch', 'branches')}; 2 needed"
        checks.append(Check("branch_diversity", len(tree.branches) >= 2, detail))
    return checks


def _exploration(tree: Tree) -> Check:
    nodes = tree.nodes.values()
    targets = {node.record.text("ablation_target") for node in nodes if node.type == "ablation"}
    exploring = sum(node.type in ("draft", "serendipity") for node in nodes) + len(targets - {""})
    share = exploring / len(nodes)
    if not any(node.type for node in nodes):
        return Check("exploration_ratio", None, "no node has a type")
    return Check(
        "exploration_ratio",
        share >= EXPLORATION_FAILS,
        f"{exploring} of {counted(len(nodes), 'node')} exploring; {EXPLORATION_WARNS:.0%} wanted",
        warning=EXPLORATION_FAILS <= share < EXPLORATION_WARNS,
    )
