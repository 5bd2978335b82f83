"""`research recall`."""

from collections.abc import Iterator
from typing import NamedTuple

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.learnings.meaning import load_encoder, ranked
from vibe_hooks.render.findings import indented
from vibe_hooks.research.layout import SPINE
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project
from vibe_hooks.text import printable


class Recollection(NamedTuple):
    """A claim or a spine entry. `label` is the claim's id and status, or the entry's type."""

    kind: str
    label: str
    text: str
    detail: str
    path: str
    line: int | None


@subcommand('vibe-hooks research recall "did we try adjusting for age?"')
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1), default=5, show_default=True, help="How many to list."
)
@format_option()
def command(words: tuple[str, ...], limit: int, output_format: str) -> None:
    """Find the claims, killed ones too, and the spine entries that bear on TEXT.

    It matches words and, with the extra `recall`, meaning.
    """
    notebook, encoder = Notebook(current_project()), load_encoder()
    known = [*_claims(notebook), *_entries(notebook)]
    texts, details = [each.text for each in known], [each.detail for each in known]
    found = [known[at] for at in ranked(" ".join(words), texts, details, encoder)[:limit]]
    fields = {"by_meaning": encoder is not None, "found": [each._asdict() for each in found]}
    show_result(output_format, fields, "\n\n".join(map(_text, found)) or "Nothing fits.")


def _claims(notebook: Notebook) -> Iterator[Recollection]:
    for claim in reversed(notebook.ledger.claims):
        label, reason = f"{claim.id} {claim.status or ''}".strip(), claim.kill_reason or ""
        yield Recollection("claim", label, claim.text or "", reason, *claim.place("text"))


def _entries(notebook: Notebook) -> Iterator[Recollection]:
    """Newest first; of an action that was repeated, the last time."""
    latest = {entry.action: entry for entry in notebook.spine.entries}
    path = notebook.project.path(SPINE)
    for entry in sorted(latest.values(), key=lambda entry: -entry.line):
        detail = "; ".join(filter(None, (entry.inputs, entry.outputs, entry.errors)))
        yield Recollection("spine", entry.type, entry.action, detail, path, entry.line)


def _text(found: Recollection) -> str:
    if found.detail:
        said = f"{found.text} ({found.detail})"
    else:
        said = found.text
    return "\n".join([printable(f"{found.path}:{found.line}: {found.label}"), indented(said)])
