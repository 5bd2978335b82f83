"""`calibrate`: how well the levels have matched the scores, and its subcommands."""

from dataclasses import asdict

import click
from click.core import ParameterSource

from vibe_hooks.cli.common import examples, format_option, repository, show_result
from vibe_hooks.cli.lazy import LazyGroup

_SECTIONS = {
    "Commands": {
        "validate": ("calibrate.validate", "Test the advice on sessions that it had not seen."),
        "dora": ("calibrate.dora", "DORA figures, from tags and reverts or from a CSV."),
        "retros": ("calibrate.retros", "Judge a spec-quality threshold by retrospectives."),
    }
}


@click.group(
    "calibrate",
    cls=LazyGroup,
    sections=_SECTIONS,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND]",
    epilog=examples("vibe-hooks calibrate", "vibe-hooks calibrate validate"),
)
@format_option()
@click.pass_context
def command(context: click.Context, output_format: str) -> None:
    """Compare sessions' smoothness with what their levels expect, and show the score weights."""
    if context.invoked_subcommand:
        if context.get_parameter_source("output_format") is ParameterSource.COMMANDLINE:
            context.default_map = {context.invoked_subcommand: {"output_format": output_format}}
        return
    from vibe_hooks.cli.session.common import every_session
    from vibe_hooks.levels.calibration import calibrate
    from vibe_hooks.render.levels.calibration import calibration_text
    from vibe_hooks.sessions.samples import as_samples

    found = calibrate(as_samples(every_session(repository())))
    show_result(output_format, asdict(found), calibration_text(found))
