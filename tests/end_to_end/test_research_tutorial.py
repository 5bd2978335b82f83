"""Runs the tutorial's own commands, with real git and the installed hooks."""

import re

from tests.sandbox import PROJECT, Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.journal import Journal

PAGE = (PROJECT / "docs/research-tutorial.md").read_text()
BLOCKS = re.findall(r"^```(sh|text)\n(.*?)^```$", PAGE, re.M | re.S)


def test_a_study_goes_from_its_question_to_a_pushed_conclusion(tmp_path):
    shell, folder, output, statuses = Repo(tmp_path), ".", "", []
    variable = re.search(r"^RQ=.*\n", PAGE, re.M)[0]
    for kind, body in BLOCKS:
        if kind == "text":
            said = " ".join(output.split())
            assert [line for line in body.splitlines() if line not in said] == [], output
            continue
        done = shell.run("sh", "-ec", variable + body, cwd=folder, check=False)
        folder, output = "iris", done.stdout + done.stderr
        assert "Traceback" not in output
        assert "warning [" not in output
        statuses.append(done.returncode)
    assert statuses == [0, 0, 1, 0, 1, 0, 1, 0]
    project = Repo(tmp_path / "iris")
    assert Repo(tmp_path / "server.git").head("main") == project.head()
    assert project.status() == ""
    gates = {gate["id"]: gate["status"] for gate in project.json("gates")["gates"]}
    assert [gates[name] for name in ("D1", "L2", "D2", "S5", "DQ4")] == ["pass"] * 5
    assert gates["B0"] == "needs-review"
    (refusal,) = Journal.of(Repository.discover(str(project.path))).read("gate-failure")
    assert refusal["gate"] == "D1"


def test_one_claim_takes_six_commands_and_nobody_writes_json():
    scripts = [body.replace("\\\n", "") for kind, body in BLOCKS if kind == "sh"]
    assert len(re.split(r"\n|&&|;", scripts[1].strip())) == 6
    assert "json" not in "".join(scripts).lower()


SECOND = (PROJECT / "docs/research-tutorial-2.md").read_text()


def test_raw_data_reaches_a_pushed_paper_with_a_co_author_and_a_bug_fix(tmp_path):
    shell = Repo(tmp_path)
    shell.git("init", "-q", "--bare", "server.git")
    study = Repo.create(tmp_path / "study")
    study.git("remote", "add", "origin", "../server.git")
    study.write(dict(re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```$', SECOND, re.M | re.S)))
    study.run("python", "fetch.py")
    statuses, output = [], ""
    for kind, body in re.findall(r"^```(sh|text)\n(.*?)^```$", SECOND, re.M | re.S):
        if kind == "text":
            said = " ".join(output.split())
            assert [line for line in body.splitlines() if line not in said] == [], output
            continue
        done = study.run("sh", "-ec", body, check=False)
        output = done.stdout + done.stderr
        assert "warning [" not in output
        statuses.append(done.returncode)
    assert statuses == [0, 0, 0, 1, 0, 1, 0, 0]
    assert Repo(tmp_path / "server.git").head("main") == study.head()
    assert study.status() == ""
    assert "{220}" in (study.path / "result-numbers.tex").read_text()

    raw = (study.path / "raw.csv").read_text()
    study.commit({"raw.csv": raw.replace("317.6", "31.76"), "notes.txt": "A slip\n"})
    refused = study.run("git", "push", check=False)
    assert refused.returncode == 1
    assert "raw.csv" in refused.stderr


def test_the_second_tutorial_takes_25_commands_and_no_bypass():
    script = "".join(re.findall(r"^```sh\n(.*?)^```$", SECOND, re.M | re.S)).replace("\\\n", "")
    assert len(re.split(r"\n|&&|;|\|", script.strip())) <= 25
    assert not re.search("BYPASS|no-verify|--force", script)
