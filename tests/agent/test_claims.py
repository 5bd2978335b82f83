import pytest

from tests.agent.player import LEDGER, PROJECT, Agent, claim_event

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
    assert not agent.subagent().stops("SubagentStop")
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


def test_the_spine_takes_work_but_not_repeats_lookups_or_commits(repo):
    repo.write({f"{PROJECT}/spine.md": "# Spine\r\n"})
    agent = Agent(repo.path)
    for text in ("a\n", "b\n"):
        agent.write("notes.md", text)
    for command in ("ls", "pytest && git push", "vibe-hooks brief", "Rscript fit.R --all"):
        agent.runs(command)
    lines = (repo.path / PROJECT / "spine.md").read_bytes().decode().split("\r\n")
    actions = [line.partition("** ")[2] for line in lines if "Action" in line]
    assert actions == ["Edited notes.md", "Ran rscript"]


@pytest.mark.parametrize("link", [PROJECT, f"{PROJECT}/SPINE.md"])
def test_a_link_does_not_lead_the_spine_out_of_the_repository(repo, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(outside if link == PROJECT else outside / "profile")
    with pytest.raises(AssertionError, match="leads out"):  # the hook says so on stderr
        Agent(repo.path).runs()
    assert not list(outside.iterdir())
