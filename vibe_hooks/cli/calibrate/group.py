"""`calibrate`: how well the advice has matched what happened."""

from dataclasses import asdict

import click
from click.core import ParameterSource

from vibe_hooks.cli.common import examples, format_option, repository, show_result
from vibe_hooks.cli.lazy import LazyGroup
from vibe_hooks.cli.progress import counter
from vibe_hooks.settings import load_settings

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
    """Test the advice against this repository's own history.

    It foresees each past commit's chance of a fix from what was known before it, and compares
    that with what happened. If you have opened sessions, it also shows whether they went as
    their levels expect.
    """
    if context.invoked_subcommand:
        if context.get_parameter_source("output_format") is ParameterSource.COMMANDLINE:
            context.default_map = {context.invoked_subcommand: {"output_format": output_format}}
        return
    from vibe_hooks.instruments.fix_backtest import backtest_fixes
    from vibe_hooks.levels.calibration import calibrate
    from vibe_hooks.render.levels.calibration import backtest_text, calibration_text
    from vibe_hooks.sessions.context import RepoContext
    from vibe_hooks.sessions.gathering import all_sessions
    from vibe_hooks.sessions.samples import as_samples

    repo = repository()
    with counter("commits") as progress:
        source = RepoContext(repo, load_settings(repo.root), progress)
        backtest = backtest_fixes(source.fix_model, source.now)
        levels = calibrate(as_samples(all_sessions(source)))
    fields = {"backtest": asdict(backtest), **asdict(levels)}
    show_result(output_format, fields, f"{backtest_text(backtest)}\n\n{calibration_text(levels)}")
