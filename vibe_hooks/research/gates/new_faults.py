"""The claim errors and gate faults of a pushed commit, told from those that the remote has."""

from collections.abc import Sequence
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.git.pushes import Push, Update, empty_tree
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.research.findings import Finding, errors, mark_known
from vibe_hooks.research.gates.context import GateContext, GateOptions
from vibe_hooks.research.gates.judge import as_warning, judge_gates, read_options
from vibe_hooks.research.gates.push_result import CLAIMS, CommitCheck
from vibe_hooks.research.gates.results import GateResult
from vibe_hooks.research.gates.table import GATES
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, changed_projects, find_projects
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.table import LOSSES
from vibe_hooks.settings import CONFIG_FILE, Settings, parse_table


def check_research(push: Push, update: Update, settings: Settings, changed: bool) -> CommitCheck:
    """Judge every research folder that the commit holds, or that it drops.

    `changed` says whether its research files differ from the remote's.
    """
    repo, options = push.repo, read_options(settings, push.repo)
    bases, replaced, fork = push.bases(update), push.replaced(update), push.fork(update)
    check = CommitCheck(update)
    check.changes_research = changed
    check.base = next(iter(bases), None)
    check.is_blind = not bases and not push.is_to_a_named_remote()
    tip = CommitTree(repo, update.new)
    earlier = {commit: CommitTree(repo, commit) for commit in [*bases, replaced] if commit}
    check.turned_off = _turned_off(options, [earlier[commit] for commit in bases])
    projects = find_projects(tip)
    for tree in earlier.values():
        projects += changed_projects(tip, tree)

    for project in {project.folder: project for project in projects}.values():
        now = GateContext(project, options)
        before = {
            commit: GateContext(project.version_in(tree), options)
            for commit, tree in earlier.items()
        }
        _add_gates(check, now, list(before.values()), settings.push.strict and changed)

        parents = [before[commit].notebook for commit in bases]
        if not parents:
            parents = [Notebook(Project(CommitTree(repo, empty_tree(update.new)), project.folder))]
        origin = None
        if fork:
            origin = Notebook(project.version_in(CommitTree(repo, fork)))
        found = check_notebook(now.notebook, parents, base=origin, skip=options.skip_rules)
        if replaced:
            found = _after_force(found, now, before[replaced].notebook)
        _add_claim_errors(check, errors(found))
    return check


def _turned_off(options: GateOptions, bases: Sequence[CommitTree]) -> list[str]:
    skipped = [*options.skip_rules, *options.skip_gates]
    if not skipped:
        return []
    before = set()
    for tree in bases:
        before |= _skipped_in(tree)
    return [name for name in skipped if name.upper() not in before]


def _skipped_in(tree: CommitTree) -> set[str]:
    """The rules and gates that a commit's own settings skip, in upper case."""
    for name in filter(tree.exists, (CONFIG_FILE, "pyproject.toml")):
        try:
            table: Any = parse_table(decode_text(tree.read(name), name), name)
            rules = table.get("claims", {}).get("skip_rules", [])
            gates = table.get("push", {}).get("skip_gates", [])
            return set(",".join([*rules, *gates]).upper().replace(" ", "").split(","))
        except (InputError, AttributeError, TypeError):
            break  # settings that cannot be read skip nothing
    return set()


def _after_force(found: list[Finding], now: GateContext, replaced: Notebook) -> list[Finding]:
    """The faults of a commit that is forced out are not new, and what it held must not vanish."""
    other = check_notebook(now.notebook, [replaced], skip=now.options.skip_rules)
    known = {finding.identity for finding in other if not finding.new}
    seen = {finding.identity for finding in found}
    kept = [each._replace(new=each.new and each.identity not in known) for each in found]
    return kept + [each for each in other if each.rule in LOSSES and each.identity not in seen]


def _add_claim_errors(check: CommitCheck, found: list[Finding]) -> None:
    """Those that no gate has reported."""
    shown = {finding._replace(new=True) for finding in [*check.findings, *check.known]}
    for finding in found:
        if finding._replace(new=True) in shown:
            continue
        if finding.new:
            check.stops.setdefault(CLAIMS, []).append(finding)
        else:
            check.known.append(finding)


def _add_gates(
    check: CommitCheck, now: GateContext, before: Sequence[GateContext], strict: bool
) -> None:
    for result in judge_gates(now):
        check.gates.append(result)
        faults = list(result.faults)
        if faults and not strict:
            faults = _marked_faults(result, before)
        check.known += [finding for finding in faults if not finding.new]
        if new := [finding for finding in faults if finding.new]:
            check.stops.setdefault(result.id, []).extend(new)
        elif result.status == "fail":
            check.inherited.append(result)
        elif result.status == "needs-review" and strict:
            unsettled = as_warning(result)._replace(severity="error")
            check.stops.setdefault(result.id, []).append(unsettled)
        elif result.status == "needs-review":
            check.waiting.append(result)


def _marked_faults(result: GateResult, before: Sequence[GateContext]) -> list[Finding]:
    faults = list(result.faults)
    for version in before:
        (earlier,) = judge_gates(version, [GATES[result.id]])
        faults = mark_known(faults, earlier.faults)
    return faults
