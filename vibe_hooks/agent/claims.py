"""What the agent hears of the claim ledger's rules: after an edit, and after a commit."""

import os
from collections.abc import Sequence

from vibe_hooks.agent.context import HookContext
from vibe_hooks.git.lineage import head_of
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.project import Project, find_projects


def new_findings(context: HookContext, folder: str) -> str | None:
    """What the last commit did not have, and this agent has not been told."""
    repo = context.repo
    project = Project(WorkTree(context.top, repo), context.relative(folder) or folder)
    earlier = None
    if repo and (head := head_of(repo)):
        earlier = CommitTree(repo, head)
    written = [os.path.basename(path) for path in context.written]
    findings = _since(context, project, earlier, written)
    with context.memory as memory:
        subagent = context.event.subagent
        findings = [each for each in findings if memory.is_news(subagent, folder, each.identity)]
    return _told("the claim ledger now has {} that it did not have.", findings)


def committed_findings(context: HookContext, repo: Repository, head: str) -> str | None:
    """What git's hook would have said of the commit that was just made."""
    from vibe_hooks.git.merging import paths_changed
    from vibe_hooks.git.pushes import empty_tree

    earlier = None
    if parent := repo.commit_id(f"{head}^"):
        earlier = CommitTree(repo, parent)
    changed = paths_changed(repo, parent or empty_tree(head), head)
    findings = []
    for project in find_projects(CommitTree(repo, head)):
        findings += _since(context, project, earlier, changed)
    return _told("this commit brought in {}.", findings)


def _since(
    context: HookContext, project: Project, earlier: CommitTree | None, changed: list[str]
) -> list[Finding]:
    load_libraries()
    from vibe_hooks.research.notebook import Notebook
    from vibe_hooks.research.rules.check import check_notebook
    from vibe_hooks.research.rules.table import left_out_of_hooks

    parents = []
    if earlier:
        parents = [Notebook(project.version_in(earlier))]
    skip = [*context.settings.claims.skip_rules, *left_out_of_hooks(changed)]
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
