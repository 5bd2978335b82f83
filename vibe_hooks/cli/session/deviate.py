"""`session deviate`."""

import click

from vibe_hooks.cli.common import examples, format_option, repository, show
from vibe_hooks.cli.session.common import show_session
from vibe_hooks.sessions.model import Deviation
from vibe_hooks.sessions.notes import add_deviation
from vibe_hooks.sessions.plans.comparison import CHANGED_APPROACH, SKIPPED_STEP


@click.command(
    "deviate",
    epilog=examples('vibe-hooks session deviate "Polling, not a webhook" --reason "No public URL"'),
)
@click.argument("description")
@click.option("--reason", metavar="TEXT", help="Why the plan did not hold.")
@click.option("--skipped", is_flag=True, help="A step was left out, not done another way.")
@format_option()
def command(description: str, reason: str | None, skipped: bool, output_format: str) -> None:
    """Record a departure from the plan that the changed files do not show."""
    kind = SKIPPED_STEP if skipped else CHANGED_APPROACH
    session = add_deviation(repository(), Deviation(kind, description, reason=reason))
    if output_format == "json":
        show_session(session, output_format)
    else:
        show("Recorded.")
