"""`research harness`."""

import hashlib
import os
import posixpath
import re
from typing import Any

import click

from vibe_hooks.cli.claims.edit import opened, with_new_claim
from vibe_hooks.cli.common import format_option, json_document, show_result, subcommand, warn
from vibe_hooks.cli.research.common import nearest_project, question_folder
from vibe_hooks.disk import real_path, write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.inputs.text import decode_text, read_bytes, read_text
from vibe_hooks.render.harness import (
    effects_fields,
    effects_text,
    estimation_fields,
    estimation_text,
)
from vibe_hooks.research.data.harness import LEVELS, Effect, judge, parse_effect, read_effects
from vibe_hooks.research.ledger import amend
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.reader import load_ledger
from vibe_hooks.research.ledger.support import estimates
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.project import Project, current_project, work_tree_at
from vibe_hooks.text import shell_word

_LONGEST_NAME = 80


@subcommand(
    "vibe-hooks research harness --data trial.csv --exposure dose --outcome pain --adjust age",
    "vibe-hooks research harness 0.42 0.35 -0.08",
    "vibe-hooks research harness --ratio --raw 2.3 --conditioned 1.9 --matched 1.8",
    "vibe-hooks research harness C-001",
    context_settings={"ignore_unknown_options": True},  # so that -0.2 is a number
)
@click.argument("given", metavar="[RAW CONDITIONED MATCHED | FILE | CLAIM]", nargs=-1)
@click.option("--data", metavar="FILE", help="Estimate the effects from this CSV.")
@click.option("--exposure", metavar="COLUMN", help="The supposed cause: numbers, or two kinds.")
@click.option("--outcome", metavar="COLUMN", help="What it should change: numbers, or two kinds.")
@click.option("--adjust", metavar="COLUMN...", multiple=True, help="The confounders.")
@click.option("--claim", metavar="TEXT", help="Add this claim, with the result as its evidence.")
@click.option("--no-save", is_flag=True, help="Do not keep the result in the project.")
@click.option("--raw", metavar="EFFECT", help="The effect with nothing controlled.")
@click.option("--conditioned", metavar="EFFECT", help="Adjusted for the confounders.")
@click.option("--matched", metavar="EFFECT", help="In matched groups.")
@click.option("--ratio", is_flag=True, help="They are odds, risk or hazard ratios: 1 is no effect.")
@format_option()
def command(
    given: tuple[str, ...],
    data: str | None,
    exposure: str | None,
    outcome: str | None,
    adjust: tuple[str, ...],
    claim: str | None,
    no_save: bool,
    ratio: bool,
    output_format: str,
    **named: str | None,
) -> int:
    """Test whether an effect survives its confounders.

    With --data it estimates the raw, conditioned and matched effect, and saves
    them as evidence. Otherwise it judges three that you have: ARTIFACT if the
    direction changes, CONFOUNDED if over half is lost, INCONCLUSIVE if it
    cannot be told from none. Exits with 1 unless it is ROBUST.
    """
    for word in given:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    if claim is not None and (no_save or not claim.strip()):
        raise click.UsageError("--claim needs a text, and a result that is saved.")
    if data or exposure or outcome or adjust or claim:
        if not (data and exposure and outcome and adjust) or ratio or any(named.values()):
            raise click.UsageError(
                "Give --data, --exposure, --outcome and --adjust, and no effect."
            )
        fields, text = _computed(data, exposure, outcome, [*adjust, *given], not no_save)
        if claim:
            added = _add_claim(claim, fields["saved"])
            fields["claim"] = added.id
            text += f"\nAdded {added.id} at {added.path}:{added.line}."
            if fields["verdict"] == "ARTIFACT":
                text += f"\nNext: vibe-hooks claims set {added.id} ARTIFACT"
        elif fields["saved"] and fields["verdict"] == "ROBUST":
            text += f'\nNext: vibe-hooks claims add "TEXT" --evidence {shell_word(fields["saved"])}'
    else:
        fields, text = _judged(list(given), [named[level] for level in LEVELS], ratio)
    show_result(output_format, fields, text)
    return 0 if fields["verdict"] == "ROBUST" else 1


def _computed(
    data: str, exposure: str, outcome: str, adjust: list[str], save: bool
) -> tuple[dict[str, Any], str]:
    from vibe_hooks.research.data.estimation import estimate  # loads scipy

    content = read_bytes(data)
    table = parse_table(decode_text(content, data), data)
    names = [
        n for word in adjust for n in (word.split(",") if table.find(word) is None else [word])
    ]
    found = estimate(table, exposure, outcome, [name.strip() for name in names if name.strip()])
    path = os.path.relpath(real_path(data), work_tree_at()[0].root).replace(os.sep, "/")
    is_inside = not path.startswith("../")
    inputs = {
        path
        if is_inside
        else os.path.basename(data): f"sha256:{hashlib.sha256(content).hexdigest()}"
    }
    fields, text = estimation_fields(found) | {"inputs": inputs}, estimation_text(found)
    project = nearest_project()
    if not (save and project.files):
        return fields | {"saved": None}, text
    if not is_inside:
        warn(f"Nothing is saved, as {data} lies outside the work tree. Copy it to 03-data/.")
        return fields | {"saved": None}, text
    saved = _save(project, fields)
    return fields | {"saved": saved}, f"{text}\nSaved {saved}"


def _add_claim(text: str, result: str | None) -> Claim:
    """It is correlative, as the harness sees only the confounders that were named."""
    if result is None:
        raise VibeError("--claim needs a research folder, with the data in its work tree.")
    with opened(None) as (notebook, _, _skip):
        fields = {"text": text, "type": "correlative", "evidence": result}
        ledger, content, name = with_new_claim(notebook, amend.cleaned(fields, None, None))
        path = notebook.project.disk_path(ledger)
        write_atomically(path, content)
        return notebook.with_ledger(ledger, decode_text(content, path)).ledger.by_id[name]


def _save(project: Project, fields: dict[str, Any]) -> str:
    """Named for its table and columns, so that only the same analysis replaces it."""
    [table] = fields["inputs"]
    stem = os.path.splitext(os.path.basename(table))[0]
    words = [stem, fields["outcome"], "by", fields["exposure"], "given", *sorted(fields["adjust"])]
    slug = re.sub(r"\W+", "-", " ".join(words)).lower()
    if len(slug) > _LONGEST_NAME:
        slug = slug[:_LONGEST_NAME] + hashlib.sha256(slug.encode()).hexdigest()[:6]
    name = posixpath.join(question_folder(project), f"02-analysis/harness-{slug}.json")
    return project.write(name, json_document(fields))


def _judged(given: list[str], named: list[str | None], ratio: bool) -> tuple[dict[str, Any], str]:
    is_recorded = len(given) == 1 and not any(named)
    effects = _recorded(given[0]) if is_recorded else _typed(given, named, ratio)
    if ratio or any(effect.is_ratio for effect in effects):
        effects = [effect._replace(is_ratio=True) for effect in effects]
    try:
        verdict = judge(effects)
    except ValueError as error:
        raise VibeError(f"{error}.") from None
    return effects_fields(effects, verdict), effects_text(effects, verdict)


def _typed(words: list[str], named: list[str | None], ratio: bool = False) -> list[Effect]:
    if len(words) != named.count(None):
        raise click.UsageError("Give three effects: raw, conditioned and matched.")
    texts = [words.pop(0) if text is None else text for text in named]
    return _parsed(texts, "", ratio)


def _recorded(name: str) -> list[Effect]:
    """From a file, or from a claim: its own harness note, else its entry in the ledger."""
    wanted = None if os.path.exists(name) else claim_id(name)
    if wanted is None:
        if (
            parse_effect(name)
            and not os.path.exists(name)
            and not os.path.splitext(name)[1][1:].isalpha()
        ):
            return _typed([name], [None] * 3)
        return read_effects(read_text(name), name)
    project = current_project()
    for note in project.glob(f"*confounder-harness-{wanted}.*"):
        return read_effects(project.read_text(note) or "", project.path(note))
    claim = load_ledger(project).by_id.get(wanted)
    if claim is None:
        raise VibeError(f"the ledger has no claim {wanted}. See: vibe-hooks claims list")
    return _parsed([given or "" for given in estimates(claim)], f"{claim.path}:{claim.line}: ")


def _parsed(texts: list[str], place: str, ratio: bool = False) -> list[Effect]:
    effects = []
    for level, text in zip(LEVELS, texts, strict=True):
        effect = parse_effect(text, ratio)
        if effect is None:
            raise VibeError(
                f"{place}the {level} effect {text!r} is no number. Write one, such as -0.25."
            )
        effects.append(effect)
    return effects
