"""`session end`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import (
    format_option,
    is_interactive,
    repository,
    subcommand,
    time_option,
    warn,
)
from vibe_hooks.cli.session.common import show_with_learnings
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.text import read_stdin
from vibe_hooks.learnings.gather import read_learnings
from vibe_hooks.sessions import lifecycle
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.sessions.retro import MAX_BYTES, QUESTIONS, Retro, load_retro, parse_retro
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted, duration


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
def command(
    retro: str | None, ask: bool, tests_passing: bool | None, until: str | None, output_format: str
) -> None:
    """Close the open session: its score, outcome, spirals and deviations from the plan."""
    repo = repository()
    settings = load_settings(repo.root)
    before = lifecycle.require_open(repo, read_sessions(repo))
    stop = None if until is None else time_option("--until", until, clock.now())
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
