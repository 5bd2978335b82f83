"""Real git: what counts as an attempt, and what is only a copy of one."""

import shutil

import pytest

from tests.history.work import Work, source
from tests.sandbox import Repo

AMEND = "--amend"


def test_an_amend_is_another_attempt_but_not_another_commit(work, repo):
    work.attempt(1)
    away = repo.head()
    assert work.attempt(2, AMEND, minutes=50) == ""
    assert "3rd attempt in 1 h 40 min" in work.attempt(3, AMEND, minutes=50)
    assert work.commit({}, "try 3, in better words", AMEND) == ""
    third = repo.head()
    assert repo.json("replay")["warnings"][0]["commit"] == third
    assert work.commit({"forgotten.py": "x = 1\n"}, "better words", AMEND) == ""
    assert repo.json("report")["commits"] == 1
    (warning,) = repo.json("replay")["warnings"]
    assert (warning["chain"][0], warning["attempts"]) == (away, 3)


def test_amended_attempts_outlive_the_cache_a_rebase_and_gc(work, repo):
    work.git("branch", "upstream")
    work.attempt(1)
    work.attempt(2, AMEND)
    work.git("switch", "upstream")
    work.commit({"other.py": "x = 1\n"})
    work.git("rebase", "upstream", "main")
    repo.git("reflog", "expire", "--expire=all", "--all")
    repo.git("gc", "--prune=now")
    repo.git("clean", "-fdx")
    assert "3rd attempt" in work.attempt(3)
    assert [len(t["amended"]) for t in repo.json("timeline", "app.py")["touches"]] == [0, 1, 0]


def test_an_amend_counts_without_a_reflog(work, repo):
    repo.git("config", "core.logAllRefUpdates", "false")
    shutil.rmtree(repo.path / ".git/logs", ignore_errors=True)
    work.attempt(1)
    work.attempt(2, AMEND)
    assert "3rd attempt" in work.attempt(3, AMEND)


@pytest.mark.parametrize("mode", ["--soft", "--mixed", "--hard"])
def test_a_reset_and_a_new_commit_is_another_attempt(work, mode):
    work.attempt(1)
    work.git("reset", mode, "HEAD~")
    assert work.attempt(2) == ""
    work.git("reset", mode, "HEAD~")
    assert "3rd attempt" in work.attempt(3)


def test_other_work_after_a_reset_is_no_attempt(work):
    work.attempt(1)
    work.attempt(2)
    work.git("reset", "--hard", "HEAD~2")
    assert work.commit({"app.py": source(line15="unrelated = 1")}) == ""


def test_a_reset_to_other_history_takes_nothing_back(work):
    work.git("switch", "-c", "ahead")
    work.attempt(1)
    work.attempt(2)
    work.git("switch", "main")
    work.git("reset", "--hard", "ahead")
    assert "3rd attempt" in work.attempt(3)


@pytest.mark.parametrize(("minutes", "warns"), [(10, True), (90, False)])
def test_a_recommit_goes_by_its_author_date_whatever_the_committer_date(work, repo, minutes, warns):
    for number in range(3):
        repo.write({"app.py": source(line5=f"timeout = {number}")})
        said = repo.git("commit", "-qam", "try", f"--date=@{work.now + number * minutes * 60}")
        repo.git("reset", "HEAD~")
    assert (" in 20 min" in said.stderr, bool(said.stderr)) == (warns, warns)


def test_amended_attempts_outlive_a_new_author_date(work, repo):
    work.attempt(1)
    work.attempt(2, AMEND)
    assert "3rd attempt" in work.attempt(3, AMEND)
    assert work.commit({}, "better words", AMEND, "--reset-author") == ""
    work.git("reset", "--soft", "HEAD~")
    assert work.commit({}, "the same again") == ""
    assert [each["commit"] for each in repo.json("replay")["warnings"]] == [repo.head()]
    assert "4th attempt" in work.attempt(4)


@pytest.mark.parametrize("copy", [("merge", "--squash"), ("cherry-pick", "-n")])
def test_a_copy_that_is_committed_by_hand_is_not_warned_of_again(work, copy):
    work.attempt(1)
    work.attempt(2)
    work.git("switch", "-c", "side")
    assert "3rd attempt" in work.attempt(3)
    work.git("switch", "main")
    work.git(*copy, "side")
    assert work.commit({}, "try 3") == ""
    assert "4th attempt" in work.attempt(2)
    assert "5th attempt" in work.attempt(3)


def test_a_file_that_becomes_a_link_is_touched_once(work, repo):
    (repo.path / "app.py").unlink()
    (repo.path / "app.py").symlink_to("elsewhere")
    work.git("commit", "-am", "link")
    assert [each["subject"] for each in repo.json("timeline", "app.py")["touches"]] == [
        "start",
        "link",
    ]


def test_a_rebase_and_a_pick_say_nothing_and_add_nothing(work, repo):
    work.git("branch", "picked")
    for value in (1, 2, 3):
        work.attempt(value)
    work.git("switch", "picked")
    work.commit(
        {"app.py": source(line18="elsewhere = 1")}, env={"GIT_AUTHOR_EMAIL": "o@example.com"}
    )
    work.git("branch", "upstream")
    assert "spiral" not in work.git("cherry-pick", "main~3..main")
    assert "spiral" not in work.git("rebase", "upstream", "main")
    assert "4th attempt" in work.commit({"app.py": source(line5="t = 4", line18="elsewhere = 1")})


def test_a_merge_into_the_same_file_does_not_break_the_chain(work, repo):
    work.git("switch", "-c", "side")
    work.commit(
        {"app.py": source(line12="x = 1\ny = 2")}, env={"GIT_AUTHOR_EMAIL": "o@example.com"}
    )
    work.git("switch", "main")
    work.attempt(1)
    work.attempt(2)
    assert "spiral" not in work.git("merge", "side", "-m", "merge")
    assert "3rd attempt" in work.commit({"app.py": source(line5="t = 3", line12="x = 1\ny = 2")})
    assert repo.json("replay")["commits"] == 5


def test_git_revert_is_the_way_out(work):
    work.attempt(1)
    work.attempt(2)
    assert "spiral" not in work.git("revert", "--no-edit", "HEAD")
    assert work.commit({"app.py": source(line5="timeout = 2")}, 'Reapply "try 2"') == ""


def test_attempts_on_sibling_branches_do_not_add_up(work):
    for value in (1, 2, 3):
        work.git("switch", "-c", f"idea-{value}", "main")
        assert work.attempt(value) == ""


def test_a_rename_and_a_detached_head_keep_the_chain(work, repo):
    work.attempt(1)
    work.git("switch", "--detach")
    work.git("mv", "app.py", "moved.py")
    assert work.commit({}) == work.commit({}, "empty") == ""
    work.attempt(2, path="moved.py")
    work.git("mv", "moved.py", "last.py")
    assert "spiral in last.py:5, 3rd" in work.attempt(3, path="last.py")
    assert [t["attempt"] for t in repo.json("timeline", "last.py")["touches"]] == [1, 1, None, 2, 3]


def test_the_first_commit_can_be_the_first_attempt(repo):
    repo.vibe("install")
    work = Work(repo)
    assert "3rd attempt" in [work.attempt(value) for value in (1, 2, 3)][-1]


def test_a_linked_work_tree_with_a_submodule(work, repo, tmp_path):
    inner = Repo.create(tmp_path / "inner")
    inner.commit({"lib.py": "x = 1\n"})
    allow = ("-c", "protocol.file.allow=always")
    repo.git(*allow, "submodule", "add", inner.path, "lib")
    work.commit({})
    repo.git("worktree", "add", "-b", "linked", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.git(*allow, "submodule", "update", "--init")
    said = []
    for value, how in enumerate([["-a"], ["app.py"], ["app.py"]]):
        Repo(linked.path / "lib").commit({"lib.py": f"x = {value + 2}\n"})
        linked.write({"app.py": source(line5=f"timeout = {value}")})
        said.append(linked.git("commit", "-qm", "try", *how).stderr)
    assert [text[:33] for text in said] == ["", "", "vibe-hooks: spiral in app.py:5, 3"]
    assert linked.status() == " M lib\n"
    assert repo.status() == repo.git("fsck", "--no-dangling").stdout == ""


def test_binary_huge_and_bulk_commits_pass_quietly_and_keep_the_chain(work):
    work.attempt(1)
    for number in range(3):
        huge = f"x = {number}\n" + "y = 1\n" * 400_000
        assert work.commit({"blob.py": b"\0" + bytes([number]), "huge.py": huge}) == ""
    work.attempt(2)
    many = {f"gen/{number}.py": "x = 1\n" for number in range(300)}
    assert work.commit({**many, "app.py": "top = 1\n" + source(line5="timeout = 2")}) == ""
    assert "app.py:6, 3rd" in work.commit({"app.py": "top = 1\n" + source(line5="timeout = 3")})


def test_code_that_looks_like_diff_headers(work, repo):
    for number in range(3):
        text = f"++ b/x{number};\n-- a/x{number}\n@@ -1 +1 @@ {number}\ndiff --git a/{number} b/y"
        said = work.commit({"a.c": text, "b.c": f"++i{number};\n"})
    assert "3 commits in 10 min to a.c:1-4 " in said
    assert [warning["paths"] for warning in repo.json("replay")["warnings"]] == [["a.c", "b.c"]]
    last = repo.json("timeline", "a.c")["touches"][-1]
    numstat = repo.git("show", "--numstat", "--format=", "--", "a.c").stdout.split()
    assert [str(last["added"]), str(last["deleted"])] == numstat[:2]


def test_a_shallow_boundary_wrote_nothing(work, repo, tmp_path):
    work.commit({"other.py": "x = 1\n"}, "fix: recent")
    work.attempt(1)
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), tmp_path / "shallow")
    shallow = work.repo = Repo(tmp_path / "shallow")
    shallow.vibe("install")
    assert work.attempt(2) == ""
    assert "3rd attempt" in work.attempt(3)
    assert "shallow" in shallow.vibe("replay").stderr
    report = shallow.vibe("report")
    assert "shallow" in report.stdout + report.stderr
    assert shallow.json("report")["score"]["file_churn"] == 0  # app.py alone was touched


@pytest.mark.parametrize("without", ["blob:none", "tree:0"])
def test_a_partial_clone_is_never_fetched_into(work, repo, tmp_path, without):
    for value in range(4):
        work.attempt(value)
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", f"--filter={without}", repo.path.as_uri(), tmp_path / "partial")
    partial = work.repo = Repo(tmp_path / "partial")
    packs = set((partial.path / ".git/objects/pack").iterdir())
    partial.vibe("install")
    assert ["spiral" in work.attempt(value) for value in (7, 8, 9)] == [False, False, True]
    replayed = partial.json("replay")
    assert (replayed["commits"], replayed["unread_commits"], len(replayed["warnings"])) == (8, 5, 1)
    assert partial.json("report")["commits"] == 7
    assert set((partial.path / ".git/objects/pack").iterdir()) == packs


def test_a_missing_object_costs_only_its_own_commits(work, repo):
    work.commit({"lost.py": "x = 1\n"})
    blob = repo.head("HEAD:lost.py")
    work.commit({"lost.py": None})
    for value in (1, 2, 3):
        work.attempt(value)
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    replayed = repo.json("replay")
    assert (replayed["unread_commits"], len(replayed["warnings"])) == (2, 1)


HOSTILE = {
    **dict.fromkeys(["diff.noprefix", "diff.relative", "diff.mnemonicPrefix"], "true"),
    **dict.fromkeys(["log.showSignature", "log.follow", "core.quotePath"], "true"),
    **dict.fromkeys(["diff.indentHeuristic", "diff.renames", "log.showRoot"], "false"),
    "diff.srcPrefix": "x/",
    "diff.algorithm": "patience",
    "diff.interHunkContext": "9",
    "diff.context": "9",
    "diff.renameLimit": "1",
    "diff.submodule": "log",
    "color.ui": "always",
    "diff.external": "false",
    "diff.upper.textconv": "sort",
    "log.date": "relative",
    "i18n.logOutputEncoding": "UTF-16",
    "core.bigFileThreshold": "1",
    "core.abbrev": "4",
}


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="signing needs ssh-keygen")
def test_settings_that_change_gits_output_change_nothing(repo, tmp_path):
    work = Work(repo, days_ago=3).begin({"app.py": source(), ".gitattributes": "*.py diff=upper\n"})
    if "gpg.ssh" in repo.git("help", "--config").stdout:
        repo.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key")
        signing = {"gpg.format": "ssh", "user.signingKey": tmp_path / "key", "commit.gpgSign": "1"}
        for name, value in signing.items():
            repo.git("config", name, value)
    work.git("mv", "app.py", "é.py")
    for value in (1, 2, 3):
        work.attempt(value, path="é.py")
    work.git("switch", "-c", "side", "HEAD~")
    work.commit({"é.py": source(line5="timeout = 2", line9="a = 1", line12="b = 1")}, "é")
    work.git("switch", "main")
    work.git("merge", "side", "-m", "merge")
    until = f"--until=@{work.now + 2 * 86400}"

    def answers(**env):
        shutil.rmtree(repo.path / ".vibe-check", ignore_errors=True)
        commands = (["replay"], ["report", until], ["timeline", "é.py"])
        return [repo.json(*command, env=env) for command in commands]

    clean = answers()
    (tmp_path / "attributes").write_text("* -diff\n")
    (tmp_path / "order").write_text("z*\n")
    files = {"core.attributesFile": tmp_path / "attributes", "diff.orderFile": tmp_path / "order"}
    for name, value in (HOSTILE | files).items():
        repo.git("config", name, value)
    assert len(clean[0]["warnings"]) == 1
    assert answers(GIT_DIFF_OPTS="-u5") == clean
