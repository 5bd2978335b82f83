"""The project as others get it. Each test builds its own environment, once, and shares none."""

import os
import shutil
import sys
import sysconfig
import venv

import pytest

from tests.install.scenes import (
    BAD_LEDGER,
    add_remote,
    assert_warns_once,
    follow,
    problems,
    snippets,
    warnings_in,
)
from tests.sandbox import PROJECT, Repo, minutes_ago

# Taken before any test seals them: pip finds its index and its cache through these.
PIP_HOME = {
    name: os.environ[name]
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")
    if name in os.environ
}
SOURCES = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".pre-commit-hooks.yaml")


@pytest.fixture
def source(tmp_path):
    """The work tree as it is now, committed to a repository of its own."""
    copy = Repo.create(tmp_path / "source")
    for name in ("vibe_hooks", "templates"):
        shutil.copytree(PROJECT / name, copy.path / name)
    copy.commit({name: (PROJECT / name).read_bytes() for name in SOURCES})
    return copy


def test_pre_commit_builds_the_manifest_from_a_git_url(repo, source, home, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    url, revision = source.path.as_uri(), source.head()
    blocks = snippets("From a git repository")
    follow(repo, [(x, text.replace("URL", url).replace("REV", revision)) for x, text in blocks])
    pip = PIP_HOME | {"PIP_COMPILE": "0", "GIT_CONFIG_GLOBAL": str(home / ".gitconfig")}
    repo.run("pre-commit", "install-hooks", env=pip)

    lines = [f"value_{number} = {number}\n" for number in range(40)]
    repo.commit({"parts.py": "".join(lines)}, at=minutes_ago(300))
    for number in (5, 20, 35):
        lines[number] = f"value_{number} = compute({number})\n"
        said = repo.commit({"parts.py": "".join(lines)}, at=minutes_ago(60 - number)).stderr
        assert (warnings_in(said), len(said.splitlines())) == (0, 2), said
    assert_warns_once(repo)
    assert "app.py" in repo.run("pre-commit", "run", "vibe-report", "--hook-stage", "manual").stdout

    add_remote(repo)
    repo.git("push", "origin", "main")
    assert "CLAIM-LEDGER.md:" in repo.commit(BAD_LEDGER).stderr
    assert repo.git("push", "origin", "main", check=False).returncode == 1

    repo.vibe("install", "--pre-commit", "--repo", url, "--rev", revision)
    assert (repo.status(), problems(repo)) == ("", {})


@pytest.mark.parametrize("kind", ["wheel", "git URL"])
def test_installed_outside_the_checkout(repo, source, tmp_path, kind):
    target = tmp_path / "an environment"
    venv.create(target, symlinks=True)
    # The libraries are borrowed from the test's environment; its own vibe-hooks comes after.
    site = next(target.glob("lib/*/site-packages"))
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n")
    what = f"git+{source.path.as_uri()}"
    if kind == "wheel":
        source.run(sys.executable, "-m", "build", "--wheel", "--no-isolation")
        what = next(source.path.glob("dist/*.whl"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    repo.run(target / "bin" / "python", "-m", "pip", "install", *offline, what)
    shutil.rmtree(source.path)

    command = target / "bin" / "vibe-hooks"
    repo.run(command, "install")
    assert str(site) in (repo.path / ".git/vibe-hooks.sh").read_text()
    assert_warns_once(repo)
    assert "app.py" in repo.run(command, "report").stdout
    repo.run(command, "install", "--pre-commit", "--agent", "claude")
    assert list(repo.path.glob(".claude/commands/*.md"))
    assert_warns_once(repo, "second.py")

    shutil.rmtree(target)
    assert repo.commit({"later.py": ""}).stderr.count("environment is gone") == 1
