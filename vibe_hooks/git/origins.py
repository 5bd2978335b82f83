"""Where files and lines came from: which commit wrote them, and in which clone."""

from vibe_hooks.git.repository import Repository, literally


def commit_that_wrote(repo: Repository, commit: str, path: str, line: int) -> str:
    """The commit that last changed a line; `commit` itself if git cannot tell."""
    options = ("--porcelain", "--ignore-revs-file=", f"-L{line},{line}")
    return (repo.ask("blame", *options, commit, "--", path) or commit).split()[0]


def commit_time(repo: Repository, commit: str) -> int:
    return int(repo.ask("log", "-1", "--no-show-signature", "--format=%ct", commit) or 0)


def ever_added(repo: Repository, folder: str) -> list[str]:
    """The files that a commit of any branch added below a folder."""
    options = ("--all", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "-z")
    listing = repo.ask("log", "--no-show-signature", *options, *literally(folder)) or ""
    return [path.strip("\n") for path in listing.split("\0") if path]


def began_in_this_clone(repo: Repository, folder: str) -> bool:
    """Whether a folder was first committed here, or has no other clone to come from."""
    commits = (repo.ask("rev-list", "--all", *literally(folder)) or "").split()
    if not commits or not repo.ask("remote"):
        return True
    moves = repo.ask("log", "--no-show-signature", "--walk-reflogs", "--all", "--format=%H %gs")
    return f"{commits[-1]} commit" in (moves or "")


def work_tree_roots(repo: Repository) -> list[str]:
    lines = (repo.ask("worktree", "list", "--porcelain") or "").splitlines()
    return [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]


def files_git_would_take(repo: Repository) -> set[str]:
    """Those that are tracked, and those that `git add -A` would add."""
    return set(repo.rows("ls-files", "--cached", "--others", "--exclude-standard"))
