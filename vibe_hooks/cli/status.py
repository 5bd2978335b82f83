"""`status`."""

from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.open_spiral import current_spiral, open_spiral, open_spirals
from vibe_hooks.history.work_tree import repair
from vibe_hooks.hooks.prompt import short_status
from vibe_hooks.installation import own_command
from vibe_hooks.render import status
from vibe_hooks.render.note import note
from vibe_hooks.render.session import session_text
from vibe_hooks.render.session_json import session_json
from vibe_hooks.report.way_out import WayOut, read_way_out
from vibe_hooks.research.gates.pushed import judge_next_push
from vibe_hooks.sessions.records import open_session, read_sessions
from vibe_hooks.settings import Settings, load_settings
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import listed, printable


@subcommand("vibe-hooks status", "vibe-hooks status --note", "vibe-hooks status --short")
@click.option("--note", "as_note", is_flag=True, help="Print what was tried, for an assistant.")
@click.option("--short", is_flag=True, help="Print one line or nothing, for a shell prompt.")
@click.option("--confirm", is_flag=True, help="Answer a `spiral?` with yes: it is one.")
@format_option()
def command(as_note: bool, short: bool, confirm: bool, output_format: str) -> None:
    """Show where you stand: the open spiral, the session, and what would stop a push.

    For a spiral, of your commits or of an agent's edits, it shows each attempt with its diff and
    its result, and the commands that lead out.
    """
    if short and (as_note or confirm or output_format != "text"):
        raise click.UsageError("--short takes no other option.")
    if short:
        if line := short_status():
            show(line)
        return
    repo, now = repository(), clock.now()
    settings = load_settings(repo.root)
    for line in repair(repo):
        warn(f"vibe-hooks: {line}")
    if confirm:
        _confirm(repo, settings, now)
    way_out = None
    if spiral := current_spiral(repo, settings.spiral, now):
        way_out = read_way_out(repo, spiral, withhold=as_note or output_format == "json")
    if not as_note or output_format == "json":
        _show_all(repo, settings, way_out, now, output_format)
    elif way_out:
        show(note(way_out))
    else:
        warn("No spiral is open, so there is nothing to tell.")


def _confirm(repo: Repository, settings: Settings, now: float) -> None:
    spiral = open_spiral(repo, settings.spiral, now)
    if spiral is None:
        raise VibeError("no spiral is open, so there is none to confirm.")
    Mutes(Journal.of(repo), recent=True).settle(spiral, is_spiral=True, by="user")


def _show_all(
    repo: Repository, settings: Settings, way_out: WayOut | None, now: float, output_format: str
) -> None:
    session = open_session(repo, read_sessions(repo))
    push = None
    if repo.commit_id("HEAD"):
        push = judge_next_push(repo, settings)
    has_hook = bool(push and push.reasons) and _has_push_hook(repo)
    if output_format == "json":
        fields: dict[str, Any] = {"spiral": None, "note": None, "session": None}
        if way_out:
            fields["note"] = note(way_out)
        if way_out and way_out.spiral.is_open:
            fields["spiral"] = status.open_spiral_fields(way_out)
        if session:
            fields["session"] = session_json(session, now)
        show_json({**fields, "push": status.push_fields(push, has_hook=has_hook)})
        return
    if way_out is None:
        show("No spiral is open.")
    elif way_out.spiral.is_open:
        show(status.spiral_text(way_out, now, own_command()) + "\n")
        paths = {spiral.path for spiral in open_spirals(repo, settings.spiral, now)}
        if others := sorted(paths - {way_out.spiral.path, ""}):
            show(f"Another spiral is open in {printable(listed(others))}.")
            show(f"To turn to it, mute this one: {own_command()} mute\n")
    else:
        show(status.rewound_text(way_out, own_command()) + "\n")
    if session:
        show(session_text(session, now))
    else:
        show("No session is open.")
    show(status.push_text(push, own_command(), has_hook=has_hook))


def _has_push_hook(repo: Repository) -> bool:
    from vibe_hooks.install.hook_checks import check_hooks  # slow to load, and seldom needed

    return any(each.id == "pre-push" and each.status == "ok" for each in check_hooks(repo))
