"""`research harness` on effects that are typed, or recorded in a file or a claim."""

import os
from typing import Any

import click

from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import read_text
from vibe_hooks.render.harness import effects_fields, effects_text
from vibe_hooks.research.data.saved import SavedResult, read_result, repeat_command
from vibe_hooks.research.data.stated_effects import parse_effect, read_effects
from vibe_hooks.research.data.verdict import LEVELS, Effect, HarnessVerdict, judge
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project


def judge_given(
    given: tuple[str, ...],
    named: list[str | None],
    ratio: bool | None,
    about: str,
    randomised: bool,
) -> tuple[dict[str, Any], str]:
    """The JSON fields and the text. `named` has what --raw, --conditioned and --matched say."""
    if len(given) == 1 and not any(named) and not _is_an_effect(given[0]):
        effects = _recorded(given[0], ratio)
    else:
        effects = _typed(list(given), named, ratio)
    if isinstance(effects, SavedResult):
        return _as_saved(effects)
    if ratio or any(effect.is_ratio for effect in effects):
        effects = [effect.as_ratio() for effect in effects]
    try:
        verdict = judge(effects, about, randomised)
    except ValueError as error:
        raise VibeError(f"{error}.") from None
    if verdict.verdict == "ROBUST" and _fails_as_ratios(effects, about, randomised):
        raise click.UsageError(
            "These may be ratios or differences, and the verdict depends on which. "
            "Add --ratio or --difference."
        )
    return effects_fields(effects, verdict), effects_text(effects, verdict)


def cited_results(notebook: Notebook, name: str) -> dict[str, SavedResult]:
    """The harness's results that a claim cites, by their paths."""
    claim = notebook.ledger.by_id.get(name)
    if claim is None:
        raise VibeError(f"the ledger has no claim {name}. See: vibe-hooks claims list")
    results = {}
    for path, values in notebook.dossier.sources(claim).results.items():
        if result := read_result(values):
            results[path] = result
    return results


def _fails_as_ratios(effects: list[Effect], about: str, randomised: bool) -> bool:
    if not all(effect.could_be_ratio for effect in effects):
        return False
    try:
        verdict = judge([effect.as_ratio() for effect in effects], about, randomised)
    except ValueError:
        return True
    return verdict.verdict != "ROBUST"


def _as_saved(result: SavedResult) -> tuple[dict[str, Any], str]:
    """Its verdict also rests on the placebo and the design, which three numbers do not show."""
    effects = [estimate.as_effect() for estimate in result.estimates.values()]
    kept = (0.0, 0.0)
    if effects[0].value:
        kept = (effects[1].value / effects[0].value, effects[2].value / effects[0].value)
    verdict = HarnessVerdict(result.verdict, result.reason, kept)
    return effects_fields(effects, verdict), effects_text(effects, verdict, is_computed=True)


def _is_an_effect(word: str) -> bool:
    has_extension = os.path.splitext(word)[1][1:].isalpha()
    if os.path.exists(word) or has_extension or claim_id(word):
        return False
    return parse_effect(word) is not None


def _typed(words: list[str], named: list[str | None], ratio: bool | None) -> list[Effect]:
    if len(words) != named.count(None):
        raise click.UsageError("Give three effects: raw, conditioned and matched.")
    texts = []
    for text in named:
        if text is None:
            text = words.pop(0)
        texts.append(text)
    return _parsed(texts, "", ratio)


def _recorded(name: str, ratio: bool | None) -> list[Effect] | SavedResult:
    """From a file, or from a claim: a result that it cites, its harness note, or its entry."""
    wanted = claim_id(name)
    if wanted is None or os.path.exists(name):
        text = read_text(name)
        if text.lstrip().startswith("{") and (result := read_result(parse_json(text, name))):
            return _unless_edited(result, name)
        return read_effects(text, name)
    notebook = Notebook(current_project())
    project = notebook.project
    for note in project.glob(f"*confounder-harness-{wanted}.*"):
        return read_effects(project.read_text(note) or "", project.path(note))
    if results := cited_results(notebook, wanted):
        weakest = min(results, key=lambda path: results[path].verdict == "ROBUST")
        return _unless_edited(results[weakest], weakest)
    claim = notebook.ledger.by_id[wanted]
    return _parsed([text or "" for text in claim.estimates], f"{claim.path}:{claim.line}: ", ratio)


def _unless_edited(result: SavedResult, path: str) -> SavedResult:
    if result.edited:
        problem = "it was changed after the harness saved it"
        raise InputError(path, None, problem, f"Run: {repeat_command(path)}")
    return result


def _parsed(texts: list[str], place: str, ratio: bool | None) -> list[Effect]:
    effects = []
    for level, text in zip(LEVELS, texts, strict=True):
        effect = parse_effect(text, ratio)
        if effect is None:
            raise VibeError(
                f"{place}the {level} effect {text!r} is no number. Write one, such as -0.25."
            )
        effects.append(effect)
    return effects
