"""The commits that a version is compared with: forks, merges, and a file's changes."""

from vibe_hooks.git.repository import Repository, ids_in, literally

_MOST_CHANGES = 20


def fork_of(repo: Repository, *commits: str) -> str | None:
    return repo.ask("merge-base", "--octopus", *commits)


def head_of(repo: Repository) -> str | None:
    """None before the first commit."""
    return repo.ask("rev-parse", "-q", "--verify", "HEAD")


def merge_heads(repo: Repository) -> list[str]:
    """What is being merged into HEAD."""
    return ids_in(repo.git_dir, "MERGE_HEAD")


def last_commit_time(repo: Repository) -> int:
    return int(repo.ask("log", "-1", "--format=%ct") or 0)


def commit_that_added(repo: Repository, tip: str, path: str) -> str | None:
    """The newest such ancestor of `tip`."""
    return next(iter(_log(repo, path, "-1", "--format=%H", "--diff-filter=A", tip)), None)


def commits_before_changes(repo: Repository, base: str, tip: str, path: str) -> list[str]:
    """The parent of each of the last commits since `base` that changed the file."""
    return _log(repo, path, f"-{_MOST_CHANGES}", "--format=%P", "--no-merges", f"{base}..{tip}")


def _log(repo: Repository, path: str, *options: str) -> list[str]:
    found = repo.ask("log", "--no-renames", "--no-follow", *options, *literally(path))
    return (found or "").split()
