import shutil
from functools import partial
from pathlib import Path

import pytest

from tests.install.scenes import (
    assert_warns_once,
    attempts,
    files_in,
    old_git,
    problems,
    script,
    warnings_in,
)
from tests.sandbox import Repo


@pytest.fixture
def shared(repo, home):
    folder = home / "hooks"
    script(folder / "post-commit", 'echo "ran $0"')
    repo.git("config", "--global", "core.hooksPath", "~/hooks")
    return folder


def test_a_global_folder_is_unchanged_and_other_repositories_run_nothing(repo, shared, tmp_path):
    other = Repo.create(tmp_path / "other")
    before, config = files_in(shared), (repo.path / ".git/config").read_bytes()
    repo.vibe("install")
    assert repo.json("install")["changes"] == []
    assert files_in(shared) == before
    assert attempts(other) == [f"ran {shared}/post-commit\n"] * 3
    assert not (other.path / ".vibe-check").exists()
    assert_warns_once(repo)
    assert problems(repo) == {}

    script(shared / "commit-msg", 'echo "added later: $1"')
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    assert repo.commit().stderr == f"added later: .git/COMMIT_EDITMSG\nran {shared}/post-commit\n"
    assert_warns_once(Repo(tmp_path / "linked"), "other.py")

    repo.vibe("uninstall")
    assert (repo.path / ".git/config").read_bytes() == config


@old_git
@pytest.mark.parametrize("carry", [shutil.move, partial(shutil.copytree, symlinks=True)])
def test_a_moved_or_copied_repository_keeps_both_its_hooks_and_ours(repo, shared, tmp_path, carry):
    repo.vibe("install")
    moved = Repo(carry(repo.path, tmp_path / "moved [1]"))
    assert moved.commit().stderr == f"ran {shared}/post-commit\n"
    assert problems(moved) == {}
    assert_warns_once(moved)
    assert str(repo.path) + "/" not in (moved.path / ".git/config").read_text()
    moved.vibe("uninstall")
    assert "vibe-hooks" not in (moved.path / ".git/config").read_text()


def test_a_hooks_path_that_changes_later_is_followed(repo, shared):
    repo.vibe("install")
    script(repo.path / ".githooks/pre-commit", "exit 1")
    repo.git("config", "core.hooksPath", ".githooks")
    assert repo.git("commit", "--allow-empty", "-m", "x", check=False).returncode == 1
    repo.git("config", "--unset", "core.hooksPath")
    script(shared / "reference-transaction", 'echo "$1" >&2')
    assert "prepared" in repo.commit().stderr
    repo.git("config", "--global", "--unset", "core.hooksPath")
    script(repo.path / ".git/hooks/commit-msg", "echo default")
    assert repo.commit().stderr == "default\n"
    repo.git("config", "core.hooksPath", "")
    assert repo.commit().stderr == ""
    repo.git("config", "--unset", "core.hooksPath")
    repo.vibe("install")
    assert repo.git("config", "core.hooksPath", check=False).stdout == ""
    assert_warns_once(repo)


def test_a_tool_that_asks_git_for_the_folder_keeps_its_hook(repo, shared):
    (shared / "library").write_text("echo found\n")
    repo.vibe("install")
    folder = repo.git("rev-parse", "--git-path", "hooks").stdout.strip()
    script(Path(folder, "commit-msg"), '. "$(git rev-parse --git-path hooks)/library"')
    with open(Path(folder, "post-commit"), "a") as file:
        file.write("echo added\n")
    repo.vibe("install")
    said = repo.commit().stderr
    assert said == f"found\nran {shared}/post-commit\nadded\n"
    repo.vibe("uninstall")
    assert repo.commit().stderr == said


def test_a_shared_folder_is_changed_only_when_asked(repo, shared, tmp_path):
    before = files_in(shared)
    repo.vibe("install", "--shared")
    assert_warns_once(Repo.create(tmp_path / "other"))
    assert "uninstall --shared" in repo.vibe("uninstall").stdout
    assert warnings_in(attempts(repo)[2]) == 1
    repo.vibe("uninstall", "--shared")
    assert files_in(shared) == before


def test_a_folder_in_the_work_tree_is_unchanged_and_all_work_trees_are_served(repo, tmp_path):
    script(repo.path / ".githooks" / "pre-commit", "true")
    repo.commit()
    repo.git("config", "core.hooksPath", ".githooks/")
    exclude = (repo.path / ".git/info/exclude").read_bytes()
    repo.vibe("install")
    assert repo.status() == ""
    assert_warns_once(repo)

    repo.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    assert_warns_once(linked, "linked.py")
    assert_warns_once(repo, "first.py")
    linked.vibe("uninstall")
    assert list(files_in(repo.path / ".githooks")) == ["pre-commit"]
    assert (repo.path / ".git/info/exclude").read_bytes() == exclude


def test_a_committed_hook_is_not_edited(repo):
    script(repo.path / ".githooks" / "post-commit", 'echo "ran $0"')
    repo.commit()
    repo.git("config", "core.hooksPath", ".githooks")
    repo.vibe("install")
    assert repo.status() == ""
    assert repo.commit().stderr == "ran .githooks/post-commit\n"
    assert_warns_once(repo)


def test_a_committed_link_cannot_lead_the_hooks_out_of_the_repository(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".githooks").symlink_to(tmp_path / "outside")
    repo.git("config", "core.hooksPath", ".githooks")
    repo.vibe("install")
    assert files_in(tmp_path / "outside") == {}


@old_git
@pytest.mark.parametrize("nowhere", ["/dev/null", ""])
def test_hooks_that_were_turned_off_stay_off(repo, nowhere):
    repo.git("config", "core.hooksPath", nowhere)
    done = repo.vibe("install", check=False)
    assert (done.returncode, "git runs no hooks" in done.stderr) == (2, True)
    assert list(problems(repo)) == ["hooks-path"]


@old_git
def test_a_hooks_path_set_after_the_install_is_named(repo):
    repo.vibe("install")
    repo.git("config", "core.hooksPath", ".husky")
    assert "core.hooksPath" in problems(repo)["post-commit"]["message"]
    repo.vibe("uninstall")
    assert not (repo.path / ".git/hooks/post-commit").exists()
