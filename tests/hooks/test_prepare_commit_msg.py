import shlex

import pytest

from tests.research.ledgers import LEDGER, heading, promoted
from tests.sandbox import Repo, minutes_ago
from vibe_hooks.installation import hook_argv

UNREVIEWED = promoted(reviewer2=None)
WARNING = f"{LEDGER}:6: error [promotion-review]\n  C-001 "
PROGRESS = ".vibe-science/PROGRESS.md"


def hooked(repo):
    hook = repo.path / ".git" / "hooks" / "prepare-commit-msg"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f'#!/bin/sh\nexec {shlex.join(hook_argv())} prepare-commit-msg "$@"\n')
    hook.chmod(0o755)
    return repo


def messages(repo):
    return repo.git("log", "--format=%B").stdout.split()


@pytest.mark.parametrize("options", [(), ("--object-format=sha256",)])
def test_it_warns_once_and_leaves_the_commit_alone(tmp_path, options):
    repo = hooked(Repo.create(tmp_path / "repo", *options))
    assert WARNING in repo.commit({LEDGER: UNREVIEWED}, "one").stderr
    assert repo.commit({"a.py": ""}, "two").stderr == ""
    assert repo.commit({LEDGER: heading("C-002") + UNREVIEWED}, "three").stderr == ""
    assert (messages(repo), repo.status()) == (["three", "two", "one"], "")


def test_it_judges_what_is_committed_not_what_is_on_disk(repo, tmp_path):
    repo.commit({LEDGER: heading(), "a.py": ""})
    hooked(repo).git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    linked.write({LEDGER: UNREVIEWED, "a.py": "1"})
    linked.git("add", LEDGER)
    assert linked.git("commit", "-qm", "only code", "a.py").stderr == ""
    linked.write({LEDGER: promoted()})
    assert WARNING in linked.git("commit", "-qm", "staged").stderr
    linked.write({LEDGER: promoted(evidence=None)})
    assert "promotion-source" in linked.git("commit", "-qam", "all", cwd=".vibe-science").stderr


def test_amends_and_rebases_do_not_repeat_it_or_touch_a_message(repo):
    repo.commit({LEDGER: heading()}, "base")
    repo.commit({LEDGER: UNREVIEWED + heading("C-002")}, "claim")
    hooked(repo).write({LEDGER: UNREVIEWED})  # C-002 was never in any other commit
    assert repo.git("commit", "-qa", "--amend", "--no-edit").stderr == ""
    for _ in range(2):
        assert "vibe-hooks" not in repo.git("rebase", "--force-rebase", "HEAD~").stderr
    assert messages(repo) == ["claim", "base"]


def test_a_merge_answers_only_for_what_it_loses(repo):
    repo.commit({LEDGER: heading() + heading("C-009"), PROGRESS: "## Cycle 1\n"})
    repo.git("switch", "-qc", "side")
    repo.commit({LEDGER: UNREVIEWED, PROGRESS: "## Cycle 2\n## Cycle 1\n"})
    repo.git("switch", "-q", "main")
    repo.commit({PROGRESS: "## Cycle 3\n## Cycle 1\n"})
    hooked(repo).git("merge", "side", check=False)
    said = repo.commit({PROGRESS: "## Cycle 3\n## Cycle 1\n"}).stderr
    assert "brings in 1 error." in said
    assert 'lost the entry "Cycle 2"' in said


def test_a_moved_folder_is_no_news_and_a_deleted_one_is(repo):
    repo.commit({LEDGER: UNREVIEWED})
    (hooked(repo).path / "study").mkdir()
    repo.git("mv", ".vibe-science", "study/.Vibe-Science")
    assert repo.commit().stderr == ""
    repo.git("rm", "-qr", "study")
    assert "C-001 was deleted" in repo.commit().stderr


def test_an_ignored_ledger_is_named_when_a_commit_leaves_it_out(repo):
    hooked(repo).commit({".gitignore": ".vibe-science/\n"}, at=minutes_ago(10))
    assert "[ignored-files]" in repo.commit({LEDGER: heading(), "a.py": ""}).stderr
    assert repo.commit({"a.py": "1"}).stderr == ""


def test_many_findings_are_told_briefly(repo):
    ledger = "".join(promoted(f"C-{n}", reviewer2=None) for n in range(1, 200))
    said = hooked(repo).commit({LEDGER: ledger}).stderr.splitlines()
    assert len(said) < 25
    assert "... and 189 more." in said


def test_under_pre_commit_it_gets_no_arguments_and_obeys_the_settings(repo):
    repo.write({LEDGER: UNREVIEWED})
    repo.git("add", "-A")
    assert WARNING in repo.vibe("hook", "prepare-commit-msg", cwd=".vibe-science").stderr
    repo.write({"pyproject.toml": '[tool.vibe-hooks.claims]\nskip_rules = ["promotion-review"]'})
    assert repo.vibe("hook", "prepare-commit-msg").stderr == ""


def test_with_no_research_file_staged_it_imports_nothing_costly(repo):
    repo.commit({LEDGER: UNREVIEWED, ".vibe-check/config.toml": "[spiral]\nattempts = 4\n"})
    python, *rest = hook_argv()
    timed = repo.run(python, "-X", "importtime", *rest, "prepare-commit-msg").stderr
    imported = {line.rpartition("|")[2].strip() for line in timed.splitlines()}
    assert "vibe_hooks.git.process" in imported
    assert not imported & {"re", "json", "typing", "pathlib", "dataclasses", "tomllib", "site"}
