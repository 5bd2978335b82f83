import shlex
import sys

import pytest

from tests.research.gates.study import (
    ACCEPTED,
    HASTY_CLAIM,
    OPEN_CLAIM,
    RQ,
    SOUND_CLAIM,
    TOP,
    ledger,
)
from tests.sandbox import Repo, minutes_ago
from vibe_hooks.git.repository import Repository
from vibe_hooks.installation import hook_argv
from vibe_hooks.store.journal import Journal

LEDGER = f"{TOP}/CLAIM-LEDGER.md"
GOOD, BAD = {LEDGER: ledger(OPEN_CLAIM)}, {LEDGER: ledger(HASTY_CLAIM)}
CONFIG = ".vibe-check/config.toml"
PRE_COMMIT_CONFIG = """\
repos:
  - repo: local
    hooks:
      - {id: vibe-gates, name: gates, entry: vibe-hooks hook pre-push, language: system,
         stages: [pre-push], always_run: true, pass_filenames: false, verbose: true}
"""


def connect(repo, *options):
    Repo.create(repo.path.with_suffix(".git"), "--bare", *options)
    repo.git("remote", "add", "origin", repo.path.with_suffix(".git"))
    repo.write(
        {".git/hooks/pre-push": f'#!/bin/sh\nexec {shlex.join(hook_argv())} pre-push "$@"\n'}
    )
    (repo.path / ".git/hooks/pre-push").chmod(0o755)
    return repo


@pytest.fixture
def clone(repo):
    return connect(repo)


def push(repo, *refs, **env):
    done = repo.git("push", "-q", "origin", *(refs or ["main"]), check=False, env=env)
    done.said = done.stdout + done.stderr
    assert "Traceback" not in done.said
    return done


def published(repo, files):
    """A commit that reached the remote unchecked."""
    repo.commit(files)
    repo.git("push", "-q", "--no-verify", "origin", "HEAD")


def records(repo, kind):
    return Journal.of(Repository.discover(str(repo.path))).read(kind)


def test_a_fresh_project_pushes_in_silence(clone):
    clone.vibe("research", "init")
    clone.commit()
    done = push(clone)
    assert (done.returncode, done.said) == (0, "")


@pytest.mark.parametrize("options", [(), ("--object-format=sha256",)])
def test_a_wrong_promotion_in_a_root_commit_is_refused_and_recorded(tmp_path, options):
    repo = connect(Repo.create(tmp_path / "own", *options), *options)
    repo.commit(BAD)
    done = push(repo)
    assert done.returncode == 1
    assert f"{LEDGER}:8" in done.said
    assert done.said.count("C-001 cannot be VERIFIED without a review") == 1
    assert "Fix: Have it reviewed" in done.said
    (record,) = records(repo, "gate-failure")
    assert (record["gate"], record["commit"], "C-001" in record["reason"]) == (
        "D1",
        repo.head(),
        True,
    )
    repo.commit(GOOD)
    assert push(repo, "main", "main:other").returncode == 0
    assert push(repo, ":other").said == ""


def test_the_pushed_commit_is_judged_and_not_the_work_tree_or_head(clone):
    clone.commit(GOOD)
    clone.git("switch", "-qc", "hasty")
    clone.commit(BAD)
    assert push(clone, "main").returncode == 0
    clone.git("switch", "-q", "main")
    assert "push of hasty" in push(clone, "hasty").said


def test_every_ref_is_judged_and_a_commit_only_once(clone):
    clone.commit(GOOD)
    clone.git("switch", "-qc", "hasty")
    clone.commit(BAD)
    clone.git("tag", "-am", "One", "v1")
    clone.git("tag", "blob", f"HEAD:{LEDGER}")
    assert "push of tags/v1" in push(clone, "v1").said
    done = push(clone, "main", "blob", "hasty", "v1")
    assert (done.returncode, done.said.count("is stopped")) == (1, 1)
    assert push(clone, "blob").returncode == 0


def test_an_old_project_is_stopped_only_by_what_is_new(clone):
    table = f"{TOP}/{RQ}/03-data/loaves.csv"
    published(clone, BAD | {table: "id,a,b\n1,NaN,2\n2,1,3\n"})
    clone.git("switch", "-qc", "more")
    clone.commit(
        {LEDGER: "Notes\n\n" + ledger(HASTY_CLAIM, OPEN_CLAIM), table: "id,a,b\n2,1,3\n1,NaN,2\n"}
    )
    done = push(clone, "more")
    assert (done.returncode, "failing as on the remote: G0 D1" in done.said) == (0, True)
    clone.commit({LEDGER: ledger(HASTY_CLAIM, HASTY_CLAIM), table: "id,a,b\n1,NaN,2\n2,1,inf\n"})
    said = push(clone, "more").said
    assert [word in said for word in ("C-002", "Column b", "C-001", "Column a")] == [
        True,
        True,
        False,
        False,
    ]


def test_a_merge_is_not_blamed_for_what_either_side_had_published(clone):
    published(clone, GOOD)
    clone.git("switch", "-qc", "side")
    published(clone, BAD)
    clone.git("switch", "-q", "main")
    published(clone, {f"{TOP}/STATE.md": "---\ngates_status: {G0: fail}\n---\n"})
    clone.git("merge", "-q", "--no-edit", "side")
    assert push(clone).returncode == 0


@pytest.mark.parametrize("change", [{LEDGER: ledger()}, {LEDGER: None}])
def test_deleting_a_claim_or_the_whole_folder_is_refused(clone, change):
    published(clone, GOOD)
    clone.commit(change)
    assert "C-001 was deleted" in push(clone, "main:new").said
    assert records(clone, "gate-failure")[0]["gate"] == "claims"


def test_the_advice_shows_an_error_that_is_one_only_against_the_remote(clone):
    published(clone, {LEDGER: ledger(OPEN_CLAIM, OPEN_CLAIM)})
    clone.commit(GOOD)
    advice = next(line for line in push(clone).said.splitlines() if "claims check" in line)
    assert "C-002 was deleted" in clone.run(*shlex.split(advice), check=False).stdout


def test_a_force_push_may_keep_old_faults_but_not_add_one_or_lose_a_claim(clone):
    published(clone, {"a": "1"})
    published(clone, BAD)
    clone.commit({}, "Reworded", "--amend")
    assert push(clone, "+main").returncode == 0
    clone.commit({LEDGER: ledger(HASTY_CLAIM, HASTY_CLAIM)}, "Worse", "--amend")
    assert push(clone, "+main").returncode == 1
    assert "C-001 was deleted" in push(clone, "+main~:main").said


def test_a_force_push_over_an_unknown_commit(clone):
    clone.commit(BAD)
    line = f"refs/heads/main {clone.head()} refs/heads/main {'1' * 40}\n"
    assert (
        "Gate D1 fails"
        in clone.vibe("hook", "pre-push", "origin", "url", stdin=line, check=False).stderr
    )
    assert clone.vibe("hook", "pre-push", "origin", "url").stderr == ""


def test_a_push_to_a_url_says_why_its_past_counts_as_new(clone):
    published(clone, BAD)
    clone.git("remote", "remove", "origin")
    clone.commit({LEDGER: ledger(HASTY_CLAIM, OPEN_CLAIM)})
    url = clone.path.with_suffix(".git")
    assert "add it as a remote" in clone.git("push", url, "main:new", check=False).stderr
    assert "failing as on the remote: D1" in clone.git("push", url, "main").stderr


def test_a_research_folder_that_is_a_link_does_not_pass_unread(clone):
    clone.write({"notes/CLAIM-LEDGER.md": ledger(HASTY_CLAIM)})
    (clone.path / TOP).symlink_to("notes")
    clone.commit()
    done = push(clone)
    assert (done.returncode, "a link or a submodule" in done.said) == (1, True)


def test_a_project_in_a_subfolder_in_another_letter_case(clone):
    clone.commit({"lab/.Vibe-Science/claim_ledger.md": ledger(HASTY_CLAIM)})
    assert "lab/.Vibe-Science/claim_ledger.md:8" in push(clone).said


def test_a_bypass_passes_and_is_recorded(clone):
    clone.commit(BAD)
    assert push(clone, VIBE_BYPASS=" ").returncode == 1
    assert push(clone, VIBE_BYPASS="deadline").returncode == 0
    (record,) = records(clone, "bypass")
    assert (record["reason"], record["gates"], record["remote"]) == ("deadline", ["D1"], "origin")
    assert record["refs"] == [{"ref": "refs/heads/main", "commit": clone.head()}]
    assert len(records(clone, "gate-failure")) == 1


def test_a_check_that_breaks_stops_the_push_unless_it_is_bypassed(clone):
    clone.commit(GOOD | {CONFIG: '[push]\nskip_gates = ["Z9"]\n'})
    done = push(clone)
    assert (done.returncode, "could not run: in push.skip_gates, Z9" in done.said) == (1, True)
    assert push(clone, VIBE_BYPASS="later").returncode == 0
    assert "Z9" in records(clone, "bypass")[0]["error"]


def test_a_bypass_passes_even_if_it_cannot_be_recorded(clone):
    clone.commit(BAD)
    clone.write({".git/vibe-hooks": "a file in the folder's place"})
    done = push(clone, VIBE_BYPASS="now")
    assert (done.returncode, "with no record" in done.said) == (0, True)


def test_needs_review_is_shown_and_blocks_only_when_strict(clone):
    clone.commit(ACCEPTED | {LEDGER: ledger(SOUND_CLAIM), CONFIG: "[push]\nstrict = true\n"})
    assert "has no D1 artefact" in push(clone).said
    clone.write({CONFIG: '[push]\nstrict = true\nskip_gates = ["d1"]\n'})
    done = push(clone, "--dry-run", "main")
    assert (done.returncode, "your settings skip D1" in done.said) == (0, True)
    clone.write({CONFIG: None})
    done = push(clone)
    assert (done.returncode, "needs-review: D1" in done.said) == (0, True)


def test_an_open_spiral_or_a_low_score_stops_a_push_only_if_asked(clone):
    for attempt in range(4):
        files = {"app.py": f"total = price * {attempt + 2} + fee\n"}
        clone.commit(files, "fix: the total is still wrong", at=minutes_ago(9 - attempt))
    assert push(clone, "--dry-run", "main").said == ""
    clone.write({CONFIG: "[push]\nstop_on_spiral = true\nmin_score = 0.9\n"})
    said = push(clone).said
    assert ("app.py is in an open spiral" in said, "under 0.9" in said) == (True, True)
    assert [record["gate"] for record in records(clone, "gate-failure")] == ["spiral", "score"]
    clone.write({CONFIG: "[push]\nstop_on_spiral = true\n"})
    clone.vibe("mute", "app.py")
    assert push(clone).returncode == 0


def test_without_research_it_is_silent_and_loads_nothing_heavy(clone):
    clone.commit({"a.py": "x = 1\n"})
    line = f"refs/heads/main {clone.head()} refs/heads/main {'0' * 40}\n"
    argv = [sys.executable, "-X", "importtime", *hook_argv()[1:], "pre-push", "origin", "url"]
    lines = clone.run(*argv, stdin=line, env={"VIBE_BYPASS": "habit"}).stderr.splitlines()
    assert all(line.startswith("import time:") for line in lines)
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert not loaded & {"json", "re", "typing", "dataclasses", "subprocess", "site"}
    assert not (clone.path / ".git/vibe-hooks").exists()


def test_under_pre_commit_a_root_push_of_another_branch_is_judged_and_told_once(clone):
    clone.commit(GOOD | {".pre-commit-config.yaml": PRE_COMMIT_CONFIG})
    clone.git("switch", "-qc", "hasty")
    clone.commit(BAD)
    clone.git("switch", "-q", "main")
    clone.write({".git/hooks/pre-push": None})
    clone.vibe("install")
    clone.run("pre-commit", "install", "-t", "pre-push")
    done = push(clone, "hasty")
    assert (done.returncode, done.said.count("Gate D1 fails")) == (1, 1)
    assert len(records(clone, "gate-failure")) == 1
    assert push(clone, "--dry-run", "hasty", VIBE_BYPASS="why").returncode == 0
    assert len(records(clone, "bypass")) == 1
    clone.vibe("uninstall")
    assert "Gate D1 fails" in push(clone, "hasty").said


def test_a_push_of_code_is_judged_too_but_says_nothing_of_old_faults(clone):
    published(clone, BAD | {CONFIG: "[push]\nstrict = true\n"})
    clone.commit({"app.py": "x = 1\n"})
    assert clone.json("gates", "--push")["findings"]
    done = push(clone)
    assert (done.returncode, done.said) == (0, "")


def test_many_tags_start_no_more_gits_than_a_few(clone, tmp_path):
    published(clone, GOOD)
    started = []
    for batch, count in enumerate((2, 12)):
        clone.commit({LEDGER: ledger(OPEN_CLAIM) + "\n" * (batch + 1)})
        for number in range(count):
            clone.commit({"app.py": f"x = {batch}{number}\n"})
            clone.git("tag", f"v{batch}.{number}")
        trace = tmp_path / f"trace-{batch}"
        assert push(clone, "main", "--tags", GIT_TRACE=str(trace)).returncode == 0
        started.append(trace.read_text().count("built-in: git"))
    assert started[0] == started[1]


def test_a_tag_on_a_faulty_commit_stops_a_push_whose_branch_is_sound(clone):
    clone.commit(BAD)
    clone.git("tag", "v1")
    clone.commit(GOOD)
    assert "the push of tags/v1" in push(clone, "main", "--tags").said


@pytest.mark.parametrize(("old", "new"), [({}, GOOD), ({}, BAD), (BAD, {"a.py": ""}), (GOOD, BAD)])
def test_the_command_foretells_the_push(clone, old, new):
    published(clone, old)
    clone.commit(new)
    clone.write({LEDGER: "Only on disk.\n"})
    foretold = clone.vibe("gates", "--push", check=False)
    assert foretold.returncode == push(clone).returncode == int(new is BAD)
    assert ("would be stopped" in foretold.stdout) == (new is BAD)
