"""The rule `evidence-stale`: a promoted claim rests only on results that are fresh."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from vibe_hooks.git.origins import commit_that_wrote, commit_time
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.freshness.files import Files
from vibe_hooks.research.freshness.graph import Freshness, Graph
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.proof import bound_claims
from vibe_hooks.text import listed

_SHOWN = 3
_GRAPHS: WeakKeyDictionary[Notebook, Graph] = WeakKeyDictionary()


def freshness_of(notebook: Notebook, claim: Claim) -> Freshness:
    """Of all the files that a claim cites."""
    return _graph(notebook).freshness(_cited(notebook, claim))


def stale_evidence(notebook: Notebook) -> Iterator[Finding]:
    for claim in bound_claims(notebook):
        found = freshness_of(notebook, claim)
        if found.problems and _was_accepted_so(notebook, claim, found):
            yield _stale(notebook, claim, found)._replace(severity="warning")
        elif found.problems:
            yield _stale(notebook, claim, found)
        elif found.unchecked:
            problem = f"rests on {listed(found.unchecked, _SHOWN)}, which cannot be checked here"
            fix = "Git does not carry that. Check the claim in a clone that has it."
            yield finding(claim, "evidence", problem, fix, "warning")


def newly_promoted(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    """A promotion that is typed into the ledger looks like an old release's, but is not one."""
    if not earlier.project.files:
        return
    for claim in bound_claims(notebook):
        before = earlier.ledger.by_id.get(claim.id)
        if (before and before.is_promoted) or notebook.dossier.pins(claim.id):
            continue
        found = freshness_of(notebook, claim)
        if found.problems and _was_accepted_so(notebook, claim, found):
            yield _stale(notebook, claim, found)


def _graph(notebook: Notebook) -> Graph:
    if notebook not in _GRAPHS:
        _GRAPHS[notebook] = Graph(notebook.project, Files(notebook.project))
    return _GRAPHS[notebook]


def _cited(notebook: Notebook, claim: Claim) -> list[str]:
    sources = notebook.dossier.sources(claim)
    paths = [*sources.files, *(read.file for read in sources.keyed)]
    if pins := notebook.dossier.pins(claim.id):  # a commit does not hold what git ignores
        paths += [path for path in pins.basis.ignored if _is_missing(path, sources.missing)]
    return list(dict.fromkeys(paths))


def _is_missing(path: str, missing: dict[str, str]) -> bool:
    return any(f"/{path}".endswith("/" + name.partition("#")[0]) for name in missing)


def _was_accepted_so(notebook: Notebook, claim: Claim, found: Freshness) -> bool:
    """Whether an earlier release promoted the claim, and nothing has gone wrong since."""
    project, repo = notebook.project, notebook.project.repo
    if repo is None or not notebook.dossier.predates_checks(claim):
        return False
    promotion = _promoting_commit(repo, notebook, claim)
    if promotion is None:
        return False
    commit, time = promotion
    then = Notebook(project.version_in(CommitTree(repo, commit)))
    graph = Graph(then.project, Files(then.project, until=time + 1))
    known = graph.freshness(_cited(notebook, claim))
    if not set(found.problems) <= set(known.problems):
        return False
    return all(
        then.project.snapshot.blob_id(path) == project.snapshot.blob_id(path)
        for path in found.changed
        if then.project.snapshot.exists(path)
    )


def _promoting_commit(repo: Repository, notebook: Notebook, claim: Claim) -> tuple[str, int] | None:
    """The commit that wrote its status, and when. None if no commit has it promoted."""
    commit = repo.commit_id(notebook.project.revision)
    if commit is None:
        return None
    committed = Notebook(notebook.project.version_in(CommitTree(repo, commit)))
    same = committed.ledger.by_id.get(claim.id)
    if same is None or not same.is_promoted:
        return None
    path, line = same.place("status")
    promoting = commit_that_wrote(repo, commit, path, line or 1)
    return promoting, commit_time(repo, promoting)


def _stale(notebook: Notebook, claim: Claim, found: Freshness) -> Finding:
    about = "; ".join(found.problems)
    if _graph(notebook).files.seen_on_disk.intersection(found.changed):
        # Every version sees the same disk, so an earlier one must not make this a known fault.
        about += f" in {notebook.project.revision}"
    problem = f"rests on stale evidence: {listed(found.problems, _SHOWN)}"
    return finding(claim, "evidence", problem, _fix(claim, found), about=about)


def _fix(claim: Claim, found: Freshness) -> str:
    sentences = []
    for cited, newer in found.replaced[:_SHOWN]:
        sentences.append(f"A later run gave another result: cite {newer} in place of {cited}.")
    if by_hand := [step.name for step in found.steps if not step.command]:
        sentences.append(f"Compute {listed(by_hand)} again, with `vibe-hooks research run`.")
    if found.commands:
        sentences.append(f"Repeat these steps, in this order: {' && '.join(found.commands)}")
    return " ".join(sentences)
