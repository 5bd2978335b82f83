"""`session start`."""

import os
from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, is_interactive, repository, show, subcommand, warn
from vibe_hooks.cli.session.common import notice_forgotten, show_with_learnings
from vibe_hooks.cli.session.task import answer_options, given_answers, judge_task, task_files
from vibe_hooks.learnings.gather import for_session, read_learnings
from vibe_hooks.levels.formula import TOP_LEVEL
from vibe_hooks.levels.inference import GIVEN, answers_in
from vibe_hooks.sessions import lifecycle
from vibe_hooks.sessions.gathering import all_sessions
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.records import random_id
from vibe_hooks.sessions.scoring import current_features
from vibe_hooks.sessions.terrain import Terrain
from vibe_hooks.settings import load_settings

_LEARNINGS_SHOWN = 5


@subcommand(
    'vibe-hooks session start --feature "Token refresh" --path src/tokens.py',
    "vibe-hooks session start --answers=1,0,-1,0,1",
    "vibe-hooks session start --level 3 --plan plan.md",
)
@answer_options
@click.option(
    "--level",
    type=click.IntRange(0, TOP_LEVEL),
    metavar="N",
    help="The level that you will work at; by default, the recommended one.",
)
@click.option("--feature", metavar="NAME", help="What it is for; by default, the plan's title.")
@click.option("--plan", metavar="FILE", help="A Markdown plan to hold the work against.")
@click.option("--domain", metavar="NAME", help="The kind of work, for `calibrate validate`.")
@format_option()
def command(
    paths: tuple[str, ...],
    level: int | None,
    feature: str | None,
    plan: str | None,
    domain: str | None,
    output_format: str,
    **options: Any,
) -> None:
    """Open a session in this work tree, and show what earlier ones taught.

    Answers that you do not give are inferred, as by `recommend`. Work outside any session is
    gathered into sessions by itself.
    """
    repo = repository()
    settings, given = load_settings(repo.root), given_answers(options)
    terrain = Terrain(repo, settings)
    sessions = all_sessions(terrain)
    lifecycle.require_none_open(repo, sessions)
    wanted = Session(random_id(), clock.now(), domain=domain, level=level)
    wanted.plan = None if plan is None else lifecycle.load_plan(repo, plan)
    wanted.feature = feature or (wanted.plan.title if wanted.plan else None)
    wanted.features = current_features(repo, settings)
    task, reasoned = wanted.feature or "", {}
    planned = [os.path.join(repo.root, file.path) for file in wanted.planned_files]
    files = task_files(terrain, task, [*paths, *planned])
    # With too little to go on, the answers are inferred at the end, from the files that changed.
    if given or files or (level is None and not task and is_interactive()):
        from vibe_hooks.sessions.advice import advise, as_recorded

        reasoned = judge_task(terrain, task, files, given)
        wanted.answers = answers_in(reasoned)._asdict()
        wanted.advice = as_recorded(advise(terrain, answers_in(reasoned), wanted.features))
        wanted.level = wanted.advice.level if level is None else level
    learnings = read_learnings(repo, settings)
    session = lifecycle.start(repo, wanted)
    shown = for_session(repo, learnings)[:_LEARNINGS_SHOWN]
    show_with_learnings(session, output_format, "Learnings from earlier work", shown)
    if session.plan and not session.plan.files:
        warn(f"{plan} names no file to create, change or delete, so none can be compared.")
    if output_format == "text" and any(each.reason != GIVEN for each in reasoned.values()):
        from vibe_hooks.render.levels.advice import answer_lines

        show("\n".join(["", *answer_lines(reasoned, files)]))
    notice_forgotten(repo, sessions)
