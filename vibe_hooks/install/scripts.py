"""The shell scripts that we write, filled in from `templates/hooks/`."""

import os
import re
import shlex
from pathlib import Path

from vibe_hooks import installation
from vibe_hooks.disk import write_atomically

#: The script that every native hook starts, whether from git's config or from a hook file.
RUNNER = "vibe-hooks.sh"


def find_in_git_dir(name: str) -> str:
    """Shell code that sets `vibe_hooks` to that file: after a move too, and mostly with no git."""
    asked = f"vibe_hooks=$(git rev-parse --git-common-dir)/{name}"
    return f'vibe_hooks=.git/{name}; [ -f "$vibe_hooks" ] || {asked}'


FIND_OWN_RUNNER = find_in_git_dir(RUNNER)


def find_runner_at(path: Path) -> str:
    return f"vibe_hooks={shlex.quote(path.as_posix())}"


def runner_command(find: str, caller: str, hook: str) -> str:
    """One line, to which git or a hook manager adds the hook's arguments."""
    start = f'exec /bin/sh "$vibe_hooks" "$PPID {caller}" {hook}'
    return f'{find}; [ -f "$vibe_hooks" ] || exit 0; {start}'


def runner_script(watched: str = "") -> str:
    """`watched` is the hooks folder, from the runner's own, in which it keeps our place."""
    return starter_script("runner.sh", WATCHED=shlex.quote(watched))


def starter_script(template: str, **values: str) -> str:
    """A script that starts this copy of vibe-hooks."""
    python, *options = installation.hook_argv()
    head = fill(
        "head.sh",
        PYTHON=shlex.quote(python),
        PACKAGE=shlex.quote(installation.PACKAGE_DIR),
        COMMAND='"$python" ' + shlex.join(options),
    )
    return head + fill(template, **values)


def fill(template: str, **values: str) -> str:
    """Each value is shell code."""
    text = Path(installation.templates_dir(), "hooks", template).read_text("utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda match: values[match[1]], text)


def write_script(path: Path, text: str) -> bool:
    """Return whether anything had to change. A script that is there keeps its permissions."""
    if not os.access(path, os.X_OK):
        write_atomically(str(path), os.fsencode(text), 0o755)
    elif text_of(path) != text:
        write_atomically(str(path), os.fsencode(text))
    else:
        return False
    return True


def text_of(path: Path) -> str:
    """Empty if there is no such file."""
    if not path.is_file():
        return ""
    return os.fsdecode(path.read_bytes())


def can_start_us(path: Path) -> bool:
    """Whether the Python and the package that one of our scripts names still exist."""
    package = Path(_variable(path, "package"), "hooks", "dispatch.py")
    return os.access(_variable(path, "python"), os.X_OK) and package.is_file()


def _variable(path: Path, name: str) -> str:
    words = shlex.shlex(text_of(path).partition(f"\n{name}=")[2], posix=True)
    words.whitespace_split = True
    try:
        return words.get_token() or ""
    except ValueError:
        return ""
