"""What holds for every command."""

import os
import subprocess

from tests.sandbox import PROJECT, Repo


def test_the_folder_may_be_named_before_or_after_the_command(repo, tmp_path):
    repo.commit({"deep/a.py": "x = 1\n"})
    outside = Repo(tmp_path)
    assert outside.json("-C", repo.path / "deep", "replay")["commits"] == 1
    assert outside.json("replay", "-C", repo.path)["commits"] == 1
    assert outside.vibe("-C", repo.path, "hook", "post-commit").stderr == ""


def test_git_dir_chooses_the_repository_as_it_does_for_git(repo, tmp_path):
    repo.commit()
    other = Repo.create(tmp_path / "other")
    assert repo.json("replay", env={"GIT_DIR": str(other.path / ".git")})["commits"] == 0


def test_wrong_usage_is_one_message_and_exit_2(repo, tmp_path):
    for place, args, message in [
        (Repo(tmp_path), ["report"], "is not in a git repository"),
        (repo, ["-C", "nowhere", "report"], "nowhere: No such file"),
        (repo, ["replay", "nothing"], "Name a branch, a commit or a range"),
        (repo, ["reprot"], "No such command"),
        (repo, ["report", "\x1b[2J", "--\x1b[2J"], "No such option"),
        (repo, ["hook", "post-merge"], "The hooks are post-commit"),
    ]:
        done = place.vibe(*args, check=False)
        assert (done.returncode, done.stdout) == (2, ""), args
        assert message in done.stderr
        assert "\x1b" not in done.stderr


def test_help_groups_the_commands_with_the_everyday_ones_first(repo):
    lines = repo.vibe("--help").stdout.splitlines()
    headings = ["Every day:", "Looking back:", "Research projects:", "Setting up:"]
    assert [line for line in lines if line in headings] == headings
    assert max(map(len, lines)) <= 80


def test_a_reader_that_leaves_early_causes_no_traceback(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["vibe-hooks", "report"], cwd=repo.path, stdout=writer, stderr=-1)
    os.close(writer)
    assert done.stderr == b""


def test_a_surprise_is_one_line_too(repo):
    probe = (
        "import sys; from vibe_hooks.cli import common, main; common.Repository = None;"
        "sys.exit(main.run(['replay']))"
    )
    done = repo.run("python", "-c", probe, check=False, env={"PYTHONPATH": str(PROJECT)})
    assert done.returncode == 2
    assert done.stderr.startswith("vibe-hooks: an internal error stopped this command: Attribute")
    assert done.stderr.count("\n") == 1
