import re

import pytest

from tests.agent.player import LEDGER, PROJECT, Agent, claim_event
from tests.sandbox import PROJECT as SOURCE
from vibe_hooks.agent import roles

RQ = f"{PROJECT}/RQ-001-dosage"
REVIEW = f"{RQ}/05-reviewer2/review.md"
SCORES = f"{RQ}/05-reviewer2/judge-reports/J-1.json"
IDEAS = f"{RQ}/00-brainstorm/gaps.md"
SEEDS = f"{PROJECT}/SERENDIPITY.md"
STATE = f"{PROJECT}/STATE.md"
FREE = {"../scratch.txt", ".vibe-check/reviews/ENS-1/answer.yaml"}
LOCKED = {
    f"{PROJECT}/schemas/claim.schema.json",
    "study/.Vibe-Science/Schemas/new.json",
    f"{RQ}/../domain_config.yml",
    f"{PROJECT}/gates/verdicts/G0.json",
    f"{RQ}/gates/V0-ENS-1.json",
    ".vibe-check/reviews/ENS-1/blind.md",
    ".git/vibe-hooks/journal.jsonl",
}
CODE = {"app.py", "schemas/api.json"}
ALL = {LEDGER, REVIEW, SCORES, IDEAS, SEEDS, STATE} | FREE | LOCKED | CODE
BUILDER = {LEDGER, IDEAS, SEEDS, STATE} | CODE


@pytest.mark.parametrize(
    ("role", "writable"),
    [
        (None, BUILDER),
        ("general-purpose", BUILDER),
        ("vibe-reviewer", {REVIEW, SEEDS}),
        ("plugin:vibe-judge", {SCORES}),
        ("vibe-brainstorm", {IDEAS, SEEDS}),
        ("vibe-serendipity", {SEEDS}),
        ("R2_DEEP", {REVIEW, SEEDS} | CODE),
    ],
)
def test_each_role_writes_its_own_files_only(repo, role, writable):
    agent = Agent(repo.path).subagent(role) if role else Agent(repo.path)
    for asks in (
        lambda path: agent.ask("Edit", file_path=path, old_string="a", new_string="b"),
        lambda path: agent.ask("Bash", command=f"echo text >> {path} 2>/dev/null"),
    ):
        assert {path for path in ALL if not asks(path)} == writable | FREE


def test_the_roles_are_those_that_are_installed():
    texts = (path.read_text() for path in (SOURCE / "templates/claude").glob("**/agents/*.md"))
    assert {re.search(r"(?m)^name: (.*)", text)[1] for text in texts} == set(roles.MAY_WRITE)


def test_a_link_or_another_spelling_does_not_unlock_a_schema(repo):
    repo.write({f"{PROJECT}/schemas/a.json": "{}"})
    (repo.path / "alias").symlink_to(repo.path / PROJECT / "schemas")
    agent = Agent(repo.path)
    assert agent.ask("Write", file_path="alias/a.json", content="")
    assert agent.ask("Write", file_path=rf"C:\study\{PROJECT}\schemas\a.json", content="")
    assert agent.ask("NotebookEdit", notebook_path=f"{PROJECT}/schemas/a.ipynb")
    assert agent.ask("PowerShell", command=rf"Set-Content -Path {PROJECT}\schemas\a.json -Value 1")
    assert agent.ask("Bash", command=f"cd {PROJECT} && rm -r schemas")
    assert not agent.ask("Bash", command=f"cp {PROJECT}/schemas/a.json . && cat alias/a.json")
    assert not agent.ask("Read", file_path=f"{PROJECT}/schemas/a.json")


def test_a_namesake_or_a_mention_of_the_keys_is_not_refused(repo):
    agent = Agent(repo.path)
    for path in ("docs/vibe-hooks/reviews/a.md", "../vibe-hooks/reviews.py"):
        assert not agent.ask("Read", file_path=path) + agent.ask("Write", file_path=path)
    assert not agent.ask("Bash", command="grep -r vibe-hooks/reviews .")
    assert not agent.ask("Bash", command="git commit -m 'Explain .git/vibe-hooks/reviews'")


def test_a_blind_review_stays_blind(repo):
    repo.commit({LEDGER: claim_event("C-001", "CREATED", narrative="Dosage raises the slope")})
    agent = Agent(repo.path)
    reviewer = agent.subagent("vibe-reviewer")
    assert not reviewer.ask("Read", file_path=LEDGER)
    packet = repo.json("research", "review")["packet"]
    (key,) = (repo.path / ".git/vibe-hooks/reviews").iterdir()
    for each in (agent, reviewer):
        assert "key" in each.ask("Read", file_path=key)
        assert "key" in each.ask("Grep", pattern="fault", path=str(key.parent))
        assert "key" in each.ask("Bash", command=f"jq . < {key}")
        assert "key" in each.ask("Bash", command=f"python -c 'print(open(\"{key}\").read())'")
        assert "key" in each.ask("Bash", command="cd .git && cat vibe-hooks/reviews/*")
        assert "key" in each.ask("Bash", command="ls $(git rev-parse --git-dir)/vibe-hooks/reviews")
        assert not each.ask("Read", file_path=packet)
    assert "blind review" in reviewer.ask("Read", file_path=LEDGER)
    assert "blind review" in reviewer.ask("Bash", command="vibe-hooks claims list")
    assert not agent.ask("Read", file_path=LEDGER)
    repo.write({LEDGER: claim_event("C-001", "KILLED", kill_reason="PREMATURE")})
    assert not reviewer.idles()
    assert agent.subagent().idles()


@pytest.mark.parametrize(
    ("command", "allowed"),
    [
        ("vibe-hooks claims set C-001 --status VERIFIED", [True, False]),
        ("python -m vibe_hooks -C . claims add Text", [True, False]),
        ("vibe-hooks research review verdict G0 pass --by Me --reason Fine", [True, True]),
        ("vibe-hooks research review overrule --equivalent item-1", [False, False]),
        ("vibe-hooks research review overrule --help", [True, True]),
        ("vibe-hooks claims check", [True, True]),
    ],
)
def test_our_own_commands_are_no_way_round(repo, command, allowed):
    agents = Agent(repo.path), Agent(repo.path).subagent("vibe-reviewer")
    assert [not agent.ask("Bash", command=command) for agent in agents] == allowed
