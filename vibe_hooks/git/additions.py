"""When a file came to be."""

from vibe_hooks.git.repository import Repository


def commit_that_added(repo: Repository, tip: str, path: str) -> str | None:
    """The newest such ancestor of `tip`."""
    options = ("-1", "--format=%H", "--diff-filter=A", "--no-renames", "--no-follow")
    return repo.ask("log", *options, tip, "--", f":(top,literal){path}") or None
