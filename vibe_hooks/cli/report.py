"""`report`."""

import gc
import io
import math
import os
import sys
from dataclasses import replace
from pathlib import Path

import click
from click.core import ParameterSource

from vibe_hooks import clock
from vibe_hooks.cli.common import (
    format_option,
    json_document,
    repository,
    subcommand,
    time_option,
    wants_colour,
    warn,
)
from vibe_hooks.cli.progress import counter
from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Progress
from vibe_hooks.report.figures import Report, compute
from vibe_hooks.report.material import read_material
from vibe_hooks.report.scope import WEEK, Scope
from vibe_hooks.settings import load_settings

_BY_SUFFIX = {".html": "html", ".htm": "html", ".md": "markdown", ".json": "json"}


def _threshold(_context: click.Context, _option: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = -1
    if text.endswith("%"):
        value /= 100
    if not 0 <= value <= 1:
        raise click.BadParameter(f"{text!r} is no score. A score runs from 0 to 1: write 0.7.")
    return value


@subcommand(
    "vibe-hooks report",
    "vibe-hooks report --all-repos",
    "vibe-hooks report --since '30 days ago' --format html --output report.html",
    "vibe-hooks report main..HEAD --all-authors --format markdown",
    "vibe-hooks report main..HEAD --all-authors --fail-under 0.5",
)
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option("--since", metavar="TIME", help="Start of the period. Default: 7 days ago.")
@click.option("--until", metavar="TIME", help="End of the period. Later work is ignored.")
@click.option("--author", metavar="EMAIL", help="This author's commits instead of yours.")
@click.option("--all-authors", is_flag=True, help="The team as a whole. Names and ranks nobody.")
@click.option(
    "--path", "paths", metavar="GLOB", multiple=True, help="Only these files. Repeatable."
)
@click.option("--all-repos", is_flag=True, help="Every repository that has or had the hooks.")
@click.option("--details", is_flag=True, help="In text, add the Vibe Score, stretches and files.")
@format_option("markdown", "html")
@click.option("--output", "-o", metavar="FILE", help="Write to FILE; its suffix implies a format.")
@click.option(
    "--fail-under",
    metavar="SCORE",
    callback=_threshold,
    help="Exit 1 below this Vibe Score (0 to 1), and 2 if it cannot be judged.",
)
@click.pass_context
def command(
    ctx: click.Context,
    revisions: str | None,
    since: str | None,
    until: str | None,
    author: str | None,
    all_authors: bool,
    paths: tuple[str, ...],
    all_repos: bool,
    details: bool,
    output_format: str,
    output: str | None,
    fail_under: float | None,
) -> None:
    """Show how the week went, where time was lost, and what to do differently.

    By default it covers your own last 7 days, on any local branch. A RANGE such as main..HEAD
    covers all its commits.
    """
    if author and all_authors:
        raise click.UsageError("give either --author or --all-authors.")
    if revisions and all_repos:
        raise click.UsageError("a RANGE is of one repository. With --all-repos, give --since.")
    start, now = _period(since, until, has_range=bool(revisions))
    is_own = not (author or all_authors)
    scope = Scope(now, start, revisions or None, author, is_own, paths, all_repos)
    gc.disable()  # a long history is millions of objects, and none of them is in a cycle
    ctx.call_on_close(gc.enable)
    with counter("commits") as progress:
        if all_repos:
            report = _of_all(scope, progress)
        else:
            report = _of_one(repository(), scope, progress)
    if output == "-":
        output = None
    if output and ctx.get_parameter_source("output_format") is ParameterSource.DEFAULT:
        output_format = _BY_SUFFIX.get(os.path.splitext(output)[1].lower(), "text")
    detailed = details or fail_under is not None
    _deliver(_rendered(report, output_format, output, detailed), output_format, output)
    if fail_under is not None:
        ctx.exit(_verdict(report, fail_under))


def _period(since: str | None, until: str | None, has_range: bool) -> tuple[float | None, float]:
    now = clock.now()
    if until is not None:
        now = time_option("--until", until, now)
    if since is None and has_range:
        return None, now
    if since is None:
        return now - WEEK, now
    start = time_option("--since", since, now)
    if start > now:
        raise VibeError(f"--since ({clock.iso(start)}) lies after the end ({clock.iso(now)}).")
    return start, now


def _of_one(repo: Repository, scope: Scope, progress: Progress) -> Report:
    own = repo.own_email()
    if scope.own and own is None:
        warn("Git does not know your address (user.email), so this report is of all authors.")
    author = None
    if scope.own:
        author = own
    elif scope.author:
        author = repo.mapped_email(scope.author)
    globs = tuple(_from_top(repo, path) for path in scope.paths)
    scope = replace(scope, author=author, own=bool(own) and author == own, paths=globs)
    material = read_material(repo, load_settings(repo.root), scope, progress)
    return compute(material, scope)


def _of_all(scope: Scope, progress: Progress) -> Report:
    from vibe_hooks.report.pooling import read_pooled

    return compute(read_pooled(scope, progress), scope)


def _from_top(repo: Repository, glob: str) -> str:
    """A path that exists here is taken from here; any other glob from the top."""
    if repo.bare or not os.path.lexists(glob):
        return glob
    return repo.relative(glob) or glob


def _rendered(report: Report, output_format: str, output: str | None, detailed: bool) -> str:
    if output_format == "json":
        from vibe_hooks.render.report.fields import report_fields

        return json_document(report_fields(report))
    if output_format == "markdown":
        from vibe_hooks.render.report.markdown import report_markdown

        return report_markdown(report)
    if output_format == "html":
        from vibe_hooks.render.html.page import report_html
        from vibe_hooks.report.extras import read_extras

        extras = read_extras(report)
        has_hook = bool(extras.judgement) and _runs_push_hook(report.workplaces[0].repo)
        return report_html(report, extras, has_push_hook=has_hook)
    from vibe_hooks.render.report.text import report_text

    text = report_text(report, detailed=detailed)
    if output or not wants_colour():
        return click.unstyle(text)
    return text


def _runs_push_hook(repo: Repository) -> bool:
    from vibe_hooks.install.hook_checks import check_hooks

    return any(check.id == "pre-push" and check.status == "ok" for check in check_hooks(repo))


def _deliver(document: str, output_format: str, output: str | None) -> None:
    """Only text follows the terminal's encoding; a document is UTF-8 wherever it goes."""
    if output is None:
        if output_format != "text" and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        click.echo(document)
        return
    content = f"{document}\n".encode("utf-8", "backslashreplace")
    if os.path.exists(output) and not os.path.isfile(output):  # such as a named pipe
        Path(output).write_bytes(content)
    else:
        write_atomically(os.path.realpath(output), content, durable=False)
    warn(f"Wrote {output}")


def _verdict(report: Report, floor: float) -> int:
    spoiled = next((notice for notice in report.notices if notice.spoils_score), None)
    value = report.score.value
    if spoiled:
        message = f"--fail-under cannot be judged. {spoiled.message}"
        if spoiled.command:
            message += f" Run: {spoiled.command}"
        raise VibeError(message)
    if value is None:
        cause = "there are no commits to score"
        if report.commits:
            cause = "no metric has data"
        if any(notice.kind == "shallow-baseline" for notice in report.notices):
            cause += " in this shallow clone"
        if floor:
            raise VibeError(f"--fail-under cannot be judged: {cause}.")
        warn(f"There is no score, as {cause}; none could be under 0.")
    elif round(value, 9) < floor:
        shown = math.floor(round(value, 9) * 1000) / 1000  # rounding could make it reach the limit
        warn(f"vibe-hooks: the Vibe Score, {shown:.3f}, is under {floor:g}.")
        return 1
    return 0
