import os

import pytest

from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree, Index
from vibe_hooks.git.work_tree import WorkTree


def snapshots(repo):
    found = Repository.discover(str(repo.path))
    return [WorkTree.of(found), Index(found), CommitTree(found, repo.head())]


def test_each_snapshot_shows_its_own_version(repo):
    name = "a/Notes/caf\xe9 1.md"
    repo.commit({name: "committed", "a/notes.txt": "", "ab/c": ""})
    repo.write({name: "staged"})
    repo.git("add", "-A")
    repo.write({name: "on disk"})
    for snapshot, content in zip(
        snapshots(repo), (b"on disk", b"staged", b"committed"), strict=True
    ):
        assert snapshot.files("a") == [name, "a/notes.txt"]
        assert snapshot.folders_named("notes") == ["a/Notes"]
        snapshot.prefetch(snapshot.files())
        assert snapshot.read(name) == content
        with pytest.raises(InputError, match="larger than"):
            snapshot.read(name, limit=3)
        with pytest.raises(InputError, match="no such file"):
            snapshot.read("a")


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
def test_links_are_followed_only_inside(repo, tmp_path):
    (tmp_path / "outside").write_text("private")
    repo.write({"real": "content"})
    for name, target in {
        "in": "real",
        "out": "../outside",
        "git": ".git/HEAD",
        "loop": "loop",
    }.items():
        (repo.path / name).symlink_to(target)
    repo.commit()
    for snapshot in snapshots(repo):
        assert snapshot.read("in") == b"content"
        for name in ("out", "git", "loop"):
            with pytest.raises(InputError):
                snapshot.read(name)


def test_a_blob_id_follows_the_content_through_line_endings_and_edits(repo):
    repo.git("config", "core.autocrlf", "true")
    repo.commit({"a.csv": "x\r\n", "b.csv": "y\r\n", "c.csv": "z\r\n"})
    repo.git("update-index", "--assume-unchanged", "c.csv")
    repo.write({"b.csv": "x\r\n", "c.csv": "x\r\n", "new.csv": "x\r\n"})
    disk, _, commit = snapshots(repo)
    ids = {disk.blob_id(name) for name in ("a.csv", "b.csv", "c.csv", "new.csv")}
    assert ids == {commit.blob_id("a.csv")} != {commit.blob_id("b.csv")}
    assert disk.blob_id("none.csv") is commit.blob_id("none.csv") is None


def test_an_accent_is_found_in_either_unicode_form(repo):
    repo.commit({"donne\u0301es.csv": "x\n"})
    assert [view.read("donn\u00e9es.csv") for view in snapshots(repo)] == [b"x\n"] * 3


def test_a_file_outside_a_sparse_checkout_is_read_and_not_overwritten(repo):
    repo.commit({"src/a.py": "", ".vibe-science/STATE.md": "kept\n"})
    repo.git("sparse-checkout", "set", "src")
    disk = snapshots(repo)[0]
    assert disk.folders_named(".vibe-science") == [".vibe-science"]
    assert [disk.read(path) for path in disk.files(".vibe-science")] == [b"kept\n"]
    with pytest.raises(VibeError, match="git sparse-checkout add"):
        disk.writable(".vibe-science/STATE.md")
