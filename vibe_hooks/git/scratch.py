"""A throwaway repository, the only kind in which we commit."""

import os
import subprocess

from vibe_hooks.errors import GitError
from vibe_hooks.git.process import Process
from vibe_hooks.git.repository import Repository, decode


def create(folder: str, env: dict[str, str]) -> Repository:
    Process(folder, ["init", "--quiet", "--template=", "--initial-branch=main"], env).output()
    root = os.path.realpath(folder)
    git_dir = os.path.join(root, ".git")
    return Repository(root, git_dir, git_dir, env)


def commit_all(repo: Repository, subject: str, time: int, env: dict[str, str]) -> str:
    """Return git's stderr, which is where hooks speak."""
    repo.run("add", "--all")
    done = subprocess.run(
        ["git", "commit", "--quiet", "--message", subject],
        cwd=repo.root,
        env=env | dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"@{time} +0000"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise GitError(f"git: {decode(done.stderr).strip()}")
    return decode(done.stderr)
