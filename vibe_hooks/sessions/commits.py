"""Which commits belong to a session."""

from collections.abc import Sequence

from vibe_hooks.git.branches import branch_tips, moves_after
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.log import HeadMove, list_commits, parents_first
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.model import ACTIVE, Session

# An author date and a subject, which a rebase or a pick leaves as they are.
_Identity = tuple[int, str]


class _Made:
    """What `git commit` wrote during these moves, whatever date or address it was given."""

    def __init__(self, moves: Sequence[HeadMove]) -> None:
        self.ids: set[str] = set()
        self.identities: set[_Identity] = set()
        before = None
        for move in moves:
            amends_one = move.reason.startswith("commit (amend)") and before in self.identities
            if amends_one or move.reason.startswith(("commit:", "commit (initial)")):
                self.ids.add(move.commit)
                self.identities.add(_identity(move))
            before = _identity(move)


def session_commits(
    repo: Repository, session: Session, sessions: Sequence[Session]
) -> tuple[list[str], list[Commit]]:
    """The user's new commits, parents first, and the tips that they are found under.

    Pulled and rebased commits are new to HEAD too, but were written before the start. A merge
    from another work tree brings along those of its session, whether closed or still open.
    """
    moves = _moves(repo, session)
    made_here = _Made(moves)
    taken = {commit for other in sessions if other.work for commit in other.work.commits}
    others = (each for each in sessions if each.state == ACTIVE and each.id != session.id)
    made_elsewhere = _Made([move for other in others for move in _moves(repo, other)])
    # Without a reflog, only its date can claim a commit of the session's first second.
    if moves:
        first_second = session.started + 1
    else:
        first_second = session.started

    def belongs(commit: Commit) -> bool:
        if commit.is_merge or commit.id in taken or commit.id in made_elsewhere.ids:
            return False
        if commit.id in made_here.ids:
            return True
        is_new = commit.time >= first_second and _identity(commit) not in made_elsewhere.identities
        is_copy = _identity(commit) in made_here.identities
        return commit.author == session.author and (is_new or is_copy)

    base = session.base and repo.commit_id(session.base)
    tips: list[str] = []
    chosen: dict[str, Commit] = {}
    for tip in _tips(repo, moves):
        copies = set(map(_identity, chosen.values()))
        listed = list_commits(repo, [tip, f"^{base}"] if base else [tip])
        new = {c.id: c for c in listed if belongs(c) and _identity(c) not in copies}
        if new:
            tips.append(tip)
        chosen |= new
    return tips, parents_first(chosen.values())


def _identity(commit: Commit | HeadMove) -> _Identity:
    return commit.time, commit.subject


def _moves(repo: Repository, session: Session) -> list[HeadMove]:
    return moves_after(repo, session.work_tree or ".", session.reflog_length)


def _tips(repo: Repository, moves: Sequence[HeadMove]) -> list[str]:
    """HEAD, then the branches that it visited, the latest first."""
    branches = branch_tips(repo)
    visited = (move.commit for move in reversed(moves) if move.commit in branches)
    return list(dict.fromkeys(filter(None, [repo.commit_id("HEAD"), *visited])))
