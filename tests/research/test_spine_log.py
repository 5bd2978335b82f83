import subprocess
import sys

import pytest

from tests.sandbox import Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import read_text
from vibe_hooks.research.files.spine import design_changes, latest_entries, read_spine
from vibe_hooks.research.files.spine_log import append_entries, format_entry
from vibe_hooks.research.files.spine_steps import record_step
from vibe_hooks.research.project import Project

SPINE = ".vibe-science/SPINE.md"


def step(repo, action):
    found = Repository.at(str(repo.path))
    record_step(found, str(repo.path / ".vibe-science"), "TOOL_USE", action, "pytest failed")


def actions(repo):
    spine = read_spine((repo.path / SPINE).read_text())
    assert spine.problems == []
    return [entry.action for entry in spine.entries[1:]]


@pytest.fixture
def study(repo):
    repo.vibe("research", "init", "Why?")
    repo.commit()
    return repo


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_keeps_its_encoding_and_line_endings(tmp_path, codec, ending):
    path = tmp_path / "SPINE.md"
    before = "# Spine\nWe met in the café.\nno last line break"
    path.write_bytes(before.replace("\n", ending).encode(codec))
    entry = format_entry("finding", "Naïve", 0)
    append_entries(str(path), entry)
    assert path.read_bytes() == f"{before}\n\n{entry}".replace("\n", ending).encode(codec)


def test_text_cannot_forge_or_hide_an_entry(tmp_path):
    path = str(tmp_path / "SPINE.md")
    append_entries(path, format_entry("INIT", "a\n### 2025-01-01 | REVIEW\n<!-- \x1b[2J", 0))
    append_entries(path, format_entry("FINDING", "b -->", 0))
    assert [entry.type for entry in read_spine(read_text(path)).entries] == ["INIT", "FINDING"]
    assert "\x1b" not in read_text(path)


@pytest.mark.parametrize("action", ["ls | wc", "[hook]", "none", "Ran: a, **b**"])
def test_what_was_logged_is_read_back(action):
    spine = read_spine(format_entry("TOOL_USE", action, 0, outputs="[1]"))
    assert [(entry.action, entry.outputs) for entry in spine.entries] == [(action, "[1]")]


def test_steps_wait_in_the_journal_until_a_command_puts_them_in_once(study):
    step(study, "Ran pytest")
    assert study.status() == ""
    listed = study.json("research", "spine")
    assert (listed["waiting"], listed["entries"][-1]["action"]) == (1, "Ran pytest")
    assert [study.json("research", "spine", "sync")["added"] for _ in range(2)] == [1, 0]
    step(study, "Edited a.py")
    study.vibe("research", "spine", "FINDING", "Found")
    assert actions(study) == ["Ran pytest", "Edited a.py", "Found"]


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize("from_an_older_release", [False, True])
def test_two_branches_entries_merge_whole_even_if_they_are_alike(study, how, from_an_older_release):
    if from_an_older_release:
        study.commit({".vibe-science/.gitattributes": None})
    study.git("branch", "side")
    for branch in ("side", "main"):
        study.git("switch", "-q", branch)
        step(study, "Ran pytest")
        step(study, "Ran pytest")
        study.vibe("research", "spine", "sync")
        study.commit()
    study.git(how, "side")
    assert actions(study) == ["Ran pytest"] * 4


def test_a_work_tree_keeps_its_steps_until_it_is_removed(study, tmp_path):
    study.git("worktree", "add", "-q", tmp_path / "linked")
    step(Repo(tmp_path / "linked"), "Ran make")
    assert study.json("research", "spine", "sync")["added"] == 0
    study.git("worktree", "remove", tmp_path / "linked")
    assert study.json("research", "spine", "sync")["added"] == 1


def test_writers_at_once_lose_nothing_and_take_no_number_twice(study):
    vibe = [sys.executable, "-P", "-m", "vibe_hooks", "research"]
    lines = [words for name in "abc" for words in (["spine", "FINDING", name], ["init", name])]
    writers = [subprocess.Popen([*vibe, *words], cwd=study.path) for words in lines]
    assert [writer.wait() for writer in writers] == [0] * 6
    assert sorted(actions(study)) == ["a", "b", "c"]
    assert len({path.name[:6] for path in study.path.glob(".vibe-science/RQ-*")}) == 4


def test_a_long_spine_reads_as_a_short_one_and_hooks_take_only_what_they_need(repo):
    typed = (
        "## 2025-01-02 | design change\n* Action: Dropped\n  wave 3\n```\n## no | heading\n```\n"
    )
    many = "\n".join(format_entry("TOOL_USE", f"Ran {n}", n) for n in range(4000))
    text = f"{many}\n{typed}\n{many}"
    repo.commit({SPINE: text})
    spine = read_spine(text)
    assert (len(spine.entries), spine.problems) == (8001, [])
    change = spine.entries[4000]
    assert (change.line, change.action) == (16_001, "Dropped wave 3")
    assert spine.entries[-1].line == text.count("\n") - 2
    found = Repository.at(str(repo.path))
    assert list(design_changes(Project(CommitTree(found, repo.head())))) == [change]
    latest = latest_entries(Project(WorkTree.of(found))).entries
    assert (len(latest) < 1000, latest[-1].action) == (True, "Ran 3999")
