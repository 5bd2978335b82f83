"""The four DORA figures, from deployments."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.git.releases import Release

# 1 where more is better.
DIRECTIONS = {
    "deployments_per_week": 1,
    "lead_time_hours": -1,
    "change_failure_rate": -1,
    "time_to_restore_hours": -1,
}


@dataclass(frozen=True)
class Deployment:
    """A release to users. Times are in seconds, and None is unknown."""

    time: float
    lead_times: tuple[float, ...] = ()  # for each change, from commit to deployment
    failed: bool | None = None
    time_to_restore: float | None = None


@dataclass(frozen=True)
class Dora:
    """The figures of a period; None where the deployments do not tell."""

    deployments: int
    deployments_per_week: float | None
    lead_time_hours: float | None  # the median
    change_failure_rate: float | None
    time_to_restore_hours: float | None  # the mean


def figures(deployments: Sequence[Deployment], since: float, until: float) -> Dora:
    """A period of under a day has no frequency."""
    chosen = [each for each in deployments if since <= each.time < until]
    leads = [lead for each in chosen for lead in each.lead_times]
    failures = [each.failed for each in chosen if each.failed is not None]
    restores = [each.time_to_restore for each in chosen if each.time_to_restore is not None]
    days = (until - since) / DAY
    frequency = None
    if deployments and days >= 1:
        frequency = 7 * len(chosen) / days
    return Dora(
        len(chosen),
        frequency,
        median(leads) / HOUR if leads else None,
        fmean(failures) if failures else None,
        fmean(restores) / HOUR if restores else None,
    )


def from_releases(releases: Sequence[Release], reverted_by: dict[str, str]) -> list[Deployment]:
    """A release failed if a commit of it was reverted after it; shipping the reverts restores."""
    shipped = {commit: release for release in releases for commit in release.commits}
    deployments = []
    for release in releases:
        reverts = [reverted_by[commit] for commit in release.commits if commit in reverted_by]
        repairs = [shipped.get(revert) for revert in reverts if revert not in release.commits]
        waits = [max(0, repair.time - release.time) for repair in repairs if repair]
        time_to_restore = None
        if waits and len(waits) == len(repairs):
            time_to_restore = max(waits)
        deployments.append(
            Deployment(
                release.time,
                tuple(max(0, release.time - written) for written in release.commits.values()),
                failed=bool(repairs),
                time_to_restore=time_to_restore,
            )
        )
    return deployments
