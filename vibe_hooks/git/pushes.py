"""The refs of a push, as git or pre-commit names them, and how each relates to the remote."""

from __future__ import annotations

from vibe_hooks.errors import GitError, VibeError
from vibe_hooks.git.repository import Repository, as_lines, decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

# By the length of an id: SHA-1 and SHA-256.
_EMPTY_TREES = {
    40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


def empty_tree(commit: str) -> str:
    """The id of the tree without files, in the repository of this commit."""
    return _EMPTY_TREES[len(commit)]


class Update:
    """One ref of a push, which moves from `old` to `new`. `old` is empty if new or unknown here."""

    def __init__(self, ref: str, new: str, old: str) -> None:
        self.ref = ref
        self.new = new
        self.old = old

    @property
    def is_tag(self) -> bool:
        return self.ref.startswith("refs/tags/")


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
    """Refs on their way to a remote. However many they are, it starts only a few gits.

    `updates` have commit ids: a tag on a blob or a tree, or a deletion, is none of them. `known`
    are the commits that the remote has, if they are not to be taken from its tracking refs.
    """

    def __init__(
        self,
        repo: Repository,
        remote: str,
        updates: Sequence[Update],
        known: Sequence[str] | None = None,
    ) -> None:
        self.repo = repo
        self.remote = remote
        self.updates = self._resolved([update for update in updates if update.new.strip("0")])
        olds = [update.old for update in self.updates if update.old]
        self._edges = self._walk([*olds, *(self._tracked() if known is None else known)])
        self._independent: dict[frozenset[str], list[str]] = {}

    def _resolved(self, updates: Sequence[Update]) -> list[Update]:
        asked = as_lines(f"{name}^{{}}" for u in updates for name in (u.new, u.old or u.new))
        answers = decode(self.repo.run("cat-file", "--batch-check", stdin=asked)).splitlines()
        resolved = []
        for update, new, old in zip(updates, answers[::2], answers[1::2], strict=True):
            if new.endswith((" missing", " ambiguous")):
                raise GitError(f"git cannot find {update.new}, which is being pushed.")
            if " commit " in new:
                had = old.split()[0] if update.old and " commit " in old else ""
                resolved.append(Update(update.ref, new.split()[0], had))
        return resolved

    def _tracked(self) -> list[str]:
        """What the remote is known to have. Of a URL or a new remote: what any remote has."""
        listing = self.repo.run("for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes")
        refs = [line.split(" ", 1) for line in decode(listing).splitlines()]
        own = [commit for commit, name in refs if name.startswith(f"refs/remotes/{self.remote}/")]
        return own or [commit for commit, _ in refs]

    def _walk(self, known: Sequence[str]) -> dict[str, frozenset[str]]:
        """For each commit that the remote lacks, those where its history meets the remote's."""
        tips = [update.new for update in self.updates]
        if not known or not tips:
            return dict.fromkeys(tips, frozenset())
        asked = as_lines([*tips, *(f"^{commit}" for commit in known)])
        walk = ("rev-list", "--stdin", "--parents", "--topo-order", "--reverse")
        edges: dict[str, frozenset[str]] = {}
        for line in decode(self.repo.run(*walk, stdin=asked)).splitlines():
            commit, *parents = line.split()
            inherited = [edges.get(parent, frozenset([parent])) for parent in parents]
            edges[commit] = inherited[0] if len(parents) == 1 else frozenset().union(*inherited)
        return edges

    def is_to_a_named_remote(self) -> bool:
        """Of a URL, git keeps no record of what it has."""
        return not self.remote or self.remote in decode(self.repo.run("remote")).splitlines()

    def has_news(self, update: Update) -> bool:
        return update.new in self._edges

    def _edge(self, update: Update) -> frozenset[str]:
        return self._edges.get(update.new, frozenset([update.new]))

    def bases(self, update: Update) -> list[str]:
        """The newest ancestors that the remote has: none for a first push, several for a merge."""
        edge = self._edge(update)
        if len(edge) < 2:
            return list(edge)
        if edge not in self._independent:
            found = self.repo.run("merge-base", "--independent", *sorted(edge))
            self._independent[edge] = decode(found).split()
        return self._independent[edge]

    def fork(self, update: Update) -> str | None:
        """Where the bases of a merge parted."""
        bases = self.bases(update)
        return self.repo.ask("merge-base", "--octopus", *bases) if bases[1:] else None

    def replaced(self, update: Update) -> str | None:
        """The remote's commit, if the update is forced over it."""
        if not update.old or update.old in self._edge(update):
            return None
        return None if self.repo.is_ancestor(update.old, update.new) else update.old

    def fingerprints(self, *paths: str) -> dict[str, int]:
        """A number for what each commit of the push, old and new, holds at these paths; 0: nothing.

        Each is compared with the one before, so that git passes over all that they share.
        """
        named = (c for u in self.updates for c in (u.new, u.old, *self._edge(u)) if c)
        commits = list(dict.fromkeys(named))
        if not commits:
            return {}
        diff = ("diff-tree", "-r", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
        first = self.repo.start(*diff, empty_tree(commits[0]), commits[0], "--", *paths)
        pairs = as_lines(f"{commits[at]} {commits[at - 1]}" for at in range(1, len(commits)))
        rest = self.repo.run(*diff, "--stdin", "--always", "--", *paths, stdin=pairs)
        fields = iter([commits[0], *decode(first.output() + rest).split("\0")[:-1]])
        found: dict[str, int] = {}
        commit, fingerprint = commits[0], 0
        for field in fields:
            if field.startswith(":"):
                path, blobs = next(fields), field.split()[2:4]
                for blob in blobs:
                    fingerprint ^= hash((path, blob)) if blob.strip("0") else 0
            else:
                commit = field
            found[commit] = fingerprint
        return found


def next_push(repo: Repository, revision: str = "HEAD") -> Push:
    """What pushing `revision` to the current branch's remote would bring, by force if need be."""
    branch = repo.ask("symbolic-ref", "-q", "--short", "HEAD")
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    remote = next(filter(None, map(repo.config, keys)), "")
    commit = repo.commit_id(revision)
    if not commit:
        return Push(repo, remote, [])
    if not branch or revision != "HEAD":
        return Push(repo, remote, [Update(revision, commit, "")])
    # Git shows the hook the remote's commit too, and a forced push may take a claim back.
    old = repo.commit_id("@{push}") or repo.commit_id(f"refs/remotes/{remote or 'origin'}/{branch}")
    return Push(repo, remote, [Update(branch, commit, old or "")])
