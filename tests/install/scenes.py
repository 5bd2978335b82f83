"""What the tests of the set-up do again and again."""

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.sandbox import PROJECT, Repo, minutes_ago

CONFIG = ".pre-commit-config.yaml"
HOOKS = ("post-commit", "prepare-commit-msg", "pre-push")
#: A research project that cannot be pushed: its ledger holds a confidence above 1.
BAD_LEDGER = {
    ".vibe-science/CLAIM-LEDGER.md": (
        "# Claims\n\n### C-001\n- Claim: The cache halves the wait\n"
        "- Type: descriptive\n- Status: PROMOTED\n- Confidence: 1.7\n"
    )
}
#: Entries as a user would write them, for a vibe-hooks on PATH.
BY_HAND = """\
default_install_hook_types: [pre-commit, post-commit, prepare-commit-msg, pre-push]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - id: vibe-spiral
        name: vibe-hooks spiral
        entry: vibe-hooks hook post-commit
        language: system
        stages: [post-commit]
        always_run: true
      - id: vibe-claims
        name: vibe-hooks claims
        entry: sh -c 'vibe-hooks hook prepare-commit-msg "$@" || true' --
        language: system
        stages: [prepare-commit-msg]
        always_run: true
      - id: vibe-gates
        name: vibe-hooks gates
        entry: sh -c '! command -v vibe-hooks >/dev/null || vibe-hooks hook pre-push'
        language: system
        stages: [pre-push]
        always_run: true
        pass_filenames: false
"""


def attempts(repo, path="app.py", env=None):
    """Commit three attempts at one line, and return what the hooks said on each."""
    said = []
    for number in (1, 2, 3):
        files = {path: f"def price(amount):\n    return amount * {number} + fee_{number}()\n"}
        done = repo.commit(files, f"try {number}", at=minutes_ago(20 - number), env=env)
        said.append(done.stdout + done.stderr)
    return said


def warnings_in(text):
    return text.count("vibe-hooks: spiral")


def assert_warns_once(repo, path="app.py", env=None):
    said = attempts(repo, path, env)
    assert [warnings_in(text) for text in said] == [0, 0, 1], said
    assert "could not run" not in "".join(said)
    assert repo.status() == ""


def script(path, body, shebang="#!/bin/sh\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{shebang}{body}\n")
    path.chmod(0o755)


def files_in(folder):
    """Every path below a folder, with its mode and its content or link."""
    return {
        str(path.relative_to(folder)): (
            path.lstat().st_mode,
            path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes(),
        )
        for path in Path(folder).rglob("*")
    }


def set_up_of(repo):
    """The files that make git run hooks."""
    return files_in(repo.path / ".git/hooks"), (repo.path / ".git/config").read_bytes()


def by_hand(repo, tool="pre-commit", config=BY_HAND):
    repo.commit({CONFIG: config})
    repo.run(tool, "install")


def add_remote(repo):
    remote = Repo.create(repo.path.parent / "remote.git", "--bare")
    repo.git("remote", "add", "origin", remote.path)
    return remote


def tool(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def path_with_only(folder, *names):
    """A PATH on which there are just these programs."""
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).symlink_to(shutil.which(name))
    return {"PATH": os.fspath(folder)}


def snippets(heading):
    """The (language, text) of each code block directly under a heading of docs/install.md."""
    page = (PROJECT / "docs" / "install.md").read_text()
    section = re.split(r"(?m)^##+ ", re.split(rf"(?m)^##+ {heading}\n", page)[1])[0]
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```", section)


def follow(repo, blocks, env=None):
    """Do as the docs say: save each YAML block under the name on its first line, run the rest."""
    for language, text in blocks:
        if language == "yaml":
            repo.write({text.split("\n")[0].removeprefix("# "): text})
        else:
            repo.run("sh", "-e", "-c", text, env=env)


def problems(repo, **options):
    """What `doctor` finds wrong: check id -> the check."""
    checks = repo.json("doctor", check=False, **options)["checks"]
    return {check["id"]: check for check in checks if check["status"] != "ok"}


@functools.cache
def has_config_hooks():
    version = subprocess.run(["git", "version"], capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"\d+", version)[:2])) >= (2, 54)


old_git = pytest.mark.skipif(has_config_hooks(), reason="this git has hooks in its config")
new_git = pytest.mark.skipif(not has_config_hooks(), reason="needs git 2.54 or newer")
