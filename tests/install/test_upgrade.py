"""What 0.1.0 installed, made again from its templates, upgrades and uninstalls cleanly."""

import re
import shlex
from pathlib import Path

import pytest

from tests.install.scenes import (
    CONFIG,
    HOOKS,
    assert_warns_once,
    by_hand,
    files_in,
    problems,
    script,
    set_up_of,
)
from vibe_hooks.installation import PACKAGE_DIR, hook_argv

OLD_ENTRY = """\
default_install_hook_types: [pre-commit, pre-push]
repos:
  - repo: local
    hooks:
      - id: vibe-gates
        name: vibe-hooks gates
        entry: sh -c 'PATH="$(git rev-parse --git-common-dir)/vibe-hooks/bin:$PATH"; vibe-hooks \
hook pre-push' --
        language: system
        stages: [pre-push]
        always_run: true
        verbose: true
"""


def write_old(path, previous="", keeps=""):
    python, *options = hook_argv()
    values = {"HOOK": path.name, "ID": "none", "PYTHON": python, "PACKAGE": PACKAGE_DIR}
    words = {name: shlex.quote(value) for name, value in values.items()}
    words |= {"PREVIOUS": shlex.quote(previous), "KEEPS_PREVIOUS": keeps}
    words["COMMAND"] = '"$python" ' + shlex.join(options)
    parts = ("head", "chain", "push" if path.name == "pre-push" else "commit")
    folder = Path(__file__).with_name("scripts-0.1.0")
    names = parts if path.name in HOOKS else ["forward"]
    text = "".join((folder / f"{name}.sh").read_text() for name in names)
    script(path, re.sub(r"@([A-Z_]+)@", lambda match: words[match[1]], text).rstrip(), "")


def in_front_of_a_hook(repo):
    hooks, kept = repo.path / ".git/hooks", repo.path / ".git/hooks.vibe-hooks"
    kept.mkdir()
    (hooks / "post-commit").rename(kept / "post-commit")
    for hook in HOOKS:
        write_old(hooks / hook, keeps="yes" * (hook == "post-commit"))


def forwarding(repo):
    folder = repo.path / ".git/vibe-hooks/hooks"
    for hook in (*HOOKS, "pre-commit"):
        write_old(folder / hook, previous=f".githooks/{hook}")
    repo.git("config", "--file", folder / "gitconfig", "core.hooksPath", folder)
    repo.git("config", f"includeIf.gitdir:{repo.path}/.git.path", "vibe-hooks/hooks/gitconfig")


def in_the_work_tree(repo):
    write_old(repo.path / ".githooks/pre-push")
    with open(repo.path / ".git/info/exclude", "a") as file:
        file.write("\n# vibe-hooks: begin\n/.githooks/pre-push\n# vibe-hooks: end\n")


@pytest.mark.parametrize("upgrades", [True, False])
@pytest.mark.parametrize("install_old", [in_front_of_a_hook, forwarding, in_the_work_tree])
def test_all_comes_back(repo, install_old, upgrades):
    folder = ".git/hooks" if install_old is in_front_of_a_hook else ".githooks"
    script(repo.path / folder / "post-commit", "echo mine")
    script(repo.path / folder / "library", "")
    if folder == ".githooks":
        repo.git("config", "core.hooksPath", folder)
    repo.commit()

    def state():
        exclude = (repo.path / ".git/info/exclude").read_text()
        return set_up_of(repo), files_in(repo.path / folder), exclude

    before = state()
    install_old(repo)
    assert problems(repo)["old-scripts"]["fix"] == "vibe-hooks install"
    if upgrades:
        repo.vibe("install")
        assert repo.commit().stderr == "mine\n"
        assert problems(repo) == {}
        assert_warns_once(repo)
    repo.vibe("uninstall")
    assert state() == before
    assert not (repo.path / ".git/hooks.vibe-hooks").exists()


def test_lines_that_were_appended_come_to_life(repo):
    hook = repo.path / ".git/hooks/post-commit"
    script(hook, "echo mine")
    in_front_of_a_hook(repo)
    hook.write_text(hook.read_text() + "echo added\n")
    repo.vibe("install")
    assert repo.commit().stderr == "mine\nadded\n"
    repo.vibe("uninstall")
    assert hook.read_text() == "#!/bin/sh\necho mine\necho added\n"


def test_its_pre_commit_entries_are_named_and_replaced(repo):
    by_hand(repo, config=OLD_ENTRY)
    found = problems(repo)
    assert found["verbose"]["fix"] == found["stops-others"]["fix"]
    repo.run("sh", "-c", found["verbose"]["fix"])
    repo.git("add", CONFIG)
    assert problems(repo) == {}
