"""What a pushed commit brings in: the claim errors and gate faults that the remote lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vibe_hooks.git.pushes import Push, Update
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import Commit
from vibe_hooks.research.findings import Finding, errors, mark_known
from vibe_hooks.research.gates.evidence import Evidence
from vibe_hooks.research.gates.judge import as_warning, judge_gates
from vibe_hooks.research.gates.results import GateResult
from vibe_hooks.research.gates.table import GATES, gates_named
from vibe_hooks.research.project import Project, changed_projects, find_projects
from vibe_hooks.research.rules.check import LOSSES, check_case
from vibe_hooks.settings import Settings

#: Stands for the ledger's rules where a gate's id is expected.
CLAIMS = "claims"


@dataclass
class Judgement:
    """`stops` is by gate. `inherited` gates fail only as they already do on the remote."""

    update: Update
    stops: dict[str, list[Finding]] = field(default_factory=dict)
    waiting: list[GateResult] = field(default_factory=list)
    inherited: list[GateResult] = field(default_factory=list)
    #: The kind, reason and fix of each limit on spirals or the score that is broken.
    breaches: list[tuple[str, str, str]] = field(default_factory=list)
    #: A commit of the remote's against which the ledger was compared.
    base: str | None = None
    #: The remote may have some of this history, and nothing here tells.
    is_blind: bool = False


class _Versions(NamedTuple):
    """`bases` are the newest ancestors that the remote has; a force push drops `replaced`."""

    bases: Sequence[str]
    replaced: str | None


def judge_push(
    push: Push, research: Sequence[Update], settings: Settings, seeded: Sequence[str], command: str
) -> list[Judgement]:
    """One for each commit. `research` are the updates that change a research file."""
    limited = settings.push.has_limits
    judgements: dict[str, Judgement] = {}
    seen = set()
    for update in push.updates if limited else research:
        judgement = judgements.setdefault(update.new, Judgement(update))
        replaced = push.replaced(update)
        if update in research and (update.new, replaced) not in seen and not judgement.stops:
            seen.add((update.new, replaced))  # a branch and its tag are judged once
            versions = _Versions(push.bases(update), replaced)
            judgement.base = next(iter(versions.bases), None)
            judgement.is_blind = not versions.bases and not push.is_to_a_named_remote()
            _add_research(judgement, push.repo, versions, settings, seeded)
    for judgement in judgements.values() if limited else ():
        if push.has_news(judgement.update):
            from vibe_hooks.history.push_limits import breaches

            judgement.breaches = breaches(push.repo, settings, judgement.update.new, command)
    return list(judgements.values())


def _add_research(
    judgement: Judgement,
    repo: Repository,
    versions: _Versions,
    settings: Settings,
    seeded: Sequence[str],
) -> None:
    tip = Commit(repo, judgement.update.new)
    ids = dict.fromkeys([*versions.bases, *filter(None, [versions.replaced])])
    earlier = {commit: Commit(repo, commit) for commit in ids}
    projects = find_projects(tip) + [p for c in earlier.values() for p in changed_projects(tip, c)]
    fork = repo.ask("merge-base", "--octopus", *versions.bases) if versions.bases[1:] else None

    def evidence(project: Project) -> Evidence:
        return Evidence(project, settings.claims.skip_rules, seeded)

    for project in {project.folder: project for project in projects}.values():
        now = evidence(project)
        before = {name: evidence(project.version_in(commit)) for name, commit in earlier.items()}
        origin = evidence(project.version_in(Commit(repo, fork))) if fork else None
        _add_gates(judgement, now, list(before.values()), settings)
        shown = {finding for findings in judgement.stops.values() for finding in findings}
        for finding in _claim_errors(now, before, origin, versions):
            if finding not in shown:
                judgement.stops.setdefault(CLAIMS, []).append(finding)


def _claim_errors(
    now: Evidence, before: dict[str, Evidence], origin: Evidence | None, versions: _Versions
) -> list[Finding]:
    parents = [before[commit].case for commit in versions.bases]
    found = check_case(now.case, parents, base=origin.case if origin else None, skip=now.skip_rules)
    if versions.replaced:  # what it had is forgiven, and what it held must not vanish
        other = check_case(now.case, [before[versions.replaced].case], skip=now.skip_rules)
        known = {finding.identity for finding in other if not finding.new}
        found = [finding for finding in found if finding.identity not in known]
        seen = {finding.identity for finding in found}
        found += [f for f in other if f.rule in LOSSES and f.identity not in seen]
    return [finding for finding in errors(found) if finding.new]


def _add_gates(
    judgement: Judgement, now: Evidence, before: Sequence[Evidence], settings: Settings
) -> None:
    skipped = gates_named(settings.push.skip_gates, "in push.skip_gates, ")
    for result in judge_gates(now, [gate for gate in GATES.values() if gate not in skipped]):
        new = _new_faults(result, () if settings.push.strict else before)
        if new:
            judgement.stops.setdefault(result.id, []).extend(new)
        elif result.status == "fail":
            judgement.inherited.append(result)
        elif result.status == "needs-review" and settings.push.strict:
            unsettled = as_warning(result)._replace(severity="error")
            judgement.stops.setdefault(result.id, []).append(unsettled)
        elif result.status == "needs-review":
            judgement.waiting.append(result)


def _new_faults(result: GateResult, before: Sequence[Evidence]) -> list[Finding]:
    faults = list(result.faults)
    for version in before if faults else ():
        known = judge_gates(version, [GATES[result.id]])[0].faults
        faults = [finding for finding in mark_known(faults, known) if finding.new]
    return faults
