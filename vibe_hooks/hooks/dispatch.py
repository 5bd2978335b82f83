"""Runs one hook, and keeps whatever goes wrong in it from harming the commit."""

import os
import sys

from vibe_hooks.errors import VibeError
from vibe_hooks.text import printable, printable_lines

# Each is a module here with `run(args) -> int`, and has this exit status if it breaks.
HOOKS = {"post-commit": 0, "prepare-commit-msg": 0, "pre-push": 1, "claude": 0}


def say(text: str) -> None:
    """Tell the user. A closed or narrow-minded terminal is no reason to fail."""
    try:
        sys.stderr.write(printable_lines(text) + "\n")
        sys.stderr.flush()
    except (OSError, ValueError, AttributeError):
        sys.stderr = None  # or Python would try again at exit, and exit 120


def run(args: list[str], folder: str | None = None) -> int:
    name = args[0] if args else ""
    if name not in HOOKS:
        say(f"vibe-hooks: no hook is called {name!r}. The hooks are {', '.join(HOOKS)}.")
        return 2
    if os.environ.get("VIBE_HOOKS", "").lower() in ("0", "false", "off", "no"):
        return 0
    try:
        if folder:
            os.chdir(folder)
        module = __import__(f"vibe_hooks.hooks.{name.replace('-', '_')}", fromlist=["run"])
        return int(module.run(args[1:]))
    except (Exception, KeyboardInterrupt) as error:
        if os.environ.get("VIBE_HOOKS_DEBUG"):
            import traceback

            say(traceback.format_exc())
        cause = str(error) if isinstance(error, VibeError) else f"{type(error).__name__}: {error}"
        way_out = ' To push anyway: VIBE_BYPASS="reason" git push' if HOOKS[name] else ""
        say(f"vibe-hooks: the {name} check could not run: {printable(cause)}{way_out}")
        return HOOKS[name]


def main(args: list[str]) -> None:
    """Run a hook and end the process. Installed scripts call this by name, so it must stay."""
    status = run(args)
    try:
        if sys.stdout:
            sys.stdout.flush()
    finally:
        os._exit(status)  # taking the interpreter down in order would add a sixth to the wait
