import pytest

from tests.agent.player import SUBJECTS, Agent, journal
from tests.sandbox import minutes_ago
from vibe_hooks.store.kinds import STEPS


def version(number):
    return {"app.py": f"limit = scale({number})\n"}


@pytest.mark.parametrize("git_hooks", [False, True])
def test_amends_count_and_are_recorded_once(repo, git_hooks):
    if git_hooks:
        repo.vibe("install")
    repo.commit({"README.md": "App\n"})
    agent = Agent(repo.path)
    replies = [agent.commits(repo, version(n), "try", *["--amend"] * (n > 0)) for n in range(4)]
    assert "spiral? Are these 3 commits to app.py:1" in replies.pop(2)
    assert not any(replies)
    assert len(journal(repo, STEPS)) == 3


def test_a_commit_that_the_command_did_not_make_is_not_held_against_it(repo):
    for number in range(3):
        repo.commit(version(number))
    agent = Agent(repo.path)
    assert not agent.fails("git commit -m again", "Exit code 1\nnothing to commit")
    assert not agent.runs("git log -3")
    assert not agent.ask("Bash", command="git commit -m again || true")
    assert not agent.runs("git commit -m again || true")


def test_a_commit_is_judged_when_a_later_command_of_the_line_fails(repo):
    agent, line = Agent(repo.path), "git -c core.editor=true commit -am try && pytest"
    repo.commit(version(0))
    repo.commit(version(1))
    agent.ask("Bash", command=line)
    repo.commit(version(2))
    assert "vibe-hooks: spiral" in agent.fails(line)


def test_a_warning_that_git_has_printed_is_not_given_again(repo):
    repo.vibe("install")
    agent, line, heard = Agent(repo.path), "git commit -am Next", ""
    for number, subject in enumerate(SUBJECTS):
        agent.ask("Bash", command=line)
        heard += (output := repo.commit(version(number), subject).stderr)
        assert not agent.runs(line, output)
    assert "vibe-hooks: spiral" in heard


def test_a_muted_spiral_stays_quiet(repo):
    for number in range(3):
        repo.commit(version(number), "Fix it again", at=minutes_ago(9 - number))
    reply = Agent(repo.path, "first").commits(repo, version(3), "Fix it again")
    assert "4th attempt" in reply
    assert "mute" not in reply
    repo.vibe("mute", "app.py")
    assert not Agent(repo.path, "second").commits(repo, version(4), "Fix it again")
