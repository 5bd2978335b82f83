"""What people add to a session: `session error`, `deviate`, `survey` and `rate`."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import click

from vibe_hooks.cli.common import (
    Decorator,
    format_option,
    is_interactive,
    option_set,
    repository,
    show,
    subcommand,
)
from vibe_hooks.cli.session.common import acknowledge, every_session, show_session
from vibe_hooks.cli.session.task import flag_of
from vibe_hooks.errors import VibeError
from vibe_hooks.instruments.scales import RATING_ITEMS, SURVEY_ITEMS, ScaleItem
from vibe_hooks.sessions.notes import add_deviation, add_error, add_note, session_to_judge
from vibe_hooks.sessions.plans.comparison import CHANGED_APPROACH, SKIPPED_STEP
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.store.kinds import SESSION_RATING, SESSION_SURVEY
from vibe_hooks.text import counted


def scale_options(items: Mapping[str, ScaleItem]) -> Decorator:
    """An option for each item, and `--answers` for all of them at once."""
    singly = [
        click.option(
            flag_of(name), type=click.IntRange(item.low, item.high), metavar="N", help=item.question
        )
        for name, item in items.items()
    ]
    return option_set(
        *singly, click.option("--answers", metavar="N,N,...", help="All, in this order.")
    )


def scale_answers(items: Mapping[str, ScaleItem], options: Mapping[str, Any]) -> dict[str, int]:
    """What `scale_options` received; without any, asked for on a terminal."""
    scales = {name: click.IntRange(item.low, item.high) for name, item in items.items()}
    listed = (options["answers"] or "").replace(",", " ").split()
    if listed and len(listed) != len(items):
        raise VibeError(f"--answers needs {len(items)} numbers: {', '.join(items)}.")
    given: dict[str, int] = {}
    for name, word in zip(items, listed, strict=False):
        try:
            given[name] = scales[name](word)
        except click.BadParameter as error:
            raise VibeError(f"--answers, {name}: {error.message}") from None
    given |= {name: options[name] for name in items if options[name] is not None}
    if given:
        return given
    if not is_interactive():
        flags = ", ".join(map(flag_of, items))
        raise VibeError(f"give at least one of {flags}.")
    return {
        name: click.prompt(f"{item.question} {item.low}-{item.high}", type=scales[name], err=True)
        for name, item in items.items()
    }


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
def error_command(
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
    if file:
        file = repo.relative(file) or file
    session = add_error(repo, kind, message, file, resolution)
    errors = counted(len(session.errors), "error")
    resolved = sum(error.resolution is not None for error in session.errors)
    acknowledge(session, output_format, f"Recorded. The session has {errors}, {resolved} resolved.")


@subcommand('vibe-hooks session deviate "Polling, not a webhook" --reason "No public URL"')
@click.argument("description")
@click.option("--reason", metavar="TEXT", help="Why the plan did not hold.")
@click.option("--skipped", is_flag=True, help="A step was left out, not done another way.")
@format_option()
def deviate_command(
    description: str, reason: str | None, skipped: bool, output_format: str
) -> None:
    """Record a departure from the plan that the changed files do not show."""
    if skipped:
        kind = SKIPPED_STEP
    else:
        kind = CHANGED_APPROACH
    session = add_deviation(repository(), kind, description, reason)
    acknowledge(session, output_format, "Recorded.")


@subcommand(
    "vibe-hooks session survey", "vibe-hooks session survey --frustration 7 --concentration 2"
)
@click.option("--id", "name", metavar="ID", help="By default, the last one completed here.")
@scale_options(SURVEY_ITEMS)
@format_option()
def survey_command(name: str | None, output_format: str, **options: Any) -> None:
    """Say how a session felt. `calibrate validate` holds the score against your answers."""
    repo = repository()
    session = session_to_judge(repo, every_session(repo), name)
    session = add_note(repo, session, SESSION_SURVEY, survey=scale_answers(SURVEY_ITEMS, options))
    acknowledge(session, output_format, f"Recorded for session {session.id}.")


@subcommand("vibe-hooks session rate --rater second --spiral-severity 2 --level 2")
@click.option("--id", "name", metavar="ID", help="By default, the last one completed here.")
@click.option("--rater", metavar="NAME", help="Who rates; by default, your git address.")
@scale_options(RATING_ITEMS)
@format_option()
def rate_command(name: str | None, rater: str | None, output_format: str, **options: Any) -> None:
    """Add a reviewer's rating of a session, and show how far the raters agree."""
    from vibe_hooks.instruments.ground_truth import AGREEMENT_TARGET, rater_agreement

    repo = repository()
    session = session_to_judge(repo, every_session(repo), name)
    rater = (rater or repo.own_email() or "reviewer").strip().lower()
    rating = scale_answers(RATING_ITEMS, options)
    session = add_note(repo, session, SESSION_RATING, rater=rater, rating=rating)
    agreement = rater_agreement(each.ratings for each in read_sessions(repo))
    if output_format == "json":
        figures = {item: asdict(kappa) for item, kappa in agreement.items()}
        show_session(session, output_format, agreement=figures)
        return
    show(f"Recorded for session {session.id}.")
    shared = {item: kappa for item, kappa in agreement.items() if kappa.count}
    if shared:
        show(f"Agreement between raters (weighted kappa; the target is {AGREEMENT_TARGET:.2f})")
    for item, kappa in shared.items():
        if kappa.value is None:
            value = "   -"
        else:
            value = f"{kappa.value:.2f}"
        over = counted(kappa.count, "session")
        show(f"  {item.replace('_', ' '):<16} {value:>5} over {over}: {kappa.verdict}")
