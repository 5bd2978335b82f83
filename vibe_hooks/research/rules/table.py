"""Every rule. Ids never change: settings and CI refer to them.

A rule's functions are given by name, and are imported only when it runs. A commit needs few of
them, and would wait for all.
"""

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.research.findings import Finding


class Rule(NamedTuple):
    """A demand on one version of a project (`check`), or on how it differs from an earlier one."""

    id: str
    summary: str
    #: Takes a `Notebook`.
    check: str = ""
    #: Takes this version, the earlier one, and whether none lies between them.
    on_change: str = ""
    #: The gate that fails with it. D1 does only if the claim is promoted.
    gate: str = ""
    #: It guards the record, so a merge or a force push answers for what either side had.
    is_loss: bool = False
    #: False for a rule that is too slow for a commit or an agent's edit to wait for.
    at_commit: bool = True
    #: It has nothing to say unless a claim is promoted.
    of_promoted: bool = False
    #: If given, it can find something new only when a path with one of these words changes.
    files: tuple[str, ...] = ()


_RULES = (
    Rule("unreadable", "All that looks like a claim can be read.",
         "rules.files.unreadable"),
    Rule("ignored-files", "Git sees the research folder and its ledger.",
         "rules.files.ignored"),
    Rule("claim-schema", "Each claim fits the claim schema.",
         "rules.structure.claim_schema"),
    Rule("seed-schema", "Each seed that is written as YAML fits the seed schema.",
         "rules.files.seed_schema", files=("serendipity", "schema")),
    Rule("schema-changed", "The project's schemas and thresholds stay as they are.",
         on_change="rules.changes.schema_changed", files=("schema", "domain")),
    Rule("keyed-value", "Each FILE.json#key leads to the value that it stands for.",
         "rules.structure.keyed_value", gate="D1"),
    Rule("duplicate-id", "An id is defined once; only events repeat it.",
         "rules.structure.duplicate_id"),
    Rule("status-conflict", "A table agrees with the entries that it sums up.",
         "rules.structure.status_conflict"),
    Rule("status-change", "A status changes only in the allowed ways.",
         "rules.lifecycle.status_change", "rules.changes.status_change"),
    Rule("type-changed", "A claim keeps its type unless a review agrees.",
         on_change="rules.changes.type_changed"),
    Rule("confidence-formula", "A confidence follows from its components.",
         "rules.structure.confidence_formula", gate="D1"),
    Rule("confidence-explosion", "A rise in confidence of over 0.30 is reviewed.",
         "rules.lifecycle.confidence_explosion", "rules.changes.confidence_explosion"),
    Rule("confounder-status", "Events say how far the confounder harness has come.",
         "rules.structure.confounder_status"),
    Rule("promotion-harness", "A promoted claim has passed the confounder harness.",
         "rules.promotion.promotion_harness", gate="D1", of_promoted=True),
    Rule("promotion-review", "A promoted claim has been accepted by a review.",
         "rules.promotion.promotion_review", gate="D1", of_promoted=True),
    Rule("promotion-source", "A promoted claim cites a source.",
         "rules.promotion.promotion_source", gate="D1", of_promoted=True),
    Rule("promotion-proof", "The review, files and figures of a promoted claim bear it out.",
         "rules.proof.proof", "rules.proof.new_proof", gate="D1", of_promoted=True),
    Rule("promotion-stale", "A promoted claim is as it was when it was reviewed.",
         "rules.stale.since_its_pins", "rules.stale.since_earlier", gate="D1", is_loss=True,
         of_promoted=True),
    Rule("evidence-stale", "A promoted claim's evidence follows from the present data and code.",
         "freshness.rule.stale_evidence", "freshness.rule.newly_promoted", gate="D1",
         at_commit=False, of_promoted=True),
    Rule("promotion-contradicted", "A promoted claim answers for what speaks against it.",
         "rules.contrary.contradicted", "rules.contrary.newly_contradicted", gate="D1",
         at_commit=False, of_promoted=True),
    Rule("review-overruled", "A colleague's refusal is not lifted by the claim's author.",
         "rules.contrary.overruled", "rules.contrary.newly_overruled", gate="D1", at_commit=False,
         of_promoted=True),
    Rule("counter-evidence", "From 0.60, a promoted claim has had a search for counter-evidence.",
         "rules.promotion.counter_evidence", gate="D1", of_promoted=True),
    Rule("kill-needs-seed", "A claim that was killed but may be true leaves a seed.",
         "rules.lifecycle.kill_needs_seed"),
    Rule("circuit-breaker", "Three equal objections make a claim DISPUTED.",
         "rules.lifecycle.circuit_breaker"),
    Rule("disputed", "A DISPUTED claim records the objection, and is frozen.",
         "rules.lifecycle.disputed", "rules.changes.disputed"),
    Rule("review-backlog", "Fewer than five claims wait for a review.",
         "rules.lifecycle.review_backlog"),
    Rule("dependency-missing", "Each dependency is another claim of the ledger.",
         "rules.links.dependency_missing", gate="D1"),
    Rule("dependency-killed", "No claim stands on one that has fallen.",
         "rules.links.dependency_killed", gate="D1"),
    Rule("assumption-missing", "Each assumption is in the register.",
         "rules.links.assumption_missing", gate="D1"),
    Rule("assumption-failed", "No claim stands on an assumption that failed.",
         "rules.links.assumption_failed", gate="D1"),
    Rule("claim-deleted", "No claim, and no review that refused one, leaves the ledger.",
         on_change="rules.changes.claim_deleted", is_loss=True),
    Rule("review-changed", "A published review stays as it is.",
         on_change="rules.published.review_changed", is_loss=True, files=("review", "verdict")),
    Rule("result-deleted", "A saved result that found nothing stays on file.",
         on_change="rules.contrary.result_deleted", is_loss=True, at_commit=False),
    Rule("question-changed", "A tested question changes only with a logged decision.",
         on_change="rules.question.question_changed", is_loss=True, files=("rq.md",)),
    Rule("hypothesis-missing", "A question with a promoted claim has a hypothesis.",
         "rules.question.hypothesis_missing", of_promoted=True),
    Rule("write-up-claim", "The write-up rests on no killed or unknown claim.",
         "rules.writeup.write_up_claim", gate="DQ4"),
    Rule("progress-lost", "No entry leaves PROGRESS.md.",
         on_change="rules.progress.progress_lost", is_loss=True, files=("progress",)),
    Rule("state-length", "STATE.md has 100 lines at most.",
         "rules.files.state_length", files=("state.md",)),
)  # fmt: skip
RULES = {rule.id: rule for rule in _RULES}
SUMMARIES = {rule.id: rule.summary for rule in _RULES}
LOSSES = [rule.id for rule in _RULES if rule.is_loss]


def function_named(name: str) -> Callable[..., Iterable[Finding]]:
    module, _, function = name.rpartition(".")
    loaded = import_module(f"vibe_hooks.research.{module}")
    found: Callable[..., Iterable[Finding]] = getattr(loaded, function)
    return found


def left_out_of_hooks(changed: Sequence[str], *, merges: bool = False) -> list[str]:
    """The rules that a commit or an edit of these paths need not wait for.

    A merge can lose the other side's work in a file that it leaves unchanged on this side.
    """
    paths = "\n".join(changed).lower()
    left_out = []
    for rule in _RULES:
        is_untouched = rule.files and not any(word in paths for word in rule.files)
        if (is_untouched and not merges) or not rule.at_commit:
            left_out.append(rule.id)
    return left_out


def check_rule_ids(ids: tuple[str, ...]) -> None:
    """Raise `VibeError` for one that names no rule."""
    for unknown in set(ids) - set(RULES):
        import difflib

        hint = f"The rules are {', '.join(RULES)}."
        if close := difflib.get_close_matches(unknown, RULES, 1, 0.5):
            hint = f"Did you mean {close[0]}?"
        raise VibeError(f"claims.skip_rules names {unknown}, which is no rule. {hint}")
