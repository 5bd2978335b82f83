"""The options by which `recommend` and `session start` learn what the task is."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from vibe_hooks.cli.common import is_interactive, option_set, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.levels.formula import ANSWER_VALUES, QUESTIONS, parse_answers

MAX_TASK = 10_000  # characters that are read
_ANSWER = click.IntRange(min(ANSWER_VALUES), max(ANSWER_VALUES))


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


answer_options = option_set(
    click.option(
        "--path",
        "paths",
        multiple=True,
        metavar="PATH",
        help="A file or folder that the task will change. Repeat it for each.",
    ),
    click.option("--answers", metavar="R,B,V,D,T", help="All five answers, in the order below."),
    *(
        click.option(flag_of(name), type=_ANSWER, metavar="N", help=question.text)
        for name, question in QUESTIONS.items()
    ),
)


def given_answers(options: Mapping[str, Any]) -> dict[str, int]:
    given = {}
    if options["answers"] is not None:
        given = parse_answers(options["answers"])._asdict()
    return given | {name: options[name] for name in QUESTIONS if options[name] is not None}


def paths_in(repo: Repository, paths: Sequence[str]) -> list[str]:
    """Git's names for the paths that the user typed."""
    names = []
    for path in paths:
        name = repo.relative(path)
        if name is None:
            raise VibeError(f"--path {path} is outside the work tree, {repo.root}.")
        names.append(name)
    return names


def ask_answers() -> dict[str, int]:
    """For when there is nothing at all to go on. Without a terminal there are none."""
    if not is_interactive():
        return {}
    answers = {}
    for name, question in QUESTIONS.items():
        warn(question.text)
        for value, meaning in zip(ANSWER_VALUES, question.choices, strict=True):
            warn(f"{value:4}  {meaning}")
        answers[name] = click.prompt("Answer", default=0, type=_ANSWER, err=True)
        warn("")
    return answers
