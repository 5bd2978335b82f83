"""`learnings`."""

from pathlib import Path

import click

from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.learnings import from_logs, gather
from vibe_hooks.learnings.meaning import download_model, load_encoder
from vibe_hooks.learnings.model import PHASES, Learning
from vibe_hooks.render.learnings import agents_md, learning_json, learning_text, wrapped
from vibe_hooks.render.session import plan_figures
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.sessions.totals import totals
from vibe_hooks.settings import load_settings


def _download(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        show(f"The model is in {download_model()}.")
        ctx.exit()


@subcommand(
    "vibe-hooks learnings --agents-md",
    "vibe-hooks learnings --phase plan",
    'vibe-hooks learnings --relevant "token refresh"',
)
@click.option(
    "--phase",
    type=click.Choice(PHASES, case_sensitive=False),
    help="Show only those for this phase of the work.",
)
@click.option(
    "--relevant",
    "text",
    is_flag=False,
    flag_value="",
    metavar="[TEXT]",
    help="Show only those that bear on TEXT. Without TEXT, put the open session's first.",
)
@click.option("--all", "everything", is_flag=True, help="Also show archived and rare ones.")
@click.option(
    "--logs",
    type=click.Path(exists=True, path_type=Path),
    help="Learn from this agent log, or all below this folder, and from nothing else.",
)
@click.option(
    "--agents-md",
    "for_agents",
    is_flag=True,
    help="Print what agents keep stumbling over, as Markdown to put into AGENTS.md.",
)
@click.option("--dismiss", metavar="ID", help="Archive one until it comes up again.")
@click.option(
    "--download-model",
    is_flag=True,
    expose_value=False,
    callback=_download,
    help="Fetch the model (23 MB) with which --relevant also matches by meaning.",
)
@format_option()
def command(
    phase: str | None,
    text: str | None,
    everything: bool,
    logs: Path | None,
    for_agents: bool,
    dismiss: str | None,
    output_format: str,
) -> None:
    """Show what keeps going wrong, and what has worked. The best established come first."""
    repo = None
    if logs is None:
        repo = repository()
        found = _of_repository(repo, dismiss)
    elif dismiss:
        raise VibeError("--logs changes nothing, so it cannot go with --dismiss.")
    else:
        found = from_logs.learnings_at(logs)
    found = _selected(found, phase, everything)
    if text:
        found = gather.relevant(found, text, load_encoder())
    elif text is not None and repo:
        found = gather.for_session(repo, found)

    if output_format == "json":
        show_json({"learnings": [learning_json(learning) for learning in found]})
    elif dismiss:
        show(f"{dismiss} is archived until it comes up again.")
    elif for_agents:
        _show_for_agents(found)
    else:
        if repo and phase == "plan":
            _show_plan_figures(repo)
        _show_all(found, is_filtered=bool(text or phase))


def _of_repository(repo: Repository, dismiss: str | None) -> list[Learning]:
    settings = load_settings(repo.root)
    from_logs.read_own_logs(repo)
    found = gather.read_learnings(repo, settings)
    if not dismiss:
        return found
    gather.dismiss(repo, found, dismiss)
    return gather.read_learnings(repo, settings)


def _selected(learnings: list[Learning], phase: str | None, everything: bool) -> list[Learning]:
    if phase not in (None, "all"):
        learnings = [each for each in learnings if each.topic.phase in (phase, "all")]
    return [each for each in learnings if everything or each.is_shown]


def _show_for_agents(learnings: list[Learning]) -> None:
    if section := agents_md(learnings):
        show(section)
    else:
        warn("No agent has stumbled over the same thing in two sessions, so there is no note.")


def _show_plan_figures(repo: Repository) -> None:
    plans = totals(read_sessions(repo))
    if plans.plan_accuracy is not None:
        show(wrapped(f"On average, {plan_figures(plans)}.") + "\n")


def _show_all(learnings: list[Learning], is_filtered: bool) -> None:
    if learnings:
        show("\n\n".join(learning_text(learning) for learning in learnings))
    elif is_filtered:
        show("None fits.")
    else:
        show("No learnings yet. They come from spirals, stumbles and errors that recur.")
