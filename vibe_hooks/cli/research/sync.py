"""`research sync`."""

import math
import os
from collections.abc import Iterator

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.cli.research.common import config_option, domain_config, nearest_project
from vibe_hooks.disk import real_path
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.inputs.table import read_table
from vibe_hooks.inputs.text import read_text
from vibe_hooks.render.research import sync_text
from vibe_hooks.research.data.prose import KeyUse, read_prose
from vibe_hooks.research.data.sync import (
    Mismatch,
    keyed_mismatches,
    mismatches,
    numbers_in,
    numbers_in_table,
)
from vibe_hooks.research.files.keys import look_up
from vibe_hooks.research.project import work_tree_at
from vibe_hooks.text import listed

_TABLES = (".csv", ".tsv")
_SOURCES = (".json", ".yaml", ".yml", *_TABLES)


@subcommand(
    "vibe-hooks research sync FINDINGS.md results.json",
    "vibe-hooks research sync --md paper.md --json a.json --json b.json --rounded",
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
@config_option
@format_option()
def command(
    files: tuple[str, ...],
    prose: str | None,
    sources: tuple[str, ...],
    tolerance: float | None,
    rounded: bool,
    config: str | None,
    output_format: str,
) -> int:
    """Check that each number in a piece of prose stands in its data.

    The prose is Markdown, Quarto or LaTeX. A number that is followed by
    FILE.json#key.path is checked by that key, and needs no source. Dates, ids,
    references and code are passed over.
    """
    texts = [*filter(None, [prose]), *(f for f in files if not f.lower().endswith(_SOURCES))]
    sources += tuple(file for file in files if file not in texts)
    if len(texts) != 1:
        raise click.UsageError("Name one file of prose, and its JSON, YAML or CSV.")
    if tolerance is None:
        tolerance = domain_config(config).thresholds["dq4_number_tolerance"]
    if not math.isfinite(tolerance):
        raise click.BadParameter("It must be finite.", param_hint="--tolerance")
    text = read_text(texts[0])
    if not text.strip():
        raise InputError(texts[0], None, "the file is empty", "Write the findings first.")
    figures, keyed = read_prose(text, texts[0])
    if not (sources or keyed):
        raise click.UsageError(f"{texts[0]} names no key, so name its JSON, YAML or CSV.")
    if not sources and figures:
        warn(f"Not checked, for want of a key or a source: {listed([f.text for f in figures])}.")
        figures = []
    wrong = [*_by_key(keyed, texts[0]), *mismatches(figures, _numbers(sources), tolerance, rounded)]
    total = len(figures) + len(keyed)
    fields = {
        "status": "FAIL" if wrong else "PASS",
        "total_numbers_in_markdown": total,
        "matched": total - len(wrong),
        "mismatched": len(wrong),
        "tolerance": tolerance,
        "mismatches": [
            {
                "line": m.line,
                "markdown_value": m.text,
                "closest_json_key": m.nearest_key,
                "closest_value": m.nearest,
                "message": m.problem,
            }
            for m in wrong
        ],
    }
    show_result(output_format, fields, sync_text(texts[0], total, wrong))
    return int(bool(wrong))


def _numbers(sources: tuple[str, ...]) -> Iterator[tuple[str, float]]:
    for name in sources:
        if name.lower().endswith(_TABLES):
            found = numbers_in_table(read_table(name))
        else:
            found = numbers_in(parse_structured(read_text(name), name))
        for key, value in found:
            if len(sources) > 1:
                key = f"{name}: {key}"
            yield key, value


def _by_key(keyed: list[KeyUse], path: str) -> Iterator[Mismatch]:
    if not keyed:
        return
    folder = os.path.dirname(path) or "."
    project = nearest_project(folder)
    home = os.path.join(work_tree_at(folder)[0].root, project.folder)
    near = os.path.relpath(real_path(path), home).replace(os.sep, "/")
    yield from keyed_mismatches(keyed, lambda key: look_up(project, key, near).value)
