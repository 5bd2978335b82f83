"""`research harness`."""

from typing import Any

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.cli.research.harness_effects import judge_given
from vibe_hooks.research.data.verdict import LEVELS

_LISTS = ("--adjust", "--categorical", "--numeric")
_OF_A_TABLE = ("exposure", "outcome", "adjust", "categorical", "numeric", "cluster", "decimal")


class _WithColumnLists(click.Command):
    """Lets `--adjust age site` stand for `--adjust age --adjust site`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled_out: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                option = word.partition("=")[0]
            elif option in _LISTS and spelled_out[-1] != option:
                spelled_out.append(option)
            spelled_out.append(word)
        return super().parse_args(ctx, spelled_out)


@subcommand(
    "vibe-hooks research harness --data study.csv --exposure dose --outcome pain --adjust age",
    "vibe-hooks research harness --data trial.csv --exposure arm --outcome pain --randomised",
    "vibe-hooks research harness --repeat C-001",
    "vibe-hooks research harness 0.42 0.35 -0.08",
    "vibe-hooks research harness --ratio --raw 2.3 --conditioned 1.9 --matched 1.8",
    cls=_WithColumnLists,
    context_settings={"ignore_unknown_options": True},  # so that -0.2 is a number
)
@click.argument("given", metavar="[RAW CONDITIONED MATCHED | FILE | CLAIM]", nargs=-1)
@click.option("--data", metavar="FILE", help="Estimate the effects from this CSV.")
@click.option("--exposure", metavar="COLUMN", help="The supposed cause: numbers or two categories.")
@click.option("--outcome", metavar="COLUMN", help="What it changes: numbers or two categories.")
@click.option("--adjust", metavar="COLUMN...", multiple=True, help="The confounders.")
@click.option("--categorical", metavar="COLUMN...", multiple=True, help="Its numbers are codes.")
@click.option("--numeric", metavar="COLUMN...", multiple=True, help="Its numbers are quantities.")
@click.option("--cluster", metavar="COLUMN", help="The subject or site that a row belongs to.")
@click.option("--independent", is_flag=True, help="No two rows share a subject or a site.")
@click.option(
    "--randomised",
    "--randomized",
    is_flag=True,
    help="The exposure was assigned at random, so no --adjust is needed.",
)
@click.option(
    "--about",
    type=click.Choice(["raw", "adjusted"], case_sensitive=False),
    default="raw",
    help="The effect that you claim.  [default: raw]",
)
@click.option(
    "--decimal",
    type=click.Choice(["point", "comma"], case_sensitive=False),
    help="The decimal mark of a column that does not show it.",
)
@click.option("--claim", metavar="TEXT", help="Add this claim, with the result as its evidence.")
@click.option("--no-save", is_flag=True, help="Do not keep the result in the project.")
@click.option("--repeat", metavar="FILE|CLAIM", help="Compute a saved result again, in its place.")
@click.option("--raw", metavar="EFFECT", help="The effect with nothing controlled.")
@click.option("--conditioned", metavar="EFFECT", help="The effect adjusted for the confounders.")
@click.option("--matched", metavar="EFFECT", help="The effect in matched groups.")
@click.option(
    "--ratio/--difference",
    default=None,
    help="Whether the given effects are ratios, such as odds ratios, where 1 is no effect.",
)
@format_option()
def command(
    given: tuple[str, ...],
    data: str | None,
    claim: str | None,
    no_save: bool,
    repeat: str | None,
    ratio: bool | None,
    output_format: str,
    **options: Any,
) -> int:
    """Test whether an effect survives its confounders.

    With --data, it estimates the raw, conditioned and matched effect from a
    table, and saves them as evidence. Otherwise it judges three effects that
    you already have. The verdict is ARTIFACT if the direction changes,
    CONFOUNDED if over half of the effect is lost, INCONCLUSIVE if it cannot be
    told from none, and otherwise ROBUST. Only ROBUST exits with 0.
    """
    for word in given:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    if claim is not None and (no_save or not claim.strip()):
        raise click.UsageError("--claim needs a text, and a result that is saved.")
    named = [options.pop(level) for level in LEVELS]
    has_effects = bool(given) or any(named) or ratio is not None
    has_table = bool(data or claim) or any(options[name] for name in _OF_A_TABLE)
    if repeat:
        from vibe_hooks.cli.research.harness_table import repeat_analysis

        has_design = options["randomised"] or options["independent"] or options["about"] != "raw"
        if has_effects or has_table or has_design:
            raise click.UsageError("--repeat takes its table and options from the saved result.")
        fields, text = repeat_analysis(repeat, save=not no_save)
    elif has_table:
        from vibe_hooks.cli.research.harness_table import analyse_table

        if has_effects or not (data and options["exposure"] and options["outcome"]):
            raise click.UsageError("Give --data, --exposure and --outcome, and no effect.")
        fields, text = analyse_table(data, options, claim, save=not no_save)
    else:
        fields, text = judge_given(given, named, ratio, options["about"], options["randomised"])
    show_result(output_format, fields, text)
    return int(fields["verdict"] != "ROBUST")
