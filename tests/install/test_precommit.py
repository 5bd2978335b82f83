import pytest

from tests.install.scenes import (
    BAD_LEDGER,
    CONFIG,
    add_remote,
    assert_warns_once,
    by_hand,
    files_in,
    path_with_only,
    problems,
    script,
)
from tests.sandbox import Repo

THEIRS = """\
# Our checks.
repos:
-   repo: local   # keep this
    hooks:
    -   {id: lint, name: "lint", entry: 'true', language: system, always_run: true}

# The end.
"""


def test_it_warns_once_keeps_other_hooks_in_place_and_is_undone(repo):
    hooks = repo.path / ".git" / "hooks"
    repo.commit({CONFIG: THEIRS})
    script(hooks / "post-commit", "echo mine")
    repo.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")
    before = files_in(hooks)
    repo.vibe("install")
    assert f"git add :/{CONFIG}" in repo.vibe("install", "--pre-commit").stdout
    assert list(problems(repo)) == ["config-unstaged"]
    installed = files_in(repo.path)
    assert repo.json("install", "--pre-commit")["changes"] == []
    assert files_in(repo.path) == installed
    assert str(repo.path.parent) not in (repo.path / CONFIG).read_text()

    said = repo.commit().stderr
    assert (said.count("lint..."), said.count("mine\n")) == (1, 1)
    assert problems(repo) == {}
    assert_warns_once(repo)
    repo.vibe("uninstall")
    assert (repo.path / CONFIG).read_text() == THEIRS
    assert files_in(hooks) == before


def test_it_needs_no_vibe_hooks_on_path_and_its_advice_runs(repo, tmp_path):
    repo.vibe("install", "--pre-commit")
    env = path_with_only(tmp_path / "bin", "git", "sh", "bash", "dirname")
    assert_warns_once(repo, env=env)
    said = repo.commit({"app.py": "def price(amount):\n    return 4\n"}, env=env).stderr
    assert " vibe-hooks mute" not in said
    report = repo.run("pre-commit", "run", "vibe-report", "--hook-stage", "manual").stdout
    assert "app.py" in report


def test_native_hooks_and_a_later_pre_commit_install_do_not_both_run(repo):
    repo.vibe("install")
    by_hand(repo)
    assert repo.commit(BAD_LEDGER).stderr.count("1.7") == 1
    assert_warns_once(repo)


def test_native_hooks_run_behind_a_pre_commit_that_does_not_know_us(repo):
    repo.write({CONFIG: "repos: [] # id: vibe-spiral\n"})
    repo.run("pre-commit", "install", "-t", "post-commit")
    repo.vibe("install")
    repo.run("pre-commit", "install", "-t", "post-commit")
    assert_warns_once(repo)
    assert problems(repo) == {}


def test_every_pushed_ref_is_checked_once(repo):
    remote = add_remote(repo)
    repo.vibe("install", "--pre-commit")
    quiet = {"VIBE_HOOKS": "0"}
    repo.commit(env=quiet)
    repo.git("checkout", "-q", "-b", "unsound")
    repo.commit(BAD_LEDGER, env=quiet)
    repo.git("checkout", "-q", "main")
    for refs in (["main", "unsound"], ["unsound", "main"]):
        done = repo.git("push", "origin", *refs, check=False)
        assert done.returncode == 1
        assert (done.stdout + done.stderr).count("VIBE_BYPASS") == 1
    assert remote.git("for-each-ref").stdout == ""
    repo.git("push", "origin", "main")


def test_a_rebase_passes_commits_that_are_older_than_the_config(repo):
    repo.commit({"a": "1"})
    repo.commit({"b": "1"})
    repo.vibe("install", "--pre-commit")
    repo.commit()
    repo.git("rebase", "--force-rebase", "HEAD~2")
    assert (repo.path / CONFIG).exists()


def test_a_colleague_without_us_can_commit_push_and_run_the_manual_stage(repo, tmp_path):
    remote = add_remote(repo)
    repo.vibe("install", "--pre-commit")
    repo.commit(BAD_LEDGER)
    repo.git("push", "--no-verify", "origin", "main")
    repo.git("clone", "-q", remote.path, tmp_path / "colleague")
    colleague = Repo(tmp_path / "colleague")
    env = path_with_only(tmp_path / "bin", "git", "sh", "bash", "dirname", "pre-commit")
    colleague.run("pre-commit", "install", env=env)
    colleague.commit({"a": "1"}, env=env)
    colleague.git("push", env=env)
    colleague.run("pre-commit", "run", "--all-files", "--hook-stage", "manual", env=env)


def test_uninstall_keeps_later_edits(repo):
    repo.write({CONFIG: THEIRS})
    repo.vibe("install", "--pre-commit", "--repo", "https://example.com/v.git", "--rev", "1.10")
    text = (repo.path / CONFIG).read_text()
    assert '-   repo: https://example.com/v.git\n    rev: "1.10"\n' in text
    repo.write({CONFIG: text + "fail_fast: true\n"})
    repo.vibe("install", "--pre-commit", "--repo", "https://example.com/v.git", "--rev", "v2")
    assert "1.10" not in (repo.path / CONFIG).read_text()
    repo.vibe("uninstall")
    assert (repo.path / CONFIG).read_text() == THEIRS + "fail_fast: true\n"
    assert [path.name for path in repo.path.glob(".git/hooks/*") if not path.suffix] == [
        "pre-commit"
    ]


def test_entries_written_by_hand_are_taken_out_only_when_asked(repo):
    by_hand(repo)
    written = (repo.path / CONFIG).read_text()
    repo.vibe("install", "--pre-commit")
    assert "uninstall --pre-commit" in repo.vibe("uninstall").stdout
    assert (repo.path / CONFIG).read_text() == written
    repo.vibe("uninstall", "--pre-commit")
    assert (repo.path / CONFIG).read_text().endswith("\nrepos: []\n")


@pytest.mark.parametrize(
    ("arrange", "message"),
    [
        (lambda repo: repo.write({CONFIG: "repos:\n  - repo: [\n"}), f"{CONFIG}:3"),
        (lambda repo: repo.write({CONFIG: "x: 1\nrepos: none\n"}), f"{CONFIG}:2"),
        (lambda repo: repo.write({CONFIG: "x: &a []\nrepos: *a\n"}), "aliases"),
        (lambda repo: repo.write({CONFIG: THEIRS.replace("\n", "\r")}), "CR alone"),
        (lambda repo: repo.write({"prek.toml": ""}), "prek.toml"),
        (lambda repo: repo.git("config", "core.hooksPath", ".githooks"), "core.hooksPath"),
        (lambda repo: (repo.path / CONFIG).symlink_to("../outside"), "leads out"),
        (lambda repo: repo.run("pre-commit", "install", "-c", "other.yaml"), "other.yaml"),
        (
            lambda repo: repo.write({".git/hooks/pre-push": "a", ".git/hooks/pre-push.legacy": ""}),
            "would overwrite",
        ),
    ],
)
def test_what_cannot_work_is_refused_before_any_change(repo, arrange, message):
    arrange(repo)
    before = files_in(repo.path)
    done = repo.vibe("install", "--pre-commit", check=False)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert files_in(repo.path) == before
