"""For each git hook: what runs our check, or why nothing does."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.git import hook_setup, user_config
from vibe_hooks.git.hook_setup import ConfiguredHook
from vibe_hooks.git.repository import Repository
from vibe_hooks.install.diagnosis import Diagnosis, check_scripts, install_command
from vibe_hooks.install.native import config_hooks, forwarding, lefthook, old_scripts
from vibe_hooks.install.native import setup as native
from vibe_hooks.install.native.hook_folder import HookFolder, holds_us
from vibe_hooks.install.native.hook_text import ours_in, without_ours
from vibe_hooks.install.precommit import checks as precommit_checks
from vibe_hooks.install.precommit.config import Config
from vibe_hooks.install.scripts import RUNNER, can_start_us, text_of
from vibe_hooks.installation import HOOK_IDS


def check_hooks(repo: Repository) -> list[Diagnosis]:
    config, checks = precommit_checks.read_config(repo)
    callers = _Callers(repo, config)
    if any(map(old_scripts.found_in, callers.folders)):
        message = "The hook scripts are of an older release, and can hide other tools' hooks."
        return [*checks, Diagnosis("old-scripts", "warning", message, install_command())]
    found = {hook: callers.check(hook) for hook in HOOK_IDS}
    if not any(found.values()):
        return [*checks, _nothing_runs(callers.folders[-1].path)]
    for hook, own in found.items():
        # One of the three may have been left out on purpose.
        missing = Diagnosis(hook, "warning", f"Nothing runs the {hook} check.", install_command())
        checks += own or [missing]
    return [*checks, *precommit_checks.check_config(repo, config), *_check_forwarding(repo)]


def is_set_up(repo: Repository) -> bool:
    return any(check.status == "ok" for check in check_hooks(repo))


def check_global_hooks() -> list[Diagnosis]:
    if reason := config_hooks.too_old_for_global():
        return [
            Diagnosis("git-version", "error", reason, "Update git, or install in each repository.")
        ]
    ours = list(filter(config_hooks.is_ours, user_config.hooks()))
    checks = [_check_configured(hook, config_hooks.global_runner()) for hook in ours]
    if len(ours) < len(HOOK_IDS):
        message = "The hooks are not in your global git config."
        checks.append(Diagnosis("not-installed", "error", message, install_command("--global")))
    return checks


def _nothing_runs(folder: Path) -> Diagnosis:
    if folder.exists() and not folder.is_dir():
        message = f"core.hooksPath is {folder}, which is no folder, so git runs no hook files."
        fix = "Unset it where this shows it: git config --show-origin core.hooksPath"
        return Diagnosis("hooks-path", "error", message, fix)
    message = "The hooks are not installed in this repository."
    return Diagnosis("not-installed", "error", message, install_command())


class _Callers:
    """The ways by which git can come to run a check of ours in one repository."""

    def __init__(self, repo: Repository, config: Config) -> None:
        self.repo, self.config = repo, config
        self.configured = hook_setup.configured_hooks(repo)
        self.runs_configured = hook_setup.runs_configured_hooks()
        # The two differ only while we forward, and then the hooks of both run.
        paths = dict.fromkeys([hook_setup.active_folder(repo), forwarding.users_folder(repo)])
        self.folders = [native.hook_folder(repo, path) for path in paths]

    def check(self, hook: str) -> list[Diagnosis]:
        installed = list(self._installed(hook))
        if working := _working(installed):
            return [working[0], *precommit_checks.check_framework(self.repo, hook)]
        others = [*precommit_checks.check_stage(self.repo, self.config, hook), *self._calls(hook)]
        working = _working(others)
        if len(working) > 1:
            message = " ".join([f"{hook} runs twice.", *(check.message for check in working)])
            return [working[0], Diagnosis("runs-twice", "warning", message, install_command())]
        if working:
            return working + [check for check in others if check.status == "warning"]
        if installed:
            return installed[:1]
        return others or list(self._remains(hook))

    def _installed(self, hook: str) -> Iterator[Diagnosis]:
        """What `install` wrote. It runs first, and any other caller then stands back."""
        own_runner = native.runner_of(self.repo)
        for entry in filter(config_hooks.is_ours, self.configured):
            if entry.event == hook and self.runs_configured:
                runner: Path | None = own_runner
                if entry.scope == "global":
                    runner = config_hooks.global_runner()
                yield _check_configured(entry, runner)
            elif entry.event == hook and entry.scope == "local":
                message = f"This git is too old to run the {hook} hook from its config."
                yield Diagnosis(hook, "error", message, install_command())
        for folder in self.folders:
            script = folder.path / hook
            holder = folder.holder(hook)
            if holder and RUNNER in ours_in(text_of(holder)):
                stuck = check_scripts(hook, holder, script)
                yield stuck or _check_runner(hook, folder.runner, holder)
            elif lefthook.runs_us(self.repo, script):
                yield check_scripts(hook, script) or _check_runner(hook, own_runner, script)

    def _calls(self, hook: str) -> Iterator[Diagnosis]:
        """The lines that the user wrote: in git's config, a hook file, husky's or lefthook's."""
        for entry in self.configured:
            if self.runs_configured and entry.event == hook and _calls_us(entry.command, hook):
                place = f"hook.{entry.name}.command"
                yield _check_switch(entry) or _check_call(hook, place, entry.command)
        root, folder = Path(self.repo.root), self.folders[-1]
        script, husky = folder.path / hook, root / ".husky"
        lefthooks = [*sorted(root.glob(f".lefthook*/{hook}/*")), *sorted(root.glob("*lefthook*.*"))]
        # Each file, with the command that is still needed for git to reach it.
        needs = dict.fromkeys(folder.reached(hook), "")
        needs[husky / hook] = "npx husky"
        if folder.path.is_relative_to(husky.resolve()):
            needs[husky / hook] = ""
        needs |= dict.fromkeys(lefthooks, "lefthook install")
        if lefthook.is_lefthooks(script):
            needs |= dict.fromkeys(lefthooks, "")
        for path, fix in needs.items():
            text = without_ours(text_of(path))
            if _calls_us(text, hook) and fix:
                yield Diagnosis(
                    hook, "error", f"{path} calls vibe-hooks, but git does not run it.", fix
                )
            elif _calls_us(text, hook):
                yield check_scripts(hook, script) or _check_call(hook, str(path), text)

    def _remains(self, hook: str) -> Iterator[Diagnosis]:
        """A hook that was installed once, and that git no longer reaches."""
        active, forwards = self.folders[0].path, forwarding.folder_of(self.repo).resolve()
        default = Path(self.repo.common_dir, "hooks").resolve()
        if active != forwards and HookFolder(forwards).holder(hook):
            message = f"Git no longer looks in {forwards}. Was the repository moved?"
        elif active != default and HookFolder(default).holder(hook):
            message = f"Our {hook} hook is in {default}, but core.hooksPath sends git to {active}."
        elif native.runner_of(self.repo).exists() or any(
            map(holds_us, self.folders[0].files_for(hook))
        ):
            message = f"Our {hook} hook was replaced or removed."
        else:
            return
        yield Diagnosis(hook, "error", message, install_command())


def _working(checks: list[Diagnosis]) -> list[Diagnosis]:
    return [check for check in checks if check.status == "ok"]


def _check_configured(hook: ConfiguredHook, runner: Path | None) -> Diagnosis:
    flags = ""
    if hook.scope == "global":
        flags = "--global"
    place = f"git's {hook.scope} config"
    return _check_switch(hook) or _check_runner(hook.event, runner, place, flags)


def _check_switch(hook: ConfiguredHook) -> Diagnosis | None:
    if hook.switch is None:
        return None
    message = f"{hook.switch} turns the {hook.event} hook off."
    return Diagnosis(hook.event, "error", message, f"git config {hook.switch} true")


def _check_runner(hook: str, runner: Path | None, place: Path | str, flags: str = "") -> Diagnosis:
    if runner and can_start_us(runner):
        return Diagnosis(hook, "ok", f"{hook} runs from {place}.")
    message = f"{runner} is gone, or the Python environment that it names."
    return Diagnosis(hook, "error", message, install_command(flags))


def _calls_us(text: str, hook: str) -> bool:
    return bool(re.search(rf"(?m)^[^#\n]*vibe[-_]hooks(\.exe)?['\"]? hook {hook}", text))


def _check_call(hook: str, place: str, text: str) -> Diagnosis:
    if re.search(rf"(?<![/\\])vibe-hooks hook {hook}", text) and not shutil.which("vibe-hooks"):
        message = f"{place} calls vibe-hooks, which is not on PATH."
        return Diagnosis(hook, "error", message, install_command())
    return Diagnosis(hook, "ok", f"{hook} runs from {place}.")


def _check_forwarding(repo: Repository) -> Iterator[Diagnosis]:
    if not forwarding.is_active(repo):
        return
    if native.hook_folder(repo, forwarding.users_folder(repo)).is_ours_to_change():
        message = "We still set core.hooksPath, needlessly, and pre-commit refuses that."
        yield Diagnosis("hooks-path", "warning", message, install_command())
