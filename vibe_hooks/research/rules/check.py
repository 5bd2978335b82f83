"""Runs the rules on a project, and tells which findings an earlier version did not have."""

from collections.abc import Collection, Sequence

from vibe_hooks.research.findings import Finding, mark_known
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules import (
    changes,
    files,
    lifecycle,
    links,
    progress,
    promotion,
    structure,
)
from vibe_hooks.research.rules.case import Case

_ON_ONE_VERSION = (
    structure.claim_schema,
    structure.duplicate_id,
    structure.status_conflict,
    structure.confidence_formula,
    lifecycle.status_change,
    promotion.confounder_status,
    promotion.promotion_harness,
    promotion.promotion_review,
    promotion.promotion_source,
    promotion.counter_evidence,
    lifecycle.confidence_explosion,
    lifecycle.kill_needs_seed,
    lifecycle.circuit_breaker,
    lifecycle.disputed,
    lifecycle.review_backlog,
    links.dependency_missing,
    links.dependency_killed,
    links.assumption_missing,
    links.assumption_failed,
    files.misplaced_ledger,
    files.seed_schema,
    files.state_length,
)
_ON_A_CHANGE = (
    changes.status_change,
    changes.type_changed,
    changes.confidence_explosion,
    changes.disputed,
    changes.claim_deleted,
    changes.schema_changed,
    progress.progress_lost,
)
LOSSES = ("claim-deleted", "progress-lost")


def check_project(
    project: Project,
    earlier: Project | None = None,
    *,
    skip: Collection[str] = (),
    adjacent: bool = False,
) -> list[Finding]:
    """Every finding, in order of place; `new` is False on those that `earlier` had too.

    `earlier` is usually `project.version_in(Commit(...))`. Pass `adjacent` if no version lies
    between the two, so that a status may have taken one step only.
    """
    parents = [Case(earlier)] if earlier else []
    return check_case(Case(project), parents, skip=skip, adjacent=adjacent)


def check_case(
    case: Case,
    parents: Sequence[Case] = (),
    *,
    base: Case | None = None,
    skip: Collection[str] = (),
    adjacent: bool = False,
) -> list[Finding]:
    """Like `check_project`. A merge has several `parents`, and their common ancestor as `base`."""
    findings = _state(case)
    for parent in parents if findings else ():
        known = mark_known(findings, _state(parent))
        findings = [then if now.new else now for now, then in zip(findings, known, strict=True)]
    findings += _brought_in(case, parents, base, adjacent)
    findings += [] if case.alone else files.ignored_files(case.project)
    kept = (finding for finding in findings if finding.rule not in skip)
    return sorted(kept, key=lambda finding: (finding.path, finding.line or 0))


def _state(case: Case) -> list[Finding]:
    findings = [finding for rule in _ON_ONE_VERSION for finding in rule(case)]
    return case.ledger.findings + findings + list(dict.fromkeys(case.unreadable))


def _change(case: Case, earlier: Case, adjacent: bool) -> list[Finding]:
    return [finding for rule in _ON_A_CHANGE for finding in rule(case, earlier, adjacent)]


def _brought_in(
    case: Case, parents: Sequence[Case], base: Case | None, adjacent: bool
) -> list[Finding]:
    """A merge answers for what it did to every parent, and for dropping what one had added."""
    against = [_change(case, parent, adjacent) for parent in parents]
    if len(against) < 2:
        return against[0] if against else []
    common = set.intersection(*({finding.identity for finding in found} for found in against))
    older = {finding.identity for finding in _change(case, base, False)} if base else None
    unique = {finding.identity: finding for found in against for finding in found}
    return [
        finding
        for identity, finding in unique.items()
        if identity in common
        or (finding.rule in LOSSES and older is not None and identity not in older)
    ]
