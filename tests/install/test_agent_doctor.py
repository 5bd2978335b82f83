"""`doctor` says ok only if the client would run us. `benchmarks.clients` asks the real ones."""

import json
import os

import pytest

from tests.install.scenes import problems, script
from tests.sandbox import Repo

OFF = '{"disableAllHooks": true}'
CODEX_EVENTS = "session_start user_prompt_submit pre_tool_use post_tool_use stop pre_compact"


def codex_trust(root, digest="1"):
    lines = [f'projects.{json.dumps(root)}.trust_level = "trusted"']
    for event in [*CODEX_EVENTS.split(), "session_end"]:
        key = json.dumps(f"{root}/.codex/hooks.json:{event}:0:0")
        lines.append(f'hooks.state.{key}.trusted_hash = "sha256:{digest}"')
    return "\n".join(lines)


def trust(home, root):
    Repo(home).write(
        {
            ".codex/config.toml": codex_trust(root),
            ".gemini/trustedFolders.json": json.dumps({root: "TRUST_FOLDER"}),
            ".copilot/config.json": "// Kept\n" + json.dumps({"trustedFolders": [root]}),
        }
    )


@pytest.fixture
def ready(repo, home):
    def set_up(agent):
        repo.vibe("install", "--agent", agent)
        trust(home, str(repo.path))
        assert agent not in problems(repo)

    return set_up


@pytest.mark.parametrize("agent", ["codex", "gemini", "copilot"])
def test_a_missing_trust_step_is_named(repo, home, agent):
    assert "trust" in repo.vibe("install", "--agent", agent).stdout
    trust(home, f"{repo.path}-other")
    assert "trust" in problems(repo)[agent]["fix"]


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude", "../home/.claude/settings.json", OFF),
        ("claude", ".claude/settings.local.json", OFF),
        ("claude", "../home/.claude/settings.json", '{"env": {"VIBE_HOOKS": "0"}}'),
        ("codex", ".codex/config.toml", "features.hooks = false"),
        ("gemini", "../home/.gemini/settings.json", '/* No */ {"hooksConfig": {"enabled": false}}'),
        ("copilot", ".github/copilot/settings.json", OFF),
        ("copilot", "../home/.copilot/settings.json", OFF),
        ("opencode", "opencode.jsonc", '{"plugins": ["-vibe-hooks"],}'),
    ],
)
def test_a_switch_is_found_in_any_layer(repo, ready, agent, name, text):
    ready(agent)
    repo.write({name: text})
    assert os.path.normpath(repo.path / name) in problems(repo)[agent]["fix"]


@pytest.mark.parametrize(
    ("agent", "name", "value"),
    [
        ("claude", "CLAUDE_CODE_SIMPLE", "1"),
        ("gemini", "GEMINI_CLI_TRUST_WORKSPACE", "false"),
        ("opencode", "OPENCODE_DISABLE_PROJECT_CONFIG", "true"),
    ],
)
def test_a_variable_that_switches_hooks_off_is_named(repo, ready, agent, name, value):
    ready(agent)
    assert problems(repo, env={name: value})[agent]["fix"] == f"unset {name}"


def test_geminis_trust_is_read_where_it_reads_it_and_the_closest_rule_wins(repo, ready, tmp_path):
    ready("gemini")
    env = {"GEMINI_CLI_TRUSTED_FOLDERS_PATH": str(tmp_path / "trust.json")}
    rules = {str(tmp_path.parent): "TRUST_FOLDER"}
    repo.write({"../trust.json": json.dumps(rules)})
    assert "gemini" not in problems(repo, env=env)
    repo.write({"../trust.json": json.dumps(rules | {str(tmp_path): "DO_NOT_TRUST"})})
    assert "trust" in problems(repo, env=env)["gemini"]["fix"]


@pytest.mark.parametrize(
    ("agent", "inherits"), [("codex", True), ("copilot", True), ("gemini", False)]
)
def test_a_linked_work_tree_may_have_the_main_ones_trust(repo, ready, tmp_path, agent, inherits):
    ready(agent)
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "side")
    assert (agent not in problems(Repo(tmp_path / "side"))) == inherits


def test_codex_must_trust_the_hooks_as_they_are_now(repo, ready, home):
    ready("codex")
    Repo(home).write({".codex/config.toml": codex_trust(str(repo.path), "0" * 64)})
    assert "trust them again" in problems(repo)["codex"]["message"]


@pytest.mark.parametrize(
    ("version", "status"), [("1.1.0", "error"), ("v2.2.5", None), ("3.0.1", "warning")]
)
def test_the_clients_version_counts(repo, ready, tmp_path, version, status):
    ready("opencode")
    script(tmp_path / "bin/opencode", f"echo opencode {version}")
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    assert problems(repo, env=env).get("opencode", {}).get("status") == status
