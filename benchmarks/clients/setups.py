"""Whether `doctor` finds an error just when the client skips our hooks, in many set-ups."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from benchmarks.clients.stage import Stage, write_files


class Variant(NamedTuple):
    """A set-up: files from the repository's top, variables, and a shell line that changes more."""

    label: str
    files: Mapping[str, str] = {}
    variables: Mapping[str, str] = {}
    line: str = ":"
    folder: str = "."  # where the client and `doctor` start


_OFF, _ON = '{"disableAllHooks": true}', '{"disableAllHooks": false}'


def _saved_otherwise(path: str) -> list[Variant]:
    return [
        Variant("a comment", line=f"sed -i '1a // Ours' {path}"),
        Variant("a byte order mark", line=f"sed -i '1s/^/\\xef\\xbb\\xbf/' {path}"),
        Variant("a link", line=f"mv {path} ../linked.json && ln -s $PWD/../linked.json {path}"),
    ]


def _setting(path: str, member: str) -> str:
    return f"sed -i '1a {member},' {path}"


_WORK_TREE = Variant(
    "a linked work tree",
    line="git add -A && git commit -qm Start && git worktree add -q ../side",
    folder="../side",
)
VARIANTS = {
    "claude": [
        *_saved_otherwise(".claude/settings.json"),
        Variant("off for the user", {"../home/.claude/settings.json": _OFF}),
        Variant(
            "off for the user, on for the project",
            {"../home/.claude/settings.json": _OFF},
            line=_setting(".claude/settings.json", '"disableAllHooks": false'),
        ),
        Variant(
            "off in CLAUDE_CONFIG_DIR",
            {"../other/settings.json": _OFF},
            {"CLAUDE_CONFIG_DIR": "{root}/../other"},
        ),
        Variant("CLAUDE_CODE_SIMPLE", variables={"CLAUDE_CODE_SIMPLE": "1"}),
        Variant("CLAUDE_CODE_SAFE_MODE", variables={"CLAUDE_CODE_SAFE_MODE": "1"}),
    ],
    "codex": [
        *_saved_otherwise(".codex/hooks.json"),
        Variant("off for the project", {".codex/config.toml": "features.hooks = false"}),
        Variant("changed since trusted", line="sed -i 's/: 30/: 31/; s/: 3$/: 2/' .codex/*.json"),
        Variant("never trusted", line="sed -i '/hooks.state/d' ~/.codex/config.toml"),
        Variant("the folder not trusted", line="sed -i '/trust_level/d' ~/.codex/config.toml"),
    ],
    "gemini": [
        *_saved_otherwise(".gemini/settings.json"),
        Variant(
            "off for the project",
            line=_setting(".gemini/settings.json", '"hooksConfig": {"enabled": false}'),
        ),
        Variant(
            "ours disabled by name",
            line=_setting(".gemini/settings.json", '"hooksConfig": {"disabled": ["vibe-hooks"]}'),
        ),
        Variant(
            "trusted in another file",
            variables={"GEMINI_CLI_TRUSTED_FOLDERS_PATH": "{root}/../trust.json"},
            line="mv ~/.gemini/trustedFolders.json ../trust.json",
        ),
        Variant("GEMINI_RESTRICTED_MODE", variables={"GEMINI_RESTRICTED_MODE": "true"}),
    ],
    "copilot": [
        *_saved_otherwise(".github/hooks/vibe-hooks.json"),
        Variant("off for the project", {".github/copilot/settings.json": _OFF}),
        Variant("off in Claude's settings", {".claude/settings.json": _OFF}),
        Variant(
            "off for the project, on in the clone",
            {".github/copilot/settings.json": _OFF, ".github/copilot/settings.local.json": _ON},
        ),
        Variant("the folder not trusted", line="rm ~/.copilot/config.json"),
    ],
    "opencode": [
        Variant("OPENCODE_PURE", variables={"OPENCODE_PURE": "1"}),
        Variant("no project config", variables={"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}),
    ],
    "opencode2": [
        Variant("OPENCODE_PURE", variables={"OPENCODE_PURE": "1"}),
        Variant("no project config", variables={"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}),
        Variant("the plugin turned off", {"opencode.jsonc": '{"plugins": ["-vibe-hooks"],}'}),
    ],
}


def doctor(stage: Stage) -> Iterator[tuple[str, bool]]:
    variants = [Variant("as installed"), _WORK_TREE, *VARIANTS[stage.name]]
    for number, variant in enumerate(variants):
        fresh = Stage(stage.root.parent / str(number), stage.name, stage.programs)
        runs, status = _try(fresh, variant)
        verb = {True: "runs", False: "skips"}[runs]
        yield f"{variant.label}: it {verb} us, and doctor agrees", runs == (status != "error")


def _try(stage: Stage, variant: Variant) -> tuple[bool, str]:
    """Whether the client starts our hook, and the status that `doctor` gives it."""
    agent, mark = stage.client.agent, stage.home / "started"
    stage.vibe(f"install --agent {agent}")
    stage.shell(f"sed -i '1a : >{mark}' .git/vibe-hooks/bin/vibe-hooks")
    with stage.model([]) as model:
        write_files(stage.root, variant.files)
        stage.shell(variant.line)
        stage.variables |= stage.filled(variant.variables)
        stage.root = (stage.root / variant.folder).resolve()
        checks = json.loads(stage.vibe("doctor --format json || :"))["checks"]
        shown = stage.shell(f"{stage.command()} Hello 2>&1 || :")
    (stage.home / "shown.txt").write_text(f"{len(model.requests)} requests\n{shown}")
    (status,) = [check["status"] for check in checks if check["id"] == agent]
    return mark.exists(), status
