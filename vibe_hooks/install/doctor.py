"""Everything that can keep vibe-hooks silent in a repository, each cause with its fix."""

import os
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.errors import VibeError
from vibe_hooks.git.hook_setup import is_ignored
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import hidden_files
from vibe_hooks.install.agents import checks as agents
from vibe_hooks.install.diagnosis import Diagnosis
from vibe_hooks.install.hook_checks import check_global_hooks, check_hooks
from vibe_hooks.installation import HOOK_IDS, is_switched_off, own_command
from vibe_hooks.settings import CONFIG_FILE, read_settings, settings_file
from vibe_hooks.store.derived import FOLDER
from vibe_hooks.store.folders import state_dir
from vibe_hooks.store.kept_files import UNFINISHED, KeptFiles
from vibe_hooks.text import shell_word

_NPM_FILES = (
    "sessions.json",
    "session.json",
    "active-session.json",
    "timeline.json",
    "commits.ndjson",
    "calibration.json",
)
_TO_PYPROJECT = "Keep the settings under [tool.vibe-hooks] in pyproject.toml."


def diagnose(repo: Repository) -> list[Diagnosis]:
    return [
        *check_hooks(repo),
        *_check_environment(),
        *_check_repository(repo),
        *_check_settings(repo),
        *_check_storage(repo),
        *_check_kept_files(repo),
        *_check_npm_tool(repo),
        *agents.diagnose(repo),
    ]


def diagnose_globally() -> list[Diagnosis]:
    return [*check_global_hooks(), *_check_environment()]


def _check_environment() -> Iterator[Diagnosis]:
    if is_switched_off():
        message = f"VIBE_HOOKS={os.environ['VIBE_HOOKS']} turns every hook off."
        yield Diagnosis("switched-off", "error", message, "unset VIBE_HOOKS")
    skipped = {name.strip() for name in os.environ.get("SKIP", "").split(",")}
    if ours := sorted(skipped & set(HOOK_IDS.values())):
        yield Diagnosis("skipped", "error", f"SKIP turns off {', '.join(ours)}.", "unset SKIP")


def _check_repository(repo: Repository) -> Iterator[Diagnosis]:
    if not repo.own_email():
        message = "Git does not know your address, so no commit counts as yours."
        yield Diagnosis("identity", "warning", message, "git config --global user.email ADDRESS")
    if repo.is_rebasing():
        message = "A rebase is under way. The commit hooks are silent until it ends."
        yield Diagnosis("rebase", "warning", message, "git rebase --continue")
    if repo.shallow_boundary():
        message = "This is a shallow clone, so reports see only a part of the history."
        yield Diagnosis("shallow", "warning", message, "git fetch --unshallow")


def _check_settings(repo: Repository) -> Iterator[Diagnosis]:
    name = settings_file(repo.root)
    if hidden_files(repo, CONFIG_FILE):
        name = CONFIG_FILE
    try:
        problems = read_settings(repo.root)[1]
    except VibeError as error:
        yield Diagnosis("settings", "error", str(error), f"Replace {name} with a real file.")
        return
    for problem in problems:
        message = str(problem).removesuffix(problem.fix).strip()
        yield Diagnosis("settings", "error", message, problem.fix)
    if not problems:
        yield Diagnosis("settings", "ok", f"Settings come from {name or 'the defaults'}.")


def _check_storage(repo: Repository) -> Iterator[Diagnosis]:
    for folder in (Path(repo.root, FOLDER), Path(state_dir(repo))):
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if nearest.resolve() != nearest:
            message = f"A link leads to {folder}, so the cache is not kept and commits are slower."
            yield Diagnosis("storage", "warning", message, "Replace the link with a real folder.")
        elif not nearest.is_dir():
            yield Diagnosis("storage", "error", f"{nearest} is not a folder.", "Move it away.")
        elif not os.access(nearest, os.W_OK):
            fix = f"chmod -R u+w {shell_word(str(nearest))}"
            yield Diagnosis("storage", "error", f"{nearest} cannot be written.", fix)


def _check_kept_files(repo: Repository) -> Iterator[Diagnosis]:
    for kept in KeptFiles.of(repo).sets():
        if kept.details.get(UNFINISHED):
            message = f"`{kept.action}` is running or was cut short, and your files are not back."
            yield Diagnosis("kept-files", "warning", message, f"{own_command()} restore {kept.id}")


def _check_npm_tool(repo: Repository) -> Iterator[Diagnosis]:
    """The npm package vibe-check keeps its files in `.vibe-check/` too."""
    folder = Path(repo.root, CONFIG_FILE).parent
    its_ignore_file = (folder / ".gitignore").is_file() and is_ignored(repo, CONFIG_FILE)
    if not its_ignore_file and not any((folder / name).exists() for name in _NPM_FILES):
        return
    message = (
        "The npm tool vibe-check also uses .vibe-check/; we leave its files alone. "
        f"Its .gitignore makes `git add` refuse {CONFIG_FILE}, "
        "and `vibe-check cache clear --force` deletes that file."
    )
    if settings_file(repo.root) == CONFIG_FILE:
        yield Diagnosis("npm-vibe-check", "warning", message, _TO_PYPROJECT)
    else:
        yield Diagnosis("npm-vibe-check", "ok", message, _TO_PYPROJECT)
