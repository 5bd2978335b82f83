"""Sets up coding agents: Claude Code's hooks, commands and roles, or a section in AGENTS.md."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vibe_hooks.disk import inside
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import line_of, parse_json
from vibe_hooks.install import launcher
from vibe_hooks.install.receipts import Receipts, put
from vibe_hooks.install.sections import with_section, without_section
from vibe_hooks.install.user_file import UserFile, mentions_us, newline_of
from vibe_hooks.installation import templates_dir

SETTINGS = ".claude/settings.json"
AGENTS = "AGENTS.md"
_TOOLS = "Edit|Write|MultiEdit|NotebookEdit|Bash|PowerShell"
#: Each event, with the tools that it is wanted for.
EVENTS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": _TOOLS + "|Read|Grep|Glob",  # a review's key must not be read
    "PostToolUse": _TOOLS,
    "PostToolUseFailure": _TOOLS,
    "Stop": None,
    "SubagentStop": None,
    "PreCompact": None,
}
# Exit status 2 would deny a tool or erase a prompt. The agent's own folder may be anywhere.
_GIT = 'git -C "${CLAUDE_PROJECT_DIR:-.}" rev-parse --path-format=absolute'
_HANDLER = {
    "type": "command",
    "command": launcher.shell_command("hook claude || true", _GIT),
    "timeout": 30,
}
_MARKS = ("<!-- vibe-hooks: begin -->", "<!-- vibe-hooks: end -->")


def read_settings(file: UserFile) -> dict[str, Any]:
    def refuse(problem: str, *path: str) -> InputError:
        return InputError(file.name, line_of(file.text, path), problem, "Correct it.")

    settings = parse_json(file.text, file.name) if file.text.strip() else {}
    if not isinstance(settings, dict):
        raise refuse("not a JSON object")
    events = settings.get("hooks", {})
    if not isinstance(events, dict):
        raise refuse("`hooks` is not an object", "hooks")
    for event in EVENTS:
        if not isinstance(events.get(event, []), list):
            raise refuse(f"`{event}` is not a list", "hooks", event)
    return settings


def hooked_events(settings: dict[str, Any]) -> list[str]:
    events = settings.get("hooks", {})
    return [event for event in EVENTS if any(map(_our_handlers, events.get(event, [])))]


def is_installed(repo: Repository) -> bool:
    try:
        return bool(hooked_events(read_settings(UserFile(repo.root, SETTINGS))))
    except VibeError:
        return False


def _our_handlers(group: Any) -> list[Any]:
    handlers = group.get("hooks") if isinstance(group, dict) else None
    return list(filter(_is_ours, handlers)) if isinstance(handlers, list) else []


def _is_ours(handler: Any) -> bool:
    command = handler.get("command") if isinstance(handler, dict) else None
    return bool(re.search(r"vibe[-_]hooks(\.exe)?['\"]? hook claude", str(command)))


def _spelled(settings: dict[str, Any], like: str) -> str:
    indent = re.search(r'^([ \t]++)"', like, re.MULTILINE)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    # Half of a surrogate pair can be read from JSON, but only written as an escape.
    return text.encode(errors="backslashreplace").decode().replace("\n", newline_of(like))


def _templates(repo: Repository) -> Iterator[tuple[str, Path, bytes]]:
    """Each command and role: its name in the work tree, its path there, and our text."""
    source = Path(templates_dir(), "claude")
    for template in sorted([*source.glob("commands/**/*"), *source.glob("agents/**/*")]):
        if template.is_file():
            name = f".claude/{template.relative_to(source).as_posix()}"
            folder = inside(repo.root, os.path.dirname(name))
            yield name, Path(folder, template.name), template.read_bytes()


def install(repo: Repository) -> list[str]:
    file = UserFile(repo.root, SETTINGS)
    settings, templates = read_settings(file), list(_templates(repo))
    missing = [event for event in EVENTS if event not in hooked_events(settings)]
    for event in missing:
        matcher = {"matcher": EVENTS[event]} if EVENTS[event] else {}
        settings.setdefault("hooks", {}).setdefault(event, []).append(
            matcher | {"hooks": [_HANDLER]}
        )
    receipts = Receipts(repo)
    done = []
    if missing:
        receipts.write(file.path, file.encoded(_spelled(settings, file.text)))
        done.append(f"Added the hooks to {SETTINGS}.")
    kept = []
    for name, path, content in templates:
        if not os.path.lexists(path) or receipts.is_as_we_left_it(path):
            done += [f"Wrote {name}."] if receipts.write(path, content) else []
        elif not _holds(path, content):
            kept.append(f"Kept your {name}.")
    done += launcher.install(repo)
    return done + kept if done else []


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and not path.is_symlink() and path.read_bytes() == content


def uninstall(repo: Repository, *, whoever_added: bool) -> list[str]:
    receipts = Receipts(repo)
    done = []
    if mentions_us(repo.root, SETTINGS):
        file = UserFile(repo.root, SETTINGS)
        ours = whoever_added or receipts.knows(file.path)
        if ours and (receipts.restore(file.path) or _take_out_hooks(file)):
            done.append(f"Took the hooks out of {SETTINGS}.")
        receipts.forget(file.path)
    with contextlib.suppress(VibeError):  # behind a link, we have written nothing
        for name, path, content in _templates(repo):
            if receipts.is_as_we_left_it(path) or (whoever_added and _holds(path, content)):
                path.unlink()
                done.append(f"Removed {name}.")
                _remove_empty_folders(path.parent)
            receipts.forget(path)
    if done:
        _remove_empty_folders(Path(repo.root, SETTINGS).parent)
    return done


def _remove_empty_folders(innermost: Path) -> None:
    with contextlib.suppress(OSError):
        os.removedirs(innermost)


def _take_out_hooks(file: UserFile) -> bool:
    settings = read_settings(file)
    hooked = hooked_events(settings)
    for event in hooked:
        groups = settings["hooks"][event]
        for group in list(filter(_our_handlers, groups)):
            group["hooks"] = [handler for handler in group["hooks"] if not _is_ours(handler)]
            if not group["hooks"]:
                groups.remove(group)
        if not groups:
            del settings["hooks"][event]
    if not hooked:
        return False
    if not settings["hooks"]:
        del settings["hooks"]
    put(file.path, file.encoded(_spelled(settings, file.text)) if settings else None)
    return True


def install_section(repo: Repository) -> list[str]:
    file = UserFile(repo.root, AGENTS)
    body = Path(templates_dir(), "claude", AGENTS).read_text("utf-8")
    text = with_section(file.text, _MARKS[0], body, _MARKS[1])
    changed = Receipts(repo).write(file.path, file.encoded(text))
    return [f"Wrote our section of {AGENTS}."] if changed else []


def uninstall_section(repo: Repository, *, whoever_added: bool) -> list[str]:
    if not mentions_us(repo.root, AGENTS):
        return []
    file, receipts = UserFile(repo.root, AGENTS), Receipts(repo)
    text = without_section(file.text, *_MARKS)
    if text == file.text or not (whoever_added or receipts.knows(file.path)):
        return []
    if not receipts.restore(file.path):
        put(file.path, file.encoded(text) if text else None)
        receipts.forget(file.path)
    return [f"Took our section out of {AGENTS}."]
