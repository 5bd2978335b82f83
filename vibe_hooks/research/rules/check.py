"""Runs the rules on a project, and tells which findings an earlier version did not have."""

from collections.abc import Callable, Collection, Iterable, Sequence

from vibe_hooks.errors import InputError
from vibe_hooks.research.findings import Finding, mark_known
from vibe_hooks.research.ledger.reader import unreadable_file
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.table import LOSSES, RULES, Rule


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
    findings = _state(notebook, rules)
    broken = {finding.rule for finding in findings}
    if "unreadable" not in broken:  # which any rule may find
        rules = [rule for rule in rules if rule.id in broken]
    for parent in parents if findings else ():
        known = mark_known(findings, _state(parent, rules))
        findings = [then if now.new else now for now, then in zip(findings, known, strict=True)]
    findings += _brought_in(notebook, parents, base, adjacent, skip)
    kept = (finding for finding in findings if finding.rule not in skip)
    return sorted(kept, key=lambda finding: (finding.path, finding.line or 0))


def _found(
    rule: str, check: Callable[..., Iterable[Finding]] | None, *versions: object
) -> list[Finding]:
    """A rule that cannot read what it needs has not passed."""
    try:
        found = check(*versions) if check else []
        return [finding._replace(rule=finding.rule or rule) for finding in found]
    except InputError as error:
        return [unreadable_file(error)]


def _state(notebook: Notebook, rules: Sequence[Rule]) -> list[Finding]:
    found = [each for rule in rules for each in _found(rule.id, rule.check, notebook)]
    return found + list(dict.fromkeys(notebook.unreadable))


def _change(
    notebook: Notebook, earlier: Notebook, adjacent: bool, skip: Collection[str]
) -> list[Finding]:
    found = []
    for rule in RULES.values():
        if rule.id not in skip:
            found += _found(rule.id, rule.on_change, notebook, earlier, adjacent)
    return found


def _brought_in(
    notebook: Notebook,
    parents: Sequence[Notebook],
    base: Notebook | None,
    adjacent: bool,
    skip: Collection[str],
) -> list[Finding]:
    """A merge answers for what it did to every parent, and for dropping what one had added."""
    against = [_change(notebook, parent, adjacent, skip) for parent in parents]
    if len(against) < 2:
        return against[0] if against else []
    common = set.intersection(*({finding.identity for finding in found} for found in against))
    older = {finding.identity for finding in _change(notebook, base, False, skip)} if base else None
    unique = {finding.identity: finding for found in against for finding in found}
    return [
        finding
        for identity, finding in unique.items()
        if identity in common
        or (finding.rule in LOSSES and older is not None and identity not in older)
    ]
