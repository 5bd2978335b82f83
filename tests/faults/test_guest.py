"""Whatever state a repository is in, we lose none of its files and keep to its settings."""

import sys

import pytest

from tests.hooks.test_pre_push import BAD, CONFIG, LEDGER, connect, published, push

NEW_CLAIM = ("claims", "add", "It holds", "--type", "DATA", "--confidence", "0.3")


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
@pytest.mark.parametrize(
    "line",
    [
        "report --output r.html",
        "research init Other",
        "research spine FINDING Found",
        "claims add Holds --type DATA --confidence 0.3",
    ],
)
def test_a_write_that_fails_changes_no_file(repo, line):
    repo.vibe("research", "init", "Why?")
    repo.commit({"r.html": "the earlier report"})
    script = f'ulimit -f 0; exec "$0" -B -P -m vibe_hooks {line}'
    done = repo.run("sh", "-c", script, sys.executable, check=False)
    assert (done.returncode, "File too large" in done.stderr) == (2, True), done.stderr
    assert repo.status() == ""


def test_settings_and_a_ledger_outside_a_sparse_checkout_still_count(repo):
    connect(repo)
    published(repo, BAD | {CONFIG: "[push]\nstrict = true\n", "src/a.py": ""})
    repo.commit({LEDGER: BAD[LEDGER] + "\n"})
    repo.git("sparse-checkout", "set", "src")
    assert not (repo.path / CONFIG).exists()
    assert "is stopped" in push(repo).said
    assert repo.json("claims", "list")["claims"]
    assert "outside your sparse checkout" in repo.vibe(*NEW_CLAIM, check=False).stderr
    assert repo.status() == ""


@pytest.mark.parametrize("from_an_older_release", [False, True])
def test_purge_finds_what_a_moved_repository_shared(repo, tmp_path, home, from_an_older_release):
    repo.commit()
    repo.vibe("session", "start")
    repo.vibe("session", "end", "--retro", '{"lessons": ["A private note"]}')
    [shared] = home.rglob("learnings-*.json")
    if from_an_older_release:
        shared.rename(shared.with_name("learnings-named-by-its-path.json"))
    repo.path = repo.path.rename(tmp_path / "moved")
    repo.vibe("uninstall", "--purge")
    assert not (home / ".vibe-check").exists()
