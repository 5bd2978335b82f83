"""`research harness --data` and `--repeat`. Importing this loads numpy and scipy."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from vibe_hooks.cli.claims.edit import opened, with_new_claim
from vibe_hooks.cli.common import json_document, warn
from vibe_hooks.cli.research.common import nearest_project
from vibe_hooks.cli.research.harness_effects import cited_results
from vibe_hooks.disk import inside, real_path, write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.render.harness import estimation_text
from vibe_hooks.research.data import saving
from vibe_hooks.research.data.estimation import estimate, prepare
from vibe_hooks.research.data.result_fields import result_fields
from vibe_hooks.research.data.saved import Analysis, repeat_command
from vibe_hooks.research.ledger import amend
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project, work_tree_at
from vibe_hooks.text import listed, shell_word


def analyse_table(
    data: str, options: dict[str, Any], claim: str | None, save: bool
) -> tuple[dict[str, Any], str]:
    """The JSON fields and the text."""
    analysis = Analysis(**options)
    if not analysis.adjust and not analysis.is_trial:
        raise click.UsageError("Name the confounders with --adjust, or give --randomised alone.")
    if analysis.cluster and analysis.independent:
        raise click.UsageError("Give --cluster or --independent, not both.")
    fields, text, table = _computed(data, analysis)
    project = nearest_project()
    if claim and not (project.files and table.is_inside):
        raise VibeError("--claim needs a research folder, with the data in its work tree.")
    if not save or not project.files:
        return fields | {"saved": None}, text
    if not table.is_inside:
        warn(f"Nothing is saved, as {data} lies outside the work tree. Copy it to 03-data/.")
        return fields | {"saved": None}, text
    saved = saving.save_result(Notebook(project), json_document(fields), bool(claim))
    fields["saved"] = saved.path
    lines = [text, *_saved_text(saved)]
    if claim:
        added = _add_claim(claim, saved.path)
        fields["claim"] = added.id
        lines.append(f"Added {added.id} at {added.path}:{added.line}.")
        if fields["verdict"] == "ARTIFACT":
            lines.append(f"Next: vibe-hooks claims set {added.id} ARTIFACT")
    elif fields["verdict"] == "ROBUST" and not saved.cited_by:
        lines.append(f'Next: vibe-hooks claims add "TEXT" --evidence {shell_word(saved.path)}')
    return fields, "\n".join(lines)


def repeat_analysis(name: str, save: bool) -> tuple[dict[str, Any], str]:
    """`name` is a claim, or a result's path from here or from the top of the work tree."""
    notebook = Notebook(current_project())
    top = work_tree_at()[0].root
    path = _result_named(name, notebook, top)
    earlier = saving.read_result_file(top, path)
    fields, text, _ = _computed(os.path.relpath(inside(top, earlier.table)), earlier.analysis)
    if not save:
        return fields | {"saved": None}, text
    saved = saving.repeat_result(notebook, path, earlier, json_document(fields))
    return fields | {"saved": path}, "\n".join([text, *_saved_text(saved)])


def _result_named(name: str, notebook: Notebook, top: str) -> str:
    if os.path.exists(name):
        return os.path.relpath(real_path(name), top).replace(os.sep, "/")
    wanted = claim_id(name)
    if wanted is None:
        return name
    paths = list(cited_results(notebook, wanted))
    if not paths:
        raise VibeError(f"{wanted} cites no result of the harness.")
    if len(paths) > 1:
        raise VibeError(f"{wanted} cites several results. Name one: {listed(paths)}")
    return paths[0]


def _computed(data: str, analysis: Analysis) -> tuple[dict[str, Any], str, saving.TableFile]:
    with _progress() as say:
        text, file = saving.read_table_file(data, work_tree_at()[0].root)
        lines = text.count("\n") + 1
        table = parse_table(text, data, lambda line: say(f"Reading the table: {line / lines:.0%}"))
        del text  # each of these may take hundreds of megabytes
        say("Reading the columns, and looking for repeated subjects or sites")
        prepared = prepare(table, analysis)
        del table
        found = estimate(prepared, say)
    fields = result_fields(found, file.path, file.digest)
    return fields, estimation_text(found, fields["meaning"]), file


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """A function that shows the current step on a terminal, in a line that is then erased."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console

    with Console(stderr=True).status("Reading the table") as status:
        yield status.update


def _saved_text(saved: saving.Saving) -> list[str]:
    lines = [f"Saved {saved.path}"]
    claims = listed(saved.cited_by)
    if saved.kept:
        lines.append(f"To bring back the result that it replaces: vibe-hooks restore {saved.kept}")
    if saved.earlier:
        lines.append(f"{claims} still cites the earlier result of this analysis. To replace that:")
        lines.append(f"  {repeat_command(saved.earlier)}")
    elif saved.kept and saved.cited_by:
        lines.append(f"It is the evidence of {claims}, so an earlier review no longer covers it.")
    return lines


def _add_claim(text: str, result: str) -> Claim:
    """It is correlative, as the harness sees only the confounders that were named."""
    with opened(None) as (notebook, _, _skip):
        fields = {"text": text, "type": "correlative", "evidence": result}
        ledger, content, name = with_new_claim(notebook, amend.cleaned(fields, None, None))
        path = notebook.project.disk_path(ledger)
        write_atomically(path, content)
        return notebook.with_ledger(ledger, decode_text(content, path)).ledger.by_id[name]
