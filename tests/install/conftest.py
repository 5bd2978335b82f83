import contextlib
import io
import os
import subprocess
import sys
from unittest import mock

import pytest

from tests.sandbox import Repo
from vibe_hooks.cli.main import run as run_command
from vibe_hooks.git.hook_setup import git_version

_OURS = (sys.executable, "-P", "-m", "vibe_hooks")
_SET_UP_COMMANDS = [(*_OURS, name) for name in ("install", "uninstall", "doctor")]


@pytest.fixture(autouse=True)
def set_up_commands_run_in_this_process(monkeypatch):
    """Starting Python is most of their time. Git, the hooks and `sh -c` still start anew."""
    run_process = Repo.run

    def run(repo, *argv, check=True, env=None, stdin="", cwd="."):
        is_another_copy = "PYTHONPATH" in (env or {})
        if argv[:5] not in _SET_UP_COMMANDS or is_another_copy:
            return run_process(repo, *argv, check=check, env=env, stdin=stdin, cwd=cwd)
        git_version.cache_clear()
        with (
            mock.patch.dict(os.environ, env or {}),
            mock.patch.object(sys, "stdin", io.StringIO(stdin)),
            contextlib.chdir(repo.path / cwd),
            contextlib.redirect_stdout(io.StringIO()) as out,
            contextlib.redirect_stderr(io.StringIO()) as err,
        ):
            status = run_command([str(arg) for arg in argv[4:]])
        assert not check or status == 0, f"{argv}\n{out.getvalue()}\n{err.getvalue()}"
        return subprocess.CompletedProcess(argv, status, out.getvalue(), err.getvalue())

    monkeypatch.setattr(Repo, "run", run)
