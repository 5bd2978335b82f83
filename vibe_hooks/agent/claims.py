"""What the agent hears of the claim ledger's rules: after an edit, and after a commit."""

from collections.abc import Sequence

from vibe_hooks.agent.scene import Scene
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.project import Project, find_projects


def new_findings(scene: Scene, folder: str) -> str | None:
    """What the last commit did not have, and this agent has not been told."""
    project = Project(WorkTree(scene.top, scene.repo), scene.relative(folder) or folder)
    findings = _since(scene, project, "HEAD")
    with scene.memory as memory:
        findings = [f for f in findings if memory.is_news(scene.event.subagent, folder, f.identity)]
    return _told("the claim ledger now has {} that it did not have.", findings)


def committed_findings(scene: Scene, repo: Repository, head: str) -> str | None:
    """What git's hook would have said of the commit that was just made."""
    projects = find_projects(CommitTree(repo, head))
    findings = [finding for project in projects for finding in _since(scene, project, f"{head}^")]
    return _told("this commit brought in {}.", findings)


def _since(scene: Scene, project: Project, revision: str) -> list[Finding]:
    load_libraries()
    from vibe_hooks.research.notebook import Notebook
    from vibe_hooks.research.rules.check import check_notebook
    from vibe_hooks.research.rules.table import SLOW

    commit = scene.repo and scene.repo.commit_id(revision)
    earlier = project.version_in(CommitTree(scene.repo, commit)) if scene.repo and commit else None
    parents = [Notebook(earlier)] if earlier else []
    skip = [*scene.settings.claims.skip_rules, *SLOW]
    checked = check_notebook(Notebook(project), parents, skip=skip)
    return [finding for finding in checked if finding.new]


def _told(headline: str, findings: Sequence[Finding]) -> str | None:
    if not findings:
        return None
    from vibe_hooks.render.findings import brief_text, tally

    return (
        f"vibe-hooks: {headline.format(tally(findings))}\n"
        f"{brief_text(findings)}\nAll findings: {own_command()} claims check"
    )
