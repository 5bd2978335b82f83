"""`install` and `uninstall` for any agent."""

import contextlib
import os
from pathlib import Path

from vibe_hooks.adapters.catalog import AGENTS, setup_of
from vibe_hooks.errors import VibeError
from vibe_hooks.git.hook_setup import is_tracked
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import refuse_hidden
from vibe_hooks.install import launcher
from vibe_hooks.install.agents import section, templates
from vibe_hooks.install.agents.hook_files import Hooks, take_out
from vibe_hooks.install.user_file import mentions_us

OTHER = "other"
NAMES = (*AGENTS, OTHER)


def install(repo: Repository, agent: str) -> list[str]:
    """Nothing is written unless every file can be read."""
    if agent == OTHER:
        return section.install(repo)
    done = _remove_placeholder(repo, f".{agent}")
    files, passed_over = read_hook_files(repo, agent)
    shipped = templates.templates_of(repo, agent)
    refuse_hidden(repo, [each.name for each in shipped])
    for path, hooks in files.items():
        if hooks.install():
            done.append(f"Added the hooks to {path}.")
    done += templates.write(repo, shipped) + launcher.install(repo)
    if done:
        done += templates.kept(repo, shipped)
        done += [f"Left out {path}: {error}" for path, error in passed_over.items()]
    return done


def _remove_placeholder(repo: Repository, folder: str) -> list[str]:
    """Codex's sandbox leaves an empty file where its folder of settings would be."""
    path = Path(repo.root, folder)
    if path.is_symlink() or not path.is_file() or path.stat().st_size or is_tracked(repo, folder):
        return []
    path.chmod(0o600)  # Windows deletes no read-only file
    path.unlink()
    return [f"Removed the empty file {folder}, to make a folder of that name."]


def read_hook_files(repo: Repository, agent: str) -> tuple[dict[str, Hooks], dict[str, VibeError]]:
    """The client's files of hooks, and why any personal one has to be passed over."""
    files, passed_over = {}, {}
    for each in setup_of(agent).files:
        try:
            hooks = Hooks(repo, each)
            hooks.check_form()
            files[each.path] = hooks
        except VibeError as error:
            if not each.is_personal:
                raise
            passed_over[each.path] = error
    return files, passed_over


def add_research_roles(repo: Repository) -> list[str]:
    """For the agents that are set up already, when research begins."""
    shipped = [each for agent in installed(repo) for each in templates.templates_of(repo, agent)]
    return templates.write(repo, [each for each in shipped if each.is_for_research])


def uninstall(repo: Repository, agent: str | None) -> list[str]:
    """An agent that is named goes whoever added it; the others, only if this clone did."""
    is_named = agent is not None
    done = []
    for name in AGENTS:
        if agent not in (name, None):
            continue
        if is_named:
            refuse_hidden(repo, [file.path for file in setup_of(name).files])
        with contextlib.suppress(VibeError):  # behind a link, we have written nothing
            shipped = templates.templates_of(repo, name)
            done += templates.remove(repo, shipped, whoever_added=is_named)
        for file in setup_of(name).files:
            if take_out(repo, file, whoever_added=is_named):
                done.append(f"Took the hooks out of {file.path}.")
                templates.remove_empty_folders(repo, file.path)
    if agent in (OTHER, None):
        done += section.uninstall(repo, whoever_added=is_named)
    return done


def installed(repo: Repository) -> dict[str, str]:
    """Each agent that is set up here, and a file that calls us."""
    found = {}
    for agent in AGENTS:
        with contextlib.suppress(VibeError):
            if paths := files_calling_us(repo, agent):
                found[agent] = paths[0]
    return found


def is_outdated(repo: Repository, agent: str) -> bool:
    """Whether `install` would write to its files. What cannot be read is left to `doctor`."""
    try:
        if any(hooks.outdated() for hooks in read_hook_files(repo, agent)[0].values()):
            return True
        return bool(templates.outdated(repo, templates.templates_of(repo, agent)))
    except VibeError:
        return False


def files_calling_us(repo: Repository, agent: str) -> list[str]:
    """A client without a file of hooks calls us from a plugin among its templates."""
    files = setup_of(agent).files
    if not files and os.path.isdir(os.path.join(repo.root, f".{agent}")):
        return [each.name for each in templates.templates_of(repo, agent) if each.path.is_file()]
    mentioning = [file for file in files if mentions_us(repo.root, file.path)]
    return [file.path for file in mentioning if Hooks(repo, file).hooked()]
