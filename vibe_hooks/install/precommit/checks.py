"""The ways in which pre-commit keeps our hooks silent, or makes them noisy or in the way."""

import os
import re
import shutil
from collections.abc import Iterator

from vibe_hooks.errors import VibeError
from vibe_hooks.git import hook_setup
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import line_of
from vibe_hooks.install import launcher
from vibe_hooks.install.diagnosis import Diagnosis, check_scripts, install_command
from vibe_hooks.install.native.forwarding import users_folder
from vibe_hooks.install.precommit import setup as precommit
from vibe_hooks.install.precommit.config import (
    CONFIG,
    DEFAULT_STAGES,
    INSTALL_TYPES,
    Config,
    ListedHook,
)
from vibe_hooks.install.user_file import UserFile, mentions_us
from vibe_hooks.installation import HOOK_IDS


def read_config(repo: Repository) -> tuple[Config, list[Diagnosis]]:
    """An empty config stands in for one that is unreadable, or that does not concern us."""
    try:
        if mentions_us(repo.root, CONFIG):
            return Config(UserFile(repo.root, CONFIG).text), []
    except VibeError as error:
        return Config(""), [Diagnosis("pre-commit-config", "error", str(error), f"Edit {CONFIG}.")]
    return Config(""), []


def _install() -> str:
    return install_command("--pre-commit")


def check_stage(repo: Repository, config: Config, hook: str) -> list[Diagnosis]:
    """Whether the config's entries run this check; nothing if it has none."""
    entries = config.entries_for(hook)
    if not entries:
        return []
    errors = [*_check_start(repo, hook), *check_framework(repo, hook)]
    errors += [check for entry in entries for check in _check_entry(repo, config, hook, entry)]
    if errors:
        return errors
    checks = [Diagnosis(hook, "ok", f"{hook} runs through {CONFIG}.")]
    if len(entries) > 1:
        message = f"{CONFIG} lists {HOOK_IDS[hook]} more than once."
        checks.append(Diagnosis("runs-twice", "warning", message, "Keep one of them."))
    if hook == "pre-push":
        message = "Of several refs in one push, pre-commit has only the first checked."
        checks.append(Diagnosis("one-ref", "warning", message, _install()))
    return checks


def _check_start(repo: Repository, hook: str) -> Iterator[Diagnosis]:
    path = users_folder(repo) / hook
    if hook in precommit.installed_stages(repo):
        if path.exists() and (stuck := check_scripts(hook, path)):
            yield stuck
    elif repo.config("core.hooksPath"):
        message = f"pre-commit cannot install its {hook} stage, as core.hooksPath is set."
        yield Diagnosis(hook, "error", message, install_command())
    else:
        message = (
            f"{CONFIG} lists {HOOK_IDS[hook]}, but the {hook} stage is not installed. "
            f"`pre-commit install` adds only the stages in {INSTALL_TYPES}."
        )
        yield Diagnosis(hook, "error", message, _install())


def check_framework(repo: Repository, hook: str) -> Iterator[Diagnosis]:
    script = precommit.installed_stages(repo).get(hook, "")
    python = re.search(r"^INSTALL_PYTHON='?(.*?)'?$", script, re.MULTILINE)
    if python and not os.access(python[1], os.X_OK) and not shutil.which("pre-commit"):
        path = users_folder(repo) / hook
        message = f"The pre-commit that {path} starts is gone, so the hook fails."
        yield Diagnosis(hook, "error", message, f"Install pre-commit again, or delete {path}.")


def _place(config: Config, entry: ListedHook) -> str:
    line = line_of(config.text, ["repos", entry.repo_at, "hooks", entry.hook_at])
    return f"{entry.fields['id']} at {CONFIG}:{line}"


def _check_entry(
    repo: Repository, config: Config, hook: str, entry: ListedHook
) -> Iterator[Diagnosis]:
    """An entry from our repository has the manifest's values unless it overrides them."""
    name, fields, inherits = HOOK_IDS[hook], entry.fields, not entry.is_local

    def silent(cause: str, setting: str) -> Diagnosis:
        return Diagnosis(hook, "error", cause, f"Set `{setting}` for {_place(config, entry)}.")

    default = [hook]
    if not inherits and config.values.get(DEFAULT_STAGES):
        default = config.values[DEFAULT_STAGES]
    stages = str(fields.get("stages") or default).replace("'push'", "'pre-push'")
    if hook not in stages:
        yield silent(f"{name} is not in the {hook} stage.", f"stages: [{hook}]")
    if not fields.get("always_run", inherits):
        yield silent(f"pre-commit skips {name} when no file matches.", "always_run: true")
    if entry.is_from_install:
        found = launcher.works(repo)
    else:
        found = shutil.which("vibe-hooks") is not None
    if re.search(r"(?<![/\\])vibe-hooks hook", entry.system_command) and not found:
        yield Diagnosis(hook, "error", f"{name} cannot find vibe-hooks in this clone.", _install())


def check_config(repo: Repository, config: Config) -> Iterator[Diagnosis]:
    hooks, stages = config.our_hooks(), precommit.installed_stages(repo)
    if not hooks:
        return
    if stages and hook_setup.has_unstaged_changes(repo, CONFIG):
        message = f"pre-commit fails every commit while {CONFIG} has unstaged changes."
        yield Diagnosis("config-unstaged", "error", message, f"git add :/{CONFIG}")
    if not set(hooks) <= set(config.install_types()):
        message = f"{INSTALL_TYPES} lacks our stages, so the hooks are silent in a new clone."
        yield Diagnosis("install-types", "warning", message, _install())
    if config.has_other_hooks() and DEFAULT_STAGES not in config.values:
        message = "Your other hooks run again in each of our stages."
        fix = f"Add `{DEFAULT_STAGES}: [pre-commit]` to {CONFIG}."
        yield Diagnosis("default-stages", "warning", message, fix)
    script = stages.get("prepare-commit-msg")
    if "prepare-commit-msg" in hooks and script and precommit.ALLOWS_MISSING_CONFIG not in script:
        message = f"A rebase stops at commits that are older than {CONFIG}."
        yield Diagnosis("missing-config", "warning", message, _install())
    yield from _check_manners(config)


def _check_manners(config: Config) -> Iterator[Diagnosis]:
    entries = [entry for hook in HOOK_IDS for entry in config.entries_for(hook)]
    if noisy := [entry for entry in entries if entry.fields.get("verbose")]:
        message = "`verbose` prints three lines for a silent hook, and a warning does not need it."
        fix = f"Take it out of {_place(config, noisy[0])}, and of our other entries."
        if noisy[0].is_outdated:
            fix = _install()
        yield Diagnosis("verbose", "warning", message, fix)
    for entry in config.entries_for("pre-push"):
        if entry.system_command and "command -v" not in entry.system_command:
            message = f"{_place(config, entry)} stops the pushes of anyone without vibe-hooks."
            fix = f"Take our entries out, then: {_install()}"
            if entry.is_outdated:
                fix = _install()
            yield Diagnosis("stops-others", "warning", message, fix)
