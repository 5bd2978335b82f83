"""`claims add` and `claims set`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, option_set, show, show_json, subcommand, warn
from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.render.claims import claim_fields
from vibe_hooks.render.findings import brief_text, finding_fields
from vibe_hooks.research import layout
from vibe_hooks.research.findings import errors
from vibe_hooks.research.ledger import amend, values
from vibe_hooks.research.ledger.edit import Draft, Fields
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, work_tree_at
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.targets import NoLedgerError, find_target
from vibe_hooks.settings import load_settings

_FIELDS = {
    "text": "What is claimed.",
    "type": "DATA, INFERENCE or OPINION; or descriptive, correlative, causal or predictive.",
    "status": "Such as UNVERIFIED, VERIFIED, R2_REVIEWED or KILLED.",
    "confidence": "A number from 0 to 1.",
    "components": "E=..,R=..,C=..,K=..,D=..; the confidence is computed from them.",
    "evidence": "A DOI, PMID, URL, file or FILE.json#key. May be repeated.",
    "depends-on": "The id of a claim that this one needs. May be repeated.",
    "confounder-status": "RAW, CONDITIONED, MATCHED, ROBUST or NOT_APPLICABLE.",
    "kill-reason": "Such as INSUFFICIENT_EVIDENCE or LOGICALLY_FALSE.",
}
_LISTS = ("evidence", "depends_on")
# Evidence can be added later, but no later edit makes one of these right.
_REFUSED = ("status-change", "disputed", "claim-schema")

file_option = click.option(
    "--file", "--ledger", metavar="PATH", help="The ledger, or its folder. Default: the nearest."
)


_editing_options = option_set(
    *(click.option(f"--{name}", multiple=True, help=text) for name, text in _FIELDS.items()),
    click.option("--force", is_flag=True, help="Write even a change that a rule forbids."),
    file_option,
    format_option(),
)


def named_claim(ledger: Ledger, name: str, *, once: bool = False) -> Claim:
    if name.isdigit():
        name = f"C-{name}"
    claim = ledger.by_id.get(values.claim_id(name) or "")
    if claim is None:
        raise VibeError(f"the ledger has no claim {name}. See: vibe-hooks claims list")
    if once and sum(other.id == claim.id for other in ledger.claims) > 1:
        raise VibeError(f"{claim.id} is defined twice. Give one of the two a new id first.")
    return claim


@subcommand(
    'vibe-hooks claims add "Mulch keeps soil moist" --type DATA --confidence 0.4',
    'vibe-hooks claims add "It pays off" --components E=.8,R=.6,C=.6,K=.4,D=1',
)
@click.argument("words", metavar="TEXT [FIELD=VALUE]...", nargs=-1)
@click.option("--id", "name", metavar="ID", help="The claim's id. Default: the next free one.")
@_editing_options
def add(
    words: tuple[str, ...],
    name: str | None,
    force: bool,
    file: str | None,
    output_format: str,
    **options: tuple[str, ...],
) -> None:
    """Add a claim to the ledger.

    It is written in the form that the ledger already uses.
    """
    has_text = len(words) > 1 or options["text"]
    if words and has_text and name is None and words[0].upper() == values.claim_id(words[0]):
        name, words = words[0], words[1:]
    if words and not options["text"]:
        options["text"], words = words[:1], words[1:]
    with opened(file, may_start=True) as (notebook, _, skip):
        fields = _fields(notebook, None, words, options)
        if "text" not in fields:
            raise VibeError('say what is claimed: vibe-hooks claims add "TEXT"')
        ledger, content, claim = with_new_claim(notebook, fields, name)
        _save(notebook, ledger, content, claim, skip, force, output_format, "Added")


def with_new_claim(
    notebook: Notebook, fields: Fields, name: str | None = None
) -> tuple[str, bytes, str]:
    """The ledger file that takes it, that file's new content, and the claim's id."""
    claim = values.claim_id(name or amend.next_id(notebook.ledger))
    if claim is None or claim in notebook.ledger.by_id:
        raise VibeError(f"{name} is taken or is no claim id. Leave it out to get the next.")
    ledger = next(iter(notebook.ledger_files), layout.LEDGER)
    draft = Draft(
        notebook.project.read_bytes(ledger) or b"# Claim Ledger\n",
        notebook.project.path(ledger),
    )
    content = draft.add(claim, fields, clock.day(clock.now()))
    amend.read_back(draft, content, claim, fields)
    return ledger, content, claim


@subcommand(
    "vibe-hooks claims set C-001 raw=results.json#slope.raw",
    "vibe-hooks claims set C-002 --status KILLED --kill-reason LOGICALLY_FALSE",
    "vibe-hooks claims set C-003 --confidence 0.55 updated=today",
    name="set",
)
@click.argument("name", metavar="ID")
@click.argument("words", metavar="[FIELD=VALUE]...", nargs=-1)
@_editing_options
def set_fields(
    name: str,
    words: tuple[str, ...],
    force: bool,
    file: str | None,
    output_format: str,
    **options: tuple[str, ...],
) -> None:
    """Change the fields of a claim.

    The rest of the file stays as it is. In a ledger of events, a new event is
    added. A change that the rules forbid is refused with exit status 1.
    """
    with opened(file) as (notebook, _, skip):
        claim = named_claim(notebook.ledger, name, once=True)
        fields = _fields(notebook, claim, words, options)
        if not fields:
            raise VibeError("say what to set, such as --status VERIFIED or FIELD=VALUE.")
        ledger = notebook.ledger_file_of(claim)
        before = notebook.project.read_bytes(ledger) or b""
        content = amend.with_fields(before, notebook.project.path(ledger), claim.id, fields)
        _save(notebook, ledger, content, claim.id, skip, force, output_format, "Changed")


class Opened(NamedTuple):
    """A project that is locked for an edit, its last commit's version, and the rules to skip."""

    notebook: Notebook
    earlier: list[Notebook]
    skip: tuple[str, ...]


@contextmanager
def opened(path: str | None, *, may_start: bool = False) -> Iterator[Opened]:
    folder = path or "."
    if not os.path.isdir(folder):
        folder = os.path.dirname(folder) or "."
    with research_lock(folder):
        try:
            tree, notebooks = find_target(path)
        except NoLedgerError:
            if path or not may_start:
                raise
            tree = work_tree_at(folder)[0]
            notebooks = [(Notebook(Project(tree)), [])]
        if len(notebooks) > 1:
            raise VibeError("there are several research folders. Name one with --file PATH.")
        yield Opened(*notebooks[0], load_settings(tree.root).claims.skip_rules)


def _fields(
    notebook: Notebook,
    claim: Claim | None,
    words: tuple[str, ...],
    options: dict[str, tuple[str, ...]],
) -> Fields:
    given = amend.parse_assignments(words)
    for key, repeated in options.items():
        if repeated and key in _LISTS:
            given[key] = ", ".join(repeated)
        elif repeated:
            given[key] = repeated[-1]
    fields = amend.cleaned(given, claim, notebook.stated_stage)
    if fields.get("updated", "").lower() == "today":
        fields["updated"] = clock.day(clock.now())
    return fields


def _save(
    notebook: Notebook,
    ledger: str,
    content: bytes,
    name: str,
    skip: tuple[str, ...],
    force: bool,
    output_format: str,
    done: str,
) -> None:
    path = notebook.project.disk_path(ledger)
    edited = notebook.with_ledger(ledger, decode_text(content, path))
    findings = [
        found for found in check_notebook(edited, [notebook], skip=skip, adjacent=True) if found.new
    ]
    refused = [found for found in errors(findings) if found.rule in _REFUSED]
    if refused and not force:
        warn(f"{brief_text(refused)}\nNothing was written. To write it anyway, add --force.")
        raise click.exceptions.Exit(1)
    write_atomically(path, content)
    claim = edited.ledger.by_id[name]
    if output_format == "json":
        show_json({"claim": claim_fields(claim), "findings": list(map(finding_fields, findings))})
        return
    show(f"{done} {claim.id} at {claim.path}:{claim.line}.")
    if findings:
        warn(brief_text(findings))
