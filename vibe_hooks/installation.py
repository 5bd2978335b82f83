"""Where this copy of vibe-hooks lives, which git hooks it has, and how to start it."""

import os
import sys

from vibe_hooks.text import shell_word

PACKAGE_DIR = os.path.dirname(os.path.abspath(__file__))
#: Git's name for each hook, and pre-commit's id for it.
HOOK_IDS = {
    "post-commit": "vibe-spiral",
    "prepare-commit-msg": "vibe-claims",
    "pre-push": "vibe-gates",
}


def is_switched_off() -> bool:
    return means_off(os.environ.get("VIBE_HOOKS", ""))


def means_off(value: str) -> bool:
    return value.lower() in ("0", "false", "off", "no")


def templates_dir() -> str:
    """The wheel carries the templates inside the package; a checkout has them beside it."""
    packaged = os.path.join(PACKAGE_DIR, "templates")
    if os.path.isdir(packaged):
        return packaged
    return os.path.join(os.path.dirname(PACKAGE_DIR), "templates")


def hook_argv() -> list[str]:
    """The quickest command that runs a hook; append the hook's name and its arguments.

    `-I` keeps a repository's own `sqlite3.py` from being imported. `-S` and `-c` skip `site`
    and `runpy`, which together cost as much as the rest of a silent hook.
    """
    boot = (
        "import sys; sys.path.append(sys.argv[1]); "
        "from vibe_hooks.hooks.dispatch import main; main(sys.argv[2:])"
    )
    return [sys.executable, "-I", "-S", "-c", boot, os.path.dirname(PACKAGE_DIR)]


def load_libraries() -> None:
    """Make third-party packages importable in a process started by `hook_argv`."""
    if sys.flags.no_site and "site" not in sys.modules:
        import site

        site.main()
        if sys.prefix == sys.base_prefix:
            site.addsitedir(site.getusersitepackages())  # `-I` hides `pip install --user`


def own_command() -> str:
    """How the user's shell can start vibe-hooks, so that advice runs as printed."""
    name = "vibe-hooks"
    if sys.platform == "win32":
        name += ".exe"
    beside = os.path.dirname(sys.executable)
    folders = os.environ.get("PATH", "").split(os.pathsep)
    if "PRE_COMMIT" in os.environ and beside in folders:
        folders.remove(beside)  # pre-commit added it; the user's shell does not have it
    if any(os.path.isabs(f) and os.access(os.path.join(f, name), os.X_OK) for f in folders):
        return "vibe-hooks"
    script = os.path.join(beside, name)
    if os.access(script, os.X_OK):
        return shell_word(script)
    return f"{shell_word(sys.executable)} -P -m vibe_hooks"
