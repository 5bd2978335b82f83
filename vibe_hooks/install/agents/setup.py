"""`install`, `uninstall` and `doctor` for any agent."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from vibe_hooks.adapters.catalog import AGENTS, setup_of
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import refuse_hidden
from vibe_hooks.install import launcher
from vibe_hooks.install.agents import section, templates
from vibe_hooks.install.agents.hook_files import Hooks, take_out
from vibe_hooks.install.diagnosis import Diagnosis
from vibe_hooks.install.user_file import mentions_us
from vibe_hooks.installation import own_command
from vibe_hooks.text import listed

OTHER = "other"
NAMES = (*AGENTS, OTHER)


def install(repo: Repository, agent: str) -> list[str]:
    """Nothing is written unless every file can be read."""
    if agent == OTHER:
        return section.install(repo)
    files, passed_over = _read(repo, agent)
    shipped = templates.templates_of(repo, agent)
    refuse_hidden(repo, [each.name for each in shipped])
    done = [f"Added the hooks to {path}." for path, hooks in files.items() if hooks.install()]
    done += templates.write(repo, shipped) + launcher.install(repo)
    return done + templates.kept(repo, shipped) + passed_over if done else []


def _read(repo: Repository, agent: str) -> tuple[dict[str, Hooks], list[str]]:
    """Its files of hooks, and why any is passed over: a personal one is often a link elsewhere."""
    files, passed_over = {}, []
    for each in setup_of(agent).files:
        try:
            files[each.path] = Hooks(repo, each)
        except VibeError as error:
            if not each.is_personal:
                raise
            passed_over.append(f"Left out {each.path}: {error}")
    return files, passed_over


def add_research_roles(repo: Repository) -> list[str]:
    """For the agents that are set up already, when research begins."""
    shipped = [each for agent in installed(repo) for each in templates.templates_of(repo, agent)]
    return templates.write(repo, [each for each in shipped if each.is_for_research])


def next_steps(repo: Repository, agent: str) -> list[str]:
    """What is left to the user, and what cannot be done at all."""
    if agent == OTHER:
        return [section.LIMIT]
    setup = setup_of(agent)
    try:
        steps = [f"{each.message} {each.fix}" for each in setup.obstacles(repo.root)]
    except VibeError as error:
        steps = [str(error)]
    return [*steps, setup.limit] if setup.limit else steps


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
                templates.remove_empty_folders(Path(repo.root, file.path).parent)
    if agent in (OTHER, None):
        done += section.uninstall(repo, whoever_added=is_named)
    return done


def installed(repo: Repository) -> dict[str, str]:
    """Each agent that is set up here, and a file that calls us."""
    found = {}
    for agent in AGENTS:
        with contextlib.suppress(VibeError):
            if paths := _calling_us(repo, agent):
                found[agent] = paths[0]
    return found


def _calling_us(repo: Repository, agent: str) -> list[str]:
    """A client without a file of hooks calls us from a plugin among its templates."""
    files = setup_of(agent).files
    if not files and os.path.isdir(os.path.join(repo.root, f".{agent}")):
        return [each.name for each in templates.templates_of(repo, agent) if each.path.is_file()]
    return [f.path for f in files if mentions_us(repo.root, f.path) and Hooks(repo, f).hooked()]


def diagnose(repo: Repository) -> Iterator[Diagnosis]:
    for agent in AGENTS:
        try:
            if paths := _calling_us(repo, agent):
                yield _check(repo, agent, paths[0])
        except VibeError as error:
            yield Diagnosis(agent, "error", str(error), "Correct that file.")


def _check(repo: Repository, agent: str, path: str) -> Diagnosis:
    setup, again = setup_of(agent), f"{own_command()} install --agent {agent}"
    for obstacle in setup.obstacles(repo.root):
        return Diagnosis(agent, "error", obstacle.message, obstacle.fix)
    if not launcher.works(repo):
        return Diagnosis(agent, "error", f"{setup.title}'s hooks cannot find vibe-hooks.", again)
    files, passed_over = _read(repo, agent)
    for name, hooks in files.items():
        if events := hooks.outdated():
            message = f"{name} lacks this release's hooks for {listed(events, 3)}."
            return Diagnosis(agent, "warning", message, again)
    if passed_over:
        return Diagnosis(agent, "warning", passed_over[0], again)
    due = templates.due(repo, templates.templates_of(repo, agent))
    if missing := [each.name for each in due if not os.path.lexists(each.path)]:
        return Diagnosis(agent, "warning", f"{setup.title} lacks {listed(missing, 3)}.", again)
    return Diagnosis(agent, "ok", f"{setup.title}'s hooks run from {path}. {setup.limit}".strip())
