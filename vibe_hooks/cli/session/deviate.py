"""`session deviate`."""

import click

from vibe_hooks.cli.common import format_option, repository, subcommand
from vibe_hooks.cli.session.common import acknowledge
from vibe_hooks.sessions.lifecycle import require_open
from vibe_hooks.sessions.notes import add_note
from vibe_hooks.sessions.plans.comparison import CHANGED_APPROACH, SKIPPED_STEP
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.store.kinds import SESSION_DEVIATION


@subcommand('vibe-hooks session deviate "Polling, not a webhook" --reason "No public URL"')
@click.argument("description")
@click.option("--reason", metavar="TEXT", help="Why the plan did not hold.")
@click.option("--skipped", is_flag=True, help="A step was left out, not done another way.")
@format_option()
def command(description: str, reason: str | None, skipped: bool, output_format: str) -> None:
    """Record a departure from the plan that the changed files do not show."""
    repo, kind = repository(), SKIPPED_STEP if skipped else CHANGED_APPROACH
    fields = {"type": kind, "description": description, "path": None, "reason": reason}
    session = add_note(repo, require_open(repo, read_sessions(repo)), SESSION_DEVIATION, **fields)
    acknowledge(session, output_format, "Recorded.")
