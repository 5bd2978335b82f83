"""How `recommend` and `session start` learn what the task is."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from vibe_hooks.cli.common import is_interactive, option_set, warn
from vibe_hooks.cli.session.common import flag_of
from vibe_hooks.errors import VibeError
from vibe_hooks.levels.formula import ANSWER_VALUES, QUESTIONS, parse_answers
from vibe_hooks.levels.inference import Ground, Reasoned, infer
from vibe_hooks.sessions.terrain import Terrain

_ANSWER = click.IntRange(min(ANSWER_VALUES), max(ANSWER_VALUES))
_MAX_TASK = 10_000


answer_options = option_set(
    click.option(
        "--path",
        "paths",
        multiple=True,
        metavar="PATH",
        help="A file or folder that it will touch.",
    ),
    click.option("--answers", metavar="R,B,V,D,T", help="All five, in the order below."),
    *(
        click.option(flag_of(name), type=_ANSWER, metavar="N", help=question.text)
        for name, question in QUESTIONS.items()
    ),
)


def given_answers(options: Mapping[str, Any]) -> dict[str, int]:
    every = {} if options["answers"] is None else parse_answers(options["answers"])._asdict()
    return every | {name: options[name] for name in QUESTIONS if options[name] is not None}


def task_files(terrain: Terrain, task: str, paths: Sequence[str]) -> list[str]:
    """Those under the paths, and those that the task names."""
    inside = []
    for path in paths:
        name = terrain.repo.relative(path)
        if name is None:
            raise VibeError(f"--path {path} is outside the work tree, {terrain.repo.root}.")
        inside.append(name)
    named = terrain.files_named_in(task[:_MAX_TASK]) if task else []
    return terrain.files_under([*inside, *named])


def judge_task(
    terrain: Terrain, task: str, files: Sequence[str], given: Mapping[str, int]
) -> dict[str, Reasoned]:
    """The five answers. Only with nothing at all to go on is a terminal asked for them."""
    if not (task or files or given) and is_interactive():
        given = _ask()
    ground = Ground() if len(given) == len(QUESTIONS) else terrain.ground(files)
    return infer(task[:_MAX_TASK], ground, given)


def _ask() -> dict[str, int]:
    answers = {}
    for name, question in QUESTIONS.items():
        choices = zip(ANSWER_VALUES, question.choices, strict=True)
        warn("\n".join([question.text, *(f"{value:4}  {words}" for value, words in choices)]))
        answers[name] = click.prompt("Answer", default=0, type=_ANSWER, err=True)
        warn("")
    return answers
