"""Single files through history: their diffs with context, and the commits that changed them."""

from collections.abc import Sequence

from vibe_hooks.git.patches import DIFF_SETTINGS, split_files
from vibe_hooks.git.repository import Repository

_DIFF = (
    *DIFF_SETTINGS,
    *("-c", "diff.suppressBlankEmpty=false"),
    *("diff-tree", "--stdin", "--root", "-r", "-p", "-U3", "-M", "--format=%x00%H"),
)


def _literally(paths: Sequence[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def file_diffs(
    repo: Repository, ends: Sequence[tuple[str, str | None]], paths: Sequence[str]
) -> dict[tuple[str, str], bytes]:
    """By commit and path, the hunks between each commit and the one named with it, if any.

    A commit that is gone, as an amended one may be, is left out.
    """
    lines = "".join(" ".join(filter(None, pair)) + "\n" for pair in ends).encode()
    process = repo.start(*_DIFF, "--", *_literally(paths), stdin=lines)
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
    listing = ("rev-list", "--reverse", "--topo-order", "--format=%at %H", tip, "--")
    lines = (repo.ask(*listing, *_literally(paths)) or "").splitlines()
    return [(int(time or 0), id) for time, _, id in (line.partition(" ") for line in lines[1::2])]
