"""What the agent hears of the claim ledger's rules: after an edit, and after a commit."""

from collections.abc import Sequence

from vibe_hooks.agent.context import HookContext
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.project import Project, find_projects


def new_findings(context: HookContext, folder: str) -> str | None:
    """What the last commit did not have, and this agent has not been told."""
    project = Project(WorkTree(context.top, context.repo), context.relative(folder) or folder)
    findings = _since(context, project, "HEAD")
    with context.memory as memory:
        findings = [
            f for f in findings if memory.is_news(context.event.subagent, folder, f.identity)
        ]
    return _told("the claim ledger now has {} that it did not have.", findings)


def committed_findings(context: HookContext, repo: Repository, head: str) -> str | None:
    """What git's hook would have said of the commit that was just made."""
    projects = find_projects(CommitTree(repo, head))
    findings = [finding for project in projects for finding in _since(context, project, f"{head}^")]
    return _told("this commit brought in {}.", findings)


def _since(context: HookContext, project: Project, revision: str) -> list[Finding]:
    load_libraries()
    from vibe_hooks.research.notebook import Notebook
    from vibe_hooks.research.rules.check import check_notebook
    from vibe_hooks.research.rules.table import SLOW

    commit = context.repo and context.repo.commit_id(revision)
    earlier = (
        project.version_in(CommitTree(context.repo, commit)) if context.repo and commit else None
    )
    parents = [Notebook(earlier)] if earlier else []
    skip = [*context.settings.claims.skip_rules, *SLOW]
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
