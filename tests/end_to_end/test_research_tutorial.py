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
        assert "warning" not in output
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
