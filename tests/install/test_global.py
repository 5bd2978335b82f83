import pytest

from tests.install.scenes import (
    assert_warns_once,
    attempts,
    by_hand,
    files_in,
    new_git,
    old_git,
    problems,
    script,
    set_up_of,
)
from tests.sandbox import Repo


@old_git
def test_an_old_git_gets_a_clear_word_and_no_change(repo, home):
    before = files_in(home)
    done = repo.vibe("install", "--global", check=False)
    assert (done.returncode, "need git 2.54" in done.stderr) == (2, True)
    assert repo.json("doctor", "--global", check=False)["checks"][0]["id"] == "git-version"
    assert files_in(home) == before


@old_git
def test_an_old_git_says_that_it_does_not_run_hooks_from_its_config(repo):
    repo.git("config", "hook.vibe-gates.event", "pre-push")
    repo.git("config", "hook.vibe-gates.command", "sh .git/vibe-hooks.sh")
    assert "too old" in problems(repo)["pre-push"]["message"]
    repo.vibe("install")
    assert problems(repo) == {}


@new_git
@pytest.mark.parametrize("flags", [[], ["--global"]])
def test_our_push_hook_lets_others_run_side_by_side(repo, flags):
    repo.vibe("install", *flags)
    assert repo.git("config", "--type=bool", "hook.vibe-gates.parallel").stdout == "true\n"
    assert repo.json("install", *flags)["changes"] == []


@new_git
def test_it_serves_every_repository_from_outside_any_and_is_undone(repo, home):
    outside, before, untouched = Repo(home), files_in(home), set_up_of(repo)
    assert not outside.json("doctor", "--global", check=False)["ok"]
    outside.vibe("install", "--global")
    assert outside.json("install", "--global")["changes"] == []
    assert outside.json("doctor", "--global")["ok"]
    outside.vibe("uninstall", "--global")
    assert files_in(home) == before

    outside.vibe("install", "--global")
    assert_warns_once(repo)
    assert (problems(repo), set_up_of(repo)) == ({}, untouched)
    assert "uninstall --global" in repo.vibe("uninstall").stdout
    outside.vibe("uninstall", "--global")
    assert attempts(repo, "later.py") == [""] * 3


def own_line(repo):
    script(repo.path / ".git/hooks/post-commit", "vibe-hooks hook post-commit")


@new_git
@pytest.mark.parametrize("also", [lambda repo: repo.vibe("install"), by_hand, own_line])
def test_a_second_way_does_not_run_a_hook_twice(repo, also):
    repo.vibe("install", "--global")
    also(repo)
    repo.write({".vibe-check/config.toml": "[spiral]\nmisspelt = 1\n"})
    assert repo.commit().stderr.count("misspelt") == 1


@new_git
def test_a_line_of_the_users_in_gits_config_is_found_and_not_doubled(repo):
    repo.git("config", "hook.mine.event", "post-commit")
    repo.git("config", "hook.mine.command", "vibe-hooks hook post-commit")
    assert set(problems(repo)) == {"prepare-commit-msg", "pre-push"}
    repo.vibe("install")
    repo.write({".vibe-check/config.toml": "[spiral]\nmisspelt = 1\n"})
    assert repo.commit().stderr.count("misspelt") == 1


@new_git
def test_install_does_not_claim_a_hook_that_git_will_not_run(repo):
    repo.git("config", "--global", "hook.pre-push.enabled", "false")
    done = repo.vibe("install", check=False)
    assert (done.returncode, "hook.pre-push.enabled" in done.stdout) == (1, True)
