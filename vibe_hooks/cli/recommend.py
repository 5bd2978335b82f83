"""`recommend`: how likely a task is to need a fix, and how closely to check the assistant."""

import os
from dataclasses import asdict
from typing import Any

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand, warn
from vibe_hooks.cli.progress import counter
from vibe_hooks.cli.session.task import (
    MAX_TASK,
    answer_options,
    ask_answers,
    given_answers,
    paths_in,
)
from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.formula import LEVELS
from vibe_hooks.levels.inference import answers_in, infer
from vibe_hooks.render.levels.advice import recommendation_text
from vibe_hooks.sessions.advice import advise
from vibe_hooks.sessions.assessment import Assessment, assess
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.spirals import summary_of
from vibe_hooks.sessions.task_files import task_files
from vibe_hooks.settings import load_settings
from vibe_hooks.text import printable


@subcommand(
    'vibe-hooks recommend "Refresh tokens before they expire" --path src/tokens.py',
    "vibe-hooks recommend   # your uncommitted work",
    'vibe-hooks recommend "Rename a column" --path db/ --reversibility 0',
    "vibe-hooks recommend --answers=1,0,-1,0,1 --details",
)
@click.argument("task", default="", metavar='["TASK"]')
@answer_options
@click.option("--details", is_flag=True, help="Also show every answer and how the level came out.")
@format_option()
def command(
    task: str, paths: tuple[str, ...], details: bool, output_format: str, **options: Any
) -> None:
    """Say how likely a task is to need a fix within two weeks, and how closely to check it.

    It also names the tests to run and the files that import yours. If you name no files, your
    uncommitted work stands in.

    The level, from 0 to 5, follows from five answers, each from -2 (the most risk) to 1 (the
    least). Those that you do not give are inferred from the task, its files and their history.
    """
    repo, given, text = repository(), given_answers(options), task[:MAX_TASK]
    with counter("commits") as progress:
        context = RepoContext(repo, load_settings(repo.root), progress)
        files = task_files(context, text, paths_in(repo, paths), with_uncommitted=True)
        if not (task or files.paths or given):
            given = ask_answers()
        found = assess(context, text, files.edits)
        reasoned = infer(text, found.facts, given)
        advice = advise(context, answers_in(reasoned))
    for edit in files.edits:
        if edit.is_new and not os.path.lexists(os.path.join(repo.root, edit.path)):
            warn(f"{printable(edit.path)} is not there, so it is taken for a new file.")
    fields = {
        "task": task or None,
        "paths": files.paths,
        **_evidence_fields(found),
        **_level_fields(advice),
        "reasons": {name: answer.reason for name, answer in reasoned.items()},
    }
    shown = recommendation_text(files, found, reasoned, advice, details=details)
    show_result(output_format, fields, shown)


def _evidence_fields(found: Assessment) -> dict[str, Any]:
    return {
        "fix_chance": found.forecast.chance,
        "fix_basis": found.forecast.basis,
        "fix_reasons": found.reasons,
        "fix_history": {"repository": found.here._asdict(), "files": found.of_files._asdict()},
        "tests": found.facts.tests,
        "untested": found.facts.untested,
        "importers": found.facts.importers,
        "spirals": [summary_of(spiral) for spiral in found.facts.spirals],
    }


def _level_fields(advice: Recommendation) -> dict[str, Any]:
    level = LEVELS[advice.level]
    return asdict(advice) | {
        "answers": advice.answers._asdict(),
        "uncapped": advice.uncapped._asdict(),
        "effects": [effect._asdict() for effect in advice.effects],
        "verify": level.verify,
        "expected_range": [level.low, level.high],
    }
