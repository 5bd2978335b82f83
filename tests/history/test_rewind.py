"""`rewind` on a spiral of commits."""

import os
import random
import re
import shutil
import subprocess
import sys

import pytest

from tests.history.stuck import BROKEN, TESTS, attempt, begin, cart, files, get_stuck, read
from tests.sandbox import Repo, dated, minutes_ago


@pytest.fixture
def stuck(repo):
    return get_stuck(repo)


def refused(repo, *args):
    before = files(repo)
    done = repo.vibe("rewind", *args, check=False)
    assert (done.returncode, files(repo)) == (2, before)
    return done.stderr


def test_it_takes_back_the_attempts_alone_and_undo_brings_them_back(stuck):
    stuck.write({"other.py": "staged\n", "new.txt": "untracked\n"})
    stuck.git("add", "other.py")
    beside = cart(BROKEN[3]).replace("(prices)\n    return net", "(prices)  # mine\n    return net")
    stuck.write({"cart.py": beside})
    (stuck.path / "cart.py").chmod(0o700)
    before, head, index = files(stuck), stuck.head(), stuck.git("ls-files", "-s").stdout
    assert "Add --yes" in refused(stuck)

    assert "test_cart.py" in stuck.vibe("rewind", "--yes").stdout
    expected = {name: file for name, file in before.items() if name != "pkg/extra.py"}
    expected["cart.py"] = (before["cart.py"][0], beside.replace(BROKEN[3], BROKEN[0]).encode())
    assert files(stuck) == expected
    assert not (stuck.path / "pkg").exists()
    assert (stuck.head(), stuck.git("ls-files", "-s").stdout) == (head, index)
    assert "already" in stuck.vibe("rewind", "--yes").stdout

    stuck.write({"cart.py": "a fresh start\n"})
    assert "You have changed cart.py" in refused(stuck, "--undo")
    kept = stuck.vibe("rewind", "--undo", "--yes").stdout.split()[-1]
    assert files(stuck) == before
    stuck.vibe("restore", kept, "cart.py")
    assert read(stuck) == "a fresh start\n"


def test_it_goes_to_any_attempt_and_on_from_there(stuck):
    assert "compare" in refused(stuck, "--to", "best", "--yes")
    assert "from 0 to 3" in refused(stuck, "--to", "4", "--yes")
    for number in (1, 2, 0, 3):
        stuck.vibe("rewind", "--to", number, "--with-tests", "--yes")
        stuck.git("add", "-A")
        assert stuck.git("diff", "--cached", f"HEAD~{3 - number}").stdout == ""
        stuck.git("reset", "-q")


def test_uncommitted_work_on_the_same_line_goes_only_when_asked_for(stuck):
    stuck.write({"cart.py": cart("net / tax", first="LIMIT = 2")})
    suggested = refused(stuck, "--yes").rpartition("vibe-hooks ")[2].split()
    stuck.vibe(*suggested, "--yes")
    assert read(stuck) == cart(BROKEN[0], first="LIMIT = 2")


def test_a_colleagues_change_to_the_same_line_stops_it(stuck):
    author = "--author=B <b@example.com>"
    stuck.commit({"cart.py": cart("round(net * tax)")}, "Round totals", author, at=minutes_ago(5))
    assert "Round totals" in refused(stuck, "--yes")


@pytest.mark.parametrize(("subject", "count"), [("Raise the limit", 4), ("refactor: limit", 3)])
def test_an_own_commit_that_reworks_an_attempt_is_one_too_unless_it_is_planned(
    repo, subject, count
):
    begin(repo)
    attempt(repo, 1, {"limits.py": "most = lookup(2)\n"})
    repo.commit({"limits.py": "most = lookup(3)\n"}, subject, at=minutes_ago(25))
    attempt(repo, 2)
    attempt(repo, 3)
    assert len(repo.json("status")["spiral"]["attempts"]) == count
    if count == 3:
        assert subject in refused(repo, "--yes")
    else:
        repo.vibe("rewind", "--yes")
        assert repo.git("diff", "HEAD~4").stdout == ""


def test_it_refuses_in_the_middle_of_a_merge(stuck):
    stuck.git("checkout", "-qb", "side", "HEAD~3")
    stuck.commit({"other.py": "x = 2\n"}, "elsewhere", at=minutes_ago(200))
    stuck.git("checkout", "-q", "main")
    stuck.git("merge", "-q", "--no-commit", "side")
    assert "git merge --abort" in refused(stuck, "--yes")


def test_undo_asks_on_another_branch(stuck):
    stuck.vibe("rewind", "--yes")
    stuck.git("checkout", "-qfb", "other", "HEAD~3")
    assert "--yes" in refused(stuck, "--undo")


def test_pushed_attempts_are_named_and_the_printed_command_reverts_them(stuck, tmp_path):
    remote = Repo.create(tmp_path / "remote", "--bare")
    stuck.git("remote", "add", "origin", remote.path)
    stuck.git("push", "-qu", "origin", "main")
    stuck.vibe("install")
    (stuck.path / "below").mkdir()
    said = stuck.vibe("rewind", "--yes", cwd="below").stdout
    assert "already pushed to origin/main" in said
    done = stuck.run("sh", "-c", re.search(r"push: (git .*)", said)[1], cwd="below")
    assert "spiral" not in done.stderr
    assert "have been taken back" in stuck.vibe("status", "--note").stdout
    assert remote.git("diff", "--name-only", "main~4", "main").stdout == "test_cart.py\n"


def test_renames_are_followed_both_ways(repo):
    helper = "".join(f"def step_{number}():\n    pass\n" for number in range(9))
    begin(repo, {"util.py": helper, "yarn.lock": "clock 1\n"})
    attempt(repo, 1, {"util.py": None, "helpers.py": helper, "yarn.lock": "clock 2\n"})
    attempt(repo, 2)
    attempt(repo, 3)
    moved = {"cart.py": None, "shop/cart.py": read(repo), "helpers.py": helper + "more = 1\n"}
    repo.commit(moved, "Move the cart", "--author=B <b@example.com>", at=minutes_ago(5))
    repo.vibe("rewind", "--yes")
    assert files(repo).keys() == {".gitignore", "shop/cart.py", "util.py", "yarn.lock"}
    assert read(repo, "shop/cart.py") == cart(BROKEN[0])
    assert (read(repo, "util.py"), read(repo, "yarn.lock")) == (helper + "more = 1\n", "clock 1\n")


def test_amended_attempts_are_taken_back_after_a_rebase_and_after_gc(repo):
    begin(repo, {"other.py": "x = 1\n"})
    repo.vibe("install")
    repo.git("checkout", "-qb", "work")
    attempt(repo, 1)
    for number in (2, 3):
        attempt(repo, number, None, "--amend")
    repo.git("checkout", "-q", "main")
    repo.commit({"other.py": "x = 2\n"}, "upstream", at=minutes_ago(500))
    repo.git("checkout", "-q", "work")
    repo.git("rebase", "-q", "main", env=dated(minutes_ago(5)))
    repo.vibe("rewind", "--to", "1", "--yes")
    assert (read(repo), read(repo, "other.py")) == (cart(BROKEN[1]), "x = 2\n")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    assert "no longer known" in refused(repo, "--to", "2", "--yes")
    repo.vibe("rewind", "--yes")
    assert repo.git("diff", "main").stdout == ""


def test_tests_inside_a_rust_file_stay(repo):
    def rust(value, tests=""):
        return f"fn total(net: f64) -> f64 {{\n    net * {value}\n}}\n{tests}"

    tests = "\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn tax() {\n        check();\n    }\n}\n"
    repo.commit({"lib.rs": rust(0)}, "start", at=minutes_ago(3000))
    for number in (1, 2, 3):
        subject = "fix: total still wrong"
        repo.commit({"lib.rs": rust(number, tests)}, subject, at=minutes_ago(40 - 10 * number))
    repo.vibe("rewind", "--yes")
    assert read(repo, "lib.rs") == rust(0, tests)


def test_attempts_at_a_test_itself_are_taken_back(repo):
    begin(repo, {"test_cart.py": TESTS})
    for number in (1, 2, 3):
        changed = {"test_cart.py": TESTS.replace("30", f"3{number}")}
        repo.commit(changed, "fix the flaky test again", at=minutes_ago(40 - 10 * number))
    repo.vibe("rewind", "--yes")
    assert read(repo, "test_cart.py") == TESTS


def test_it_keeps_line_ends_and_writes_through_no_link(stuck, tmp_path):
    stuck.git("config", "core.autocrlf", "true")
    stuck.write({"cart.py": cart(BROKEN[3], first="LIMIT = 2").replace("\n", "\r\n")})
    stuck.vibe("rewind", "--yes")
    expected = cart(BROKEN[0], first="LIMIT = 2").replace("\n", "\r\n").encode()
    assert (stuck.path / "cart.py").read_bytes() == expected
    stuck.vibe("rewind", "--undo")
    outside = tmp_path / "outside"
    outside.write_text("theirs\n")
    (stuck.path / "cart.py").unlink()
    (stuck.path / "cart.py").symlink_to(outside)
    stuck.vibe("rewind", "--with-uncommitted", "--yes")
    stuck.vibe("rewind", "--undo")
    assert ((stuck.path / "cart.py").readlink(), outside.read_text()) == (outside, "theirs\n")


def test_nothing_is_written_outside_a_sparse_checkout(stuck):
    stuck.git("sparse-checkout", "init", "--cone")
    stuck.git("sparse-checkout", "set", "elsewhere")
    assert "git sparse-checkout add pkg" in refused(stuck, "--yes")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_it_asks_on_a_terminal(stuck):
    for answer, changed in ((b"n\n", False), (b"y\n", True)):
        ours, theirs = os.openpty()
        os.write(ours, answer)
        argv = [sys.executable, "-P", "-m", "vibe_hooks", "rewind"]
        subprocess.run(argv, cwd=stuck.path, stdin=theirs, capture_output=True, check=True)
        os.close(ours)
        os.close(theirs)
        assert bool(stuck.status()) == changed


def edit_at_random(repo, chance, mark):
    """Change, add or delete a line of some file, or add or delete a file."""
    name = chance.choice(["a.txt", "a.txt", "b.json", "yarn.lock", "cart.py", "tests/test_a.txt"])
    if not (repo.path / name).exists():
        repo.write({name: "".join(f"{mark} {number}\n" for number in range(12))})
    elif name != "cart.py" and chance.random() < 0.1:
        repo.write({name: None})
    else:
        lines = read(repo, name).splitlines(keepends=True)
        at = chance.randrange(len(lines))
        if name == "cart.py":
            at = chance.choice([0, len(lines) - 1])
        lines[at : at + chance.choice([0, 1, 1])] = [f"# {mark}\n"]
        repo.write({name: "".join(lines)})


@pytest.mark.parametrize("seed", range(6 * int(os.environ.get("FUZZ_FACTOR", 1))))
def test_it_leaves_what_git_revert_would_tests_aside(repo, tmp_path, seed):
    chance, age = random.Random(seed), 50
    text = "".join(f"line {number}\n" for number in range(30))
    begin(repo, {"a.txt": text, "b.json": text, "yarn.lock": text})
    for number in range(1, chance.randint(4, 6)):
        for _ in range(chance.randint(0, 2)):
            edit_at_random(repo, chance, f"attempt {number}")
        repo.write({"cart.py": re.sub(r"return net.*", f"return net * {number}", read(repo))})
        repo.commit(None, "fix: tax in total still wrong", at=minutes_ago(age := age - 3))
        for other in range(chance.randint(0, 2)):
            edit_at_random(repo, chance, f"other {number} {other}")
            author = chance.choice(["B <b@example.com>", "Dev <dev@example.com>"])
            repo.commit(None, "feat: notes", f"--author={author}", at=minutes_ago(age := age - 1))
    chain = repo.json("status")["spiral"]["chain"]
    assert len(chain) >= 3
    target = chance.choice([0, 0, 1, 2])
    twin = Repo(shutil.copytree(repo.path, tmp_path / "twin"))
    for commit in reversed(chain[target:]):
        twin.git("revert", "--no-commit", commit, check=False)
        twin.git("rm", "-rqf", "--ignore-unmatch", "tests")
        if twin.git("ls-files", "--unmerged").stdout:
            assert "other work" in refused(repo, "--to", target, "--yes")
            return
    tests = {name: file for name, file in files(repo).items() if name.startswith("tests/")}
    repo.vibe("rewind", "--to", target, "--yes")
    assert files(repo) == files(twin) | tests


def test_for_a_submodule_that_an_attempt_moved_the_command_is_printed(repo):
    inner = Repo.create(repo.path / "lib")
    inner.commit({"a.txt": "1\n"})
    begin(repo)
    old = inner.head()
    inner.commit({"a.txt": "2\n"})
    for number in (1, 2, 3):
        attempt(repo, number)
    repo.run("sh", "-c", re.search(r"git -C .*", repo.vibe("rewind", "--yes").stdout)[0])
    assert (inner.head(), read(repo)) == (old, cart(BROKEN[0]))
