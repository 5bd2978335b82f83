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
from vibe_hooks.research.rules.table import SLOW

_READ_BY_RULES = ("*ledger.md", "state.md", "progress.md", "rq*/rq.md", "*reviewer2/*")


def staged_findings(
    repo: Repository, staged: Sequence[str], skip: Collection[str], *, amends: bool, squashes: bool
) -> list[Finding]:
    """The new findings of each project that holds one of the `staged` paths."""
    head, merged = head_of(repo), merge_heads(repo)
    # An amend is judged like a merge of the old commit and its parent: it answers for what
    # neither of them had.
    others = merged or (["HEAD^"] if amends else [])
    ids = [head, *map(repo.commit_id, others)] if head else []
    parents = [CommitTree(repo, commit) for commit in ids if commit]
    ancestor = fork_of(repo, head, *merged) if head and merged else None
    base = CommitTree(repo, ancestor) if ancestor else None
    index = Index(repo)
    skip = [*skip, *SLOW]
    if not any("serendipity" in path.lower() or "schema" in path.lower() for path in staged):
        skip = [*skip, "seed-schema"]  # it could find nothing new, and its parsers are slow to load
    findings = []
    for project in changed_projects(index, parents[0]) if parents else find_projects(index):
        if any(f"{path}/".startswith(f"{project.folder}/") for path in staged):
            project.prefetch(project.glob(*_READ_BY_RULES))
            findings += check_notebook(
                Notebook(project),
                [Notebook(project.version_in(parent)) for parent in parents],
                base=Notebook(project.version_in(base)) if base else None,
                skip=skip,
                adjacent=not (merged or squashes),
            )
    return [finding for finding in findings if finding.new]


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
