"""Whatever state a repository is in, we lose none of its files and keep to its settings."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.hooks.test_pre_push import BAD, CONFIG, LEDGER, connect, published, push
from tests.install.scenes import script, set_up_of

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
    limited = f'ulimit -f 0; exec "$0" -B -P -m vibe_hooks {line}'
    done = repo.run("sh", "-c", limited, sys.executable, check=False)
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
    assert f"come from {CONFIG}" in repo.vibe("doctor", check=False).stdout
    assert "outside your sparse checkout" in repo.vibe(*NEW_CLAIM, check=False).stderr
    assert repo.status() == ""


@pytest.mark.parametrize(
    ("agent", "line"),
    [
        ("claude", "uninstall"),
        ("claude", "uninstall --agent claude"),
        ("opencode", "install --agent opencode"),
    ],
)
def test_an_agents_files_outside_a_sparse_checkout_are_not_taken_for_absent(repo, agent, line):
    repo.vibe("install", "--agent", agent)
    repo.commit({"src/a.py": ""})
    repo.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add ." in repo.vibe(*line.split(), check=False).stderr
    assert repo.status() == ""


def at_once(repo, lines):
    with ThreadPoolExecutor(len(lines)) as pool:
        list(pool.map(lambda line: repo.vibe(*line), lines))


def test_installs_at_once_are_all_undone(repo):
    script(repo.path / ".git/hooks/pre-push", "pass", f"#!{sys.executable}\n")
    before = set_up_of(repo)
    agents = [("install", "--agent", name) for name in ("claude", "codex", "gemini")]
    at_once(repo, [("install",)] * 3 + agents)
    repo.vibe("uninstall")
    assert set_up_of(repo) == before
    assert repo.git("status", "--porcelain", "--ignored").stdout == ""


def test_commands_at_once_get_ids_of_their_own(repo):
    repo.vibe("research", "init", "Why?")
    at_once(repo, [NEW_CLAIM] * 3 + [("research", "init", name) for name in "abc"])
    assert [claim["id"] for claim in repo.json("claims", "list")["claims"]] == [
        f"C-00{number}" for number in (1, 2, 3)
    ]
    assert len({path.name[:6] for path in repo.path.glob(".vibe-science/RQ-*")}) == 4


@pytest.mark.parametrize("separate", [True, False])
def test_git_dir_and_work_tree_name_the_repository(repo, tmp_path, separate):
    git_dir = repo.path / ".git"
    if separate:
        git_dir = git_dir.rename(tmp_path / "elsewhere.git")
    env = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(repo.path)}
    repo.vibe("install", env=env, cwd="..")
    repo.write(BAD)
    repo.git("add", "-A", env=env)
    assert "claims check" in repo.git("commit", "-m", "claim", env=env, cwd="..").stderr
    assert repo.json("doctor", env=env, cwd="..")["ok"]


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
