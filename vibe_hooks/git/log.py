"""Lists commits, without their changes."""

from __future__ import annotations

from vibe_hooks.git.commits import Commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from vibe_hooks.git.process import Process
    from vibe_hooks.git.repository import Repository

_LIST = ("rev-list", "--date=raw", "--format=%H%x00%P%x00%aE%x00%ad%x00%ct%x00%s")


def list_commits(
    repo: Repository, revisions: Sequence[str], limit: int | None = None
) -> Iterator[Commit]:
    """Newest first. Git starts at once, and stops when the caller stops reading."""
    count = () if limit is None else (f"--max-count={limit}",)
    return _commits(repo.start(*_LIST, *count, "--end-of-options", *revisions, "--"))


def _commits(process: Process) -> Iterator[Commit]:
    try:
        for line in process.stdout:
            if line.startswith(b"commit "):
                continue
            fields = line[:-1].decode("utf-8", "replace").split("\0", 5)
            id, parents, email, authored, committed, subject = fields
            time, _, zone = authored.partition(" ")
            hours, minutes = divmod(int(zone[1:] or 0), 100)
            offset = (hours * 3600 + minutes * 60) * (-1 if zone[:1] == "-" else 1)
            yield Commit(
                id,
                parents.split(),
                email.lower(),
                int(time or 0),
                offset,
                int(committed or 0),
                subject,
            )
        process.finish()
    finally:
        process.close()


def parents_first(newest_first: Iterable[Commit]) -> list[Commit]:
    """Oldest first, but never before a parent.

    Git's `--topo-order` would walk all of history before it lists the first commit.
    """
    waiting = {commit.id: commit for commit in newest_first}
    ordered = []
    for start in reversed(list(waiting.values())):
        stack = [start]
        while stack:
            early = [waiting[id] for id in stack[-1].parents if id in waiting]
            if early:
                stack += early
            elif waiting.pop((commit := stack.pop()).id, None):
                ordered.append(commit)
    return ordered


class HeadMove:
    """An entry of a reflog: where HEAD went and why, with that commit's date and subject."""

    def __init__(self, line: str) -> None:
        self.commit, time, self.reason, self.subject = line.split("\0", 3)
        self.time = int(time or 0)


def head_moves(repo: Repository, limit: int, head: str = "HEAD") -> Iterator[HeadMove]:
    """The latest first; none if the reflog is off. Git starts at once."""
    process = repo.start("log", "-g", f"-{limit}", "--format=%H%x00%at%x00%gs%x00%s", head, "--")

    def moves() -> Iterator[HeadMove]:
        lines = process.stdout.read().decode("utf-8", "replace").split("\n")
        process.close()
        yield from (HeadMove(line) for line in lines if line)

    return moves()


def is_pushed(repo: Repository, commit: str) -> bool:
    """Whether a remote-tracking branch holds the commit."""
    return repo.ask("rev-list", "-1", commit, "--not", "--remotes", "--") == ""
