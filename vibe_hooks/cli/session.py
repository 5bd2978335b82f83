"""The `session` group."""

import click

from vibe_hooks.cli.common import examples
from vibe_hooks.cli.lazy import LazyGroup

_SECTIONS = {
    "A session": {
        "start": ("session_start", "Open a session, with a level and a plan if you like."),
        "status": ("session_status", "The open session so far."),
        "error": ("session_error", "Record a failed build or test, or what fixed it."),
        "deviate": ("session_deviate", "Record a departure from the plan."),
        "end": ("session_end", "Close it, and see how it went."),
        "abandon": ("session_abandon", "Close it without a score."),
    },
    "Looking back": {
        "history": ("session_history", "List the sessions, or show one."),
        "metrics": ("session_metrics", "The latest session's figures, and the totals."),
        "survey": ("session_survey", "Say how a session felt."),
        "rate": ("session_rate", "Add a reviewer's rating of a session."),
    },
    "Sharing": {
        "export": ("session_export", "Print anonymous records, as JSON Lines."),
        "import": ("session_import", "Read exported records."),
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
