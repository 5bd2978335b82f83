"""Searches the tracked files of the work tree."""

from collections.abc import Iterable, Sequence

from vibe_hooks.git.repository import Repository

_PLAIN = ("--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules")


def lines_matching_all(
    repo: Repository, patterns: Sequence[str], globs: Iterable[str]
) -> list[tuple[str, str]]:
    """The path and the text of each line that all these extended regular expressions find."""
    expression = ["-e", patterns[0]]
    for pattern in patterns[1:]:
        expression += ["--and", "-e", pattern]
    found = []
    for row in (repo.ask("grep", "-IzE", *_PLAIN, *expression, "--", *globs) or "").split("\n"):
        path, _, line = row.partition("\0")
        if line:
            found.append((path, line))
    return found
