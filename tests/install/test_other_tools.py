"""The snippets of docs/install.md, under the real tools."""

import pytest

from tests.install.scenes import (
    BAD_LEDGER,
    add_remote,
    assert_warns_once,
    by_hand,
    follow,
    path_with_only,
    problems,
    script,
    set_up_of,
    snippets,
    tool,
)
from tests.sandbox import Repo


def link_husky(repo):
    """As `npm install` would, so that npx finds it without a download."""
    tool("npx")
    link = repo.path / "node_modules" / ".bin" / "husky"
    link.parent.mkdir(parents=True)
    link.symlink_to(tool("husky"))
    repo.write({".gitignore": "node_modules\n", "package.json": "{}"})


@pytest.mark.parametrize("name", ["pre-commit", "prek", "lefthook", "husky"])
def test_the_snippet_runs_all_three_hooks_and_stops_nobody_without_us(repo, name, tmp_path):
    tool(name)
    if name == "husky":
        link_husky(repo)
    if name in ("pre-commit", "prek"):
        by_hand(repo, name)
    else:
        offline = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
        follow(repo, snippets(name), offline)
    assert_warns_once(repo)
    assert repo.json("doctor")["ok"]

    add_remote(repo)
    repo.git("push", "-u", "origin", "main")
    repo.git("checkout", "-q", "-b", "unsound")
    done = repo.commit(BAD_LEDGER)
    assert "CLAIM-LEDGER.md:" in done.stdout + done.stderr
    repo.git("checkout", "-q", "main")
    done = repo.git("push", "origin", "unsound", check=False)
    assert (done.returncode, "VIBE_BYPASS" in done.stdout + done.stderr) == (1, True)

    others = ("git", "sh", "bash", "dirname", "basename", name)
    without_us = path_with_only(tmp_path / "bin", *others)
    repo.git("push", "origin", "unsound", env=without_us)


def test_install_uses_prek_where_it_is_in_use(repo):
    add_remote(repo)
    repo.run(tool("prek"), "install")
    before = set_up_of(repo)
    repo.vibe("install")
    repo.vibe("install", "--pre-commit")
    assert_warns_once(repo)
    assert problems(repo) == {}
    repo.commit(BAD_LEDGER)
    done = repo.git("push", "origin", "main", check=False)
    assert (done.stdout + done.stderr).count("VIBE_BYPASS") == 1
    repo.vibe("uninstall")
    assert set_up_of(repo) == before


def test_lefthooks_own_reinstall_opens_no_gap_and_a_personal_config_is_kept(repo):
    add_remote(repo)
    personal = "pre-push:\n  commands:\n    mine:\n      run: echo personal\n"
    repo.commit({"lefthook.yml": "pre-push: {}\n", ".gitignore": "lefthook-local.yml\n"})
    repo.write({"lefthook-local.yml": personal})
    repo.run(tool("lefthook"), "install")
    repo.vibe("install")
    repo.commit(BAD_LEDGER)
    repo.run("lefthook", "install")
    assert problems(repo) == {}
    done = repo.git("push", "origin", "main", check=False)
    assert (done.returncode, "personal" in done.stdout) == (1, True)
    repo.vibe("uninstall")
    assert (repo.path / "lefthook-local.yml").read_text() == personal


@pytest.mark.parametrize("way", ["install", "install --pre-commit", "by hand", "hooksPath"])
@pytest.mark.parametrize("hooks_see_the_commit", [True, False])
def test_git_lfs_that_comes_later_uploads_its_files(repo, way, hooks_see_the_commit):
    tool("git-lfs")
    remote = add_remote(repo)
    if way == "hooksPath":
        repo.git("config", "--global", "core.hooksPath", "~/hooks")
    if way == "by hand":
        by_hand(repo)
    else:
        repo.vibe(*way.replace("hooksPath", "install").split())
    repo.git("lfs", "install", "--skip-repo")
    repo.git("lfs", "track", "*.bin")
    repo.commit({"data.bin": "large"}, env={} if hooks_see_the_commit else {"VIBE_HOOKS": "0"})
    done = repo.git("push", "origin", "main", check=False)
    if done.returncode:
        assert "push again" in done.stdout
        repo.git("push", "origin", "main")
    assert [path.read_text() for path in remote.path.glob("lfs/objects/*/*/*")] == ["large"]


def test_git_lfs_uploads_for_a_colleague_who_has_our_entries_but_not_us(repo, tmp_path):
    tool("git-lfs")
    remote = add_remote(repo)
    repo.vibe("install", "--pre-commit")
    repo.commit()
    repo.git("push", "origin", "main")
    repo.git("clone", "-q", remote.path, tmp_path / "colleague")
    colleague = Repo(tmp_path / "colleague")
    programs = ("git", "git-lfs", "sh", "bash", "dirname", "grep", "pre-commit")
    env = path_with_only(tmp_path / "bin", *programs)
    colleague.run("pre-commit", "install", env=env)
    colleague.git("lfs", "install", "--skip-repo")
    colleague.git("lfs", "track", "*.bin")
    colleague.commit({"data.bin": "large"}, env=env)
    colleague.git("push", env=env)
    assert [path.read_text() for path in remote.path.glob("lfs/objects/*/*/*")] == ["large"]


def test_doctor_finds_us_behind_a_dispatcher(repo):
    script(repo.path / ".git/hooks/post-commit", 'for each in "$0".d/*; do "$each"; done')
    script(repo.path / ".git/hooks/post-commit.d/50-ours", "vibe-hooks hook post-commit")
    assert set(problems(repo)) == {"prepare-commit-msg", "pre-push"}
    repo.vibe("install")
    assert_warns_once(repo)


@pytest.mark.parametrize(
    ("name", "fix"), [("lefthook", "lefthook install"), ("husky", "npx husky")]
)
def test_doctor_sees_a_snippet_whose_tool_was_never_set_up(repo, name, fix):
    folder = {"lefthook": ".lefthook/pre-push/gates.sh", "husky": ".husky/pre-push"}[name]
    repo.write({folder: 'vibe-hooks hook pre-push "$@"\n'})
    assert problems(repo)["pre-push"]["fix"] == fix


def test_doctor_sees_a_snippet_that_cannot_find_us(repo, tmp_path):
    repo.write({".git/hooks/post-commit": "#!/bin/sh\nvibe-hooks hook post-commit\n"})
    (repo.path / ".git/hooks/post-commit").chmod(0o755)
    found = problems(repo, env=path_with_only(tmp_path / "bin", "git"))
    assert "not on PATH" in found["post-commit"]["message"]
