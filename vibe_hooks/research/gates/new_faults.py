"""The claim errors and gate faults of a pushed commit, told from those that the remote has."""

from collections.abc import Sequence

from vibe_hooks.git.pushes import Push, empty_tree
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.research.findings import Finding, errors, mark_known
from vibe_hooks.research.gates.evidence import Evidence
from vibe_hooks.research.gates.judge import as_warning, judge_gates
from vibe_hooks.research.gates.judgement import CLAIMS, Judgement
from vibe_hooks.research.gates.results import GateResult
from vibe_hooks.research.gates.table import GATES, gates_named
from vibe_hooks.research.project import Project, changed_projects, find_projects
from vibe_hooks.research.review.store import Reviews
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.table import LOSSES
from vibe_hooks.settings import Settings


def add_research(judgement: Judgement, push: Push, settings: Settings) -> None:
    """Judge every research folder that the commit holds, or that it drops."""
    repo, update = push.repo, judgement.update
    bases, replaced, fork = push.bases(update), push.replaced(update), push.fork(update)
    judgement.base = next(iter(bases), None)
    judgement.is_blind = not bases and not push.is_to_a_named_remote()
    tip = CommitTree(repo, update.new)
    earlier = {commit: CommitTree(repo, commit) for commit in [*bases, replaced] if commit}
    projects = find_projects(tip) + [p for c in earlier.values() for p in changed_projects(tip, c)]
    seeded = Reviews(repo).planted()

    def evidence(project: Project) -> Evidence:
        return Evidence(project, settings.claims.skip_rules, seeded)

    for project in {project.folder: project for project in projects}.values():
        now = evidence(project)
        before = {name: evidence(project.version_in(commit)) for name, commit in earlier.items()}
        origin = evidence(project.version_in(CommitTree(repo, fork))) if fork else None
        _add_gates(judgement, now, list(before.values()), settings)
        shown = {f._replace(new=True) for f in [*judgement.findings, *judgement.known]}
        nothing = Project(CommitTree(repo, empty_tree(update.new)), project.folder)
        parents = [before[commit] for commit in bases] or [evidence(nothing)]
        for finding in _claim_errors(now, parents, origin, before.get(replaced or "")):
            if finding._replace(new=True) in shown:
                continue
            if finding.new:
                judgement.stops.setdefault(CLAIMS, []).append(finding)
            else:
                judgement.known.append(finding)


def _claim_errors(
    now: Evidence, parents: Sequence[Evidence], origin: Evidence | None, replaced: Evidence | None
) -> list[Finding]:
    earlier, base = [parent.notebook for parent in parents], origin.notebook if origin else None
    found = check_notebook(now.notebook, earlier, base=base, skip=now.skip_rules)
    if replaced:  # what it had is forgiven, and what it held must not vanish
        other = check_notebook(now.notebook, [replaced.notebook], skip=now.skip_rules)
        known = {finding.identity for finding in other if not finding.new}
        found = [f._replace(new=False) if f.identity in known else f for f in found]
        seen = {finding.identity for finding in found}
        found += [f for f in other if f.rule in LOSSES and f.identity not in seen]
    return errors(found)


def _add_gates(
    judgement: Judgement, now: Evidence, before: Sequence[Evidence], settings: Settings
) -> None:
    skipped = gates_named(settings.push.skip_gates, "in push.skip_gates, ")
    strict = settings.push.strict and judgement.changes_research
    for result in judge_gates(now, [gate for gate in GATES.values() if gate not in skipped]):
        judgement.gates.append(result)
        faults = _marked_faults(result, () if strict else before)
        judgement.known += [finding for finding in faults if not finding.new]
        if new := [finding for finding in faults if finding.new]:
            judgement.stops.setdefault(result.id, []).extend(new)
        elif result.status == "fail":
            judgement.inherited.append(result)
        elif result.status == "needs-review" and strict:
            unsettled = as_warning(result)._replace(severity="error")
            judgement.stops.setdefault(result.id, []).append(unsettled)
        elif result.status == "needs-review":
            judgement.waiting.append(result)


def _marked_faults(result: GateResult, before: Sequence[Evidence]) -> list[Finding]:
    faults = list(result.faults)
    for version in before if faults else ():
        faults = mark_known(faults, judge_gates(version, [GATES[result.id]])[0].faults)
    return faults
