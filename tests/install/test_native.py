import os
import re
import shlex
import shutil
import sys

import pytest

from tests.install.scenes import (
    BAD_LEDGER,
    add_remote,
    assert_warns_once,
    files_in,
    old_git,
    path_with_only,
    problems,
    script,
)
from tests.sandbox import PROJECT, Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.native import kept_hooks
from vibe_hooks.install.native import setup as native


@pytest.fixture
def hooks(repo):
    return repo.path / ".git" / "hooks"


def replace_python(hooks, program):
    runner = hooks.with_name("vibe-hooks.sh")
    runner.write_text(re.sub(r"(?m)^python=.*", f"python={program}", runner.read_text()))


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


@old_git
def test_a_hook_that_replaced_ours_is_joined_and_the_older_one_kept(repo, hooks):
    script(hooks / "post-commit", "print('older')", f"#!{sys.executable}\n")
    repo.vibe("install")
    script(hooks / "post-commit", "echo newer")
    assert "replaced" in problems(repo)["post-commit"]["message"]
    assert repo.commit().stderr == "newer\n"
    assert problems(repo) == {}
    repo.vibe("uninstall")
    assert "newer" in (hooks / "post-commit").read_text()
    assert ["older" in path.read_text() for path in hooks.glob("post-commit.replaced*")] == [True]


@old_git
def test_a_file_of_ours_that_the_user_deleted_stays_deleted(repo, hooks):
    repo.vibe("install")
    (hooks / "pre-push").unlink()
    repo.commit()
    assert list(problems(repo)) == ["pre-push"]


@pytest.mark.parametrize(
    "start",
    [
        "",
        "#!/usr/bin/env bash\nset -euo pipefail\n",
        "#!/bin/bash -eu\n",
        f"#!/bin/sh\n'''exec' {sys.executable} \"$0\" \"$@\"\n' '''\n",
    ],
)
def test_any_kind_of_script_gets_all_its_input_and_its_bytes_back(repo, hooks, start):
    add_remote(repo)
    body = "import sys; print(sys.stdin.read())" if "exec" in start else "cat # \udcff"
    hook = hooks / "pre-push"
    hook.write_bytes(os.fsencode(start + body))
    hook.chmod(0o700)
    before = files_in(hooks)
    repo.vibe("install")
    repo.commit()
    repo.git("tag", "a$(b)`c`")
    assert repo.git("push", "origin", "--tags").stdout.count("refs/tags/a$(b)`c` ") >= 2
    repo.vibe("uninstall")
    assert files_in(hooks) == before


@old_git
def test_a_wrapper_that_counts_on_our_renamed_file_outlives_us(repo, hooks):
    repo.vibe("install")
    (hooks / "prepare-commit-msg").rename(hooks / "prepare-commit-msg.old")
    script(hooks / "prepare-commit-msg", '"$0.old" "$@" && echo wrapped')
    assert (problems(repo), repo.json("install")["changes"]) == ({}, [])
    repo.vibe("uninstall")
    assert repo.commit().stderr == "wrapped\n"
    assert "vibe" not in (hooks / "prepare-commit-msg.old").read_text()


@old_git
def test_what_was_appended_in_front_of_a_kept_hook_outlives_us(repo, hooks):
    script(hooks / "post-commit", "print('kept')", f"#!{sys.executable}\n")
    repo.vibe("install")
    script(hooks / "post-commit", "echo added", (hooks / "post-commit").read_text())
    assert repo.commit().stderr == "kept\nadded\n"
    repo.vibe("uninstall")
    assert repo.commit().stderr == "kept\nadded\n"


@pytest.mark.parametrize("we_are_first", [True, False])
def test_hooks_that_are_links_to_one_hook_keep_their_names(repo, hooks, we_are_first):
    add_remote(repo)
    script(hooks / "pre-push", 'echo "${0##*/}" >&2')
    if we_are_first:
        repo.vibe("install")
    for name in ("pre-commit", "prepare-commit-msg"):
        (hooks / name).unlink(missing_ok=True)
        (hooks / name).symlink_to("pre-push")
    if not we_are_first:
        repo.vibe("install")
    for _ in range(2):
        assert repo.commit().stderr == "pre-commit\nprepare-commit-msg\n"
    assert repo.git("push", "-q", "origin", "main").stderr == "pre-push\n"
    repo.vibe("install")
    assert problems(repo) == {}


def test_a_push_from_a_hook_that_runs_after_our_refusal_meets_the_gates(repo, hooks):
    remote = add_remote(repo)
    repo.git("remote", "add", "mirror", remote.path)
    script(hooks / "pre-push", '[ "$1" = mirror ] || git push -q mirror main')
    repo.vibe("install")
    repo.commit(BAD_LEDGER)
    assert repo.git("push", "origin", "main", check=False).returncode == 1
    assert remote.git("for-each-ref").stdout == ""


@old_git
def test_a_full_disk_leaves_a_hook_where_it_was(repo, hooks, monkeypatch):
    script(hooks / "post-commit", "print('mine')", f"#!{sys.executable}\n")
    before = files_in(hooks)

    def full(*_):
        raise OSError("no space left")

    monkeypatch.setattr(kept_hooks, "write_script", full)
    with pytest.raises(OSError, match="no space"):
        native.install(Repository.discover(str(repo.path)))
    assert files_in(hooks) == before


def test_a_moved_repository_keeps_its_hooks(repo, tmp_path):
    repo.vibe("install")
    assert_warns_once(Repo(repo.path.rename(tmp_path / "C: moved")))


def test_prepare_commit_msg_starts_python_only_for_claims_or_a_trailer(repo, hooks, tmp_path):
    repo.commit({"pyproject.toml": "[project]\n", "deep/.Vibe-Science/a": ""})
    repo.vibe("install")
    script(tmp_path / "python", "case $* in *prepare-commit-msg*) echo started >&2 ;; esac")
    replace_python(hooks, tmp_path / "python")
    assert repo.commit({"app.py": ""}).stderr == ""
    for files in (
        {"deep/.Vibe-Science/a": "changed"},
        {".gitignore": "/.vibe-science\n", ".vibe-science/CLAIM-LEDGER.md": ""},
        {".gitignore": "", ".vibe-science/CLAIM-LEDGER.md": None, "pyproject.toml": "trailer"},
        {"pyproject.toml": "", ".vibe-check/config.toml": "Trailer = true".encode("utf-16")},
    ):
        assert repo.commit(files).stderr == "started\n"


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
    repo.vibe("install")
    repository_id = (repo.path / ".git/vibe-hooks/repository-id").read_text().strip()
    own = home / ".vibe-check/vibe-hooks" / f"learnings-{repository_id}.json"
    others = [own.with_name("learnings-other.json"), home / ".vibe-check" / "profile.json"]
    repo.write(dict.fromkeys([own, *others], "{}"))
    repo.write({".git/vibe-hooks/journal.jsonl": ""})
    repo.vibe("uninstall")
    assert own.exists()
    repo.vibe("uninstall", "--purge")
    assert [path.exists() for path in [own, *others]] == [False, True, True]


def test_purge_does_not_follow_a_link(repo, tmp_path):
    script(tmp_path / "elsewhere" / "cache" / "precious", "")
    (repo.path / ".vibe-check").symlink_to(tmp_path / "elsewhere")
    repo.vibe("uninstall", "--purge")
    assert (tmp_path / "elsewhere" / "cache" / "precious").exists()
