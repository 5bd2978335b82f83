"""The commits that git is joining, and which of them has the better right to its ids."""

from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.git.lineage import fork_of, merge_heads
from vibe_hooks.git.merging import first_addition, refs_containing
from vibe_hooks.git.pushes import empty_tree
from vibe_hooks.git.repository import Repository
from vibe_hooks.research.ledger.model import Claim

_MAIN_BRANCHES = ("main", "master", "trunk", "HEAD")


class Sides(NamedTuple):
    """`kept` keeps its ids, and `moved` gives way. `base` is what both started from."""

    base: str
    kept: str
    moved: str
    #: The command that finishes what git is doing.
    then: str
    #: False where `moved` is replayed on `kept`, whose commits stay as they are.
    may_swap: bool = True

    def swapped(self) -> "Sides":
        return self._replace(kept=self.moved, moved=self.kept)


def sides_of(repo: Repository, has_duplicates: bool) -> Sides:
    """Of the merge, rebase or cherry-pick under way, else of a merge that left an id twice."""
    head, merged = repo.commit_id("HEAD"), merge_heads(repo)
    if head and len(merged) == 1:
        return Sides(
            fork_of(repo, head, *merged) or empty_tree(head), head, merged[0], "git commit"
        )
    replayed, then = repo.commit_id("CHERRY_PICK_HEAD"), "git cherry-pick --continue"
    if repo.is_rebasing():
        replayed, then = repo.commit_id("REBASE_HEAD"), "git rebase --continue"
    if head and replayed:
        base = repo.commit_id(f"{replayed}^") or empty_tree(head)
        return Sides(base, head, replayed, then, may_swap=False)
    first, second = repo.commit_id("HEAD^1"), repo.commit_id("HEAD^2")
    if has_duplicates and first and second and not merged:
        return Sides(fork_of(repo, first, second) or empty_tree(first), first, second, "git commit")
    raise VibeError(
        "git is not merging two branches. Run this when `git merge`, `git pull` or `git rebase` "
        "stops on a research file."
    )


def publicity(repo: Repository, base: str, tip: str, claim: Claim) -> tuple[bool, bool, bool]:
    """Whether the claim is on a remote's main branch, on any remote, and on a local main branch."""
    commit = tip
    if added := first_addition(repo, f"{base}..{tip}", claim.path, claim.text or claim.id):
        commit = added.commit
    refs = refs_containing(repo, commit)
    remote = [ref for ref in refs if ref.startswith("refs/remotes/")]
    main = [ref for ref in refs if ref.rpartition("/")[2] in _MAIN_BRANCHES]
    return bool(set(main) & set(remote)), bool(remote), bool(main)
