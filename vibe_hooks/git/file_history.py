"""Single files through history: their diffs with context, and the commits that changed them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from vibe_hooks.git.patches import DIFF_SETTINGS, split_files
from vibe_hooks.git.repository import Repository, as_lines, decode, literally

_DIFF = (
    *DIFF_SETTINGS,
    *("-c", "diff.suppressBlankEmpty=false"),
    *("diff-tree", "--stdin", "--root", "-r", "-p", "-U3", "-M", "--format=%x00%H"),
)


class FileDiff(NamedTuple):
    """The hunks of one file, and the name that it had before."""

    old_path: str
    hunks: bytes


def file_diffs(
    repo: Repository, ends: Sequence[tuple[str, str | None]], paths: Sequence[str]
) -> dict[tuple[str, str], FileDiff]:
    """By commit and path, the diff between each commit and the one named with it, else its parent.

    A rename is seen only if `paths` hold both names. A commit that is gone is left out.
    """
    lines = as_lines(" ".join(filter(None, pair)) for pair in ends)
    process = repo.start(*_DIFF, *literally(*paths), stdin=lines)
    entries = (b"\n" + process.stdout.read()).split(b"\n\0")[1:]
    found: dict[tuple[str, str], FileDiff] = {}
    if process.close() and len(ends) > 1:
        for pair in ends:
            found.update(file_diffs(repo, [pair], paths))
        return found
    for entry in entries:
        commit = entry.partition(b"\n")[0].decode("ascii", "replace")
        for path, old_path, *_, text in split_files(entry):
            if text:
                found[commit, path] = FileDiff(old_path, text)
    return found


def out_of_history(repo: Repository, ids: Collection[str]) -> set[str]:
    """The commits that no branch, tag or remote holds, as after an amend, a reset or a squash.

    People amend a commit to take a secret out, so nothing of these may be passed on.
    """
    if not ids:
        return set()
    answers = decode(repo.run("cat-file", "--batch-check", stdin=as_lines(ids))).splitlines()
    present = {answer.split()[0] for answer in answers if " commit " in answer}
    holders = ["--branches", "--tags", "--remotes"]
    if repo.commit_id("HEAD"):
        holders.append("HEAD")
    listed = repo.run("rev-list", "--stdin", "--not", *holders, "--", stdin=as_lines(present))
    return set(ids) - (present - set(decode(listed).split()))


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
