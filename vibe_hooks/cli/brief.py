"""`brief`."""

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.learnings.brief import TOKEN_BUDGET, make_brief, tokens
from vibe_hooks.render.learnings import wrapped
from vibe_hooks.settings import load_settings


@subcommand("vibe-hooks brief", "vibe-hooks brief --tokens 300")
@click.option(
    "--tokens",
    "budget",
    type=click.IntRange(100),
    default=TOKEN_BUDGET,
    show_default=True,
    metavar="N",
    help="The most that it may take of an agent's context.",
)
@format_option()
def command(budget: int, output_format: str) -> None:
    """What a new session should know: the state, alerts, learnings and pending seeds."""
    repo = repository()
    brief = make_brief(repo, load_settings(repo.root), budget)
    sections = [
        {"heading": heading, "facts": facts, "left_out": brief.left_out.get(heading, 0)}
        for heading, facts in brief.sections.items()
    ]
    fields = {"text": brief.text, "tokens": tokens(brief.text), "sections": sections}
    show_result(output_format, fields, wrapped(brief.text) or "Nothing to carry over yet.")
