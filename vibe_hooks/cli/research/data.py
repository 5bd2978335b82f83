"""`research data`."""

import os
import time
from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, json_document, show_result, subcommand, warn
from vibe_hooks.cli.research.common import checks_json, config_option, domain_config
from vibe_hooks.disk import real_path, write_atomically
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.inputs.text import read_text
from vibe_hooks.render.research import check_lines
from vibe_hooks.research.checks import passes
from vibe_hooks.research.data.quality import KEYS, check_data, gates_of
from vibe_hooks.research.project import current_project


@subcommand(
    "vibe-hooks research data DQ1 features.csv --label outcome",
    "vibe-hooks research data --gate DQ2 --data training.json --save",
)
@click.argument("words", metavar="[GATE] [FILE]", nargs=-1)
@click.option(
    "--gate",
    type=click.Choice(list(KEYS), case_sensitive=False),
    metavar="DQ1..DQ4",
    help="By default, the one that the file's keys belong to.",
)
@click.option("--data", "--csv", "--summary", "path", metavar="FILE", help="The same as FILE.")
@click.option("--label", "--target", metavar="COLUMN", help="The CSV column to be predicted.")
@click.option("--ignore", metavar="COLUMN", multiple=True, help="A CSV column that is no feature.")
@click.option("--samples", type=click.IntRange(0), metavar="N", help="The expected number of rows.")
@click.option(
    "--features", type=click.IntRange(0), metavar="N", help="The expected number of features."
)
@config_option
@click.option("--save", is_flag=True, help="Keep the result in the project, for `gates`.")
@format_option()
def command(
    words: tuple[str, ...],
    gate: str | None,
    path: str | None,
    label: str | None,
    ignore: tuple[str, ...],
    samples: int | None,
    features: int | None,
    config: str | None,
    save: bool,
    output_format: str,
) -> int:
    """Run a data-quality gate on a summary (JSON, YAML) or a CSV.

    DQ1 judges extracted data, DQ2 a trained model, DQ3 a calibration and DQ4
    a written finding. An empty input fails.
    """
    gates = {*filter(None, [gate]), *(word.upper() for word in words if word.upper() in KEYS)}
    paths = [*filter(None, [path]), *(word for word in words if word.upper() not in KEYS)]
    if len(gates) > 1 or len(paths) != 1:
        raise click.UsageError("Name one file, and at most one of DQ1, DQ2, DQ3 and DQ4.")
    gate, summary = _read(paths[0], next(iter(gates), None), label, ignore)
    expected = {"expected_n_samples": samples, "expected_n_features": features}
    if isinstance(summary, dict):
        summary |= {key: count for key, count in expected.items() if count is not None}
    checks = check_data(gate, summary, paths[0], domain_config(config))
    status = "PASS" if passes(checks) else "FAIL"
    result = {"gate": gate, "status": status, "source": paths[0], **checks_json(checks)}
    result["timestamp"] = clock.iso(clock.now())
    if save:
        _save(gate, result)
    text = "\n".join([f"{gate} {status}: {paths[0]}", *check_lines(checks)])
    show_result(output_format, result, text)
    return int(not passes(checks))


def _read(
    path: str, gate: str | None, label: str | None, ignore: tuple[str, ...]
) -> tuple[str, Any]:
    text = read_text(path)
    if not (path.lower().endswith((".json", ".yaml", ".yml")) or text.lstrip().startswith("{")):
        from vibe_hooks.research.data.summary import gate_of, summarize  # loads numpy

        table = parse_table(text, path)
        gate = gate or gate_of(table)
        return gate, summarize(table, gate, label, ignore)
    summary: Any = {}
    fitting = []
    if text.strip():
        summary = parse_structured(text, path)
    if isinstance(summary, dict):
        fitting = gates_of(summary)
    if not gate and len(fitting) > 1:
        raise click.UsageError(f"{path} has keys of {' and '.join(fitting)}. Name the gate.")
    return gate or next(iter(fitting), "DQ1"), summary


def _save(gate: str, result: dict[str, Any]) -> None:
    project = current_project()
    # From the project's parent, so that a later run on the same file replaces this one anywhere.
    above = os.path.dirname(os.path.dirname(project.disk_path("gates")))
    source = real_path(result["source"])
    name = os.path.basename(source)
    if source.startswith(os.path.join(above, "")):
        name = os.path.relpath(source, above)
    result = result | {"source": name.replace(os.sep, "/")}
    now = clock.now()
    stamp = time.strftime("%Y%m%dT%H%M%S", time.gmtime(now)) + f"{int(now % 1 * 1000):03}Z"
    name = f"gates/{gate}-{stamp}.json"
    write_atomically(project.disk_path(name), f"{json_document(result)}\n".encode())
    warn(f"Saved {project.path(name)}")
