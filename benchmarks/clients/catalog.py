"""How each client is started offline, and what it calls its tools.

`{url}` stands for the model's address and `{root}` for the repository. The flags that skip
approval and trust are for that scratch repository alone.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.clients.model import Call


class Client(NamedTuple):
    """A coding agent at the release that was last run."""

    agent: str  # its name in `install --agent`
    package: str
    command: str
    on_screen: str  # starts its terminal UI, once a prompt is added
    resume: str  # in the place of `{resume}`, to go on with the last session
    variables: dict[str, str]
    files: dict[str, str]  # in the scratch home
    run: Callable[[str], Call]
    write: Callable[[str, str], Call]  # a new file
    edit: Callable[[str, str, str], list[Call]]  # one whole line


def _patch(body: str) -> Call:
    return Call("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch\n")


_CLAUDE_STATE = {
    "hasCompletedOnboarding": True,
    "customApiKeyResponses": {"approved": ["dummy"]},
    "projects": {"{root}": {"hasTrustDialogAccepted": True}},
}
_CODEX_CONFIG = """
model = "gpt-5.5"
model_provider = "scripted"
allow_login_shell = false
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
projects."{root}".trust_level = "trusted"

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "DUMMY_KEY"
wire_api = "responses"
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
_OPENCODE_CONFIG = {
    "model": "anthropic/claude-sonnet-4-5",
    "share": "disabled",
    "permission": {"edit": "allow", "bash": "allow"},
    "provider": {"anthropic": {"options": {"baseURL": "{url}/v1", "apiKey": "dummy"}}},
}
_OPENCODE_VARIABLES = {
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "npm_config_offline": "true",
}

#: What a terminal UI asks at its first start, and the keys that answer it.
ANSWERS = {"2. Use existing model": "2"}

CLIENTS = {
    "claude": Client(
        "claude",
        "@anthropic-ai/claude-code@2.1.358",
        "claude --permission-mode acceptEdits --allowedTools Bash,Read,Edit,Write "
        "--output-format stream-json --verbose --include-hook-events {resume} -p",
        "claude --allowedTools Bash,Read,Edit,Write --permission-mode acceptEdits",
        "--continue",
        {
            "ANTHROPIC_BASE_URL": "{url}",
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
        },
        {".claude.json": json.dumps(_CLAUDE_STATE)},
        lambda line: Call("Bash", {"command": line}),
        lambda path, text: Call("Write", {"file_path": path, "content": text}),
        lambda path, old, new: [
            Call("Read", {"file_path": path}),
            Call("Edit", {"file_path": path, "old_string": old, "new_string": new}),
        ],
    ),
    "codex": Client(
        "codex",
        "@openai/codex@0.177.4",
        "codex exec -s danger-full-access {resume}",
        "codex --no-daemon -s danger-full-access -a never",
        "resume --last",
        {"DUMMY_KEY": "dummy"},
        {".codex/config.toml": _CODEX_CONFIG},
        lambda line: Call("exec_command", {"cmd": line, "yield_time_ms": 30000}),
        lambda path, text: _patch(f"*** Add File: {path}\n+{text}"),
        lambda path, old, new: [_patch(f"*** Update File: {path}\n@@\n-{old}\n+{new}")],
    ),
    "gemini": Client(
        "gemini",
        "@google/gemini-cli@0.72.0",
        "gemini -m gemini-2.5-pro --yolo {resume} -p",
        "gemini -m gemini-2.5-pro --yolo -i",
        "--resume latest",
        {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": "{url}"},
        {
            ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS),
            ".gemini/trustedFolders.json": '{"{root}": "TRUST_FOLDER"}',
        },
        lambda line: Call("run_shell_command", {"command": line}),
        lambda path, text: Call("write_file", {"file_path": path, "content": text}),
        lambda path, old, new: [
            Call(
                "replace",
                {"file_path": path, "instruction": "Mend it", "old_string": old, "new_string": new},
            )
        ],
    ),
    "copilot": Client(
        "copilot",
        "@github/copilot@1.0.102",
        "copilot --allow-all-tools {resume} -p",
        "copilot --allow-all-tools -i",
        "--continue",
        {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": "{url}",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        },
        {".copilot/config.json": '{"trustedFolders": ["{root}"]}'},
        lambda line: Call("bash", {"command": line, "description": "Run it"}),
        lambda path, text: Call("create", {"path": path, "file_text": text}),
        lambda path, old, new: [Call("edit", {"path": path, "old_str": old, "new_str": new})],
    ),
    "opencode": Client(
        "opencode",
        "opencode-ai@1.19.5",
        "opencode run {resume}",
        "opencode --prompt",
        "--continue",
        _OPENCODE_VARIABLES,
        {".config/opencode/opencode.json": json.dumps(_OPENCODE_CONFIG)},
        lambda line: Call("bash", {"command": line, "description": "Run it"}),
        lambda path, text: Call("write", {"filePath": path, "content": text}),
        lambda path, old, new: [
            Call("read", {"filePath": path}),
            Call("edit", {"filePath": path, "oldString": old, "newString": new}),
        ],
    ),
    "opencode2": Client(
        "opencode",
        "@opencode/cli@2.2.5",
        "opencode run --standalone --auto {resume}",
        "opencode --standalone --auto --prompt",
        "--continue",
        _OPENCODE_VARIABLES,
        {".config/opencode/opencode.json": json.dumps(_OPENCODE_CONFIG)},
        lambda line: Call("shell", {"command": line}),
        lambda path, text: Call("write", {"path": path, "content": text}),
        lambda path, old, new: [
            Call("read", {"path": path}),
            Call("edit", {"path": path, "oldString": old, "newString": new}),
        ],
    ),
}
