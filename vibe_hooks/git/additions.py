"""When a file came to be, and when it changed."""

from vibe_hooks.git.repository import Repository

_MOST_CHANGES = 20


def commit_that_added(repo: Repository, tip: str, path: str) -> str | None:
    """The newest such ancestor of `tip`."""
    return next(iter(_log(repo, path, "-1", "--format=%H", "--diff-filter=A", tip)), None)


def commits_before_changes(repo: Repository, base: str, tip: str, path: str) -> list[str]:
    """The parent of each of the last commits since `base` that changed the file."""
    return _log(repo, path, f"-{_MOST_CHANGES}", "--format=%P", "--no-merges", f"{base}..{tip}")


def _log(repo: Repository, path: str, *options: str) -> list[str]:
    found = repo.ask("log", "--no-renames", "--no-follow", *options, "--", f":(top,literal){path}")
    return (found or "").split()
