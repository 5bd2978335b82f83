"""Our hooks in git's config, for one repository or for all of the user's. They touch no hook file.

Both use the same names, and git runs a name once, so a repository with both runs each hook once.
"""

from pathlib import Path

from vibe_hooks.errors import VibeError
from vibe_hooks.git import hook_setup, user_config
from vibe_hooks.git.hook_setup import CONFIG_HOOKS_SINCE, ConfiguredHook
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import scripts
from vibe_hooks.install.scripts import RUNNER
from vibe_hooks.installation import HOOK_IDS
from vibe_hooks.store.folders import home_folder


def is_ours(hook: ConfiguredHook) -> bool:
    return hook.name in HOOK_IDS.values() and RUNNER in hook.command


def _wanted(find_runner: str, scope: str) -> list[ConfiguredHook]:
    """Git never runs a commit's hooks side by side, but it may those of a push."""
    hooks = []
    for event, name in HOOK_IDS.items():
        command = scripts.runner_command(find_runner, "config", event)
        hooks.append(ConfiguredHook(name, event, command, scope, is_parallel=event == "pre-push"))
    return hooks


def _ours_among(hooks: list[ConfiguredHook], scope: str) -> list[ConfiguredHook]:
    """Whether the user has turned one off is no part of what we wrote."""
    return [hook._replace(switch=None) for hook in hooks if is_ours(hook) and hook.scope == scope]


def install(repo: Repository) -> list[str]:
    wanted = _wanted(scripts.FIND_OWN_RUNNER, "local")
    if set(_ours_among(hook_setup.configured_hooks(repo), "local")) == set(wanted):
        return []
    for hook in wanted:
        hook_setup.remove_hook(repo, hook.name)
    hook_setup.add_hooks_first(repo, wanted)
    return [f"Added the hooks to {Path(repo.common_dir, 'config')}."]


def uninstall(repo: Repository) -> list[str]:
    ours = _ours_among(hook_setup.configured_hooks(repo), "local")
    if not ours:
        return []
    for hook in ours:
        hook_setup.remove_hook(repo, hook.name)
    return [f"Took the hooks out of {Path(repo.common_dir, 'config')}."]


def global_runner() -> Path | None:
    home = home_folder()
    if home is None:
        return None
    return Path(home, RUNNER)


def too_old_for_global() -> str | None:
    """The reason, if this git cannot run hooks from the user's config."""
    if hook_setup.runs_configured_hooks():
        return None
    needed, found = ".".join(map(str, CONFIG_HOOKS_SINCE)), hook_setup.git_version()
    return f"Hooks for every repository need git {needed} or newer, and this is git {found}."


def install_globally() -> list[str]:
    if reason := too_old_for_global():
        raise VibeError(f"{reason} Update git, or run `vibe-hooks install` in each repository.")
    runner = global_runner()
    if runner is None:
        raise VibeError("HOME is not set, so there is no global git config. Set it.")
    done = []
    if scripts.write_script(runner, scripts.runner_script()):
        done.append(f"Wrote {runner}.")
    wanted = _wanted(scripts.find_runner_at(runner), "global")
    if set(_ours_among(user_config.hooks(), "global")) != set(wanted):
        for hook in wanted:
            user_config.set_hook(hook)
        done.append("Added the hooks to your global git config. They run in every repository.")
    return done


def uninstall_globally() -> list[str]:
    ours = _ours_among(user_config.hooks(), "global")
    for hook in ours:
        user_config.remove_hook(hook.name)
    done = []
    if ours:
        done.append("Took the hooks out of your global git config.")
    runner = global_runner()
    if runner and runner.exists():
        runner.unlink()
        done.append(f"Removed {runner}.")
        for folder in runner.parents[:2]:
            if not any(folder.iterdir()):
                folder.rmdir()
    return done
