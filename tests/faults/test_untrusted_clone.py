"""A cloned repository cannot make us write outside it, run its code or trust its cache."""

import pytest

from tests.history.work import Work
from tests.sandbox import Repo

COMMANDS = [
    ["replay"],
    ["report"],
    ["rebuild"],
    ["doctor"],
    ["brief"],
    ["research", "init"],
    ["research", "spine", "--type", "INIT", "--action", "start"],
    ["claims", "add", "a claim that is long enough"],
    ["claims", "check"],
    ["gates"],
    ["install", "--agent", "claude"],
    ["install", "--agent", "other"],
    ["uninstall", "--purge"],
]


def clone_of(repo, tmp_path):
    repo.git("add", "-Af")
    repo.commit()
    repo.git("clone", "-q", repo.path, tmp_path / "clone")
    return Repo(tmp_path / "clone")


def use(clone):
    clone.vibe("install")
    work = Work(clone)
    said = [work.attempt(value, path="mine.py") for value in (1, 2, 3)]
    assert ["spiral" in text for text in said] == [False, False, True]
    for command in COMMANDS:
        clone.vibe(*command, check=False)


@pytest.mark.parametrize(
    "links",
    [
        {".vibe-check": "", ".vibe-science": "", ".claude": "", "AGENTS.md": "kept"},
        {".vibe-check/cache": "", ".vibe-science/SPINE.md": "kept", ".claude/commands": ""},
        {
            ".vibe-check/cache/.gitignore": "new",
            ".vibe-check/config.toml": "kept",
            ".vibe-science/CLAIM-LEDGER.md": "kept",
            ".claude/settings.json": "new",
            ".claude/settings.local.json": "new",
        },
    ],
    ids=["top", "folders", "files"],
)
def test_its_symlinks_lead_us_nowhere(repo, tmp_path, links):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "kept").write_text("")
    for name, target in links.items():
        (repo.path / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.path / name).symlink_to(outside / target)
    use(clone_of(repo, tmp_path))
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"kept": ""}


def test_its_python_files_are_not_run(repo, tmp_path):
    names = ["sqlite3", "json", "re", "git", "click", "sitecustomize", "vibe_hooks/__init__"]
    repo.write({f"{name}.py": f"open({str(tmp_path / 'ran')!r}, 'w')\n" for name in names})
    clone = clone_of(repo, tmp_path)
    use(clone)
    clone.run("vibe-hooks", "report")
    assert not (tmp_path / "ran").exists()


def test_its_committed_cache_is_neither_read_nor_changed(work, repo, tmp_path):
    work.attempt(1)
    repo.vibe("uninstall")
    (theirs,) = repo.path.glob(".vibe-check/cache/*/heads-*")
    theirs.write_bytes(b"anything at all")
    clone = clone_of(repo, tmp_path)
    clone.vibe("install")
    assert "3rd attempt" in [Work(clone).attempt(n, path="mine.py") for n in (1, 2, 3)][-1]
    clone.vibe("rebuild")
    assert (clone.path / theirs.relative_to(repo.path)).read_bytes() == b"anything at all"
    assert clone.status() == ""
