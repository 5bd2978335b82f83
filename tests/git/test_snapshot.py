import os

import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import Commit, Index, WorkTree


def snapshots(repo):
    found = Repository.discover(str(repo.path))
    return [WorkTree.of(found), Index(found), Commit(found, repo.head())]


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
