"""What the commit that is being made brings into the research folders."""

import os
from collections.abc import Collection, Sequence

from vibe_hooks.git.lineage import fork_of, head_of, last_commit_time, merge_heads
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree, Index
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, changed_projects, find_projects
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.files import ignored_files
from vibe_hooks.research.rules.table import left_out_of_hooks

_READ_BY_RULES = ("*ledger.md", "state.md", "progress.md", "rq*/rq.md", "*reviewer2/*")


def staged_findings(
    repo: Repository, staged: Sequence[str], skip: Collection[str], *, amends: bool, squashes: bool
) -> list[Finding]:
    """The new findings of each project that holds one of the `staged` paths."""
    head, merged, index = head_of(repo), merge_heads(repo), Index(repo)
    parents, base = _parents(repo, head, merged, amends), None
    if head and merged and (ancestor := fork_of(repo, head, *merged)):
        base = CommitTree(repo, ancestor)
    if parents:
        projects = changed_projects(index, parents[0])
    else:
        projects = find_projects(index)
    findings = []
    for project in projects:
        if any(f"{path}/".startswith(f"{project.folder}/") for path in staged):
            project.prefetch(project.glob(*_READ_BY_RULES))
            origin = None
            if base:
                origin = Notebook(project.version_in(base))
            findings += check_notebook(
                Notebook(project),
                [Notebook(project.version_in(parent)) for parent in parents],
                base=origin,
                skip=[*skip, *left_out_of_hooks(staged, merges=bool(merged))],
                adjacent=not (merged or squashes),
            )
    return [finding for finding in findings if finding.new]


def _parents(
    repo: Repository, head: str | None, merged: list[str], amends: bool
) -> list[CommitTree]:
    """An amend is judged like a merge of the old commit and its parent."""
    if head is None:
        return []
    commits = [head, *merged]
    if amends and not merged and (grandparent := repo.commit_id("HEAD^")):
        commits.append(grandparent)
    return [CommitTree(repo, commit) for commit in commits]


def left_out_findings(repo: Repository, patterns_changed: bool) -> list[Finding]:
    """Ignored research files, if this commit would have held them or changes the patterns."""
    last_commit = last_commit_time(repo)

    def is_fresh(project: Project) -> bool:
        paths = (os.path.join(repo.root, project.path(name)) for name in project.glob("*.md"))
        return any(int(os.lstat(path).st_mtime) > last_commit for path in paths)

    return [
        finding
        for project in find_projects(WorkTree.of(repo))
        for finding in ignored_files(project)
        if patterns_changed or is_fresh(project)
    ]
