"""The `session` group."""

import click

from vibe_hooks.cli.common import examples
from vibe_hooks.cli.lazy import LazyGroup

_SECTIONS = {
    "A session": {
        "start": ("session.start", "Open a session, with a level and a plan if you like."),
        "status": ("session.status", "The open session so far."),
        "error": ("session.error", "Record a failed build or test, or what fixed it."),
        "deviate": ("session.deviate", "Record a departure from the plan."),
        "end": ("session.end", "Close it, and see how it went."),
        "abandon": ("session.abandon", "Close it without a score."),
    },
    "Looking back": {
        "history": ("session.history", "List the sessions, or show one."),
        "metrics": ("session.metrics", "The latest session's figures, and the totals."),
    },
    "Instruments of study": {
        "survey": ("session.survey", "Say how a session felt."),
        "rate": ("session.rate", "Add a reviewer's rating of a session."),
        "export": ("session.export", "Print anonymous records, as JSON Lines."),
        "import": ("session.import_", "Read exported records."),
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
