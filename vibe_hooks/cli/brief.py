"""`brief`."""

from dataclasses import replace

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.learnings.brief import TOKEN_BUDGET, make_brief, room_for_note, tokens
from vibe_hooks.render.learnings import wrapped
from vibe_hooks.render.note import current_note
from vibe_hooks.settings import load_settings


@subcommand("vibe-hooks brief", "vibe-hooks brief --tokens 300")
@click.option(
    "--tokens",
    "budget",
    type=click.IntRange(100),
    default=TOKEN_BUDGET,
    show_default=True,
    metavar="N",
    help="The most tokens that it may take of an agent's context.",
)
@format_option()
def command(budget: int, output_format: str) -> None:
    """Show what a new session should know: what was tried, the state, alerts and learnings."""
    repo = repository()
    settings = load_settings(repo.root)
    note = current_note(repo, settings, clock.now(), room_for_note(budget))
    brief = make_brief(repo, settings, budget, note=note)
    sections = [
        {"heading": heading, "facts": facts, "left_out": brief.left_out.get(heading, 0)}
        for heading, facts in brief.sections.items()
    ]
    fields = {
        "text": brief.text,
        "tokens": tokens(brief.text),
        "note": brief.note or None,
        "sections": sections,
    }
    # The note holds diffs, which must keep their lines.
    facts = wrapped(replace(brief, note="").text)
    text = "\n".join(part for part in (brief.note, facts) if part)
    show_result(output_format, fields, text or "Nothing to carry over yet.")
