"""`recommend`: how far to trust the assistant on the next task."""

from dataclasses import asdict
from typing import Any

import click

from vibe_hooks.cli.common import (
    examples,
    format_option,
    is_interactive,
    repository,
    show,
    show_json,
    warn,
)
from vibe_hooks.errors import VibeError
from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.formula import ANSWER_VALUES, LEVELS, QUESTIONS, Answers, parse_answers
from vibe_hooks.render.levels.advice import recommendation_text
from vibe_hooks.sessions.advice import advise
from vibe_hooks.sessions.scoring import current_features
from vibe_hooks.settings import load_settings


@click.command(
    "recommend",
    epilog=examples("vibe-hooks recommend", "vibe-hooks recommend --answers=1,0,-1,0,1"),
)
@click.option("--answers", metavar="R,B,V,D,T", help="Without it, a terminal asks for them.")
@format_option()
def command(answers: str | None, output_format: str) -> None:
    """How far to trust the assistant on the next task, from level 0 to 5.

    The five answers are reversibility, blast radius, verification cost, domain complexity and
    the AI's track record. Each runs from -2, the most risk, to 1, the least.
    """
    repo = repository()
    settings = load_settings(repo.root)
    given = ask_answers() if answers is None else parse_answers(answers)
    advice = advise(repo, settings, given, current_features(repo, settings))
    if output_format == "json":
        show_json(_fields(advice))
    else:
        show(recommendation_text(advice))


def ask_answers() -> Answers:
    if not is_interactive():
        raise VibeError(
            "give the five answers, as in --answers=1,0,-1,0,1: reversibility, blast radius, "
            "verification cost, domain complexity and AI track record, each from -2 to 1."
        )
    values = []
    for question in QUESTIONS.values():
        choices = zip(ANSWER_VALUES, question.choices, strict=True)
        warn("\n".join([question.text, *(f"{value:4}  {words}" for value, words in choices)]))
        allowed = click.IntRange(min(ANSWER_VALUES), max(ANSWER_VALUES))
        values.append(click.prompt("Answer", default=0, type=allowed, err=True))
        warn("")
    return Answers(*values)


def _fields(advice: Recommendation) -> dict[str, Any]:
    level = LEVELS[advice.level]
    return asdict(advice) | {
        "answers": advice.answers._asdict(),
        "uncapped": advice.uncapped._asdict(),
        "effects": [effect._asdict() for effect in advice.effects],
        "verify": level.verify,
        "expected_range": [level.low, level.high],
    }
