"""The snippets of docs/install.md, under the real tools."""

import pytest

from tests.install.scenes import (
    BAD_LEDGER,
    add_remote,
    assert_warns_once,
    files_in,
    follow,
    path_with_only,
    problems,
    snippets,
    tool,
)


def link_husky(repo):
    """As `npm install` would, so that npx finds it without a download."""
    tool("npx")
    link = repo.path / "node_modules" / ".bin" / "husky"
    link.parent.mkdir(parents=True)
    link.symlink_to(tool("husky"))
    repo.write({".gitignore": "node_modules\n", "package.json": "{}"})


@pytest.mark.parametrize("name", ["pre-commit", "prek", "lefthook", "husky"])
def test_the_snippet_runs_all_three_hooks(repo, name):
    tool(name)
    blocks = snippets("By hand" if name == "pre-commit" else name)
    if name == "prek":
        blocks.insert(0, snippets("By hand")[0])
    if name == "husky":
        link_husky(repo)
    follow(repo, blocks, {"npm_config_offline": "true", "npm_config_update_notifier": "false"})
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


def test_install_uses_prek_where_it_is_in_use(repo):
    add_remote(repo)
    repo.run(tool("prek"), "install")
    before = files_in(repo.path / ".git/hooks"), (repo.path / ".git/config").read_text()
    repo.vibe("install")
    repo.vibe("install", "--pre-commit")
    assert_warns_once(repo)
    assert set(problems(repo)) <= {"one-ref"}
    repo.commit(BAD_LEDGER)
    done = repo.git("push", "origin", "main", check=False)
    assert (done.stdout + done.stderr).count("VIBE_BYPASS") == 1
    repo.vibe("uninstall")
    assert (files_in(repo.path / ".git/hooks"), (repo.path / ".git/config").read_text()) == before


def test_native_hooks_outlive_huskys_next_install(repo):
    repo.run(tool("husky"))
    repo.write({".husky/post-commit": "echo from husky\n"})
    repo.vibe("install")
    repo.run("husky")
    assert repo.commit().stderr == "from husky\n"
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
