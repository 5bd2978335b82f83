import json
import shutil
import sys

import pytest

from tests.install.scenes import files_in, path_with_only, problems, script
from tests.sandbox import PROJECT, Repo
from vibe_hooks.adapters.catalog import AGENTS
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.receipts import Receipts

SETTINGS = ".claude/settings.json"
TEMPLATES = PROJECT / "templates" / "claude"
EVENTS = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop"
MINE = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./guard"}]}
THEIRS = {"permissions": {"deny": ["Read(é)"]}, "hooks": {"PreToolUse": [MINE], "Future": 1}}


def settings_of(repo):
    return json.loads((repo.path / SETTINGS).read_bytes())


def test_settings_are_merged_and_restored_byte_for_byte(repo):
    repo.vibe("research", "init")
    role = next(TEMPLATES.glob("**/agents/*.md")).name
    text = "\ufeff" + json.dumps(THEIRS, indent="\t").replace("\n", "\r\n")
    repo.write({SETTINGS: text, f".claude/agents/{role}": "my own"})
    before = files_in(repo.path / ".claude")
    assert f"Kept your .claude/agents/{role}" in repo.vibe("install", "--agent", "claude").stdout

    settings = settings_of(repo)
    assert settings["permissions"] == THEIRS["permissions"]
    assert set(settings["hooks"]) > {*EVENTS.split(), "PreCompact", "Future"}
    mine, ours = settings["hooks"]["PreToolUse"]
    assert mine == MINE
    assert ours["matcher"].startswith("Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell|Read|")
    assert not any(str(path) in str(settings) for path in (sys.prefix, PROJECT, repo.path))
    for template in [*TEMPLATES.glob("**/commands/*.md"), *TEMPLATES.glob("**/agents/*.md")]:
        copy = repo.path / ".claude" / template.parent.name / template.name
        assert copy.read_text() == ("my own" if copy.name == role else template.read_text())
    assert repo.json("install", "--agent", "claude")["changes"] == []
    assert "claude" not in problems(repo)

    repo.vibe("uninstall")
    assert files_in(repo.path / ".claude") == before


def test_uninstall_leaves_no_folder_and_keeps_later_edits(repo):
    repo.vibe("install", "--agent", "claude")
    repo.vibe("uninstall")
    assert not (repo.path / ".claude").exists()

    repo.vibe("install")
    repo.vibe("install", "--agent", "claude")
    settings, role = settings_of(repo), next(repo.path.glob(".claude/commands/*"))
    settings["hooks"]["Stop"][0]["hooks"] += MINE["hooks"]
    repo.write({SETTINGS: json.dumps(settings | {"model": "x"}), role: "edited"})
    repo.vibe("uninstall", "--agent", "claude")
    assert settings_of(repo) == {"hooks": {"Stop": [{"hooks": MINE["hooks"]}]}, "model": "x"}
    assert role.read_text() == "edited"
    assert problems(repo) == {}


def test_the_command_reaches_the_hook_and_never_exits_2(repo, tmp_path):
    repo.vibe("install", "--agent", "claude")
    command = settings_of(repo)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    env = path_with_only(tmp_path / "bin", "git", "sh") | {"CLAUDE_PROJECT_DIR": str(repo.path)}
    repo.vibe("session", "start", "--level", "3", "--feature", "checkout")
    event = {"hook_event_name": "SessionStart", "cwd": str(repo.path), "session_id": "s"}
    done = repo.run("sh", "-c", command, env=env, stdin=json.dumps(event), cwd="..")
    assert "checkout" in done.stdout

    shutil.rmtree(repo.path / ".git/vibe-hooks/bin")  # as in a teammate's clone
    done = repo.run("sh", "-c", command, env=env)
    assert done.stdout + done.stderr == ""
    assert "cannot find" in problems(repo, env=env)["claude"]["message"]
    script(tmp_path / "bin" / "vibe-hooks", 'echo "$@"; exit 2')
    assert repo.run("sh", "-c", command, env=env).stdout == "hook claude\n"


def test_a_teams_committed_set_up_is_removed_only_when_asked(repo, tmp_path):
    repo.vibe("install", "--agent", "claude")
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    assert "uninstall --agent claude" in clone.vibe("uninstall").stdout
    assert clone.status() == ""
    clone.vibe("uninstall", "--agent", "claude")
    assert not (clone.path / ".claude").exists()


@pytest.mark.parametrize("text", ['{\n"a": 1,}', '{\n"hooks": []}', '{"hooks": {\n"Stop": {}}}'])
def test_unusable_settings_are_left_alone(repo, text):
    repo.write({SETTINGS: text})
    before = files_in(repo.path)
    done = repo.vibe("install", "--agent", "claude", check=False)
    assert (done.returncode, f"{SETTINGS}:2" in done.stderr) == (2, True)
    assert files_in(repo.path) == before


@pytest.mark.parametrize("link", [".claude", ".claude/commands", SETTINGS, "AGENTS.md"])
def test_a_link_cannot_lead_us_out_of_the_work_tree(repo, tmp_path, link):
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(tmp_path / "outside")
    agent = "other" if link == "AGENTS.md" else "claude"
    assert repo.vibe("install", "--agent", agent, check=False).returncode == 2
    repo.vibe("uninstall")
    assert not (tmp_path / "outside").exists()


def test_other_agents_get_a_marked_section(repo):
    agents = repo.path / "AGENTS.md"
    agents.write_bytes(b"# Rules\r\n")
    repo.vibe("install", "--agent", "other")
    assert (TEMPLATES.parent / "AGENTS.md").read_text().strip() in agents.read_text()
    assert repo.json("install", "--agent", "other")["changes"] == []
    agents.write_bytes(agents.read_bytes() + b"More.\r\n")
    repo.vibe("uninstall")
    assert agents.read_bytes() == b"# Rules\r\nMore.\r\n"


@pytest.mark.parametrize("agent", AGENTS)
def test_every_agent_comes_and_goes_without_a_trace(repo, home, agent):
    exclude = repo.path / ".git/info/exclude"
    before = sorted(repo.path.iterdir()), exclude.read_bytes()
    assert repo.json("install", "--agent", agent)["changes"]
    assert repo.json("install", "--agent", agent)["changes"] == []
    assert agent in [check["id"] for check in repo.json("doctor", check=False)["checks"]]
    assert "local" not in repo.git("status", "--porcelain", "-uall").stdout
    assert not list(home.glob(f".{agent}"))  # trust is the user's to give
    repo.vibe("uninstall", "--agent", agent)
    assert (sorted(repo.path.iterdir()), exclude.read_bytes()) == before


def test_roles_come_with_research(repo):
    repo.vibe("install", "--agent", "claude")
    assert not (repo.path / ".claude/agents").exists()
    repo.write({".vibe-science/STATE.md": "# State\n"})
    assert "install --agent claude" in problems(repo)["claude"]["fix"]
    repo.vibe("install", "--agent", "claude")
    assert (repo.path / ".claude/agents/vibe-reviewer.md").exists()


@pytest.mark.parametrize(("start", "answers"), [(".", [True, False]), ("docs", [True, True])])
def test_the_personal_settings_answer_where_the_shared_ones_are_not_loaded(repo, start, answers):
    repo.write({"docs/index.md": ""})
    repo.vibe("install", "--agent", "claude")
    arguments = {"file_path": ".vibe-science/schemas/a.json"}
    event = json.dumps(
        {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": arguments}
    )
    env, heard = {"CLAUDE_PROJECT_DIR": str(repo.path / start)}, []
    for name in (SETTINGS, ".claude/settings.local.json"):
        (group,) = json.loads((repo.path / name).read_bytes())["hooks"]["PreToolUse"]
        done = repo.run("sh", "-c", group["hooks"][0]["command"], env=env, stdin=event, cwd=start)
        heard.append("deny" in done.stdout)
    assert heard == answers


@pytest.mark.parametrize("upgrades", [False, True])
def test_what_the_first_release_installed_upgrades_and_goes(repo, upgrades):
    ask = 'git -C "${CLAUDE_PROJECT_DIR:-.}" rev-parse --path-format=absolute --git-common-dir'
    command = f'PATH="$({ask})/vibe-hooks/bin:$PATH"; vibe-hooks hook claude || true'
    ours = {"hooks": [{"type": "command", "command": command, "timeout": 30}]}
    repo.write({SETTINGS: '{"model":  "x"}'})
    before = files_in(repo.path / ".claude")
    receipts = Receipts(Repository.at(str(repo.path)))
    hooks = {event: [ours] for event in [*EVENTS.split(), "SubagentStop", "PreCompact"]}
    receipts.write(repo.path / SETTINGS, json.dumps({"model": "x", "hooks": hooks}).encode())
    for name in ("agents/vibe-judge.md", "commands/implement.md"):
        receipts.write(repo.path / ".claude" / name, b"As it was then\n")
    if upgrades:
        repo.vibe("install", "--agent", "claude")
        assert "PATH=" not in str(settings_of(repo))
        assert "SubagentStop" not in settings_of(repo)["hooks"]
        assert not (repo.path / ".claude/agents").exists()
        assert "claude" not in problems(repo)
    repo.vibe("uninstall")
    assert files_in(repo.path / ".claude") == before


def test_personal_settings_stay_ignored_when_the_git_hooks_are_installed(repo):
    repo.vibe("install", "--agent", "claude")
    repo.vibe("install")
    assert (repo.path / ".claude/settings.local.json").exists()
    assert "settings.local.json" not in repo.git("status", "--porcelain", "-uall").stdout
