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
        "GITHUB_ENV": str(tmp_path / "env"),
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


def test_an_old_project_fails_only_for_what_is_new(repo, step, tmp_path):
    repo.commit(BAD_LEDGER)
    base = repo.head()
    ((path, old),) = BAD_LEDGER.items()

    def statuses():
        repo.git("update-ref", "refs/remotes/origin/main", "HEAD")  # as after a push
        return [step(name, BASE=base).returncode for name in ("Claims", "Gates")]

    repo.commit({path: old.replace("# Claims", "# Our claims\n")})
    assert statuses() == [0, 0]
    repo.commit({path: old + old.partition("\n")[2].replace("C-001", "C-002")})
    assert statuses() == [1, 1]
    for before in ("", "0" * 40, base):
        assert step("Find the base", BEFORE=before).returncode == 0
    assert (tmp_path / "env").read_text() == f"BASE={base}\n"


def test_the_report_reaches_the_summary_and_can_fail_the_job(repo, step, tmp_path):
    repo.commit()
    base = repo.head()
    attempts(repo)
    repo.git("config", "--global", "--remove-section", "user")
    assert step("Report", TARGET=base, MIN_SCORE="0.99").returncode == 1
    assert "app.py" in (tmp_path / "summary").read_text()
    assert step("Report", TARGET="").returncode == 0
    assert step("Report", TARGET=repo.head()).returncode == 0  # no commits, so no score
