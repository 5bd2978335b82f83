"""`recommend`: how far to trust the assistant on the next task."""

import os
from dataclasses import asdict
from typing import Any

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand, warn
from vibe_hooks.cli.session.task import answer_options, given_answers, judge_task, task_files
from vibe_hooks.git.listings import uncommitted_paths
from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.formula import LEVELS, QUESTIONS
from vibe_hooks.levels.inference import answers_in
from vibe_hooks.render.levels.advice import recommendation_text
from vibe_hooks.sessions.advice import advise
from vibe_hooks.sessions.scoring import current_features
from vibe_hooks.sessions.terrain import Terrain
from vibe_hooks.settings import load_settings
from vibe_hooks.text import printable


@subcommand(
    'vibe-hooks recommend "Refresh tokens before they expire" --path src/tokens.py',
    'vibe-hooks recommend "Rename a column" --path db/ --reversibility 0',
    "vibe-hooks recommend --answers=1,0,-1,0,1",
)
@click.argument("task", default="", metavar='["TASK"]')
@answer_options
@format_option()
def command(task: str, paths: tuple[str, ...], output_format: str, **options: Any) -> None:
    """How far to trust the assistant on the next task, from level 0 to 5.

    Five answers decide it, each from -2, the most risk, to 1, the least. Those that you do not
    give are inferred from the task, its files, their tests and their history. Without a task or
    a path, your uncommitted files stand in.
    """
    repo = repository()
    terrain, given = Terrain(repo, load_settings(repo.root)), given_answers(options)
    files = task_files(terrain, task, paths)
    if not task and not files and len(given) < len(QUESTIONS):
        files = terrain.files_under([path.rstrip("/") for path in uncommitted_paths(repo)])
    for path in files:
        if paths and not os.path.lexists(os.path.join(repo.root, path)):
            warn(f"{printable(path)} is not there, so it is taken for a new file.")
    reasoned = judge_task(terrain, task, files, given)
    advice = advise(terrain, answers_in(reasoned), current_features(repo, terrain.settings))
    reasons = {name: answer.reason for name, answer in reasoned.items()}
    fields = {**_fields(advice), "task": task or None, "paths": files, "reasons": reasons}
    show_result(output_format, fields, recommendation_text(advice, reasoned, files))


def _fields(advice: Recommendation) -> dict[str, Any]:
    level = LEVELS[advice.level]
    return asdict(advice) | {
        "answers": advice.answers._asdict(),
        "uncapped": advice.uncapped._asdict(),
        "effects": [effect._asdict() for effect in advice.effects],
        "verify": level.verify,
        "expected_range": [level.low, level.high],
    }
