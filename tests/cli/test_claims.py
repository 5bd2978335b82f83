import datetime
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.research.ledgers import LEDGER, event, heading, promoted
from tests.sandbox import PROJECT, Repo

UNREVIEWED = promoted(reviewer2=None)


def rules(repo, *args, **options):
    found = repo.json("claims", "check", *args, check=False, **options)["findings"]
    return [(finding["rule"], finding["path"]) for finding in found]


def test_check_names_the_place_the_claim_and_the_fix(repo):
    repo.write({LEDGER: UNREVIEWED + heading("C-002"), "src/a.py": ""})
    done = repo.vibe("claims", "check", check=False, cwd="src")
    assert done.returncode == 1
    assert done.stdout.startswith(f"{LEDGER}:6: error [promotion-review]\n  C-001 cannot be")
    assert done.stdout.endswith("2 claims: 1 error.\n")
    result = repo.json("claims", "check", check=False)
    assert result["claims"][1].items() >= {
        "id": "C-002", "status": "UNVERIFIED", "confidence": 0.5, "line": 10
    }.items()  # fmt: skip
    assert result["findings"][0].items() >= {
        "rule": "promotion-review", "severity": "error", "path": LEDGER, "line": 6, "claim": "C-001"
    }.items()  # fmt: skip


def test_warnings_alone_exit_0(repo):
    repo.write({LEDGER: heading(confidence=None)})
    assert "1 claim: 1 warning." in repo.vibe("claims", "check").stdout


def test_a_file_or_a_folder_outside_any_repository(tmp_path):
    killed = event("CREATED") + event("KILLED", kill_reason="PREMATURE")
    plain = Repo(tmp_path / "plain")
    plain.write({"a/any.txt": UNREVIEWED, "b/claim-ledger.md": killed, f"c/d/{LEDGER}": killed})
    assert rules(plain, "a/any.txt") == [("promotion-review", "a/any.txt")]
    assert rules(plain, "b") == [("kill-needs-seed", "b/claim-ledger.md")]
    assert (
        rules(plain, "c") == rules(plain, f"c/d/{LEDGER}") == [("kill-needs-seed", f"c/d/{LEDGER}")]
    )
    assert "were not checked" in plain.vibe("claims", "check", "b/claim-ledger.md").stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["check"], "research init"),
        (["check", "gone.md"], "no such file"),
        (["check", "picture.png"], "binary data"),
        (["check", "notes.md", "--base", "nowhere"], "names no commit"),
        (["show", "C-009", "notes.md"], "has no claim C-009"),
        (["set", "C-001", "--file", "notes.md", "--confidence", "72"], "from 0 to 1"),
        (["add", "Opens <!-- a comment", "--file", "notes.md"], "nothing was written"),
    ],
)
def test_bad_input_exits_2_with_its_cause(repo, args, cause):
    repo.write({"picture.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "notes.md": heading()})
    done = repo.vibe("claims", *args, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert (repo.path / "notes.md").read_text() == heading()


def test_base_and_staged_choose_the_versions(repo):
    repo.commit({LEDGER: UNREVIEWED + heading("C-002")})
    repo.commit({LEDGER: UNREVIEWED})
    assert rules(repo, "--base", "HEAD~") == [("claim-deleted", LEDGER)]
    repo.git("switch", "-qc", "ahead")
    repo.commit({LEDGER: UNREVIEWED + heading("C-003")})
    repo.git("switch", "-q", "main")
    assert rules(repo, "--base", "ahead") == []
    assert "Left out: 1 older finding" in repo.vibe("claims", "check", "--base", "HEAD").stdout
    repo.write({LEDGER: heading()})
    assert rules(repo) == []
    assert rules(repo, "--staged") == [("promotion-review", LEDGER)]


def test_rules_can_be_skipped_and_a_misspelt_one_is_named(repo):
    settings = '[claims]\nskip_rules = ["{}"]\n'
    repo.write({LEDGER: UNREVIEWED, ".vibe-check/config.toml": settings.format("promotion-review")})
    assert rules(repo) == []
    repo.write({".vibe-check/config.toml": settings.format("promotion-reveiw")})
    assert "Did you mean promotion-review?" in repo.vibe("claims", "check", check=False).stderr


def test_an_ignored_research_folder_is_a_finding_but_ignored_data_is_not(repo):
    path = "Study/.Vibe-Science/claim-ledger.md"
    repo.write({path: heading(), "Study/.Vibe-Science/big.csv": "", ".gitignore": "*.csv\n"})
    assert rules(repo) == []
    repo.write({".gitignore": ".Vibe-*\n"})
    assert rules(repo) == [("ignored-files", path)]


@pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege")
def test_a_link_out_of_the_work_tree_is_neither_read_nor_written(repo, tmp_path):
    (tmp_path / "outside.md").write_text(heading())
    (repo.path / ".vibe-science").mkdir()
    (repo.path / LEDGER).symlink_to(tmp_path / "outside.md")
    for args in (["list"], ["add", "New"]):
        assert "leads out" in repo.vibe("claims", *args, check=False).stderr
    assert (tmp_path / "outside.md").read_text() == heading()


def test_list_and_show_keep_escape_codes_from_the_terminal(repo):
    repo.write({LEDGER: heading(text="\x1b[2J" + "long " * 40) + UNREVIEWED.replace("001", "002")})
    listed = repo.vibe("claims", "list", "--status", "unverified").stdout
    assert "C-001  UNVERIFIED   0.50  \\x1b[2Jlong" in listed
    assert "C-002" not in listed
    assert max(map(len, listed.splitlines())) == 80
    shown = repo.vibe("claims", "show", "c2").stdout
    assert "  evidence: 03-data/wear.csv\n" in shown
    assert "[promotion-review]" in shown
    assert repo.json("claims", "show", "1")["claim"]["fields"]["type"] == "DATA"


def test_add_starts_a_ledger_and_computes_the_confidence(repo):
    repo.write({".vibe-science/STATE.md": "---\nstage: 3\n---\n"})
    added = repo.json("claims", "add", "Oil helps", "--components", "E=1,R=0,C=0,K=0,D=1")
    assert (added["claim"]["id"], added["claim"]["confidence"]) == ("C-001", 0.1)
    assert "## C-001\n- **Text:** Oil helps\n" in (repo.path / LEDGER).read_text()
    assert rules(repo) == []


def test_set_warns_of_what_is_missing_and_refuses_what_is_illegal(repo):
    repo.write({LEDGER: heading()})
    assert "[promotion-review]" in repo.vibe("claims", "set", "C-001", "status=verified").stderr
    repo.vibe("claims", "set", "C-001", "status", "REJECTED")
    done = repo.vibe("claims", "set", "C-001", "--status", "DRAFT", check=False)
    assert done.returncode == 1
    assert (repo.path / LEDGER).read_text() == heading(status="REJECTED")
    repo.vibe("claims", "set", "C-001", "--status", "DRAFT", "--force")
    assert (repo.path / LEDGER).read_text() == heading(status="DRAFT")


def test_set_changes_the_date_only_when_asked(repo):
    repo.write({LEDGER: heading(updated="2020-01-01")})
    repo.vibe("claims", "set", "C-001", "draft")
    assert (repo.path / LEDGER).read_text() == heading(status="DRAFT", updated="2020-01-01")
    repo.vibe("claims", "set", "C-001", "updated=today")
    date = (repo.path / LEDGER).read_text().split()[-1]
    assert abs(datetime.date.fromisoformat(date) - datetime.date.today()).days <= 1


def test_claims_added_at_once_all_arrive(repo):
    command = [sys.executable, "-P", "-m", "vibe_hooks", "claims", "add"]
    running = [subprocess.Popen([*command, f"Text {n}"], cwd=repo.path) for n in range(3)]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert [c["id"] for c in repo.json("claims", "list")["claims"]] == ["C-001", "C-002", "C-003"]


def test_sarif_and_github_give_the_same_findings_as_json(repo):
    path = "a b,c/.vibe-science/CLAIM-LEDGER.md"
    repo.write({path: UNREVIEWED + heading("C-002", confidence="about 50%\x1b")})
    findings = repo.json("claims", "check", check=False)["findings"]
    log = json.loads(repo.vibe("claims", "check", "--format", "sarif", check=False).stdout)
    (run,) = log["runs"]
    assert (log["version"], run["tool"]["driver"]["name"]) == ("2.1.0", "vibe-hooks")
    assert len(findings) == 2
    for finding, result in zip(findings, run["results"], strict=True):
        assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert (result["ruleId"], result["level"]) == (finding["rule"], finding["severity"])
        assert result["message"] == {"text": f"{finding['message']} {finding['fix']}"}
        assert result["locations"][0]["physicalLocation"] == {
            "artifactLocation": {"uri": "a%20b%2Cc/.vibe-science/CLAIM-LEDGER.md"},
            "region": {"startLine": finding["line"]},
        }
    done = repo.vibe("claims", "check", "--format", "github", check=False)
    first, second = done.stdout.splitlines()
    assert done.returncode == 1
    assert first.startswith(
        "::error file=a b%2Cc/.vibe-science/CLAIM-LEDGER.md,line=6,title=promotion-review::C-001 "
    )
    assert "50%25\\x1b" in second


def test_the_examples_of_the_manual_are_sound(repo):
    page = (PROJECT / "docs" / "claims.md").read_text(encoding="utf-8")
    forms = re.findall(r"^(`{3,})markdown\n(.*?)^\1$", page, re.MULTILINE | re.DOTALL)
    repo.write({"forms.md": "\n".join(text for _, text in forms), LEDGER: ""})
    assert repo.vibe("claims", "check", "forms.md").stdout == "4 claims: no findings.\n"
    for command in re.findall(r"^vibe-hooks (claims .*)", page, re.MULTILINE):
        assert repo.vibe(*shlex.split(command)).stderr == ""
    assert repo.json("claims", "list")["claims"][0]["confidence"] == 0.64


@pytest.mark.parametrize("text", ["Claim 1", "C4", "H2O"])
def test_a_text_may_look_like_an_id(repo, text):
    assert repo.json("claims", "add", text, "--confidence", "0.3")["claim"]["text"] == text


def test_verdicts_that_are_filed_at_once_all_stay(repo):
    repo.write({".vibe-science/data/t.csv": "id,a\n1,2\n"})
    words = ["research", "review", "verdict", "G0", "pass", "--by", "Dev", "--reason"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda reason: repo.vibe(*words, reason), "abcd"))
    assert len(list((repo.path / ".vibe-science/gates/verdicts").iterdir())) == 4
