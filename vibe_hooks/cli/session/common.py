"""What the `session` commands share."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import Decorator, is_interactive, option_set, show, show_result, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.instruments.scales import ScaleItem
from vibe_hooks.learnings.model import Learning
from vibe_hooks.render.session import session_text
from vibe_hooks.render.session_json import session_json
from vibe_hooks.sessions.gathering import all_sessions
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.terrain import Terrain
from vibe_hooks.settings import load_settings
from vibe_hooks.text import duration, shell_word


def every_session(repo: Repository) -> list[Session]:
    return all_sessions(Terrain(repo, load_settings(repo.root)))


def show_session(session: Session, output_format: str, **more: Any) -> None:
    """`more` are further keys of the JSON."""
    fields = {"session": session_json(session, clock.now()), **more}
    show_result(output_format, fields, session_text(session, clock.now()))


def acknowledge(session: Session, output_format: str, text: str) -> None:
    if output_format == "json":
        show_session(session, output_format)
    else:
        show(text)


def show_with_learnings(
    session: Session, output_format: str, title: str, learnings: Sequence[Learning]
) -> None:
    from vibe_hooks.render.learnings import bullets, learning_json

    show_session(session, output_format, learnings=list(map(learning_json, learnings)))
    if learnings and output_format == "text":
        show("\n" + bullets(title, learnings))


def notice_forgotten(repo: Repository, sessions: Sequence[Session]) -> None:
    now = clock.now()
    for session in sessions:
        if session.is_forgotten(now):
            here = session.work_tree == repo.work_tree_name
            place = "" if here else f", in {session.work_tree},"
            warn(
                f"Session {session.id}{place} looks forgotten: "
                f"open for {duration(now - session.started)}."
            )
            if here:
                warn("  Score it: vibe-hooks session end (--until TIME leaves out later commits)")
            warn(f"  Drop it:  vibe-hooks session abandon --id {shell_word(session.id)}")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def scale_options(items: Mapping[str, ScaleItem]) -> Decorator:
    """An option for each item, and `--answers` for all of them at once."""
    singly = [
        click.option(
            flag_of(name), type=click.IntRange(item.low, item.high), metavar="N", help=item.question
        )
        for name, item in items.items()
    ]
    return option_set(
        *singly, click.option("--answers", metavar="N,N,...", help="All, in this order.")
    )


def scale_answers(items: Mapping[str, ScaleItem], options: Mapping[str, Any]) -> dict[str, int]:
    """What `scale_options` received; without any, asked for on a terminal."""
    scales = {name: click.IntRange(item.low, item.high) for name, item in items.items()}
    listed = (options["answers"] or "").replace(",", " ").split()
    if listed and len(listed) != len(items):
        raise VibeError(f"--answers needs {len(items)} numbers: {', '.join(items)}.")
    given: dict[str, int] = {}
    for name, word in zip(items, listed, strict=False):
        try:
            given[name] = scales[name](word)
        except click.BadParameter as error:
            raise VibeError(f"--answers, {name}: {error.message}") from None
    given |= {name: options[name] for name in items if options[name] is not None}
    if given:
        return given
    if not is_interactive():
        flags = ", ".join(map(flag_of, items))
        raise VibeError(f"give at least one of {flags}.")
    return {
        name: click.prompt(f"{item.question} {item.low}-{item.high}", type=scales[name], err=True)
        for name, item in items.items()
    }
