"""Every rule. Ids never change: settings and CI refer to them."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules import (
    changes,
    files,
    lifecycle,
    links,
    progress,
    promotion,
    proof,
    published,
    question,
    stale,
    structure,
    writeup,
)


class Rule(NamedTuple):
    """A demand on one version of a project (`check`), or on how it differs from an earlier one."""

    id: str
    summary: str
    check: Callable[[Notebook], Iterable[Finding]] | None = None
    #: Takes this version, the earlier one, and whether none lies between them.
    on_change: Callable[[Notebook, Notebook, bool], Iterable[Finding]] | None = None
    #: The gate that fails with it. D1 does only if the claim is promoted.
    gate: str = ""
    #: It guards the record, so a merge or a force push answers for what either side had.
    is_loss: bool = False
    #: False for a rule that is too slow for a commit or an agent's edit to wait for.
    at_commit: bool = True


def _on_use(module: str, function: str) -> Callable[..., Iterable[Finding]]:
    """A check that is imported only when it runs, so that a commit does not pay for it."""

    def check(*versions: object) -> Iterable[Finding]:
        loaded = import_module(f"vibe_hooks.research.{module}")
        findings: Iterable[Finding] = getattr(loaded, function)(*versions)
        return findings

    return check


_RULES = (
    Rule("unreadable", "All that looks like a claim can be read.", files.unreadable),
    Rule("ignored-files", "Git sees the research folder and its ledger.", files.ignored),
    Rule("claim-schema", "Each claim fits the claim schema.", structure.claim_schema),
    Rule("seed-schema", "Each seed that is written as YAML fits the seed schema.",
         files.seed_schema),
    Rule("schema-changed", "The project's schemas and thresholds stay as they are.",
         on_change=changes.schema_changed),
    Rule("keyed-value", "Each FILE.json#key leads to the value that it stands for.",
         structure.keyed_value, gate="D1"),
    Rule("duplicate-id", "An id is defined once; only events repeat it.", structure.duplicate_id),
    Rule("status-conflict", "A table agrees with the entries that it sums up.",
         structure.status_conflict),
    Rule("status-change", "A status changes only in the allowed ways.",
         lifecycle.status_change, changes.status_change),
    Rule("type-changed", "A claim keeps its type unless a review agrees.",
         on_change=changes.type_changed),
    Rule("confidence-formula", "A confidence follows from its components.",
         structure.confidence_formula, gate="D1"),
    Rule("confidence-explosion", "A rise in confidence of over 0.30 is reviewed.",
         lifecycle.confidence_explosion, changes.confidence_explosion),
    Rule("confounder-status", "Events say how far the confounder harness has come.",
         promotion.confounder_status),
    Rule("promotion-harness", "A promoted claim has passed the confounder harness.",
         promotion.promotion_harness, gate="D1"),
    Rule("promotion-review", "A promoted claim has been accepted by a review.",
         promotion.promotion_review, gate="D1"),
    Rule("promotion-source", "A promoted claim cites a source.",
         promotion.promotion_source, gate="D1"),
    Rule("promotion-proof", "The review, files and figures of a promoted claim bear it out.",
         proof.proof, proof.new_proof, gate="D1"),
    Rule("promotion-stale", "A promoted claim is as it was when it was reviewed.",
         stale.since_its_pins, stale.since_earlier, gate="D1", is_loss=True),
    Rule("evidence-stale", "A promoted claim's evidence follows from the present data and code.",
         _on_use("freshness.rule", "stale_evidence"), _on_use("freshness.rule", "newly_promoted"),
         gate="D1", at_commit=False),
    Rule("promotion-contradicted", "A promoted claim answers for what speaks against it.",
         _on_use("rules.contrary", "contradicted"), _on_use("rules.contrary", "newly_contradicted"),
         gate="D1", at_commit=False),
    Rule("review-overruled", "A colleague's refusal is not lifted by the claim's author.",
         _on_use("rules.contrary", "overruled"), _on_use("rules.contrary", "newly_overruled"),
         gate="D1", at_commit=False),
    Rule("counter-evidence", "From 0.60, a promoted claim has had a search for counter-evidence.",
         promotion.counter_evidence, gate="D1"),
    Rule("kill-needs-seed", "A claim that was killed but may be true leaves a seed.",
         lifecycle.kill_needs_seed),
    Rule("circuit-breaker", "Three equal objections make a claim DISPUTED.",
         lifecycle.circuit_breaker),
    Rule("disputed", "A DISPUTED claim records the objection, and is frozen.",
         lifecycle.disputed, changes.disputed),
    Rule("review-backlog", "Fewer than five claims wait for a review.", lifecycle.review_backlog),
    Rule("dependency-missing", "Each dependency is another claim of the ledger.",
         links.dependency_missing, gate="D1"),
    Rule("dependency-killed", "No claim stands on one that has fallen.",
         links.dependency_killed, gate="D1"),
    Rule("assumption-missing", "Each assumption is in the register.",
         links.assumption_missing, gate="D1"),
    Rule("assumption-failed", "No claim stands on an assumption that failed.",
         links.assumption_failed, gate="D1"),
    Rule("claim-deleted", "No claim, and no review that refused one, leaves the ledger.",
         on_change=changes.claim_deleted, is_loss=True),
    Rule("review-changed", "A published review stays as it is.",
         on_change=published.review_changed, is_loss=True),
    Rule("result-deleted", "A saved result that found nothing stays on file.",
         on_change=_on_use("rules.contrary", "result_deleted"), is_loss=True, at_commit=False),
    Rule("question-changed", "A tested question changes only with a logged decision.",
         on_change=question.question_changed, is_loss=True),
    Rule("hypothesis-missing", "A question with a promoted claim has a hypothesis.",
         question.hypothesis_missing),
    Rule("write-up-claim", "The write-up rests on no killed or unknown claim.",
         writeup.write_up_claim, gate="DQ4"),
    Rule("progress-lost", "No entry leaves PROGRESS.md.",
         on_change=progress.progress_lost, is_loss=True),
    Rule("state-length", "STATE.md has 100 lines at most.", files.state_length),
)  # fmt: skip
RULES = {rule.id: rule for rule in _RULES}
SUMMARIES = {rule.id: rule.summary for rule in _RULES}
SLOW = [rule.id for rule in _RULES if not rule.at_commit]
LOSSES = [rule.id for rule in _RULES if rule.is_loss]


def check_rule_ids(ids: tuple[str, ...]) -> None:
    """Raise `VibeError` for one that names no rule."""
    for unknown in set(ids) - set(RULES):
        import difflib

        close = difflib.get_close_matches(unknown, RULES, 1, 0.5)
        hint = f"Did you mean {close[0]}?" if close else f"The rules are {', '.join(RULES)}."
        raise VibeError(f"claims.skip_rules names {unknown}, which is no rule. {hint}")
