"""On an old git, keeps our place beside lefthook, which writes its hook files anew all the time.

Its personal config, which is not committed, gets one line that extends it with a file of ours.
"""

import json
import os
from pathlib import Path

from vibe_hooks.git import hook_setup
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import excludes
from vibe_hooks.install.native.hook_text import without_ours
from vibe_hooks.install.receipts import put
from vibe_hooks.install.scripts import FIND_OWN_RUNNER, runner_command, text_of
from vibe_hooks.install.sections import with_section, without_section
from vibe_hooks.installation import HOOK_IDS
from vibe_hooks.store.folders import state_dir

_MARKS = ("# vibe-hooks: begin", "# vibe-hooks: end")
_PERSONAL = ("lefthook-local.*", ".lefthook-local.*", ".config/lefthook-local.*")
# lefthook reads only one personal config, and prefers the usual name: a later one of the user's.
_NEW = ".lefthook-local.yml"


def is_lefthooks(path: Path) -> bool:
    return "call_lefthook" in text_of(path)


def _extension(repo: Repository) -> Path:
    return Path(state_dir(repo), "lefthook.yml")


def _personal_configs(root: Path) -> list[Path]:
    return [path for pattern in _PERSONAL for path in sorted(root.glob(pattern))]


def runs_us(repo: Repository, script: Path) -> bool:
    """Whether `script` is lefthook's, and its config leads to our check of that name."""
    configs = _personal_configs(Path(repo.root))
    extended = bool(configs) and _MARKS[0] in text_of(configs[0])
    return is_lefthooks(script) and extended and f'"{script.name}"' in text_of(_extension(repo))


def install(repo: Repository, folder: Path) -> list[str]:
    hooks = [hook for hook in HOOK_IDS if is_lefthooks(folder / hook)]
    root = Path(repo.root)
    config = [*_personal_configs(root), root / _NEW][0]
    if not hooks or not _can_extend(repo, config):
        return uninstall(repo)
    commands = {hook: {"commands": {HOOK_IDS[hook]: _command(hook)}} for hook in hooks}
    put(_extension(repo), json.dumps(commands, indent=2).encode())  # JSON is YAML too
    extension = Path(os.path.relpath(_extension(repo), root)).as_posix()
    old = text_of(config)
    new = with_section(old, _MARKS[0], f"extends: [{json.dumps(extension)}]", _MARKS[1])
    if new == old:
        return []
    if config.name == _NEW:
        excludes.add(repo, _NEW)
    put(config, os.fsencode(new))
    return [f"Had lefthook run the hooks too, through {config}."]


def _can_extend(repo: Repository, config: Path) -> bool:
    """Whether a line can be added at the end, and is then neither committed nor a second key."""
    text = without_ours(text_of(config))
    if config.suffix not in (".yml", ".yaml") or config.is_symlink():
        return False
    is_plain = not text.lstrip().startswith("{") and "\0" not in text and "\n..." not in text
    return is_plain and "extends" not in text and not hook_setup.is_tracked(repo, str(config))


def _command(hook: str) -> dict[str, object]:
    """lefthook skips a command that has no files, as in a push of another branch. So it has one."""
    arguments = {"post-commit": "", "prepare-commit-msg": "{0}", "pre-push": '"{1}"'}[hook]
    run = f"{runner_command(FIND_OWN_RUNNER, 'lefthook', hook)} {arguments} # {{files}}"
    return {"run": run, "files": "git rev-parse --git-path HEAD", "use_stdin": hook == "pre-push"}


def uninstall(repo: Repository) -> list[str]:
    done = []
    for root in hook_setup.work_trees(repo):
        for config in _personal_configs(root):
            old = text_of(config)
            new = without_section(old, *_MARKS)
            if new == old:
                continue
            if new or config.name != _NEW:
                put(config, os.fsencode(new))
            else:
                config.unlink()
            done.append(f"Took our line out of {config}.")
    put(_extension(repo), None)
    excludes.remove(repo, _NEW)
    return done
