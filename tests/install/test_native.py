import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.install.scenes import (
    BAD_LEDGER,
    HOOKS,
    add_remote,
    assert_warns_once,
    files_in,
    path_with_only,
    problems,
    script,
)
from tests.sandbox import PROJECT, Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.learnings import shelf


@pytest.fixture
def hooks(repo):
    return repo.path / ".git" / "hooks"


def replace_python(hooks, program):
    for hook in HOOKS:
        text = (hooks / hook).read_text()
        (hooks / hook).write_text(re.sub(r"(?m)^python=.*", f"python={program}", text))


def test_twice_changes_nothing_and_uninstall_restores_all(repo, hooks):
    script(hooks / "post-commit", "echo mine")
    script(repo.path / "tools" / "push", "echo linked")
    (hooks / "pre-push").symlink_to("../../tools/push")
    (hooks / "prepare-commit-msg").write_text("exit 1 # not executable, so git ignores it\n")
    before = files_in(repo.path)
    repo.vibe("install", cwd="tools")
    installed = files_in(repo.path)
    assert repo.json("install")["changes"] == []
    assert files_in(repo.path) == installed
    repo.vibe("uninstall")
    assert files_in(repo.path) == before
    assert repo.vibe("uninstall").stdout == "Nothing to remove.\n"


def test_an_existing_hook_keeps_its_name_neighbours_and_arguments(repo, hooks):
    script(hooks / "dispatch", '. "$(dirname "$0")/library"; greet "$(basename "$0")" "$@"')
    (hooks / "prepare-commit-msg").symlink_to("dispatch")
    script(hooks / "post-commit", 'cat "$(dirname "$0")/../../note"; echo x >> "${0%/*}/log"', "")
    repo.vibe("install")
    (hooks / "library").write_text('greet() { echo "$1 got $2 and $3"; }\n')
    said = repo.commit({"note": "two folders up\n"}).stderr
    assert said == "prepare-commit-msg got .git/COMMIT_EDITMSG and message\ntwo folders up\n"
    repo.vibe("uninstall")
    assert (hooks / "log").read_text() == "x\n"
    assert not hooks.with_name("hooks.vibe-hooks").exists()


def test_an_existing_hook_can_still_stop_a_commit_when_we_are_off(repo, hooks):
    script(hooks / "prepare-commit-msg", "exit 3")
    repo.vibe("install")
    for env in ({}, {"VIBE_HOOKS": "0"}):
        assert repo.git("commit", "--allow-empty", "-m", "x", check=False, env=env).returncode


def test_an_existing_hook_that_calls_us_does_not_double_the_warning(repo, hooks):
    script(hooks / "post-commit", f"{shlex.quote(sys.executable)} -m vibe_hooks hook post-commit")
    repo.vibe("install")
    assert_warns_once(repo)


def test_a_push_from_an_existing_hook_still_meets_the_gates(repo, hooks):
    remote = add_remote(repo)
    script(hooks / "post-commit", "git push -q origin main")
    repo.vibe("install")
    assert "VIBE_BYPASS" in repo.commit(BAD_LEDGER).stderr
    assert remote.git("for-each-ref").stdout == ""
    repo.commit(env={"VIBE_HOOKS": "0"})
    assert remote.head("main") == repo.head()


def test_a_hook_that_replaced_ours_is_chained_and_the_older_one_kept(repo, hooks):
    script(hooks / "post-commit", "echo older")
    repo.vibe("install")
    script(hooks / "post-commit", "echo newer")
    assert "replaced" in problems(repo)["post-commit"]["message"]
    repo.vibe("install")
    assert repo.commit().stderr == "newer\n"
    repo.vibe("uninstall")
    assert "newer" in (hooks / "post-commit").read_text()
    assert ["older" in path.read_text() for path in hooks.glob("post-commit.replaced*")] == [True]


def test_both_push_hooks_see_every_ref_and_either_can_stop_the_push(repo, hooks, tmp_path):
    remote, seen = add_remote(repo), tmp_path / "seen"
    repo.commit({"a": "1"})
    repo.git("branch", "second")
    repo.git("checkout", "-q", "-b", "unsound")
    repo.commit(BAD_LEDGER)
    repo.git("checkout", "-q", "main")
    script(hooks / "pre-push", f'{{ echo "$1"; cat; }} > {seen}; exit "${{VERDICT:-0}}"')
    repo.vibe("install")

    def push(*refs, **env):
        status = repo.git("push", "origin", *refs, check=False, env=env).returncode
        lines = [line.split()[0] for line in seen.read_text().splitlines()]
        assert lines == ["origin", *(f"refs/heads/{ref}" for ref in refs)]
        return status

    assert push("main", "unsound") == 1  # only our hook objects, and only to the second line
    assert push("main", "second", VERDICT="1") == 1
    assert remote.git("for-each-ref").stdout == ""
    assert push("main", "second") == 0
    repo.git("push", "origin", "main")
    assert seen.read_text() == "origin\n"  # nothing to push, so no line, not an empty one


def test_it_warns_with_only_git_on_path(repo, hooks, tmp_path):
    script(hooks / "post-commit", "true")
    repo.vibe("install")
    assert_warns_once(repo, env=path_with_only(tmp_path / "bin", "git"))


def test_a_deleted_package_or_python_costs_a_commit_one_line(repo, hooks, tmp_path):
    copy = tmp_path / "it's a copy"
    for name in ("vibe_hooks", "templates"):
        shutil.copytree(PROJECT / name, copy / name)
    repo.vibe("install", env={"PYTHONPATH": str(copy)})
    assert repo.commit().stderr == ""
    shutil.rmtree(copy)
    (advice,) = repo.commit().stderr.splitlines()
    assert "vibe-hooks install" in advice
    assert "gone" in problems(repo)["post-commit"]["message"]
    repo.vibe("install")
    assert repo.commit().stderr == ""
    replace_python(hooks, tmp_path / "deleted" / "python")
    assert repo.commit().stderr.splitlines() == [advice]
    assert repo.commit(env={"VIBE_HOOKS": "0"}).stderr == ""


def test_without_our_python_only_a_research_push_is_stopped(repo, hooks, tmp_path):
    add_remote(repo)
    repo.vibe("install")
    replace_python(hooks, tmp_path / "deleted")
    repo.commit()
    repo.git("push", "origin", "main")
    repo.commit(BAD_LEDGER)
    assert repo.git("push", "origin", "main", check=False).returncode == 1
    repo.git("push", "origin", "main", env={"VIBE_HOOKS": "0"})


@pytest.mark.parametrize("end", ["exit 7", "kill -KILL $$", "kill -TERM $PPID $$"])
def test_a_hook_that_dies_never_fails_the_commit(repo, hooks, tmp_path, end):
    repo.vibe("install")
    script(tmp_path / "python", f"echo started >&2; {end}")
    replace_python(hooks, tmp_path / "python")
    assert repo.commit(message="kept").stderr.count("started") == 2
    assert repo.git("log", "--format=%s").stdout == "kept\n"


@pytest.mark.parametrize("linked", [False, True])
def test_no_python_starts_in_a_rebase_or_when_switched_off(repo, hooks, tmp_path, linked):
    repo.commit({"a": "1"})
    script(hooks / "post-commit", "echo mine")
    repo.vibe("install")
    script(tmp_path / "python", "echo started >&2")
    replace_python(hooks, tmp_path / "python")
    if linked:
        repo.git("worktree", "add", "-q", tmp_path / "linked")
        repo = Repo(tmp_path / "linked")
    assert "started" in repo.commit({"b": "1"}).stderr
    said = repo.git("rebase", "-q", "--force-rebase", "HEAD~").stderr
    said += repo.commit(env={"VIBE_HOOKS": "0"}).stderr
    said += repo.commit(env={"SKIP": "vibe-spiral,vibe-claims"}).stderr
    assert said == "mine\n" * 3


def test_installing_from_a_linked_work_tree_serves_all_of_them(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.vibe("install")
    assert_warns_once(linked)
    assert_warns_once(repo)
    repo.write({".vibe-check/sessions.json": "{}", ".vibe-check/config.toml": ""})
    repo.vibe("uninstall", "--purge")
    assert not (linked.path / ".vibe-check").exists()
    assert not (repo.path / ".git" / "vibe-hooks").exists()
    assert set(files_in(repo.path / ".vibe-check")) == {"sessions.json", "config.toml"}


def test_review_packets_are_listed_and_purged(repo):
    repo.write({".vibe-check/reviews/ENS-20250101-001/blind.md": "packet"})
    sizes = {place["id"]: place["bytes"] for place in repo.json("doctor", check=False)["stored"]}
    assert sizes["reviews"] == len("packet")
    repo.vibe("uninstall", "--purge")
    assert not (repo.path / ".vibe-check").exists()


def test_a_hook_that_its_manager_wrote_again_is_kept_once(repo):
    hook = repo.path / ".git/hooks/post-commit"
    for _ in range(2):
        hook.unlink(missing_ok=True)
        script(hook, "echo theirs")
        repo.vibe("install")
    repo.vibe("uninstall")
    assert list(hook.parent.glob("post-commit*")) == [hook]
    assert "echo theirs" in hook.read_text()


def test_purge_deletes_only_this_repositorys_learnings(repo, home):
    own = Path(shelf.shared_file(Repository.discover(str(repo.path))))
    others = [own.with_name("learnings-other.json"), home / ".vibe-check" / "profile.json"]
    repo.write(dict.fromkeys([own, *others], "{}"))
    repo.vibe("uninstall")
    assert own.exists()
    repo.vibe("uninstall", "--purge")
    assert [path.exists() for path in [own, *others]] == [False, True, True]


def test_purge_does_not_follow_a_link(repo, tmp_path):
    script(tmp_path / "elsewhere" / "cache" / "precious", "")
    (repo.path / ".vibe-check").symlink_to(tmp_path / "elsewhere")
    repo.vibe("uninstall", "--purge")
    assert (tmp_path / "elsewhere" / "cache" / "precious").exists()
