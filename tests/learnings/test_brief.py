import json

import pytest

STATE = "---\nrq: RQ-001\nstage: 2\ncycle: 9\n---\n## Current Focus\nDose and response\n"


def facts(user, *options):
    return {each["heading"]: each for each in user.json("brief", *options)["sections"]}


def test_nothing_to_tell(user):
    assert user.json("brief")["text"] == ""


def test_the_open_and_the_last_session(user):
    user.run("session", "start", "--level", 4, "--feature", "Login")
    user.spiral("auth.py")
    user.run("session", "error", "--test", "test_expiry \x1b]0;title\x07")
    user.run("session", "end")
    user.run("session", "start", "--level", 1)
    text = user.json("brief")["text"]
    for words in ("Trust level 1", '"Login"', "4 was too high", "spiral in auth.py", "test_expiry"):
        assert words in text
    assert "\x1b" not in text


@pytest.mark.parametrize("word", ["measurement ", "測定"])
def test_a_crowded_project_stays_within_budget_and_every_heading_gets_a_turn(user, word):
    seeds = "".join(
        f"## S-{n:03}\n- **Score:** {n % 17}\n- **Description:** {word * 30}\n" for n in range(40)
    )
    user.repo.write({".vibe-science/STATE.md": STATE, ".vibe-science/SERENDIPITY.md": seeds})
    user.run("session", "start")
    lessons = [f"{n} {word * 10}" for n in range(60)]
    user.run("session", "end", "--retro", json.dumps({"lessons": lessons}))
    brief, found = user.json("brief"), facts(user)
    assert 700 <= brief["tokens"] <= 850
    assert len(user.run("brief").stdout.encode()) <= 850 * 3.2
    assert "question RQ-001, stage 2, cycle 9" in brief["text"]
    assert found["PENDING SEEDS"]["facts"][0].startswith("S-016 (score 16 of 20), triage is due")
    assert 0 < len(found["PATTERNS"]["facts"]) == 60 - found["PATTERNS"]["left_out"]
    assert user.json("brief", "--tokens", 100)["tokens"] <= 100


def test_a_broken_research_file_becomes_an_alert(user):
    user.repo.write({".vibe-science/STATE.md": "---\nstage: [\n---\n"})
    assert any("Not valid YAML" in fact for fact in facts(user)["ALERTS"]["facts"])
