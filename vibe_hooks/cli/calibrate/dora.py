"""`calibrate dora`: the four DORA figures."""

from dataclasses import asdict

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import (
    format_option,
    option_set,
    repository,
    show,
    show_json,
    subcommand,
    time_option,
)
from vibe_hooks.errors import VibeError
from vibe_hooks.git.releases import read_releases
from vibe_hooks.inputs.table import read_table
from vibe_hooks.instruments.dora import Deployment, figures, from_releases
from vibe_hooks.instruments.dora_table import deployments_in
from vibe_hooks.render.levels.dora import dora_text

deployment_options = option_set(
    click.option("--csv", metavar="FILE", help="Read deployments from this table."),
    click.option(
        "--tags", metavar="GLOB", help="The tags that are releases. Default: version numbers."
    ),
)


def read_deployments(csv: str | None, tags: str | None) -> list[Deployment]:
    if csv is None:
        return from_releases(*read_releases(repository(), tags))
    if tags is not None:
        raise VibeError("deployments come from --csv or from --tags. Give one of them.")
    return deployments_in(read_table(csv), clock.now())


@subcommand(
    "vibe-hooks calibrate dora --since '3 months ago'",
    "vibe-hooks calibrate dora --csv deployments.csv",
)
@deployment_options
@click.option("--since", metavar="TIME", help="Default: the first deployment.")
@click.option("--until", metavar="TIME", help="Default: now, or a table's last deployment.")
@format_option()
def command(
    csv: str | None, tags: str | None, since: str | None, until: str | None, output_format: str
) -> None:
    """Deployment frequency, lead time, change failure rate and time to restore.

    A release tag is a deployment, which failed if one of its commits was reverted later.
    """
    deployments = read_deployments(csv, tags)
    times = [deployment.time for deployment in deployments] or [clock.now()]
    # A table may be an old export, and the time since then says nothing.
    if csv:
        last = max(times)
    else:
        last = max(*times, clock.now())
    if until:
        end = time_option("--until", until, clock.now())
    else:
        end = last + 1
    if since:
        start = time_option("--since", since, clock.now())
    else:
        start = min(*times, end)
    if since and until and start > end:
        raise VibeError("--since is after --until. Swap them.")
    found, period = figures(deployments, start, end), (clock.iso(start), clock.iso(max(start, end)))
    if output_format == "json":
        source = "csv" if csv else "tags"
        show_json({"source": source, "since": period[0], "until": period[1], **asdict(found)})
    elif deployments or csv:
        show(dora_text(found, csv or "release tags", period))
    else:
        show("No release tags. Name them with --tags GLOB, or give a table with --csv FILE.")
