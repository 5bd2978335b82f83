"""The commands of the workflow step that a spiral's attempts were changing."""

from collections.abc import Iterator
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.git.blobs import read_blobs
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import MAX_YAML_BYTES, parse_yaml
from vibe_hooks.signals.paths import CI, default_role
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.text import shell_word

# Where GitHub, GitLab, CircleCI, Azure, Bitbucket, Buildkite and Drone put a step's commands.
_COMMAND_KEYS = ("before_script", "run", "script", "bash", "pwsh", "command", "commands")

_Step = dict[str, Any]


def changed_step(repo: Repository, spiral: Spiral) -> list[str]:
    """Lines of shell, from the latest attempt that changed a step; none if none did."""
    for path in spiral.paths:
        if default_role(path) != CI or not path.endswith((".yml", ".yaml")):
            continue
        for attempt in reversed(spiral.attempts):
            if path in attempt.paths and attempt.parent and repo.is_ancestor(attempt.commit):
                names = [f"{attempt.parent}:{path}", f"{attempt.commit}:{path}"]
                before, after = read_blobs(repo, names, MAX_YAML_BYTES)
                if lines := _changed_commands(_jobs(before, path), _jobs(after, path)):
                    return lines
    return []


def _jobs(content: bytes | None, path: str) -> list[list[_Step]]:
    try:
        return list(_step_lists(parse_yaml((content or b"").decode("utf-8", "replace"), path)))
    except InputError:
        return []  # the attempt broke the file


def _step_lists(value: Any) -> Iterator[list[_Step]]:
    if isinstance(value, dict) and _commands(value):
        yield [value]
    elif isinstance(value, dict):
        for item in value.values():
            yield from _step_lists(item)
    elif isinstance(value, list):
        steps = [item for item in value if isinstance(item, dict)]
        if any(map(_commands, steps)):
            yield steps
        else:
            for step in steps:
                yield from _step_lists(step)


def _changed_commands(before: list[list[_Step]], after: list[list[_Step]]) -> list[str]:
    """A changed step that runs no commands, such as a tool's set-up, serves the next that does."""
    old = [step for job in before for step in job]
    for job in after:
        changed = [index for index, step in enumerate(job) if step not in old]
        candidates = [job[index] for index in changed]
        if changed:
            candidates += job[changed[0] :]
        for step in candidates:
            if commands := _commands(step):
                return [*_preparation(step), *commands]
    return []


def _commands(step: _Step) -> list[str]:
    lines = []
    for key in _COMMAND_KEYS:
        value = step.get(key)
        if isinstance(value, dict):
            value = value.get("command")
        if isinstance(value, str):
            value = [value]
        if isinstance(value, list):
            for script in value:
                if isinstance(script, str):
                    lines += script.strip().splitlines()
    return lines


def _preparation(step: _Step) -> list[str]:
    lines = []
    if isinstance(folder := step.get("working-directory"), str):
        lines.append(f"cd {shell_word(folder)}")
    if isinstance(variables := step.get("env"), dict):
        for name, value in variables.items():
            if isinstance(value, bool):
                value = str(value).lower()
            lines.append(f"export {name}={shell_word(str(value))}")
    return lines
