"""Which files git knows in a work tree."""

from vibe_hooks.git.repository import Repository, decode


def tracked_files(repo: Repository) -> list[str]:
    return decode(repo.run("ls-files", "-z")).split("\0")[:-1]


def uncommitted_paths(repo: Repository) -> list[str]:
    rows = (repo.ask("status", "--porcelain", "-z", "--no-renames") or "").split("\0")[:-1]
    return [row[3:] for row in rows]
