"""`session start`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import examples, format_option, is_interactive, repository, warn
from vibe_hooks.cli.session.common import notice_forgotten, show_with_learnings
from vibe_hooks.learnings.gather import for_session, read_learnings
from vibe_hooks.levels.formula import TOP_LEVEL, parse_answers
from vibe_hooks.sessions import lifecycle
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.records import random_id, read_sessions
from vibe_hooks.sessions.scoring import current_features
from vibe_hooks.settings import load_settings

_LEARNINGS_SHOWN = 5


@click.command(
    "start",
    epilog=examples(
        "vibe-hooks session start --answers=1,0,-1,0,1",
        'vibe-hooks session start --level 3 --feature "Token refresh" --plan plan.md',
    ),
)
@click.option(
    "--answers", metavar="R,B,V,D,T", help="As for `recommend`; a terminal asks for them."
)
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
    answers: str | None,
    level: int | None,
    feature: str | None,
    plan: str | None,
    domain: str | None,
    output_format: str,
) -> None:
    """Open a session in this work tree, and show what earlier ones taught."""
    repo = repository()
    settings, sessions = load_settings(repo.root), read_sessions(repo)
    given = None if answers is None else parse_answers(answers)
    lifecycle.require_none_open(repo, sessions)
    if given is None and level is None and is_interactive():
        from vibe_hooks.cli.recommend import ask_answers

        given = ask_answers()
    wanted = Session(random_id(), clock.now(), domain=domain, level=level)
    wanted.plan = None if plan is None else lifecycle.load_plan(repo, plan)
    wanted.feature = feature or (wanted.plan.title if wanted.plan else None)
    wanted.features = current_features(repo, settings)
    if given:
        from vibe_hooks.sessions.advice import advise, as_recorded

        wanted.answers = given._asdict()
        wanted.advice = as_recorded(advise(repo, settings, given, wanted.features))
        wanted.level = wanted.advice.level if level is None else level
    learnings = read_learnings(repo, settings)
    session = lifecycle.start(repo, wanted)
    shown = for_session(repo, learnings)[:_LEARNINGS_SHOWN]
    show_with_learnings(session, output_format, "Learnings from earlier work", shown)
    if session.plan and not session.plan.files:
        warn(f"{plan} names no file to create, change or delete, so none can be compared.")
    if session.level is None and output_format == "text":
        warn("Without --answers or --level it is scored, but teaches the advice nothing.")
    notice_forgotten(repo, sessions)
