"""What the tests of the set-up do again and again."""

import os
import re
import shutil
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
