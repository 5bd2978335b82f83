"""`research harness`."""

import os

import click

from vibe_hooks.cli.common import examples, format_option, show, show_json
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import read_text
from vibe_hooks.render.research import harness_text
from vibe_hooks.research.data.harness import LEVELS, Effect, judge, parse_effect, read_effects
from vibe_hooks.research.ledger.reader import load_ledger
from vibe_hooks.research.ledger.support import estimates
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.project import current_project


@click.command(
    "harness",
    context_settings={"ignore_unknown_options": True},  # so that -0.2 is a number
    epilog=examples(
        "vibe-hooks research harness 0.42 0.35 -0.08",
        "vibe-hooks research harness --ratio --raw 2.3 --conditioned 1.9 --matched 1.8",
        "vibe-hooks research harness C-001",
    ),
)
@click.argument("given", metavar="[RAW CONDITIONED MATCHED | FILE | CLAIM]", nargs=-1)
@click.option("--raw", metavar="EFFECT", help="The effect with nothing controlled.")
@click.option("--conditioned", metavar="EFFECT", help="Adjusted for the confounders.")
@click.option("--matched", metavar="EFFECT", help="In matched groups.")
@click.option("--ratio", is_flag=True, help="They are odds, risk or hazard ratios: 1 is no effect.")
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    /,
    given: tuple[str, ...],
    ratio: bool,
    output_format: str,
    **named: str | None,
) -> None:
    """The verdict on an effect's raw, conditioned and matched estimates.

    ARTIFACT if its direction changes, CONFOUNDED if it shrinks by more than
    half, else ROBUST. Exits with 1 unless it is ROBUST.
    """
    for word in given:
        if word.startswith("--"):
            raise click.NoSuchOption(word)
    if len(given) == 1 and not any(named.values()):
        effects = _recorded(given[0])
    else:
        effects = _typed(list(given), [named[level] for level in LEVELS])
    is_ratio = ratio or any(effect.is_ratio for effect in effects)
    effects = [Effect(effect.value, is_ratio) for effect in effects]
    try:
        verdict = judge(effects)
    except ValueError as error:
        raise VibeError(f"{error}.") from None
    if output_format == "json":
        values = {level: effect.value for level, effect in zip(LEVELS, effects, strict=True)}
        kept = dict(zip(LEVELS[1:], verdict.kept, strict=True))
        show_json({**verdict._asdict(), **values, "ratio": is_ratio, "kept": kept})
    else:
        show(harness_text(effects, verdict))
    ctx.exit(0 if verdict.verdict == "ROBUST" else 1)


def _typed(words: list[str], named: list[str | None]) -> list[Effect]:
    if len(words) != named.count(None):
        raise click.UsageError("Give three effects: raw, conditioned and matched.")
    texts = [words.pop(0) if text is None else text for text in named]
    return _parsed(texts, "")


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


def _parsed(texts: list[str], place: str) -> list[Effect]:
    effects = []
    for level, text in zip(LEVELS, texts, strict=True):
        effect = parse_effect(text)
        if effect is None:
            raise VibeError(
                f"{place}the {level} effect {text!r} is no number. Write one, such as -0.25."
            )
        effects.append(effect)
    return effects
