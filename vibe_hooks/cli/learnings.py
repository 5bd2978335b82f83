"""`learnings`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand
from vibe_hooks.history.agent_logs.spirals import agent_spirals
from vibe_hooks.learnings import gather
from vibe_hooks.learnings.from_agents import keep_logged
from vibe_hooks.learnings.from_history import LOOK_BACK
from vibe_hooks.learnings.meaning import download_model, load_encoder
from vibe_hooks.learnings.model import PHASES
from vibe_hooks.render.learnings import learning_json, learning_text, wrapped
from vibe_hooks.render.session import plan_figures
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.sessions.totals import totals
from vibe_hooks.settings import load_settings


def _download(ctx: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        show(f"The model is in {download_model()}.")
        ctx.exit()


@subcommand("vibe-hooks learnings --phase plan", 'vibe-hooks learnings --relevant "token refresh"')
@click.option("--phase", type=click.Choice(PHASES, case_sensitive=False), help="Only for this.")
@click.option(
    "--relevant",
    "text",
    is_flag=False,
    flag_value="",
    metavar="[TEXT]",
    help="Only those that bear on TEXT. Without it, those for the open session come first.",
)
@click.option("--all", "everything", is_flag=True, help="Also archived ones and single sightings.")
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
    phase: str | None, text: str | None, everything: bool, dismiss: str | None, output_format: str
) -> None:
    """What keeps going wrong, with its evidence and prevention. The surest come first."""
    repo = repository()
    settings = load_settings(repo.root)
    now = clock.now()
    keep_logged(repo, agent_spirals(repo, now - LOOK_BACK), now)
    found = gather.read_learnings(repo, settings)
    if dismiss:
        gather.dismiss(repo, found, dismiss)
        found = gather.read_learnings(repo, settings)
    if phase not in (None, "all"):
        found = [each for each in found if each.topic.phase in (phase, "all")]
    found = [each for each in found if everything or each.is_shown]
    if text is not None:
        found = (
            gather.relevant(found, text, load_encoder())
            if text
            else gather.for_session(repo, found)
        )
    if output_format == "json":
        show_json({"learnings": list(map(learning_json, found))})
        return
    if dismiss:
        show(f"{dismiss} is archived until it comes up again.")
        return
    plans = totals(read_sessions(repo))
    if phase == "plan" and plans.plan_accuracy is not None:
        show(wrapped(f"On average, {plan_figures(plans)}.") + "\n")
    nothing = "No learnings yet. They come from spirals, errors and gaps in plans that recur."
    show("\n\n".join(map(learning_text, found)) or ("None fits." if text or phase else nothing))
