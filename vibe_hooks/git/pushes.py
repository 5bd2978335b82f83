"""The refs of a push, as git or pre-commit names them, and how each relates to the remote."""

from __future__ import annotations

from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.repository import Repository, decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


class Update:
    """The remote's `ref` moves from `old` to `new`. `old` is empty if new or unknown here."""

    def __init__(self, ref: str, new: str, old: str) -> None:
        self.ref = ref
        self.new = new
        self.old = old


def updates_from_git(listing: str) -> list[Update]:
    """From the lines that git gives a pre-push hook. A deletion brings nothing, and is left out."""
    updates = []
    for line in filter(str.strip, listing.split("\n")):
        fields = line.strip().rsplit(" ", 3)  # the local name may hold spaces: HEAD@{1 day ago}
        if len(fields) != 4:
            raise VibeError("its input is not git's list of refs.")
        if fields[1].strip("0"):
            updates.append(Update(fields[2], fields[1], fields[3] if fields[3].strip("0") else ""))
    return updates


def update_from_pre_commit(env: Mapping[str, str]) -> Update:
    """It names one ref. If that has a root commit, it gives only the local branch."""
    local, new, old, remote = (
        env.get(f"PRE_COMMIT_{name}", "")
        for name in ("LOCAL_BRANCH", "TO_REF", "FROM_REF", "REMOTE_BRANCH")
    )
    return Update(remote or local or "HEAD", new or local or "HEAD", old if old.strip("0") else "")


class Push:
    """`updates` have commit ids. A tag on a blob or a tree, or a deletion, is none of them."""

    def __init__(self, repo: Repository, remote: str, updates: Sequence[Update]) -> None:
        self.repo = repo
        self.remote = remote
        self.updates = self._resolved([update for update in updates if update.new.strip("0")])
        self._known: list[str] | None = None

    def _resolved(self, updates: Sequence[Update]) -> list[Update]:
        names = [f"{name}^{{}}\n" for u in updates for name in (u.new, u.old or u.new)]
        asked = "".join(names).encode("utf-8", "surrogateescape")
        answers = decode(self.repo.run("cat-file", "--batch-check", stdin=asked)).splitlines()
        resolved = []
        for update, new, old in zip(updates, answers[::2], answers[1::2], strict=True):
            if new.endswith((" missing", " ambiguous")):
                raise GitError(f"git cannot find {update.new}, which is being pushed.")
            if " commit " in new:
                had = old.split()[0] if update.old and " commit " in old else ""
                resolved.append(Update(update.ref, new.split()[0], had))
        return resolved

    def _on_remote(self) -> list[str]:
        """What the remote is known to have. Of a URL or a new remote: what any remote has."""
        if self._known is None:
            listing = self.repo.run(
                "for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes"
            )
            refs = [line.split(" ", 1) for line in decode(listing).splitlines()]
            own = [
                commit for commit, name in refs if name.startswith(f"refs/remotes/{self.remote}/")
            ]
            olds = [update.old for update in self.updates if update.old]
            self._known = [*dict.fromkeys(olds + (own or [commit for commit, _ in refs]))]
        return self._known

    def is_to_a_named_remote(self) -> bool:
        """Of a URL, git keeps no record of what it has."""
        return not self.remote or self.remote in decode(self.repo.run("remote")).splitlines()

    def _new_commits(self, tips: Sequence[str], *options: str) -> list[str]:
        lines = [*tips, *(f"^{commit}" for commit in self._on_remote()), ""]
        return decode(
            self.repo.run("rev-list", "--stdin", *options, stdin="\n".join(lines).encode())
        ).split()

    def has_news(self, update: Update) -> bool:
        return bool(self._new_commits([update.new], "-1"))

    def touching(self, *paths: str) -> list[Update]:
        """The updates whose new commits change one of the paths, or that drop such a change."""
        options = ("-1", "--full-history", "--", *paths)
        tips = [update.new for update in self.updates]
        any_does = bool(tips and self._new_commits(tips, *options))
        return [
            update
            for update in self.updates
            if (any_does and (len(tips) == 1 or self._new_commits([update.new], *options)))
            or (
                update.old
                and self.repo.run("diff-tree", "-r", update.old, update.new, "--", *paths)
            )
        ]

    def bases(self, update: Update) -> list[str]:
        """The newest ancestors that the remote has: none for a first push, several for a merge."""
        listed = self._new_commits([update.new], "--boundary")
        edge = [line[1:] for line in listed if line.startswith("-")] if listed else [update.new]
        if len(edge) < 2:
            return edge
        return decode(self.repo.run("merge-base", "--independent", *edge)).split()

    def replaced(self, update: Update) -> str | None:
        """The remote's commit, if the update is forced over it."""
        forced = update.old and self.repo.ask("merge-base", update.old, update.new) != update.old
        return update.old if forced else None
