import pytest

from tests.install.scenes import (
    BY_HAND,
    CONFIG,
    HOOKS,
    by_hand,
    files_in,
    has_config_hooks,
    problems,
)


def test_a_sound_set_up_passes_and_all_storage_is_listed(repo, home):
    repo.vibe("install")
    repo.commit({"app.py": "x = 1\n"})
    before = files_in(repo.path)
    result = repo.json("doctor")
    assert result["ok"]
    assert {check["id"] for check in result["checks"]} == {*HOOKS, "settings"}
    stored = {place["id"]: place for place in result["stored"]}
    assert stored["cache"]["path"] == str(repo.path / ".vibe-check/cache")
    assert stored["cache"]["bytes"] > 0
    assert stored["journal"]["path"] == str(repo.path / ".git/vibe-hooks")
    assert stored["learnings"]["path"].startswith(str(home / ".vibe-check"))
    assert max(map(len, repo.vibe("doctor").stdout.splitlines())) <= 80
    assert files_in(repo.path) == before


def stuck_hook(repo):
    repo.vibe("install")
    if has_config_hooks():
        repo.git("config", "hook.vibe-gates.enabled", "false")
    else:
        (repo.path / ".git/hooks/pre-push").chmod(0o644)


def deleted_runner(repo):
    repo.vibe("install")
    repo.write({".git/vibe-hooks.sh": None})


def plain_pre_commit_install(repo):
    by_hand(repo, config=BY_HAND.replace("default_install", "# default_install"))


def new_clone_of_a_team(repo):
    repo.commit({CONFIG: BY_HAND})


@pytest.mark.parametrize(
    ("arrange", "cause"),
    [
        (lambda repo: None, "not installed"),
        (stuck_hook, "hook off" if has_config_hooks() else "not executable"),
        (deleted_runner, "is gone"),
        (plain_pre_commit_install, "default_install_hook_types"),
        (new_clone_of_a_team, "stage is not installed"),
    ],
)
def test_the_fix_runs_as_printed_and_cures_the_cause(repo, arrange, cause):
    arrange(repo)
    done = repo.vibe("doctor", check=False)
    assert (done.returncode, cause in " ".join(done.stdout.split())) == (1, True), done.stdout
    repo.run("sh", "-c", done.stdout.partition("Fix: ")[2].partition("\n")[0])
    repo.git("add", "-A")
    assert problems(repo) == {}


@pytest.mark.parametrize(
    ("old", "new", "fix"),
    [
        ("always_run: true", "", "always_run: true"),
        ("stages: [post-commit]", "", "stages: [post-commit]"),
    ],
)
def test_an_entry_that_pre_commit_silences_is_named_with_its_line(repo, old, new, fix):
    by_hand(repo, config=BY_HAND.replace(old, new, 1))
    found = problems(repo)
    assert found["post-commit"]["fix"] == f"Set `{fix}` for vibe-spiral at {CONFIG}:6."
    assert set(found) == {"post-commit", "one-ref", "missing-config"}


def test_switches_and_settings_are_named(repo):
    repo.vibe("install")
    repo.write({".vibe-check/config.toml": "[spiral]\natempts = 4\n"})
    found = problems(repo, env={"VIBE_HOOKS": "0", "SKIP": "lint,vibe-gates"})
    assert set(found) == {"switched-off", "skipped", "settings"}
    assert found["settings"]["fix"] == "Did you mean spiral.attempts?"


def test_both_clashes_with_the_npm_tool_are_named(repo):
    repo.vibe("install")
    repo.write({".vibe-check/.gitignore": "*\n!.gitignore\n", ".vibe-check/config.toml": ""})
    clash = problems(repo)["npm-vibe-check"]
    assert "git add" in clash["message"]
    assert "cache clear" in clash["message"]
    assert "pyproject.toml" in clash["fix"]


def test_a_broken_pre_commit_config_is_a_finding(repo):
    repo.write({CONFIG: "repos:\n- hooks: [{id: vibe-spiral}\n"})
    assert f"{CONFIG}:3" in problems(repo)["pre-commit-config"]["message"]
