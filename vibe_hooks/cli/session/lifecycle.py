"""`session start`, `status`, `end` and `abandon`."""

import os
from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import (
    format_option,
    is_interactive,
    repository,
    show,
    show_json,
    subcommand,
    time_option,
    warn,
)
from vibe_hooks.cli.progress import counter
from vibe_hooks.cli.session.common import notice_forgotten, show_session, show_with_learnings
from vibe_hooks.cli.session.task import (
    MAX_TASK,
    answer_options,
    ask_answers,
    given_answers,
    paths_in,
)
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import read_stdin
from vibe_hooks.learnings.gather import for_session, read_learnings
from vibe_hooks.levels.formula import TOP_LEVEL
from vibe_hooks.levels.inference import GIVEN, answers_in, infer
from vibe_hooks.sessions import lifecycle
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.gathering import all_sessions
from vibe_hooks.sessions.lifecycle import abandon, progress
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.records import open_session, random_id, read_sessions
from vibe_hooks.sessions.retro import MAX_BYTES, QUESTIONS, Retro, load_retro, parse_retro
from vibe_hooks.sessions.settling import settled_sessions
from vibe_hooks.sessions.task_files import task_files
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted, duration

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
def start_command(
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
    with counter("commits") as report:
        context = RepoContext(repo, settings, report)
        sessions = all_sessions(context)
        lifecycle.require_none_open(repo, sessions)
        wanted = Session(random_id(), clock.now(), domain=domain, level=level)
        if plan is not None:
            wanted.plan = lifecycle.load_plan(repo, plan)
            feature = feature or wanted.plan.title
        wanted.feature = feature or None
        wanted.features = context.week_metrics()
        task = (feature or "")[:MAX_TASK]
        planned = [os.path.join(repo.root, file.path) for file in wanted.planned_files]
        files = task_files(
            context, task, paths_in(repo, [*paths, *planned]), with_uncommitted=False
        )
        if not (given or files.paths or task) and level is None:
            given = ask_answers()
        # With too little to go on, the answers are inferred at the end, from what changed.
        reasoned = {}
        if given or files.paths:
            from vibe_hooks.sessions.advice import advise, as_recorded
            from vibe_hooks.sessions.assessment import assess

            reasoned = infer(task, assess(context, task, files.edits).facts, given)
            wanted.answers = answers_in(reasoned)._asdict()
            wanted.advice = as_recorded(advise(context, answers_in(reasoned)))
            if level is None:
                wanted.level = wanted.advice.level
    learnings = read_learnings(repo, settings)
    session = lifecycle.start(repo, wanted)
    shown = for_session(repo, learnings)[:_LEARNINGS_SHOWN]
    show_with_learnings(session, output_format, "Learnings from earlier work", shown)
    if session.plan and not session.plan.files:
        warn(f"{plan} names no file to create, change or delete, so none can be compared.")
    has_reasons = any(each.reason not in ("", GIVEN) for each in reasoned.values())
    if has_reasons and output_format == "text":
        from vibe_hooks.render.levels.advice import reason_lines

        show("\n".join(["", "What the recommended level rests on", *reason_lines(reasoned)]))
    notice_forgotten(repo, sessions)


@subcommand("vibe-hooks session status --format json")
@format_option()
def status_command(output_format: str) -> None:
    """Show this work tree's open session: its commits, plan progress and errors so far."""
    repo = repository()
    settings = load_settings(repo.root)
    sessions = settled_sessions(repo, settings)
    session = open_session(repo, sessions)
    if session:
        show_session(progress(repo, settings, session, sessions), output_format)
    elif output_format == "json":
        show_json({"session": None})
    else:
        show("No session is open in this work tree. Run: vibe-hooks session start")
    notice_forgotten(repo, sessions)


@subcommand(
    "vibe-hooks session end",
    """vibe-hooks session end --retro '{"lessonsLearned": ["Read the schema first"]}'""",
    "vibe-hooks session end --retro retro.md --tests-passing",
)
@click.option("--retro", metavar="JSON|FILE", help="The retrospective; - reads standard input.")
@click.option("--ask", is_flag=True, help="Ask for the retrospective, on a terminal.")
@click.option("--tests-passing/--tests-failing", default=None, help="How the tests stand.")
@click.option("--until", metavar="TIME", help="When the work stopped, if you forgot to end it.")
@format_option()
def end_command(
    retro: str | None, ask: bool, tests_passing: bool | None, until: str | None, output_format: str
) -> None:
    """Close the open session: its score, outcome, spirals and deviations from the plan."""
    repo = repository()
    settings = load_settings(repo.root)
    before = lifecycle.require_open(repo, read_sessions(repo))
    stop = None
    if until is not None:
        stop = time_option("--until", until, clock.now())
    session = lifecycle.end(repo, settings, _retro(retro, ask), tests_passing, stop)
    confirmed = [
        learning
        for learning in read_learnings(repo, settings)
        if learning.is_shown and any(each.occasion == session.id for each in learning.evidence)
    ]
    show_with_learnings(session, output_format, "Learnings that this session added to", confirmed)
    if before.is_forgotten(clock.now()) and stop is None:
        open_for = duration(clock.now() - before.started)
        warn(f"It was open for {open_for} and looked forgotten, so it ends at its last activity.")
    if not repo.bare and (uncommitted := lifecycle.uncommitted_files(repo, session)):
        warn(f"Not counted: uncommitted changes to {counted(uncommitted, 'file')}.")


def _retro(argument: str | None, ask: bool) -> Retro | None:
    if argument == "-":
        return parse_retro(read_stdin("-", MAX_BYTES), "-")
    if argument is not None:
        return load_retro(argument)
    if not ask:
        return None
    if not is_interactive():
        raise VibeError("--ask needs a terminal. Pass the retrospective with --retro.")
    said = {
        part: click.prompt(question, "", show_default=False, prompt_suffix=" ", err=True).strip()
        for part, question in QUESTIONS.items()
    }
    return {part: [note] for part, note in said.items() if note}


@subcommand("vibe-hooks session abandon")
@click.option("--id", "name", metavar="ID", help="An open session of another work tree.")
@format_option()
def abandon_command(name: str | None, output_format: str) -> None:
    """Close the open session without a score. It stays in the history."""
    show_session(abandon(repository(), name), output_format)
