import json
import re

import pytest
import yaml

from tests.install.scenes import BAD_LEDGER, attempts, tool
from tests.sandbox import PROJECT

WORKFLOW = PROJECT / "templates" / "ci" / "vibe-hooks.yml"
JUDGE = "Claims and gates"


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


def test_it_needs_nothing_that_a_fork_lacks():
    assert not re.search(r"\b(vars|secrets)\.", WORKFLOW.read_text())


@pytest.mark.parametrize("base", ["", "0" * 40, "1" * 40])
def test_without_a_base_every_fault_counts(repo, step, tmp_path, base):
    repo.commit({"app.py": ""})
    assert step(JUDGE, BASE=base).returncode == 0
    repo.commit(BAD_LEDGER)
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")  # as after a push
    done = step(JUDGE, BASE=base)
    assert (done.returncode, "::error" in done.stdout) == (1, True), done.stderr
    assert json.loads((tmp_path / "gates.sarif").read_text())["runs"][0]["results"]


def test_an_old_project_fails_only_for_what_is_new_and_that_comes_first(repo, step):
    repo.commit(BAD_LEDGER)
    base = repo.head()
    ((path, old),) = BAD_LEDGER.items()
    repo.commit({path: old.replace("# Claims", "# Our claims\n")})
    done = step(JUDGE, BASE=base)
    assert (done.returncode, "::error" in done.stdout, "C-001" in done.stdout) == (0, False, True)
    repo.commit({path: old + old.partition("\n")[2].replace("C-001", "C-002")})
    done = step(JUDGE, BASE=base)
    levels = [line.split()[0] for line in done.stdout.splitlines()]
    assert (done.returncode, levels[0], levels[-1]) == (1, "::error", "::warning")
    assert levels == sorted(levels)


def test_a_pull_request_is_not_blamed_for_what_its_base_gained_but_for_what_it_deletes(repo, step):
    repo.commit(BAD_LEDGER)
    ((path, old),) = BAD_LEDGER.items()
    repo.commit({path: old + old.partition("\n")[2].replace("C-001", "C-002")})
    base = repo.head()
    repo.git("switch", "-q", "--detach", "HEAD~")
    repo.commit({path: old + "\n"})
    assert step(JUDGE, BASE=base).returncode == 0
    repo.commit({path: None})
    assert step(JUDGE, BASE=base).returncode == 1


def test_annotations_are_utf_8_whatever_the_pipes_code_page(repo, step):
    repo.commit({".vibe-science/CLAIM-LEDGER.md": "## C-001\n- **Status:** VÉRIFIÉ\n"})
    assert "VÉRIFIÉ" in step(JUDGE, BASE="", PYTHONIOENCODING="cp1252").stdout


def test_the_report_reaches_the_summary_and_can_fail_the_job(repo, step, tmp_path):
    repo.commit()
    base = repo.head()
    attempts(repo)
    repo.git("config", "--global", "--remove-section", "user")
    assert step("Report", TARGET=base, MIN_SCORE="0.99").returncode == 1
    assert "app.py" in (tmp_path / "summary").read_text()
    assert step("Report", TARGET="").returncode == 0
    assert step("Report", TARGET=repo.head()).returncode == 0  # no commits, so no score
