import pytest

from tests.agent.player import LEDGER, PROJECT, Agent, claim_event, journal

BARE = claim_event("C-001", "CREATED", confounder_status=None)
HEADING = "## C-{0:03}\n- **Text:** Dosage raises it by 3.1%\n- **Status:** {1}\n"
SEED = "```vibe-seed\nseed_id: SEED-20260101-001\nsource_claim_id: C-001\nscore: 8\n```\n"


def test_only_the_edit_that_leaves_out_the_confounder_status_is_refused(repo):
    repo.write({LEDGER: f"# Claims\n{BARE}".replace("\n", "\r\n")})
    agent = Agent(repo.path)

    def add(text):
        return agent.ask(
            "Edit", file_path=LEDGER, old_string="Claims\n", new_string=f"Claims\n{text}"
        )

    assert not add(claim_event("C-002", "CREATED"))
    assert "leaves C-002 without" in add(BARE.replace("C-001", "C-002"))
    repo.write({".vibe-check/config.toml": 'claims.skip_rules = ["confounder-status"]'})
    assert not add(BARE.replace("C-001", "C-002"))


@pytest.mark.parametrize("ledger", [LEDGER, "study/.Vibe-Science/claim_ledger.md"])
def test_a_finding_that_the_last_commit_had_is_not_news(repo, ledger):
    old = HEADING.format(1, "VERIFIED")
    repo.commit({ledger: old})
    reply = Agent(repo.path).write(ledger, old + HEADING.format(2, "VERIFIED"))
    assert f"{ledger}:6" in reply
    assert "C-002" in reply
    assert "C-001" not in reply


def test_a_change_that_a_script_made_is_checked_too(repo):
    repo.commit({LEDGER: HEADING.format(1, "UNVERIFIED")})
    agent = Agent(repo.path)
    agent.send("SessionStart", source="startup")
    assert not agent.runs("python fit.py")
    repo.write({LEDGER: HEADING.format(1, "VERIFIED")})
    assert "C-001" in agent.runs("python promote.py")
    assert not agent.runs("python fit.py")


def test_a_stop_is_held_up_once_for_each_unreviewed_claim(repo):
    settled = claim_event("C-001", "CREATED") + claim_event("C-001", "R2_REVIEWED")
    settled += claim_event("C-002", "KILLED", kill_reason="LOGICALLY_FALSE")
    repo.write({LEDGER: settled})
    agent = Agent(repo.path)
    assert not agent.stops()
    repo.write({LEDGER: settled + claim_event("C-003", "CREATED")})
    assert not agent.idles()
    assert "C-003" in agent.stops()
    repo.write(
        {LEDGER: settled + claim_event("C-003", "CREATED") + claim_event("C-004", "CREATED")}
    )
    reason = agent.stops()
    assert "C-004" in reason
    assert "C-003" not in reason


def test_a_seed_settles_a_kill(repo):
    repo.write({LEDGER: claim_event("C-001", "KILLED", kill_reason="CONFOUNDED")})
    assert "left no seed" in Agent(repo.path, "first").stops()
    repo.write({f"{PROJECT}/SERENDIPITY.md": SEED})
    assert not Agent(repo.path, "second").stops()


def test_a_subagents_report_is_left_alone_and_its_loose_ends_go_to_the_main_agent(repo):
    repo.write({LEDGER: claim_event("C-001", "KILLED", kill_reason="CONFOUNDED")})
    agent = Agent(repo.path)
    for role in ("general-purpose", ""):  # a compaction ends as a subagent without a type
        assert not agent.subagent(role).stops("SubagentStop")
    assert "left no seed" in agent.stops()


def test_a_failing_gate_keeps_a_teammates_task_open_once(repo):
    def completes(teammate):
        return Agent(repo.path).send("TaskCompleted", task_id="1", teammate_name=teammate)

    assert not completes("analyst")
    repo.write({LEDGER: HEADING.format(1, "UNVERIFIED")})
    assert not completes("analyst")
    repo.write({LEDGER: HEADING.format(1, "VERIFIED")})
    assert "D1" in completes("analyst").partition("\n")[0]
    assert not completes("analyst")
    assert f"{LEDGER}:" in completes("writer")
    repo.write({".vibe-check/config.toml": 'push.skip_gates = ["D1"]'})
    assert "D1" not in completes("checker").partition("\n")[0]


def test_the_spine_takes_work_but_not_repeats_or_lookups_and_no_file_changes(repo):
    repo.commit({f"{PROJECT}/SPINE.md": "# Spine\n", ".gitignore": "notes.md\n"})
    agent = Agent(repo.path)
    for text in ("a\n", "b\n"):
        agent.write("notes.md", text)
    for command in ("ls", "git push", "vibe-hooks brief", "Rscript fit.R --all"):
        agent.runs(command)
    actions = [record["action"] for record in journal(repo, "spine-step")]
    assert actions == ["Edited notes.md", "Ran rscript"]
    assert repo.status() == ""


def test_a_stop_hears_of_a_study_in_a_subfolder_that_began_after_the_last(repo):
    agent = Agent(repo.path)
    assert not agent.stops()
    agent.write(f"study/{LEDGER}", claim_event("C-001", "CREATED"))
    assert "Unreviewed: C-001" in agent.stops()
    assert "Unreviewed: C-001" in Agent(repo.path, "next").stops()
