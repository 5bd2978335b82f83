import json

import pytest
import yaml

from tests.install.scenes import BAD_LEDGER, attempts, tool
from tests.sandbox import PROJECT

WORKFLOW = PROJECT / "templates" / "ci" / "vibe-hooks.yml"


@pytest.fixture
def step(repo, tmp_path):
    """Runs one of the workflow's shell steps as GitHub does."""
    workflow = yaml.safe_load(WORKFLOW.read_text())
    scripts = {step.get("name"): step.get("run") for step in workflow["jobs"]["check"]["steps"]}
    runner = {
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
        "MIN_SCORE": workflow["env"]["MIN_SCORE"],
    }
    return lambda name, **env: repo.run(
        "bash", "-e", "-c", scripts[name], env=runner | env, check=False
    )


def test_actionlint_accepts_it(repo):
    assert repo.run(tool("actionlint"), WORKFLOW).stdout == ""


def test_a_faulty_ledger_fails_with_annotations_and_sarif(repo, step, tmp_path):
    repo.commit({"app.py": ""})
    assert step("Look for a research project").returncode == 0
    assert not (tmp_path / "output").exists()
    repo.commit(BAD_LEDGER)
    step("Look for a research project")
    assert (tmp_path / "output").read_text() == "found=true\n"
    for name in ("Claims", "Gates"):
        done = step(name)
        assert (done.returncode, "::error" in done.stdout) == (1, True), done.stderr
        assert json.loads((tmp_path / f"{name.lower()}.sarif").read_text())["runs"][0]["results"]


def test_the_report_reaches_the_summary_and_can_fail_the_job(repo, step, tmp_path):
    repo.commit()
    base = repo.head()
    attempts(repo)
    repo.git("config", "--global", "--remove-section", "user")
    assert step("Report", BASE=base, MIN_SCORE="0.99").returncode == 1
    assert "app.py" in (tmp_path / "summary").read_text()
    assert step("Report", BASE="").returncode == 0
    assert step("Report", BASE=repo.head()).returncode == 0  # no commits, so no score
