"""`claims promote`."""

import click

from vibe_hooks.cli.claims.edit import file_option, named_claim, opened
from vibe_hooks.cli.common import format_option, is_interactive, show, show_json, subcommand, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.render.claims import JUDGMENTS, promotion_fields, promotion_text, refusal_text
from vibe_hooks.render.findings import brief_text
from vibe_hooks.research.claims.case import KINDS, PromotionOptions, halves
from vibe_hooks.research.claims.promote import Promotion, plan, save
from vibe_hooks.research.closing.plan import update_drafts
from vibe_hooks.research.findings import errors


def pairs(_ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    """For an option whose values are `THIS: THAT`."""
    if not all(all(halves(entry)) for entry in given):
        raise click.BadParameter(f"write it as {option.metavar}")
    return given


@subcommand(
    "vibe-hooks claims promote C-001",
    "vibe-hooks claims promote C-001 --components E=.8,R=.6,C=.6,K=.4,D=1",
    'vibe-hooks claims promote C-001 --searched "PubMed: mulch dries soil"',
)
@click.argument("name", metavar="ID")
@click.option(
    "--components",
    metavar="E=,R=,C=,K=,D=",
    help="Evidence, robustness, concordance, confounder control and directness, each from 0 to 1.",
)
@click.option(
    "--searched",
    metavar='"WHERE: QUERY"',
    multiple=True,
    callback=pairs,
    help="A search for counter-evidence. May be repeated.",
)
@click.option(
    "--tested",
    metavar='"WHAT: RESULT"',
    multiple=True,
    callback=pairs,
    help="An attempt to falsify it, which it survived. May be repeated.",
)
@click.option(
    "--despite",
    metavar='"NAME: WHY"',
    multiple=True,
    callback=pairs,
    help="Why the claim stands although a saved result or a killed claim contradicts it. "
    "May be repeated.",
)
@click.option(
    "--type",
    "kind",
    type=click.Choice(KINDS, case_sensitive=False),
    help="The claim's type, if the ledger gives none of these.",
)
@file_option
@format_option()
def promote(
    name: str,
    components: str | None,
    searched: tuple[str, ...],
    tested: tuple[str, ...],
    despite: tuple[str, ...],
    kind: str | None,
    file: str | None,
    output_format: str,
) -> int:
    """Mark a reviewed claim as verified.

    The figures, files and review are taken from the project, and everything
    else that was tried on the same data is listed. If something stands in the
    way, the command says what, writes nothing and exits with 1.

    It also writes the record that gate D1 checks. If you leave out an option
    that this record needs, the claim is still promoted, and you can run the
    command again to add it.
    """
    said = PromotionOptions(kind, components, searched, tested, despite)
    if is_interactive() and output_format == "text":
        said = _asked(_run(name, said, file, writes=False)[0], said)
    promotion, written = _run(name, said, file, writes=True)
    if output_format == "json":
        show_json(promotion_fields(promotion, written))
    elif errors(promotion.findings):
        show(refusal_text(promotion))
    else:
        show(promotion_text(promotion, written))
        if promotion.findings:
            warn(brief_text(promotion.findings))
    return int(bool(errors(promotion.findings)))


def _run(
    name: str, said: PromotionOptions, file: str | None, *, writes: bool
) -> tuple[Promotion, list[str]]:
    with opened(file) as (notebook, earlier, skip):
        if notebook.alone:
            raise VibeError("a promotion needs a research folder. Run: vibe-hooks research init")
        promotion = plan(
            notebook, earlier, named_claim(notebook.ledger, name, once=True), said, skip
        )
        if not writes or errors(promotion.findings):
            return promotion, []
        written, kept = save(promotion)
        if kept:
            warn(f"To get back the files as they were: vibe-hooks restore {kept}")
        return promotion, written + update_drafts(notebook.project)


def _asked(promotion: Promotion, said: PromotionOptions) -> PromotionOptions:
    """Ask for the judgments that are missing, unless more than they stand in the way."""
    settled_by_them = ("counter-evidence", "claim-schema")
    if any(found.rule not in settled_by_them for found in errors(promotion.findings)):
        return said
    answers: dict[str, list[str]] = {name: [] for name in JUDGMENTS}
    for name in (name for name in promotion.case.missing if name in JUDGMENTS):
        what, form = JUDGMENTS[name]
        question = f"Give {what} as {form} (Enter skips)"
        if answer := click.prompt(question, "", show_default=False, err=True).strip(' "'):
            answers[name].append(answer)
    return PromotionOptions(
        next(iter(answers["type"]), said.type),
        next(iter(answers["components"]), said.components),
        [*said.searched, *answers["searched"]],
        [*said.tested, *answers["tested"]],
        said.despite,
    )
