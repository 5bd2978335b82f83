"""`claims check`, `list` and `show`."""

import os

import click

from vibe_hooks.cli.claims.edit import add, file_option, named_claim, set_fields
from vibe_hooks.cli.claims.merge import merge
from vibe_hooks.cli.claims.promote import promote
from vibe_hooks.cli.common import examples, format_option, show, show_json, show_result, warn
from vibe_hooks.disk import real_path
from vibe_hooks.render.claims import (
    claim_details,
    claim_fields,
    claim_table,
    claim_text,
    tried_text,
)
from vibe_hooks.render.findings import finding_fields, finding_text, tally
from vibe_hooks.render.github import annotations
from vibe_hooks.render.sarif import sarif_log
from vibe_hooks.research.claims.tried import everything_tried
from vibe_hooks.research.findings import Finding, errors
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.statuses import known_status
from vibe_hooks.research.rules.check import check_notebook
from vibe_hooks.research.rules.table import SUMMARIES, check_rule_ids
from vibe_hooks.research.rules.targets import Target, find_target
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted

_ALONE = "The ledger is outside a research folder: seeds, assumptions and logs were not checked."


@click.group("claims", epilog=examples("vibe-hooks claims check", "vibe-hooks claims show C-001"))
def command() -> None:
    """Check, edit, promote and merge the claims of the ledger."""


command.add_command(add)
command.add_command(set_fields)
command.add_command(promote)
command.add_command(merge)


@command.command(
    epilog=examples(
        "vibe-hooks claims check",
        "vibe-hooks claims check notes/CLAIM-LEDGER.md",
        "vibe-hooks claims check --base origin/main --format github",
    )
)
@click.argument("path", required=False)
@click.option("--base", metavar="REV", help="Report only what is new since this branch left REV.")
@click.option("--staged", is_flag=True, help="Check what is staged, not the files on disk.")
@format_option("sarif", "github")
def check(path: str | None, base: str | None, staged: bool, output_format: str) -> int:
    """Check the ledger against the rules.

    PATH is a ledger or a folder, and need not be in a repository. To find
    deleted claims and changes of status, the ledger is compared with HEAD, or
    with --base. The exit status is 1 if there is an error.
    """
    target = find_target(path, base=base, staged=staged)
    skip = load_settings(target.tree.root).claims.skip_rules
    check_rule_ids(skip)
    found = [
        finding._replace(path=_shown(target, finding.path))
        for notebook, parents in target.notebooks
        for finding in check_notebook(notebook, parents, skip=skip, adjacent=base is None)
    ]
    findings = [finding for finding in found if finding.new or base is None]
    claims = _ledger(target).claims
    if output_format == "json":
        listed = [claim_fields(c) | {"path": _shown(target, c.path)} for c in claims]
        show_json({"claims": listed, "findings": list(map(finding_fields, findings))})
    elif output_format == "sarif":
        click.echo(sarif_log(findings, SUMMARIES, "claims"))
    elif output_format == "github":
        click.echo(annotations(findings), nl=bool(findings))
    else:
        show(_report(claims, findings, len(found) - len(findings)))
        if any(notebook.alone for notebook, _ in target.notebooks):
            warn(_ALONE)
        if not any(notebook.ledger_files for notebook, _ in target.notebooks):
            warn("There is no CLAIM-LEDGER.md. Start one with: vibe-hooks claims add")
    return int(bool(errors(findings)))


def _report(claims: list[Claim], findings: list[Finding], older: int) -> str:
    summary = f"{counted(len(claims), 'claim')}: {tally(findings)}."
    if older:
        summary += f" Left out: {counted(older, 'older finding')}."
    return "\n\n".join([*map(finding_text, findings), summary])


def _shown(target: Target, path: str) -> str:
    """From the top of the work tree that we are in, as git has it; otherwise from here."""
    root, here = os.path.join(target.tree.root, ""), os.path.join(real_path("."), "")
    if target.tree.repo and here.startswith(root):
        return path
    return os.path.join(root, path).removeprefix(here).replace(os.sep, "/")


def _ledger(target: Target) -> Ledger:
    ledgers = [notebook.ledger for notebook, _ in target.notebooks]
    claims = [claim for ledger in ledgers for claim in ledger.claims]
    return Ledger(claims, [finding for ledger in ledgers for finding in ledger.findings])


@command.command("list", epilog=examples("vibe-hooks claims list --status unverified"))
@click.argument("path", required=False)
@click.option(
    "--status",
    "wanted",
    multiple=True,
    metavar="WORD",
    help="List only the claims with this status.",
)
@file_option
@format_option()
def list_claims(
    path: str | None, wanted: tuple[str, ...], file: str | None, output_format: str
) -> None:
    """List the claims with their status and confidence."""
    ledger = _ledger(find_target(path or file))
    words = {known_status(word.upper()) or word.upper() for word in wanted}
    claims = [
        c for c in ledger.claims if not words or (known_status(c.status) or c.status) in words
    ]
    text = "No claims."
    if claims:
        text = claim_table(claims)
    show_result(output_format, {"claims": list(map(claim_fields, claims))}, text)
    if ledger.findings:
        places = counted(len(ledger.findings), "place")
        warn(f"{places} in the ledger could not be read. See: vibe-hooks claims check")


@command.command("show", epilog=examples("vibe-hooks claims show C-001"))
@click.argument("name", metavar="ID")
@click.argument("path", required=False)
@file_option
@format_option()
def show_claim(name: str, path: str | None, file: str | None, output_format: str) -> None:
    """Show one claim in full.

    It lists the claim's fields and history, what is wrong with it, and what
    else was tried on its data.
    """
    target = find_target(path or file)
    claim = named_claim(_ledger(target), name)
    notebook, parents = next(pair for pair in target.notebooks if claim in pair[0].ledger.claims)
    skip = load_settings(target.tree.root).claims.skip_rules
    found = check_notebook(notebook, parents, skip=skip, adjacent=True)
    findings = [finding for finding in found if finding.claim == claim.id]
    fields = {"claim": claim_details(claim), "findings": list(map(finding_fields, findings))}
    tried = everything_tried(notebook, claim)
    text = "\n\n".join([claim_text(claim), *map(finding_text, findings), *tried_text(tried)])
    show_result(output_format, fields | {"tried": [each._asdict() for each in tried]}, text)
