"""Runs the rules on a project, and tells which findings an earlier version did not have."""

from collections.abc import Collection, Sequence

from vibe_hooks.errors import InputError
from vibe_hooks.research.findings import Finding, mark_known
from vibe_hooks.research.ledger.reader import unreadable_file
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.table import LOSSES, RULES, Rule, function_named


def check_notebook(
    notebook: Notebook,
    parents: Sequence[Notebook] = (),
    *,
    base: Notebook | None = None,
    skip: Collection[str] = (),
    adjacent: bool = False,
) -> list[Finding]:
    """Every finding, in order of place; `new` is False on those that a parent had too.

    A merge has several `parents`, and their common ancestor as `base`. Pass `adjacent` if no
    version lies between it and its parents, so that a status may have taken one step only.
    """
    rules = [rule for rule in RULES.values() if rule.id not in skip]
    if not any(claim.is_promoted for claim in notebook.ledger.claims):
        rules = [rule for rule in rules if not rule.of_promoted]
    findings = _with_known_marked(_state(notebook, rules), parents, rules)
    findings += _brought_in(notebook, parents, base, adjacent, rules)
    kept = (finding for finding in findings if finding.rule not in skip)
    return sorted(kept, key=lambda finding: (finding.path, finding.line or 0))


def _with_known_marked(
    findings: list[Finding], parents: Sequence[Notebook], rules: list[Rule]
) -> list[Finding]:
    broken = {finding.rule for finding in findings}
    if not broken:
        return findings
    if "unreadable" not in broken:  # which any rule may find
        rules = [rule for rule in rules if rule.id in broken]
    for parent in parents:
        findings = mark_known(findings, _state(parent, rules))
    return findings


def _found(rule: str, function: str, *versions: object) -> list[Finding]:
    """A rule that cannot read what it needs has not passed."""
    if not function:
        return []
    try:
        found = function_named(function)(*versions)
        return [finding._replace(rule=finding.rule or rule) for finding in found]
    except InputError as error:
        return [unreadable_file(error)]


def _state(notebook: Notebook, rules: Sequence[Rule]) -> list[Finding]:
    found = [each for rule in rules for each in _found(rule.id, rule.check, notebook)]
    return found + list(dict.fromkeys(notebook.unreadable))


def _change(
    notebook: Notebook, earlier: Notebook, adjacent: bool, rules: Sequence[Rule]
) -> list[Finding]:
    found = []
    for rule in rules:
        found += _found(rule.id, rule.on_change, notebook, earlier, adjacent)
    return found


def _brought_in(
    notebook: Notebook,
    parents: Sequence[Notebook],
    base: Notebook | None,
    adjacent: bool,
    rules: Sequence[Rule],
) -> list[Finding]:
    """A merge answers for what it did to every parent, and for dropping what one had added."""
    against = [_change(notebook, parent, adjacent, rules) for parent in parents]
    found = [finding for findings in against for finding in findings]
    if len(parents) < 2:
        return found
    counted = set.intersection(*({finding.identity for finding in each} for each in against))
    if base:
        older = {finding.identity for finding in _change(notebook, base, False, rules)}
        counted |= {finding.identity for finding in found if finding.rule in LOSSES} - older
    unique = {finding.identity: finding for finding in found}
    return [finding for finding in unique.values() if finding.identity in counted]
