"""The list of commands, and the one place where failures become exit statuses."""

import io
import os
import sys

import click

from vibe_hooks import __version__
from vibe_hooks.cli.common import examples, warn
from vibe_hooks.cli.lazy import LazyGroup
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs import remarks
from vibe_hooks.text import printable

_SECTIONS = {
    "Every day": {
        "status": ("status", "Where you stand: spiral, session and push."),
        "compare": ("compare", "Run your check on each attempt, and find the best."),
        "rewind": ("rewind", "Take a spiral's attempts back, and nothing else."),
        "recommend": ("recommend", "How likely a task is to need a fix, and how to check it."),
        "report": ("report", "How the week went, and where the time was lost."),
        "mute": ("mute", "Stop the warnings about a spiral."),
    },
    "Looking back": {
        "replay": ("replay", "Where past commits, or agents' sessions, got stuck."),
        "timeline": ("timeline", "A file's attempts, and why one did not warn."),
        "learnings": ("learnings", "What keeps going wrong, and what has worked."),
        "brief": ("brief", "The context for a new session."),
    },
    "Research projects": {
        "claims": ("claims.group", "Check, list and edit the claim ledger."),
        "gates": ("gates", "Judge the research gates."),
        "research": ("research.group", "Set up and steer a research project."),
    },
    "Setting up": {
        "demo": ("demo", "See a warning and the way out in a scratch repository."),
        "install": ("install", "Add the hooks to this repository."),
        "uninstall": ("uninstall", "Remove them, and restore what was there."),
        "doctor": ("doctor", "Check the set-up, and list all that is stored."),
        "restore": ("restore", "List and bring back files that vibe-hooks overwrote."),
        "rebuild": ("rebuild", "Derive the cache again."),
        "completion": ("completion", "Print the completion script for a shell."),
        "hook": ("hook", "Run a hook. Git and coding agents call this."),
    },
    "Instruments of study": {
        "session": ("session.group", "Sessions by hand: plans, surveys, ratings, export."),
        "calibrate": ("calibrate.group", "Test the advice against this repository's history."),
    },
}


@click.group(
    cls=LazyGroup,
    sections=_SECTIONS,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=examples("vibe-hooks demo", "vibe-hooks install", "vibe-hooks -C ../app report"),
)
@click.option("-C", "folder", metavar="PATH", help="Run as if started in PATH.")
@click.version_option(__version__, message="vibe-hooks %(version)s")
def command(folder: str | None) -> None:
    """Git hooks for people who code or do research with an AI assistant."""
    if folder:
        os.chdir(folder)


def _folder_first(args: list[str]) -> list[str]:
    """Accept `-C PATH` after the command's name too."""
    options = args
    if "--" in args:
        options = args[: args.index("--")]
    if "-C" not in options[:-1]:
        return args
    at = options.index("-C")
    return args[at : at + 2] + args[:at] + args[at + 2 :]


def _explain_surprise(error: Exception) -> None:
    """Python's own exit status for a crash is 1, which would read as a failed check."""
    if os.environ.get("VIBE_HOOKS_DEBUG"):
        raise error
    cause = printable(f"{type(error).__name__}: {error} (VIBE_HOOKS_DEBUG=1 says where)")
    warn(f"vibe-hooks: an internal error stopped this command: {cause}")


def run(args: list[str]) -> int:
    """A command reports a failed check by returning 1, and bad input with `VibeError`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    environment = dict(os.environ)  # the user's own, for the commands that `research run` starts
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # threads only slow our small matrices
    try:
        status = command.main(
            _folder_first(args), "vibe-hooks", standalone_mode=False, obj=environment
        )
    except click.ClickException as error:
        error.show(message := io.StringIO())
        warn(message.getvalue().rstrip())
        return 2
    except click.Abort:
        return 130
    except VibeError as error:
        warn(f"vibe-hooks: {error}")
        return 2
    except OSError as error:
        cause = error.strerror or str(error)
        if error.filename:
            cause = f"{error.filename}: {cause}"
        warn(f"vibe-hooks: {cause}.")
        return 2
    except Exception as error:
        _explain_surprise(error)
        return 2
    finally:
        for remark in remarks.take():
            warn(remark)
    if isinstance(status, int):
        return status
    return 0
