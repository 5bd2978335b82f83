import os

import pytest

from tests.sandbox import Repo, sealed_environment
from vibe_hooks.inputs import remarks, secrets


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own HOME and git config, and none of the caller's git variables."""
    folder = tmp_path / "home"
    sealed = sealed_environment(folder)
    for name in set(os.environ) - set(sealed):
        monkeypatch.delenv(name)
    for name, value in sealed.items():
        monkeypatch.setenv(name, value)
    secrets._environment_secrets.cache_clear()  # a process reads its environment once
    return folder


@pytest.fixture(autouse=True)
def no_surprises(monkeypatch):
    """A command run in this process must not pass off a crash as exit status 2."""

    def reraise(error):
        raise error

    monkeypatch.setattr("vibe_hooks.cli.main._explain_surprise", reraise)


@pytest.fixture(autouse=True)
def no_old_remarks():
    """A command run in this process would print what an earlier test's reader remarked."""
    remarks.take()


@pytest.fixture
def repo(tmp_path, home):
    return Repo.create(tmp_path / "repo")
