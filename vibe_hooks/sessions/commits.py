"""Which commits belong to a session."""

from collections.abc import Collection
from itertools import pairwise

from vibe_hooks.git.commits import Commit
from vibe_hooks.git.log import head_moves, list_commits, parents_first
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.model import Session


def reflog_length(repo: Repository) -> int:
    return int(repo.ask("rev-list", "--walk-reflogs", "--count", "HEAD", "--") or 0)


def session_commits(
    repo: Repository, session: Session, taken: Collection[str]
) -> tuple[list[str], list[Commit]]:
    """The user's new commits, parents first, and the tips that they are found under.

    Pulled and rebased commits are new to HEAD too, but were written before the start. `taken`
    are those of other sessions, which a merge from another work tree brings along.
    """
    head = repo.commit_id("HEAD")
    count = max(0, reflog_length(repo) - session.reflog_length)
    moves = list(head_moves(repo, count))[::-1] if count else []
    made_here = _made_here(moves)
    branches = (repo.ask("for-each-ref", "--format=%(objectname)", "refs/heads") or "").split()
    visited = [tip for tip, _ in reversed(moves) if tip in branches]
    base = session.base and repo.commit_id(session.base)
    tips: list[str] = []
    chosen: dict[str, Commit] = {}
    for tip in dict.fromkeys(filter(None, [head, *visited])):
        copies = {(commit.time, commit.subject) for commit in chosen.values()}
        new = {
            commit.id: commit
            for commit in list_commits(repo, [tip, f"^{base}"] if base else [tip])
            if commit.time > session.started or commit.id in made_here
            if commit.author == session.author or commit.id in made_here
            if not commit.is_merge and commit.id not in taken
            if (commit.time, commit.subject) not in copies
        }
        tips += [tip] if new else []
        chosen |= new
    return tips, parents_first(chosen.values())


def _made_here(moves: list[tuple[str, str]]) -> set[str]:
    """What `git commit` wrote in this work tree, whatever date or address it was given."""
    made = set()
    for (before, _), (commit, reason) in pairwise([("", ""), *moves]):
        is_amend = reason.startswith("commit (amend)")
        if reason.startswith(("commit:", "commit (initial)")) or (is_amend and before in made):
            made.add(commit)
    return made
