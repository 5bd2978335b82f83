"""Runs the tutorial's own commands, with real git and real pre-commit."""

import re

from tests.sandbox import PROJECT, Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.store.journal import Journal


def test_a_push_is_refused_fixed_and_accepted(tmp_path):
    page = (PROJECT / "docs/research-tutorial.md").read_text()
    shell, folder, output, statuses = Repo(tmp_path), ".", "", []
    for kind, body in re.findall(r"^```(sh|text)\n(.*?)^```$", page, re.M | re.S):
        if kind == "text":
            assert [line for line in body.splitlines() if line not in output] == [], output
            continue
        done = shell.run("sh", "-ec", body, cwd=folder, check=False)
        folder, output = "bread", done.stdout + done.stderr
        assert "Traceback" not in output
        statuses.append(done.returncode)
    assert statuses == [0, 0, 0, 1, 0, 0, 0, 0]
    project = Repo(tmp_path / "bread")
    assert Repo(tmp_path / "server.git").head("main") == project.head()
    assert project.status() == ""
    (refusal,) = Journal.of(Repository.discover(str(project.path))).read("gate-failure")
    assert (refusal["gate"], refusal["commit"]) == ("D1", project.head("HEAD~"))
