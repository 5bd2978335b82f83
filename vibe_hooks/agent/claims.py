"""What the agent hears of the claim ledger: after an edit, and when it stops."""

from collections.abc import Iterator

from vibe_hooks.agent import roles
from vibe_hooks.agent.permissions import is_blind
from vibe_hooks.agent.scene import Scene
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree, WorkTree
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.project import Project, find_projects, projects_near
from vibe_hooks.text import listed

_MOST = 8


def projects_of(scene: Scene) -> list[Project]:
    """Those that a command run in the agent's folder would be about."""
    here = scene.relative(scene.cwd) or "."
    projects = find_projects(WorkTree(scene.top, scene.repo)) if scene.repo else []
    return projects_near(projects, "" if here == "." else here)


def new_findings(scene: Scene, folder: str) -> str | None:
    """What the last commit did not have, and this agent has not been told."""
    load_libraries()
    from vibe_hooks.render.findings import brief_text, tally
    from vibe_hooks.research.rules.check import check_project

    project = Project(WorkTree(scene.top, scene.repo), scene.relative(folder) or folder)
    head = scene.repo and scene.repo.commit_id("HEAD")
    earlier = project.version_in(CommitTree(scene.repo, head)) if scene.repo and head else None
    checked = check_project(project, earlier, skip=scene.settings.claims.skip_rules)
    findings = [finding for finding in checked if finding.new]
    with scene.memory as memory:
        findings = [f for f in findings if memory.is_news(scene.event.subagent, folder, f.identity)]
    if not findings:
        return None
    return (
        f"vibe-hooks: the claim ledger now has {tally(findings)} that it did not have.\n"
        f"{brief_text(findings)}\nAll findings: {own_command()} claims check"
    )


def committed_findings(repo: Repository, head: str, skip: tuple[str, ...]) -> str | None:
    """What git's hook would have said of the commit that was just made."""
    tree, parent = CommitTree(repo, head), repo.commit_id(f"{head}^")
    projects = find_projects(tree)
    if not projects:
        return None
    load_libraries()
    from vibe_hooks.render.findings import brief_text, tally
    from vibe_hooks.research.rules.check import check_project

    findings = []
    for project in projects:
        earlier = project.version_in(CommitTree(repo, parent)) if parent else None
        findings += [each for each in check_project(project, earlier, skip=skip) if each.new]
    if not findings:
        return None
    return (
        f"vibe-hooks: this commit brought in {tally(findings)}.\n"
        f"{brief_text(findings)}\nAll findings: {own_command()} claims check"
    )


def failing_gates(scene: Scene) -> str | None:
    """Each fault holds up a teammate once: it may be another's, in the files that they share."""
    projects = projects_of(scene)
    if not (projects and scene.repo):
        return None
    load_libraries()
    from vibe_hooks.render.findings import brief_text
    from vibe_hooks.render.gates import distinct
    from vibe_hooks.research.gates.evidence import Evidence
    from vibe_hooks.research.gates.judge import judge_gates
    from vibe_hooks.research.gates.table import GATES, gates_named
    from vibe_hooks.research.review.store import Reviews

    skipped = gates_named(scene.settings.push.skip_gates, "in push.skip_gates, ")
    gates = [gate for gate in GATES.values() if gate not in skipped]
    skip, seeded = scene.settings.claims.skip_rules, Reviews(scene.repo).planted()
    results = [r for each in projects for r in judge_gates(Evidence(each, skip, seeded), gates)]
    with scene.memory as memory:
        faults = [
            (result.id, fault)
            for result in results
            for fault in result.faults
            if memory.is_news(scene.event.subagent, result.project, result.id, fault.identity)
        ]
    if not faults:
        return None
    names = listed(list(dict.fromkeys(name for name, _ in faults)), _MOST)
    return (
        f"vibe-hooks: the task stays open, as these gates fail: {names}.\n"
        f"{brief_text(distinct([fault for _, fault in faults]))}\n"
        f"All gates: {own_command()} gates\n"
        "A fault that this task did not cause can be reported to the lead. It is raised only once."
    )


def loose_ends(scene: Scene) -> str | None:
    """A teammate hears of missing seeds only: a review is for the main agent to arrange."""
    role = roles.role_of(scene.event.role)
    if role == roles.JUDGE or (role == roles.REVIEWER and is_blind(scene)):
        return None  # they are to know their packet, and nothing of the ledger
    is_main = not scene.event.subagent
    found = [
        (kind, project.folder, *claim)
        for project in projects_of(scene)
        for kind, *claim in _loose_ends(project, scene.settings.claims.skip_rules, is_main)
    ]
    with scene.memory as memory:
        due = [each for each in found if memory.is_news(is_main, *each[:3])]
    if not due:
        return None
    lines = ["vibe-hooks: the claim ledger has loose ends. They are raised only this once."]
    if unreviewed := [text for kind, _, _, text in due if kind == "review"]:
        lines.append(
            f"Unreviewed: {listed(unreviewed, _MOST)}. A review in a fresh context, as by the "
            f"vibe-reviewer subagent, settles that; "
            f"`{own_command()} research review --help` shows how to prepare one."
        )
    seedless = [text for kind, _, _, text in due if kind == "seed"]
    lines += seedless[:_MOST]
    lines += [f"{len(seedless) - _MOST:,} more lack a seed."] if seedless[_MOST:] else []
    lines.append("Any that must stay open can be named in the final answer.")
    return "\n".join(lines)


def _loose_ends(
    project: Project, skip: tuple[str, ...], reviews: bool
) -> Iterator[tuple[str, str, str]]:
    """The kind, the claim's id, and what to say."""
    load_libraries()
    from vibe_hooks.render.findings import place
    from vibe_hooks.research.notebook import Notebook
    from vibe_hooks.research.rules.lifecycle import kill_needs_seed
    from vibe_hooks.research.rules.promotion import review_of

    notebook = Notebook(project)
    for claim in notebook.ledger.claims if reviews else ():
        if not (claim.is_killed or claim.is_disputed or review_of(notebook, claim)):
            yield "review", claim.id, f"{claim.id} ({claim.path}:{claim.line})"
    for finding in () if "kill-needs-seed" in skip else kill_needs_seed(notebook):
        if finding.severity == "error":
            yield "seed", finding.claim or "", f"{place(finding)}: {finding.message} {finding.fix}"
