"""Runs one hook, and keeps whatever goes wrong in it from harming the commit."""

import gc
import os
import sys

from vibe_hooks.errors import cause_of
from vibe_hooks.hooks.turns import take_turn
from vibe_hooks.installation import is_switched_off
from vibe_hooks.text import printable, printable_lines

# Each is a module here with `run(args) -> int`, and has this exit status if it breaks.
HOOKS = {"post-commit": 0, "prepare-commit-msg": 0, "pre-push": 1}


def say(text: str) -> None:
    """Tell the user. A closed or narrow-minded terminal is no reason to fail."""
    try:
        sys.stderr.write(printable_lines(text) + "\n")
        sys.stderr.flush()
    except (OSError, ValueError, AttributeError):
        sys.stderr = None  # or Python would try again at exit, and exit 120


def complain(what: str, error: BaseException, way_out: str = "") -> None:
    """One line for an error that is being handled."""
    if os.environ.get("VIBE_HOOKS_DEBUG"):
        import traceback

        say(traceback.format_exc())
    say(f"vibe-hooks: {what} could not run: {printable(cause_of(error))}{way_out}")


def names() -> list[str]:
    """Git's hooks, then the agents'."""
    from vibe_hooks.adapters.catalog import AGENTS

    return [*HOOKS, *AGENTS]


def run(args: list[str], folder: str | None = None) -> int:
    name = args[0] if args else ""
    if name not in HOOKS and name not in names():
        say(f"vibe-hooks: no hook is called {name!r}. The hooks are {', '.join(names())}.")
        return 2
    if is_switched_off():
        return 0
    try:
        if folder:
            os.chdir(folder)
    except OSError as error:
        return _broken(name, error)
    return take_turn(name, lambda: _guarded(name, args[1:]), say)


def _guarded(name: str, args: list[str]) -> int:
    try:
        if name not in HOOKS:
            return int(__import__("vibe_hooks.hooks.agent", fromlist=["run"]).run(name))
        module = __import__(f"vibe_hooks.hooks.{name.replace('-', '_')}", fromlist=["run"])
        return int(module.run(args))
    except (Exception, KeyboardInterrupt) as error:
        return _broken(name, error)


def _broken(name: str, error: BaseException) -> int:
    status = HOOKS.get(name, 0)
    way_out = ""
    if status:
        way_out = ' To push anyway: VIBE_BYPASS="reason" git push'
    complain(f"the {name} check", error, way_out)
    return status


def main(args: list[str]) -> None:
    """Run a hook and end the process. Installed scripts call this by name, so it must stay."""
    gc.disable()  # the process is short, and the collector would run all through its imports
    status = run(args)
    try:
        if sys.stdout:
            sys.stdout.flush()
    finally:
        os._exit(status)  # taking the interpreter down in order would add a sixth to the wait
