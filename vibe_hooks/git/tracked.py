"""Which files git knows in a work tree."""

from collections.abc import Iterator

from vibe_hooks.git.repository import Repository, decode


def tracked_files(repo: Repository) -> list[str]:
    return decode(repo.run("ls-files", "-z")).split("\0")[:-1]


def uncommitted_paths(repo: Repository) -> list[str]:
    rows = (repo.ask("status", "--porcelain", "-z", "--no-renames") or "").split("\0")[:-1]
    return [row[3:] for row in rows]


def lines_matching(repo: Repository, pattern: str) -> Iterator[tuple[str, str]]:
    """The path and the text of each tracked line that an extended regular expression finds."""
    plain = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules")
    for row in (repo.ask("grep", "-IzE", *plain, "-e", pattern) or "").split("\n"):
        path, _, line = row.partition("\0")
        yield path, line
