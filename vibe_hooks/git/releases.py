"""Release tags, the commits that each one shipped first, and reverts."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from vibe_hooks.git.repository import Repository, as_lines, decode

_VERSION = re.compile(r"v\d+|(?:.*[-_/@])?v?\d{1,9}(?:\.\d{1,9}){1,4}", re.IGNORECASE)
_PRE_RELEASE = re.compile(r"\d[-_.]?(?:alpha|beta|rc|dev|pre)", re.IGNORECASE)
_REVERT = re.compile(r"This reverts commit ([0-9a-f]{7,64})")
_LOG = ("log", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--stdin")


class Release(NamedTuple):
    """A release tag, and the commits that it shipped first."""

    tag: str
    time: int  # of the tag; a lightweight one has only its commit's
    commits: Mapping[str, int]  # author times by id


class _Tag(NamedTuple):
    """A tag that names a commit."""

    name: str
    time: int
    commit: str


def read_releases(repo: Repository, pattern: str | None) -> tuple[list[Release], dict[str, str]]:
    """The releases, oldest first, and for each reverted commit its revert.

    Without a glob `pattern`, a release is a tag that ends in a final version number.
    """
    tags = _tags(repo, pattern)
    if not tags:
        return [], {}
    tips = [tag.commit for tag in tags]
    unclaimed = {}
    for record in repo.rows(*_LOG, "--format=%H:%at:%P", stdin=as_lines(tips)):
        commit, time, parents = record.split(":")
        unclaimed[commit] = int(time or 0), parents.split()
    releases = [Release(tag.name, tag.time, _claim(tag.commit, unclaimed)) for tag in tags]
    releases = [release for release in releases if release.commits]
    head = repo.commit_id("HEAD")
    return releases, _reverts(repo, [*tips, head] if head else tips, releases)


def _tags(repo: Repository, pattern: str | None) -> list[_Tag]:
    fields = "%(creatordate:unix) %(refname:strip=2) %(objecttype):%(objectname)"
    listing = repo.run(
        "for-each-ref",
        "--sort=version:refname",
        f"--format={fields} %(*objecttype):%(*objectname)",
        "refs/tags",
    )
    tags = []
    for line in decode(listing).split("\n")[:-1]:
        time, tag, *targets = line.split(" ")
        commits = [name.removeprefix("commit:") for name in targets if name.startswith("commit:")]
        if time and commits and (fnmatchcase(tag, pattern) if pattern else _is_version(tag)):
            tags.append(_Tag(tag, int(time), commits[0]))
    return sorted(tags, key=lambda tag: tag.time)


def _is_version(tag: str) -> bool:
    return bool(_VERSION.fullmatch(tag)) and not _PRE_RELEASE.search(tag)


def _claim(tip: str, unclaimed: dict[str, tuple[int, list[str]]]) -> dict[str, int]:
    """Take out of `unclaimed` all that `tip` reaches."""
    claimed, waiting = {}, [tip]
    while waiting:
        commit = waiting.pop()
        if commit in unclaimed:
            claimed[commit], parents = unclaimed.pop(commit)
            waiting += parents
    return claimed


def _reverts(repo: Repository, tips: list[str], releases: list[Release]) -> dict[str, str]:
    by_prefix: dict[str, list[str]] = {}
    for release in releases:
        for commit in release.commits:
            by_prefix.setdefault(commit[:7], []).append(commit)
    log = repo.rows(
        *_LOG, "--format=%H %B", "-F", "--grep=This reverts commit", stdin=as_lines(tips)
    )
    return {
        commit: record.partition(" ")[0]
        for record in log  # newest first, so the first revert stands
        for named in _REVERT.findall(record)
        for commit in by_prefix.get(named[:7], ())
        if commit.startswith(named)
    }
