"""Single files through history: their diffs with context, and the commits that changed them."""

from collections.abc import Sequence

from vibe_hooks.git.patches import DIFF_SETTINGS, split_files
from vibe_hooks.git.repository import Repository, as_lines, decode, literally

_DIFF = (
    *DIFF_SETTINGS,
    *("-c", "diff.suppressBlankEmpty=false"),
    *("diff-tree", "--stdin", "--root", "-r", "-p", "-U3", "-M", "--format=%x00%H"),
)


def file_diffs(
    repo: Repository, ends: Sequence[tuple[str, str | None]], paths: Sequence[str]
) -> dict[tuple[str, str], bytes]:
    """By commit and path, the hunks between each commit and the one named with it, if any.

    A commit that is gone, as an amended one may be, is left out.
    """
    lines = as_lines(" ".join(filter(None, pair)) for pair in ends)
    process = repo.start(*_DIFF, *literally(*paths), stdin=lines)
    entries = (b"\n" + process.stdout.read()).split(b"\n\0")[1:]
    if process.close() and len(ends) > 1:
        return {key: text for pair in ends for key, text in file_diffs(repo, [pair], paths).items()}
    return {
        (entry.partition(b"\n")[0].decode("ascii", "replace"), path): text
        for entry in entries
        for path, *_, text in split_files(entry)
        if text
    }


def changes_to(repo: Repository, tip: str, paths: Sequence[str]) -> list[tuple[int, str]]:
    """The author date and id of each commit up to `tip` that changed these files, oldest first."""
    listing = ("rev-list", "--reverse", "--topo-order", "--format=%at %H", tip)
    lines = (repo.ask(*listing, *literally(*paths)) or "").splitlines()
    return [(int(time or 0), id) for time, _, id in (line.partition(" ") for line in lines[1::2])]


def commits_touching(repo: Repository, base: str, paths: Sequence[str]) -> list[str]:
    """The commits since `base` that change one of these files, newest first."""
    args = ("rev-list", "--no-merges", "--full-history", f"{base}..HEAD", *literally(*paths))
    return decode(repo.run(*args)).split()


def oldest_touch(repo: Repository, path: str, limit: int) -> int | None:
    """The date of the oldest of a file's latest commits, through renames; None if it has none."""
    args = ("log", f"-{limit}", "--root", "--format=%at")
    pathspec = literally(path)
    # Following compares contents, which a partial clone may lack.
    dates = repo.ask(*args, "--follow", *pathspec) or repo.ask(*args, "--no-follow", *pathspec)
    return min(map(int, dates.split())) if dates else None
