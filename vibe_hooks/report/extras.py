"""What only the page shows, and so is only read for it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.history.window import latest_before
from vibe_hooks.report.attempts import ShownAttempt, read_attempts
from vibe_hooks.report.figures import Report
from vibe_hooks.report.scope import Scope
from vibe_hooks.research.gates.push_result import CommitCheck
from vibe_hooks.research.gates.pushed import judge_next_push
from vibe_hooks.research.project import find_projects
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.spirals import Spiral

if TYPE_CHECKING:
    from vibe_hooks.report.research import Research

_MOST_SPIRALS = 20
_MOST_UNSURE = 10
_MOST_PROJECTS = 5


@dataclass
class Extras:
    """The page's own material."""

    attempts: dict[Spiral, list[ShownAttempt]] = field(default_factory=dict)  # of the first few
    judgement: CommitCheck | None = None  # of a push of HEAD; in a past report, of its last commit
    research: list["Research"] = field(default_factory=list)
    on_disk: bool = False  # `research` is read from the work tree, and not from that commit
    problem: str | None = None  # why the push or the research folders could not be read


def read_extras(report: Report) -> Extras:
    spirals = [*report.spirals[:_MOST_SPIRALS], *report.unsure[:_MOST_UNSURE]]
    extras = Extras()
    with ThreadPoolExecutor(4) as pool:
        attempts = pool.map(read_attempts, [report.homes[each].repo for each in spirals], spirals)
        try:
            if not report.scope.all_repos:
                _add_research(extras, report.workplaces[0].repo, report.scope)
        except VibeError as error:
            extras.problem = str(error)
        extras.attempts = dict(zip(spirals, attempts, strict=True))
    return extras


def _add_research(extras: Extras, repo: Repository, scope: Scope) -> None:
    tip = repo.commit_id("HEAD")
    if tip and scope.is_current:
        extras.judgement = judge_next_push(repo, load_settings(repo.root))
    elif tip and (latest := latest_before(repo, scope.revisions, scope.now)):
        tip = latest.id
        extras.judgement = judge_next_push(repo, load_settings(repo.root), tip)
    else:
        tip = None
    extras.on_disk = scope.is_current and not repo.bare
    projects = []
    if extras.on_disk:
        projects = find_projects(WorkTree.of(repo))
    elif tip:
        projects = find_projects(CommitTree(repo, tip))
    for project in projects[:_MOST_PROJECTS]:
        from vibe_hooks.report.research import read_research  # most pages do without

        extras.research.append(read_research(repo, project, tip, scope.now))
