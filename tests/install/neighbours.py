"""Other tools' hooks, each with its way of coming and going. The real tools, where there are any.

Every hook ends in `probe`, which logs what it was given and exits with $VERDICT.
"""

import json
import shutil
import sys
from collections.abc import Callable
from typing import NamedTuple

from tests.install.scenes import CONFIG, HOOKS, script, tool

PROBE = (
    'echo "$*" >> "$LOG"; case $1 in pre-push) cat >> "$LOG"; exit "${VERDICT:-0}" ;; esac; exit 0'
)


class Neighbour(NamedTuple):
    """`files` are committed before anything is installed. `add` also reinstalls and upgrades."""

    add: Callable
    remove: Callable
    files: dict = {}  # noqa: RUF012
    #: On an old git, the steps after which none of our hooks is left to mend the others.
    ousts_us: str = ""


def hook_file(repo, hook):
    return repo.path / ".git/hooks" / hook


def remove_files(repo):
    for hook in HOOKS:
        hook_file(repo, hook).unlink()


def overwrite(repo):
    for hook in HOOKS:
        hook_file(repo, hook).unlink(missing_ok=True)
        script(hook_file(repo, hook), 'exec probe "${0##*/}" "$0" "$@"', "#!/bin/sh -eu\n")


def _block(hook):
    return f'# other: begin\nprobe {hook} "$@" || exit 1\n# other: end\n'


def append(repo):
    for hook in HOOKS:
        path = hook_file(repo, hook)
        text = path.read_text() if path.exists() else "#!/bin/sh\n"
        if "# other: begin" not in text:
            path.write_text(text + _block(hook))
            path.chmod(0o755)


def unappend(repo):
    for hook in HOOKS:
        path = hook_file(repo, hook)
        path.write_text(path.read_text().replace(_block(hook), ""))
        if path.read_text() == "#!/bin/sh\n":
            path.unlink()


_WRAPPER = """\
# wrapper
input=; [ "${0##*/}" != pre-push ] || input=$(cat)
if [ -x "$0.orig" ]; then echo "$input" | "$0.orig" "$@" || exit; fi
echo "$input" | probe "${0##*/}" "$@"
"""


def wrap(repo):
    for hook in HOOKS:
        path = hook_file(repo, hook)
        if path.exists() and "# wrapper" not in path.read_text():
            path.rename(f"{path}.orig")
        script(path, _WRAPPER)


def unwrap(repo):
    remove_files(repo)
    for original in repo.path.glob(".git/hooks/*.orig"):
        original.rename(original.with_suffix(""))


def link(repo):
    """A dispatcher that finds its library through the link, and its scripts beside the link."""
    library = '. "$(dirname "$(readlink -f "$0")")/library"; run "$0.d" "${0##*/}" "$@"'
    script(repo.path.parent / "tools/dispatch", library)
    script(repo.path.parent / "tools/library", 'run() { at=$1; shift; "$at/first" "$@"; }')
    for hook in HOOKS:
        script(hook_file(repo, f"{hook}.d/first"), 'exec probe "$@"')
        hook_file(repo, hook).unlink(missing_ok=True)
        hook_file(repo, hook).symlink_to("../../../tools/dispatch")


def write_python(repo):
    hook_file(repo, "helper.py").write_text("import os, sys\n")
    body = "from helper import *\nos.execvp('probe', ['probe', os.path.basename(__file__)])"
    for hook in HOOKS:
        script(hook_file(repo, hook), body, f"#!{sys.executable} -B\n")


def hooks_path(scope, folder):
    def add(repo):
        for hook in (*HOOKS, "commit-msg", "reference-transaction"):
            body = 'exec probe "${0##*/}" "$@"' if hook != "reference-transaction" else _NEW_BRANCH
            script(repo.path / folder / hook, body)
        repo.git("config", scope, "core.hooksPath", folder)

    def remove(repo):
        repo.git("config", scope, "--unset", "core.hooksPath")

    return Neighbour(add, remove, ousts_us="add")


_NEW_BRANCH = 'grep refs/heads/side >> "$LOG"; exit 0'


def framework(name):
    def stage(hook):
        entry = {"id": hook, "name": hook, "entry": f"probe {hook}", "language": "system"}
        return entry | {"stages": [hook], "always_run": True, "pass_filenames": False}

    stages = [f"--hook-type={hook}" for hook in HOOKS]
    config = {"repos": [{"repo": "local", "hooks": [stage(hook) for hook in HOOKS]}]}
    return Neighbour(
        lambda repo: repo.run(tool(name), "install", *stages),
        lambda repo: repo.run(name, "uninstall", *stages),
        {CONFIG: json.dumps(config)},
    )


def _lefthook_config():
    def commands(hook):
        return {"probe": {"run": f"probe {hook} {{0}}", "use_stdin": hook == "pre-push"}}

    return json.dumps({hook: {"commands": commands(hook)} for hook in HOOKS[::2]})


def remove_husky(repo):
    repo.git("config", "--unset", "core.hooksPath")
    shutil.rmtree(repo.path / ".husky/_")


def use_lfs(repo):
    """It adds its hooks as a side effect, and says nothing if it cannot."""
    tool("git-lfs")
    repo.git("lfs", "install", "--skip-repo")
    repo.git("lfs", "track", "*.bin")


NEIGHBOURS = {
    "overwriter": Neighbour(overwrite, remove_files, ousts_us="add remove"),
    "appender": Neighbour(append, unappend),
    "wrapper": Neighbour(wrap, unwrap, ousts_us="remove"),
    "linked dispatcher": Neighbour(link, remove_files, ousts_us="add remove"),
    "python script": Neighbour(write_python, remove_files, ousts_us="add remove"),
    "hooksPath in the work tree": hooks_path("--local", ".githooks"),
    "global hooksPath": hooks_path("--global", "../hooks"),
    "pre-commit": framework("pre-commit"),
    "prek": framework("prek"),
    "lefthook": Neighbour(
        lambda repo: repo.run(tool("lefthook"), "install"),
        lambda repo: repo.run("lefthook", "uninstall"),
        {"lefthook.yml": _lefthook_config()},
    ),
    "husky": Neighbour(
        lambda repo: repo.run(tool("husky")),
        remove_husky,
        {f".husky/{hook}": f'probe {hook} "$@"\n' for hook in HOOKS},
        ousts_us="add",
    ),
    "git-lfs": Neighbour(use_lfs, lambda repo: repo.git("lfs", "untrack", "*.bin")),
}
