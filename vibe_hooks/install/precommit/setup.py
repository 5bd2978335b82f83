"""Installs the hooks through pre-commit, or through prek, which reads the same config."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys

from vibe_hooks.errors import VibeError
from vibe_hooks.git import hook_setup
from vibe_hooks.git.process import LOCATION_VARIABLES
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.text import decode_text
from vibe_hooks.install import launcher
from vibe_hooks.install.native import setup as native
from vibe_hooks.install.native.forwarding import users_folder
from vibe_hooks.install.native.hook_text import is_pre_commits
from vibe_hooks.install.precommit.config import CONFIG, Config
from vibe_hooks.install.precommit.origin import Origin, of_this_copy
from vibe_hooks.install.receipts import Receipts, content_of, put
from vibe_hooks.install.scripts import text_of
from vibe_hooks.install.user_file import UserFile, mentions_us

ALLOWS_MISSING_CONFIG = "--skip-on-missing-config"
_ADDED_STAGES = "pre-commit stages"


def installed_stages(repo: Repository) -> dict[str, str]:
    """The hooks for which git starts pre-commit or prek, each with its script or command."""
    files = [path for path in sorted(users_folder(repo).glob("*")) if "." not in path.name]
    stages = {path.name: text_of(path) for path in files if is_pre_commits(text_of(path))}
    for hook in hook_setup.configured_hooks(repo):
        if "hook-impl" in hook.command and not hook.switch:
            stages[hook.event] = hook.command
    return stages


def is_active(repo: Repository) -> bool:
    """Whether git starts the framework for each hook of ours in the config."""
    listed = Config(UserFile(repo.root, CONFIG).text).our_hooks()
    return set(listed) <= set(installed_stages(repo))


def install(repo: Repository, origin: Origin | None) -> list[str]:
    """`origin` replaces the config's; without one, a new entry uses this copy."""
    stages = installed_stages(repo)
    tool = _tool(stages)
    file = UserFile(repo.root, CONFIG)
    config = Config(file.text)
    config.add_ours(origin or of_this_copy(), list(stages), replace=origin is not None)
    wanted = list(dict.fromkeys([*config.install_types(), *config.our_hooks()]))
    _refuse_if_unsafe(repo, stages, wanted)

    receipts = Receipts(repo)
    done = []
    if receipts.write(file.path, file.encoded(config.text)):
        done.append(f"Added the hooks to {CONFIG}.")
    if any(entry.is_ours and entry.is_local for entry in config.entries()):
        done += launcher.install(repo)
    if tool is not None:
        done += _install_stages(repo, tool, wanted, config.our_hooks(), receipts)
    return done


def _tool(stages: dict[str, str]) -> list[str] | None:
    """The command of the tool in use, else of the one at hand."""
    prek, pre_commit = shutil.which("prek"), shutil.which("pre-commit")
    uses_prek = any("PREK=" in script for script in stages.values())
    if pre_commit and not uses_prek:
        return [pre_commit]
    if importlib.util.find_spec("pre_commit") and not uses_prek:
        return [sys.executable, "-P", "-m", "pre_commit"]
    if prek and (uses_prek or not stages):
        return [prek]
    return None


def _refuse_if_unsafe(repo: Repository, stages: dict[str, str], wanted: list[str]) -> None:
    folder = users_folder(repo)
    if repo.config("core.hooksPath") or native.is_shared(repo, folder):
        raise VibeError(
            f"this repository takes its hooks from {folder}, and pre-commit does not install "
            "under core.hooksPath or in a shared folder. Use native hooks: vibe-hooks install"
        )
    configs = re.findall(r"--config[= ]['\"]?([^\s)'\"]+)", " ".join(stages.values()))
    if os.path.exists(os.path.join(repo.root, "prek.toml")):
        configs.append("prek.toml")
    if other := next((name for name in configs if name != CONFIG), None):
        raise VibeError(
            f"hooks are configured in {other} here, not in {CONFIG}. "
            "Add ours to it by hand, or use native hooks: vibe-hooks install"
        )
    for stage in wanted:
        legacy = folder / f"{stage}.legacy"
        if stage not in stages and os.path.lexists(folder / stage) and os.path.lexists(legacy):
            raise VibeError(f"pre-commit would overwrite {legacy}. Move that file away first.")


def _install_stages(
    repo: Repository, tool: list[str], wanted: list[str], ours: list[str], receipts: Receipts
) -> list[str]:
    """Without --allow-missing-config, a rebase stops at commits older than the config."""
    present, folder = installed_stages(repo), users_folder(repo)
    new = [stage for stage in wanted if stage not in present]
    again = [
        stage for stage in ours if stage in present and ALLOWS_MISSING_CONFIG not in present[stage]
    ]
    if not new + again:
        return []
    before = {stage: content_of(folder / stage) for stage in again}
    receipts.note(_ADDED_STAGES, sorted({*new, *(receipts.get(_ADDED_STAGES) or [])}))
    options = [f"--hook-type={stage}" for stage in new + again]
    result = subprocess.run(
        [*tool, "install", "--allow-missing-config", *options],
        cwd=repo.root,
        env={name: value for name, value in os.environ.items() if name not in LOCATION_VARIABLES},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if result.returncode:
        said = (result.stdout + result.stderr).decode(errors="replace").strip()
        raise VibeError(f"{CONFIG} has the hooks, but installing them failed:\n{said}")
    for stage, content in before.items():
        if content is not None and (after := content_of(folder / stage)):
            receipts.record(folder / stage, content, after)
    return [f"Installed the stages {', '.join(new + again)}."]


def uninstall(repo: Repository, *, whoever_added: bool) -> list[str]:
    """Call this after the native hooks have left pre-commit's `.legacy` files."""
    receipts = Receipts(repo)
    if not mentions_us(repo.root, CONFIG):
        return _uninstall_stages(repo, [], receipts)
    file = UserFile(repo.root, CONFIG)
    original = Config(decode_text(receipts.original(file.path) or b"", CONFIG))
    known, still_needed = receipts.knows(file.path), []
    done = []
    if not (whoever_added and original.our_hooks()) and receipts.restore(file.path):
        if file.path.exists():
            done.append(f"Restored {CONFIG}.")
        else:
            done.append(f"Removed {CONFIG}.")
    elif known or whoever_added:
        config = Config(file.text)
        if whoever_added or not original.our_hooks():
            config.remove_ours()
        if known:
            config.remove_stages(original)
        if config.has_other_hooks():
            still_needed = config.install_types()
        if config.text != file.text:
            put(file.path, file.encoded(config.text))
            done.append(f"Took our entries out of {CONFIG}.")
        receipts.forget(file.path)
    return done + _uninstall_stages(repo, still_needed, receipts)


def _uninstall_stages(repo: Repository, still_needed: list[str], receipts: Receipts) -> list[str]:
    folder, present = users_folder(repo), installed_stages(repo)
    for stage in present:
        if receipts.knows(folder / stage):
            receipts.restore(folder / stage)
            receipts.forget(folder / stage)
    added = receipts.take(_ADDED_STAGES) or []
    stages = [stage for stage in added if stage in present and stage not in still_needed]
    for stage in stages:
        script, legacy = folder / stage, folder / f"{stage}.legacy"
        if is_pre_commits(text_of(script)):
            script.unlink()
            if os.path.lexists(legacy):
                legacy.rename(script)
        else:  # prek has registered it in git's config
            hook_setup.remove_hook(repo, f"prek-managed-{stage}")
            hook_setup.unset(repo, "prek.managedHook", stage)
    if not stages:
        return []
    return [f"Removed the stages {', '.join(stages)}."]
