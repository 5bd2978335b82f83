"""`research sync`."""

import math
from collections.abc import Iterator

import click

from vibe_hooks.cli.common import examples, format_option, show, show_json
from vibe_hooks.cli.research.common import domain_config
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.inputs.table import read_table
from vibe_hooks.inputs.text import read_text
from vibe_hooks.render.research import sync_text
from vibe_hooks.research.data.sync import mentions_in, mismatches, numbers_in, numbers_in_table

_TABLES = (".csv", ".tsv")
_SOURCES = (".json", ".yaml", ".yml", *_TABLES)


@click.command(
    "sync",
    epilog=examples(
        "vibe-hooks research sync FINDINGS.md results.json",
        "vibe-hooks research sync --md paper.md --json a.json --json b.json --rounded",
    ),
)
@click.argument("files", metavar="[PROSE SOURCE...]", nargs=-1)
@click.option("--md", "--markdown", "prose", metavar="FILE", help="The prose.")
@click.option(
    "--json",
    "--source",
    "sources",
    metavar="FILE",
    multiple=True,
    help="JSON, YAML or CSV that holds the numbers.",
)
@click.option(
    "--tolerance", type=click.FloatRange(min=0), help="The largest difference.  [default: 0.001]"
)
@click.option("--rounded", is_flag=True, help="Also admit a correct rounding: 0.85 for 0.847.")
@click.option("--config", metavar="FILE", help="Use this domain-config.yaml.")
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[str, ...],
    prose: str | None,
    sources: tuple[str, ...],
    tolerance: float | None,
    rounded: bool,
    config: str | None,
    output_format: str,
) -> None:
    """Check that each number in a piece of prose stands in its data.

    Dates, ids, references, headings and fenced blocks are passed over.
    """
    texts = [*filter(None, [prose]), *(f for f in files if not f.lower().endswith(_SOURCES))]
    sources += tuple(file for file in files if file not in texts)
    if len(texts) != 1 or not sources:
        raise click.UsageError("Name one file of prose, and its JSON, YAML or CSV.")
    if tolerance is None:
        tolerance = domain_config(config).thresholds["dq4_number_tolerance"]
    if not math.isfinite(tolerance):
        raise click.BadParameter("It must be finite.", param_hint="--tolerance")
    text = read_text(texts[0])
    if not text.strip():
        raise InputError(texts[0], None, "the file is empty", "Write the findings first.")
    mentions = mentions_in(text, texts[0])
    wrong = mismatches(mentions, _numbers(sources), tolerance, rounded)
    if output_format == "json":
        show_json(
            {
                "status": "FAIL" if wrong else "PASS",
                "total_numbers_in_markdown": len(mentions),
                "matched": len(mentions) - len(wrong),
                "mismatched": len(wrong),
                "tolerance": tolerance,
                "mismatches": [
                    {
                        "line": m.mention.line,
                        "markdown_value": m.mention.text,
                        "closest_json_key": m.nearest_key,
                        "closest_value": m.nearest,
                    }
                    for m in wrong
                ],
            }
        )
    else:
        show(sync_text(texts[0], len(mentions), wrong))
    ctx.exit(1 if wrong else 0)


def _numbers(sources: tuple[str, ...]) -> Iterator[tuple[str, float]]:
    for name in sources:
        if name.lower().endswith(_TABLES):
            found = numbers_in_table(read_table(name))
        else:
            found = numbers_in(parse_structured(read_text(name), name))
        yield from ((f"{name}: {key}" if sources[1:] else key, value) for key, value in found)
