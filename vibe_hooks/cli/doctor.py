"""`doctor`."""

import os
import textwrap

import click
import tomli_w

from vibe_hooks import __version__
from vibe_hooks.cli.common import examples, format_option, repository, show, show_json
from vibe_hooks.install.checks import Check
from vibe_hooks.install.doctor import diagnose
from vibe_hooks.install.storage import Stored, stored
from vibe_hooks.settings import read_settings

_MARGIN = " " * 9


@click.command("doctor", epilog=examples("vibe-hooks doctor", "vibe-hooks doctor --format json"))
@format_option()
@click.pass_context
def command(ctx: click.Context, output_format: str) -> None:
    """Name whatever keeps the hooks silent, with its fix, and list all that is stored.

    Changes nothing. Exits 1 if it finds an error.
    """
    repo = repository()
    checks, places = diagnose(repo), stored(repo)
    healthy = all(check.status != "error" for check in checks)
    git = (repo.ask("version") or "").removeprefix("git version ")
    sections = vars(read_settings(repo.root)[0])
    settings = {name: vars(section) for name, section in sections.items() if vars(section)}
    if output_format == "json":
        show_json(
            {
                "ok": healthy,
                "version": __version__,
                "git_version": git,
                "checks": [check._asdict() for check in checks],
                "settings": settings,
                "stored": [place._asdict() for place in places],
            }
        )
    else:
        lines = [f"vibe-hooks {__version__}, git {git}", ""]
        lines += [line for check in checks for line in _check_lines(check, repo.root)]
        if settings:
            lines += ["", "Settings in force, besides the defaults:"]
            lines += [f"  {line}" for line in tomli_w.dumps(settings).splitlines() if line]
        lines += ["", "Stored, on this machine only:"]
        show("\n".join(lines + [line for x in places for line in _stored_lines(x, repo.root)]))
    ctx.exit(0 if healthy else 1)


def _from_root(text: str, root: str) -> str:
    return text.replace(os.path.join(root, ""), "")


def _check_lines(check: Check, root: str) -> list[str]:
    lines = textwrap.wrap(
        _from_root(check.message, root),
        80,
        initial_indent=check.status.ljust(len(_MARGIN)),
        subsequent_indent=_MARGIN,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [*lines, f"{_MARGIN}Fix: {check.fix}"] if check.fix else lines  # unwrapped, to be pasted


def _stored_lines(place: Stored, root: str) -> list[str]:
    size = "nothing yet" if place.bytes is None else f"{-(-place.bytes // 1000):,} kB"
    path, home = _from_root(place.path, root), os.path.expanduser("~")
    if path.startswith(home + os.sep):
        path = "~" + path.removeprefix(home)
    return [f"  {path} ({size})", f"      {place.holds}"]
