"""`doctor`."""

import math
import os
import textwrap
from typing import Any

import click
import tomli_w

from vibe_hooks import __version__
from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand
from vibe_hooks.git.hook_setup import git_version
from vibe_hooks.install.diagnosis import Diagnosis
from vibe_hooks.install.doctor import diagnose, diagnose_globally
from vibe_hooks.install.storage import Stored, stored
from vibe_hooks.settings import read_settings

_MARGIN = " " * 9


@subcommand("vibe-hooks doctor", "vibe-hooks doctor --format json")
@click.option("--global", "everywhere", is_flag=True, help="Check only the global hooks.")
@format_option()
def command(everywhere: bool, output_format: str) -> int:
    """Check that the hooks would run, and list what is stored.

    It checks git's hooks, your settings and each coding agent that is set up here, and prints a fix
    for every problem. It changes nothing, and exits with status 1 if it finds an error.
    """
    if everywhere:
        checks, places, settings, root = diagnose_globally(), [], {}, None
    else:
        repo = repository()
        checks, places, root = diagnose(repo), stored(repo), repo.root
        sections = vars(read_settings(root)[0])
        settings = {name: vars(section) for name, section in sections.items() if vars(section)}
    is_healthy = all(check.status != "error" for check in checks)
    if output_format == "json":
        show_json(
            {
                "ok": is_healthy,
                "version": __version__,
                "git_version": git_version(),
                "checks": [check._asdict() for check in checks],
                "settings": settings,
                "stored": [place._asdict() for place in places],
            }
        )
    else:
        show(_text(checks, settings, places, root))
    if is_healthy:
        return 0
    return 1


def _text(
    checks: list[Diagnosis], settings: dict[str, Any], places: list[Stored], root: str | None
) -> str:
    lines = [f"vibe-hooks {__version__}, git {git_version()}", ""]
    once = {check.message: check for check in checks}  # one cause may silence all three hooks
    for check in once.values():
        status = check.status.ljust(len(_MARGIN))
        lines += _wrapped(_from_root(check.message, root), status, _MARGIN)
        if check.fix:
            lines.append(f"{_MARGIN}Fix: {check.fix}")  # not wrapped, so that it can be pasted
    if settings:
        lines += ["", "Settings in force, besides the defaults:"]
        lines += [f"  {line}" for line in tomli_w.dumps(settings).splitlines() if line]
    if places:
        lines += ["", "Stored, on this machine only:"]
    for place in places:
        lines += _stored_lines(place, root)
    return "\n".join(lines)


def _from_root(text: str, root: str | None) -> str:
    if root is None:
        return text
    return text.replace(os.path.join(root, ""), "")


def _wrapped(text: str, first_indent: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text,
        80,
        initial_indent=first_indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _stored_lines(place: Stored, root: str | None) -> list[str]:
    size = "nothing yet"
    if place.bytes is not None:
        size = f"{math.ceil(place.bytes / 1000):,} kB"
    path, home = _from_root(place.path, root), os.path.expanduser("~")
    if path.startswith(home + os.sep):
        path = "~" + path.removeprefix(home)
    return [f"  {path} ({size})", *_wrapped(place.holds, " " * 6, " " * 6)]
