"""For each git hook: what runs our check, or why nothing does."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.git.repository import Repository
from vibe_hooks.install import forwarding, native, precommit, precommit_checks
from vibe_hooks.install.checks import Check
from vibe_hooks.install.precommit_config import Config
from vibe_hooks.install.scripts import HOOK_IDS, can_start_us, is_ours, is_pre_commits, text_of
from vibe_hooks.installation import own_command
from vibe_hooks.text import shell_word


def check_hooks(repo: Repository) -> list[Check]:
    folder = native.active_folder(repo)
    if folder.exists() and not folder.is_dir():
        message = f"core.hooksPath is {folder}, which is no folder, so git runs no hooks."
        fix = "Unset it where this shows it: git config --show-origin core.hooksPath"
        return [Check("hooks-path", "error", message, fix)]
    config, checks = precommit_checks.read_config(repo)
    found = {hook: list(_check_hook(repo, config, folder, hook)) for hook in HOOK_IDS}
    if not any(found.values()):
        message = "The hooks are not installed in this repository."
        return [*checks, Check("not-installed", "error", message, _install())]
    for hook, own in found.items():
        # One of the three may have been left out on purpose.
        checks += own or [Check(hook, "warning", f"Nothing runs the {hook} check.", _install())]
    return checks + list(precommit_checks.check_config(repo, config)) + _check_forwarding(repo)


def is_set_up(repo: Repository) -> bool:
    return any(check.status == "ok" for check in check_hooks(repo))


def _install() -> str:
    return f"{own_command()} install"


def _check_hook(repo: Repository, config: Config, folder: Path, hook: str) -> Iterator[Check]:
    script, stages = native.slot(folder, hook), precommit.installed_stages(repo)
    framework = hook in stages and bool(config.entries_for(hook))
    # Behind pre-commit's script, ours leaves to pre-commit what the config asks of it.
    in_front = is_ours(script) and not (framework and script.suffix == ".legacy")
    callers = _callers(repo, folder, hook)
    if in_front:
        yield _check_script(folder, script, hook)
        beside = framework and not is_pre_commits(native.users_folder(repo) / hook)
        if beside:
            message = f"The {hook} check runs twice: natively, and through prek."
            yield Check("runs-twice", "warning", message, f"{_install()} --pre-commit")
    elif config.entries_for(hook):
        yield from precommit_checks.check_stage(repo, config, hook, stages.get(hook))
    elif callers:
        yield _check_caller(folder, hook, callers[0])
    else:
        yield from _check_remains(repo, folder, hook)


def _check_script(folder: Path, script: Path, hook: str) -> Check:
    stuck = next((path for path in (folder / hook, script) if not os.access(path, os.X_OK)), None)
    if stuck:
        message = f"Git ignores {stuck}, as it is not executable."
        return Check(hook, "error", message, f"chmod +x {shell_word(str(stuck))}")
    if not can_start_us(script):
        message = f"The Python environment that {script} names is gone."
        return Check(hook, "error", message, _install())
    return Check(hook, "ok", f"{hook} runs from {script}.")


def _callers(repo: Repository, folder: Path, hook: str) -> list[Path]:
    """The files of the user's, of husky's or of lefthook's that call this hook of ours."""
    root = Path(repo.root)
    files = [
        folder / hook,
        root / ".husky" / hook,
        *sorted(root.glob(f".lefthook*/{hook}/*")),
        *sorted(root.glob("*lefthook*.*")),
    ]
    call = re.compile(rf"vibe[-_]hooks['\"]? hook {hook}")
    lines = {path: text_of(path).splitlines() for path in files}
    return [path for path in files if any(call.search(x.partition("#")[0]) for x in lines[path])]


def _check_caller(folder: Path, hook: str, caller: Path) -> Check:
    script = folder / hook
    if caller == script:
        started, fix = True, f"chmod +x {shell_word(str(script))}"
    elif caller.parent.name == ".husky":
        started, fix = folder.is_relative_to(caller.parent.resolve()), "npx husky"
    else:
        started, fix = "lefthook" in text_of(script), "lefthook install"
    if not started or not os.access(script, os.X_OK):
        return Check(hook, "error", f"{caller} calls vibe-hooks, but git does not run it.", fix)
    by_name = re.search(rf"(?<![/\\])vibe-hooks hook {hook}", text_of(caller))
    if by_name and not shutil.which("vibe-hooks"):
        message = f"{caller} calls vibe-hooks, which is not on PATH."
        return Check(hook, "error", message, _install())
    return Check(hook, "ok", f"{hook} runs from {caller}.")


def _check_remains(repo: Repository, folder: Path, hook: str) -> Iterator[Check]:
    """A hook that was installed once, and that git no longer reaches."""
    default = Path(repo.common_dir, "hooks").resolve()
    others = [other for other in (default, forwarding.folder_of(repo).resolve()) if other != folder]
    stranded = next((other for other in others if is_ours(native.slot(other, hook))), None)
    if stranded:
        message = f"Our {hook} hook is in {stranded}, but core.hooksPath sends git to {folder}."
        if stranded != default:
            message = f"Git no longer looks in {stranded}. Was the repository moved?"
        yield Check(hook, "error", message, _install())
    elif any(is_ours(native.slot(folder, name)) for name in set(HOOK_IDS) - {"pre-push"}) or any(
        is_ours(folder / f"{hook}{ending}") for ending in (".old", ".legacy")
    ):
        yield Check(hook, "error", f"Our {hook} hook was replaced or removed.", _install())


def _check_forwarding(repo: Repository) -> list[Check]:
    folder = forwarding.folder_of(repo)
    if native.active_folder(repo) != folder.resolve() or forwarding.is_current(repo):
        return []
    message = f"The hooks in {native.users_folder(repo)} do not all run: they changed or moved."
    return [Check("hooks-path", "error", message, _install())]
