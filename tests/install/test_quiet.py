"""Under pre-commit and prek alone: one line a silent hook, and a warning that is seen."""

import os
import socket
import subprocess
import sys

import pytest

from tests.install.scenes import BAD_LEDGER, attempts, by_hand, has_config_hooks, tool, warnings_in
from tests.sandbox import Repo

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX streams")


def into_a_file(mode):
    def run(argv, folder, **options):
        (folder / "said").write_text("")
        with open(folder / "said", mode) as file:
            subprocess.run(argv, stdout=file, stderr=file, **options)
        return (folder / "said").read_text()

    return run


def into_a_pipe(argv, folder, **options):
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    return done.stdout.decode()


def into_a_socket(argv, folder, **options):
    """As Node starts a command, and so most coding agents."""
    ours, theirs = socket.socketpair()
    with ours, theirs:
        subprocess.run(argv, stdout=theirs, stderr=theirs, **options)
        return ours.recv(1 << 16).decode()


def into_a_terminal(argv, folder, **options):
    spawn = "import pty, sys; pty.spawn(sys.argv[1:])"
    return into_a_pipe([sys.executable, "-c", spawn, *argv], folder, **options)


STREAMS = {
    "pipe": into_a_pipe,
    "terminal": into_a_terminal,
    "socket": into_a_socket,
    "appended file": into_a_file("a"),
    "file": into_a_file("w"),
}


class Listener(Repo):
    """Commits with no terminal but the stream's, and gives all that came as `stderr`."""

    def __init__(self, path, stream):
        super().__init__(path)
        self.stream = STREAMS[stream]

    def git(self, *args, env=None, **options):
        if args[0] != "commit":
            return super().git(*args, env=env, **options)
        how = {"cwd": self.path, "env": os.environ | (env or {}), "stdin": subprocess.DEVNULL}
        said = self.stream(
            ["git", *args], self.path.parent, check=True, start_new_session=True, **how
        )
        return subprocess.CompletedProcess(args, 0, "", said)


@pytest.mark.parametrize("stream", STREAMS)
@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_a_warning_is_seen_once_and_reads_as_no_failure(repo, framework, stream):
    tool(framework)
    is_reachable = stream == "terminal" or (
        sys.platform == "linux" and stream not in ("socket", "file")
    )
    if framework == "prek" and has_config_hooks() and not is_reachable:
        pytest.skip("prek has no .legacy slot here, which the docs give as a limit")
    by_hand(repo, framework)
    listener = Listener(repo.path, stream)
    said = attempts(listener)
    assert [warnings_in(text) for text in said] == [0, 0, 1], said
    assert stream == "terminal" or len(said[1].splitlines()) == 2
    said.append(listener.commit(BAD_LEDGER).stderr)
    assert said[-1].count("claims check") == 1
    assert "Failed" not in "".join(said)


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_a_warning_is_still_on_the_screen_when_the_commit_is_done(repo, framework):
    tmux = (tool("tmux"), "-S", "../socket", "-f", os.devnull)
    by_hand(repo, tool(framework))
    repo.write(BAD_LEDGER)
    repo.git("add", "-A")
    commit = "git commit -m claim; tmux -S ../socket wait-for -S done; read line"
    repo.run(*tmux, "new-session", "-d", "-y", "60", "sh", "-c", commit)
    try:
        repo.run(*tmux, "wait-for", "done")
        screen = repo.run(*tmux, "capture-pane", "-pJ").stdout
    finally:
        repo.run(*tmux, "kill-server")
    assert "this commit brings in" in screen
    assert "To see all findings" in screen


def test_what_could_not_be_said_comes_with_the_next_commit_and_no_relay_stays(repo):
    by_hand(repo)
    listener = Listener(repo.path, "socket")
    assert "claims check" not in listener.commit(BAD_LEDGER).stderr
    assert "claims check" in listener.commit().stderr
    repo.run("pre-commit", "uninstall")
    assert repo.commit().stderr == ""
    assert [path for path in repo.path.glob(".git/hooks/*") if path.suffix != ".sample"] == []


def test_after_install_every_stream_hears_at_once(repo):
    repo.vibe("install", "--pre-commit")
    listener = Listener(repo.path, "socket")
    assert listener.commit(BAD_LEDGER).stderr.count("claims check") == 1
    assert len(listener.commit().stderr.splitlines()) == 2
