"""The ways in which pre-commit keeps our hooks silent, or makes them block a commit."""

import os
import re
import shutil
from collections.abc import Iterator

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.structured import line_of
from vibe_hooks.install import launcher, native, precommit
from vibe_hooks.install.checks import Check
from vibe_hooks.install.precommit_config import CONFIG, DEFAULT_STAGES, INSTALL_TYPES, Config, Entry
from vibe_hooks.install.scripts import HOOK_IDS, can_start_us, is_ours
from vibe_hooks.install.user_file import UserFile, mentions_us
from vibe_hooks.installation import own_command
from vibe_hooks.text import shell_word


def read_config(repo: Repository) -> tuple[Config, list[Check]]:
    """An empty config stands in for one that is unreadable, or that does not concern us."""
    try:
        if mentions_us(repo.root, CONFIG):
            return Config(UserFile(repo.root, CONFIG).text), []
    except VibeError as error:
        return Config(""), [Check("pre-commit-config", "error", str(error), f"Edit {CONFIG}.")]
    return Config(""), []


def _install() -> str:
    return f"{own_command()} install --pre-commit"


def check_stage(repo: Repository, config: Config, hook: str, script: str | None) -> list[Check]:
    """`script` is what git runs to start the framework for this hook, if anything."""
    entries = config.entries_for(hook)
    checks = list(_check_start(repo, hook, script))
    checks += [check for entry in entries for check in _check_entry(repo, config, hook, entry)]
    if len(entries) > 1:
        message = f"{CONFIG} lists {HOOK_IDS[hook]} more than once."
        checks.append(Check("runs-twice", "warning", message, "Keep one of them."))
    if any(check.status == "error" for check in checks):
        return checks
    return [Check(hook, "ok", f"{hook} runs through {CONFIG}."), *checks]


def _check_start(repo: Repository, hook: str, script: str | None) -> Iterator[Check]:
    path = native.users_folder(repo) / hook
    if script is None and repo.config("core.hooksPath"):
        message = f"pre-commit cannot install its {hook} stage, as core.hooksPath is set."
        yield Check(hook, "error", message, f"{own_command()} install")
    elif script is None:
        message = (
            f"{CONFIG} lists {HOOK_IDS[hook]}, but the {hook} stage is not installed. "
            f"`pre-commit install` adds only the stages in {INSTALL_TYPES}."
        )
        yield Check(hook, "error", message, _install())
    elif path.exists() and not os.access(path, os.X_OK):
        message = f"Git ignores {path}, as it is not executable."
        yield Check(hook, "error", message, f"chmod +x {shell_word(str(path))}")
    elif _framework_is_gone(script):
        message = f"The pre-commit that {path} starts is gone, so the hook fails."
        yield Check(hook, "error", message, f"Install pre-commit again, or delete {path}.")
    elif hook == "pre-push" and not _checks_other_refs(repo):
        message = "Of several refs in one push, pre-commit has only the first checked."
        fix = _install() if path.exists() else "Push one ref at a time."
        yield Check("one-ref", "warning", message, fix)


def _framework_is_gone(script: str) -> bool:
    python = re.search(r"^INSTALL_PYTHON='?(.*?)'?$", script, re.MULTILINE)
    return bool(python and not os.access(python[1], os.X_OK) and not shutil.which("pre-commit"))


def _checks_other_refs(repo: Repository) -> bool:
    legacy = native.users_folder(repo) / "pre-push.legacy"
    return is_ours(legacy) and can_start_us(legacy)


def _check_entry(repo: Repository, config: Config, hook: str, entry: Entry) -> Iterator[Check]:
    """An entry from our repository has the manifest's values unless it overrides them."""
    line = line_of(config.text, ["repos", entry.at[0], "hooks", entry.at[1]])
    name, fields, inherits = HOOK_IDS[hook], entry.fields, not entry.is_local

    def silent(cause: str, setting: str) -> Check:
        return Check(hook, "error", cause, f"Set `{setting}` for {name} at {CONFIG}:{line}.")

    default = [hook] if inherits else config.values.get(DEFAULT_STAGES) or [hook]
    stages = str(fields.get("stages") or default).replace("'push'", "'pre-push'")
    if hook not in stages:
        yield silent(f"{name} is not in the {hook} stage.", f"stages: [{hook}]")
    if not fields.get("always_run", inherits):
        yield silent(f"pre-commit skips {name} when no file matches.", "always_run: true")
    if not fields.get("verbose", inherits) and hook != "pre-push":
        yield silent(f"pre-commit hides what {name} prints, as it passes.", "verbose: true")
    command = str(fields.get("entry", ""))
    if fields.get("language") not in ("system", "unsupported"):
        return
    if "/vibe-hooks/bin" in command and not launcher.works(repo):
        yield Check(hook, "error", f"{name} cannot find vibe-hooks in this clone.", _install())
    elif command.startswith("vibe-hooks ") and not shutil.which("vibe-hooks"):
        message = f"{name} calls vibe-hooks, which is not on PATH."
        yield Check(hook, "error", message, "Put vibe-hooks on PATH.")


def check_config(repo: Repository, config: Config) -> Iterator[Check]:
    hooks, stages = config.our_hooks(), precommit.installed_stages(repo)
    if not hooks:
        return
    if stages and precommit.is_config_unstaged(repo):
        message = f"pre-commit fails every commit while {CONFIG} has unstaged changes."
        yield Check("config-unstaged", "error", message, f"git add :/{CONFIG}")
    if not set(hooks) <= set(config.install_types()):
        message = f"{INSTALL_TYPES} lacks our stages, so the hooks are silent in a new clone."
        yield Check("install-types", "warning", message, _install())
    if config.has_other_hooks() and DEFAULT_STAGES not in config.values:
        message = "Your other hooks run again in each of our stages."
        fix = f"Add `{DEFAULT_STAGES}: [pre-commit]` to {CONFIG}."
        yield Check("default-stages", "warning", message, fix)
    script = stages.get("prepare-commit-msg")
    if script is not None and precommit.ALLOWS_MISSING_CONFIG not in script:
        message = f"A rebase stops at commits that are older than {CONFIG}."
        yield Check("missing-config", "warning", message, _install())
