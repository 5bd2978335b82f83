"""The `session` group."""

import click

from vibe_hooks.cli.common import examples
from vibe_hooks.cli.lazy import LazyGroup

_SECTIONS = {
    "A session": {
        "start": (
            "session.lifecycle:start_command",
            "Open a session, with a level and a plan if you like.",
        ),
        "status": ("session.lifecycle:status_command", "The open session so far."),
        "error": (
            "session.notes:error_command",
            "Record a failed build or test, or what fixed it.",
        ),
        "deviate": ("session.notes:deviate_command", "Record a departure from the plan."),
        "end": ("session.lifecycle:end_command", "Close it, and see how it went."),
        "abandon": ("session.lifecycle:abandon_command", "Close it without a score."),
    },
    "Looking back": {
        "history": ("session.records:history_command", "List the sessions, or show one."),
        "metrics": (
            "session.records:metrics_command",
            "The latest session's figures, and the totals.",
        ),
    },
    "Instruments of study": {
        "survey": ("session.notes:survey_command", "Say how a session felt."),
        "rate": ("session.notes:rate_command", "Add a reviewer's rating of a session."),
        "export": ("session.records:export_command", "Print anonymous records, as JSON Lines."),
        "import": ("session.records:import_command", "Read exported records."),
    },
}


@click.group(
    "session",
    cls=LazyGroup,
    sections=_SECTIONS,
    epilog=examples("vibe-hooks session start --answers=1,0,-1,0,1", "vibe-hooks session end"),
)
def command() -> None:
    """Start, end and look back on work sessions."""
