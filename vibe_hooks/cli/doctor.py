"""`doctor`."""

import os
import textwrap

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
@click.option("--global", "everywhere", is_flag=True, help="Check `install --global` only.")
@format_option()
def command(everywhere: bool, output_format: str) -> int:
    """Name whatever keeps the hooks silent, with its fix, and list all that is stored.

    Changes nothing. Exits 1 if it finds an error.
    """
    if everywhere:
        checks, places, settings, root = diagnose_globally(), [], {}, None
    else:
        repo = repository()
        checks, places, root = diagnose(repo), stored(repo), repo.root
        sections = vars(read_settings(root)[0])
        settings = {name: vars(section) for name, section in sections.items() if vars(section)}
    healthy = all(check.status != "error" for check in checks)
    if output_format == "json":
        show_json(
            {
                "ok": healthy,
                "version": __version__,
                "git_version": git_version(),
                "checks": [check._asdict() for check in checks],
                "settings": settings,
                "stored": [place._asdict() for place in places],
            }
        )
    else:
        lines = [f"vibe-hooks {__version__}, git {git_version()}", ""]
        once = {check.message: check for check in checks}  # one cause may silence all three hooks
        lines += [line for check in once.values() for line in _check_lines(check, root)]
        if settings:
            lines += ["", "Settings in force, besides the defaults:"]
            lines += [f"  {line}" for line in tomli_w.dumps(settings).splitlines() if line]
        if places:
            lines += ["", "Stored, on this machine only:"]
            lines += [line for place in places for line in _stored_lines(place, root)]
        show("\n".join(lines))
    return 0 if healthy else 1


def _from_root(text: str, root: str | None) -> str:
    return text.replace(os.path.join(root, ""), "") if root else text


def _check_lines(check: Diagnosis, root: str | None) -> list[str]:
    lines = textwrap.wrap(
        _from_root(check.message, root),
        80,
        initial_indent=check.status.ljust(len(_MARGIN)),
        subsequent_indent=_MARGIN,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [*lines, f"{_MARGIN}Fix: {check.fix}"] if check.fix else lines  # unwrapped, to be pasted


def _stored_lines(place: Stored, root: str | None) -> list[str]:
    size = "nothing yet" if place.bytes is None else f"{-(-place.bytes // 1000):,} kB"
    path, home = _from_root(place.path, root), os.path.expanduser("~")
    if path.startswith(home + os.sep):
        path = "~" + path.removeprefix(home)
    return [f"  {path} ({size})", f"      {place.holds}"]
