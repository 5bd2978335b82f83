"""`calibrate validate`: whether the advice is any good."""

from dataclasses import asdict

from vibe_hooks.cli.calibrate.dora import deployment_options, read_deployments
from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.cli.session.common import every_session
from vibe_hooks.instruments.validation import validate
from vibe_hooks.render.levels.validation import validation_text
from vibe_hooks.sessions.samples import as_samples


@subcommand("vibe-hooks calibrate validate", "vibe-hooks calibrate validate --csv deployments.csv")
@deployment_options
@format_option()
def command(csv: str | None, tags: str | None, output_format: str) -> None:
    """Test the advice on sessions that it had not seen, and smoothness against ground truth.

    Every figure has its standard error. With too few sessions, nothing is claimed.
    """
    found = validate(as_samples(every_session(repository())), read_deployments(csv, tags))
    show_result(output_format, asdict(found), validation_text(found))
