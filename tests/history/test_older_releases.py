"""Spirals as releases 0.1 and 0.2 stored them."""

import json

import pytest

from tests.history.work import source
from tests.sandbox import minutes_ago


def store(repo, record):
    journal = repo.path / ".git/vibe-hooks/journal.jsonl"
    journal.parent.mkdir(exist_ok=True)
    journal.write_text(json.dumps({"v": 1, "at": "2025-01-01T00:00:00+00:00", **record}) + "\n")


def attempts(repo, subjects):
    """Commits to one line, ten minutes apart, of which the last is an amend."""
    repo.commit({"app.py": source()}, "start", at=minutes_ago(9000))
    made = []
    for number, subject in enumerate(subjects):
        parent, time = repo.head(), minutes_ago(50 - 10 * number)
        options = ["--amend", f"--date=@{made[-1]['time']}"] if number == 3 else []
        repo.commit({"app.py": source(line5=f"x = {number}")}, subject, *options, at=time)
        made.append({"commit": repo.head(), "parent": parent, "time": time, "subject": subject})
    return [each | {"path": "app.py"} for each in made]


@pytest.mark.parametrize(
    ("subjects", "sure"),
    [
        (["fix: limit", "fix: limit again", *["fix: limit is still wrong"] * 2], True),
        (["feat: a limit", "feat: for each user", *["feat: name the limit"] * 2], False),
    ],
)
def test_an_amended_third_attempt_of_0_1_is_the_fourth(repo, subjects, sure):
    made = attempts(repo, subjects)
    old, new = (repo.head(f"{name}:app.py")[:16] for name in ("HEAD~", "HEAD"))
    chain = {"author": "dev@example.com", "attempts": made, "count": 4, "warned": True}
    record = {
        "kind": "amend",
        "commit": repo.head(),
        "key": f"{made[2]['time']}:{old}:{new}",
        "time": made[3]["time"],
        "chains": [chain],
        "rewrite": {"path": "app.py", "lines": [[5, 5]], "chain": chain},
    }
    store(repo, record)
    for command in (["report"], ["timeline", "app.py"]):
        (spiral,) = repo.json(*command)["spirals"]
        assert (spiral["chain"], spiral["sure"]) == ([each["commit"] for each in made], sure)


@pytest.mark.parametrize(("sign", "sure"), [("said", True), ("restated", False)])
def test_a_spiral_of_0_2_is_sure_by_its_stored_signs(repo, sign, sure):
    repo.commit({"app.py": source()}, "Squashed", at=minutes_ago(60))
    made = [[minutes_ago(90 - 10 * n), ["app.py"], "fix", f"{n + 1}" * 40, None] for n in range(3)]
    record = {
        "kind": "spiral",
        "episode": "one",
        "spiral": "behaviour",
        "author": "dev@example.com",
        "attempts": made,
        "evidence": [[sign, "its words"]],
        "paths": ["app.py"],
        "warned_at": made[2][0],
        "count": 3,
        "lines": [],
    }
    store(repo, record)
    report = repo.json("report")
    assert [each["sure"] for each in report["spirals"]] == [sure]
    assert round(report["spiral_minutes"]) == 20 * sure
