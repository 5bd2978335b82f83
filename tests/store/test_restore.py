"""`restore`, and what `doctor` and `uninstall --purge` make of kept copies."""

import json
import os
import subprocess
import sys

import pytest

from tests.history.stuck import BROKEN, cart, get_stuck, read
from tests.sandbox import Repo

UNSAVED = cart(BROKEN[3], first="PRIVATE = 1")


def copies_below(folder):
    return [path for path in folder.rglob("cart.py") if "PRIVATE" in path.read_text()]


def test_a_linked_work_trees_copies_are_listed_and_outlast_it(repo, tmp_path):
    get_stuck(repo).git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.write({"cart.py": UNSAVED})
    linked.vibe("rewind", "--yes")
    repo.git("worktree", "remove", "--force", linked.path)
    stored = {place["id"]: place for place in repo.json("doctor", check=False)["stored"]}
    assert "1 set of copies" in stored["kept-files"]["holds"]
    (kept,) = repo.json("restore")["kept"]
    assert repo.vibe("restore", kept["id"], check=False).returncode == 2
    repo.vibe("restore", kept["id"], "--yes")
    assert read(repo) == UNSAVED
    repo.vibe("restore", kept["id"], "--delete", "--yes")
    assert copies_below(repo.path / ".git") == []


def test_purge_deletes_copies_that_git_has_and_spares_an_only_copy(repo, home):
    get_stuck(repo).vibe("rewind", "--yes")
    repo.git("checkout", "-q", ".")
    repo.write({"cart.py": UNSAVED})
    repo.vibe("rewind", "--yes")
    repo.vibe("uninstall", "--purge")
    assert not (repo.path / ".git/vibe-hooks").exists()
    (kept,) = repo.json("restore")["kept"]
    assert len(copies_below(home)) == 1
    repo.vibe("restore", kept["id"])
    assert read(repo) == UNSAVED
    repo.vibe("uninstall", "--purge", "--yes")
    assert copies_below(home) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_purge_asks_on_a_terminal(repo, home):
    get_stuck(repo).write({"cart.py": UNSAVED})
    repo.vibe("rewind", "--yes")
    for answer, left in ((b"n\n", 1), (b"y\n", 0)):
        ours, theirs = os.openpty()
        os.write(ours, answer)
        argv = [sys.executable, "-P", "-m", "vibe_hooks", "uninstall", "--purge"]
        done = subprocess.run(argv, cwd=repo.path, stdin=theirs, capture_output=True, check=True)
        os.close(ours)
        os.close(theirs)
        assert b"cart.py" in done.stderr
        assert len(copies_below(home) + copies_below(repo.path / ".git")) == left


def test_a_rewind_by_release_0_2_in_a_linked_work_tree_is_undone(repo, tmp_path):
    get_stuck(repo).git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.write({"cart.py": cart(BROKEN[0]), "pkg/extra.py": None})
    Repo(repo.path / ".git/worktrees/linked/vibe-hooks/rewinds/000001-rewind").write(
        {
            "paths.json": json.dumps(["cart.py", "pkg/extra.py"]),
            "files/cart.py": UNSAVED,
            "files/pkg/extra.py": "y = 1\n",
            "finished": "",
        }
    )
    assert repo.vibe("rewind", "--undo", check=False).returncode == 2
    linked.vibe("rewind", "--undo")
    assert (read(linked), linked.status()) == (UNSAVED, " M cart.py\n")
