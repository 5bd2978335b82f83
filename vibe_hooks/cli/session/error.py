"""`session error`."""

import click

from vibe_hooks.cli.common import format_option, repository, subcommand
from vibe_hooks.cli.session.common import acknowledge
from vibe_hooks.errors import VibeError
from vibe_hooks.sessions.notes import add_error
from vibe_hooks.text import counted


@subcommand(
    'vibe-hooks session error --build --file src/a.ts --message "TS2345: wrong type"',
    'vibe-hooks session error --file src/a.ts --resolution "Widened the signature"',
)
@click.argument("text", required=False, metavar="[MESSAGE]")
@click.option("--build", "kind", flag_value="build", help="A build error; the default.")
@click.option("--test", "kind", flag_value="test", help="A test failure.")
@click.option("--file", metavar="PATH", help="The file that it is in.")
@click.option("--message", "-m", metavar="TEXT", help="What the tool said.")
@click.option("--resolution", metavar="TEXT", help="What fixed the latest such error.")
@format_option()
def command(
    text: str | None,
    kind: str | None,
    file: str | None,
    message: str | None,
    resolution: str | None,
    output_format: str,
) -> None:
    """Record a failed build or test in the open session. One that recurs becomes a learning."""
    repo, message = repository(), message or text
    if not (kind or file or message or resolution):
        raise VibeError('say what failed, as in: vibe-hooks session error --test -m "test_login"')
    session = add_error(repo, kind, message, file and (repo.relative(file) or file), resolution)
    errors = counted(len(session.errors), "error")
    resolved = sum(error.resolution is not None for error in session.errors)
    acknowledge(session, output_format, f"Recorded. The session has {errors}, {resolved} resolved.")
