"""Whether each agent that is set up here would really run our hooks."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator

from vibe_hooks.adapters.catalog import AGENTS, setup_of
from vibe_hooks.adapters.setups import Obstacle, Setup, Version
from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.install import launcher
from vibe_hooks.install.agents import section, templates
from vibe_hooks.install.agents.setup import OTHER, files_calling_us, read_hook_files
from vibe_hooks.install.diagnosis import Diagnosis, install_command
from vibe_hooks.text import listed

_PATIENCE_SECONDS = 20


def diagnose(repo: Repository) -> Iterator[Diagnosis]:
    for agent in AGENTS:
        try:
            if paths := files_calling_us(repo, agent):
                yield _check(repo, agent, paths[0])
        except InputError as error:
            yield Diagnosis(agent, "error", str(error).removesuffix(error.fix).strip(), error.fix)
        except VibeError as error:
            yield Diagnosis(agent, "error", str(error), "Correct that file.")


def next_steps(repo: Repository, agent: str) -> list[str]:
    """What is left to the user after `install`, and what cannot be done at all."""
    if agent == OTHER:
        return [section.LIMIT]
    setup = setup_of(agent)
    try:
        obstacles = _obstacles(repo, setup, _version_of(setup))
        steps = [f"{each.message} {each.fix}" for each in obstacles]
    except VibeError as error:
        steps = [str(error)]
    if setup.limit:
        steps.append(setup.limit)
    return steps


def _check(repo: Repository, agent: str, path: str) -> Diagnosis:
    """The first thing to mend, if there is any."""
    setup, again = setup_of(agent), install_command(f"--agent {agent}")
    files, passed_over = read_hook_files(repo, agent)
    if not launcher.works(repo):
        return Diagnosis(agent, "error", f"{setup.title}'s hooks cannot find vibe-hooks.", again)
    version = _version_of(setup)
    try:
        obstacles = _obstacles(repo, setup, version)
    except InputError as error:
        message = f"{setup.title}'s settings could not be checked. {error.path}: {error.problem}."
        return Diagnosis(agent, "warning", message, error.fix)
    if obstacles:
        return Diagnosis(agent, "error", obstacles[0].message, obstacles[0].fix)
    for name, hooks in files.items():
        if events := hooks.outdated():
            message = f"{name} lacks this release's hooks for {listed(events, 3)}."
            return Diagnosis(agent, "warning", message, again)
    if stale := templates.outdated(repo, templates.templates_of(repo, agent)):
        names = listed([each.name for each in stale], 3)
        return Diagnosis(agent, "warning", f"{setup.title} lacks this release's {names}.", again)
    if passed_over:
        message = " ".join(f"Left out {name}: {why}" for name, why in passed_over.items())
        return Diagnosis(agent, "warning", message, f"Mend that file, then run: {again}")
    if setup.program and version and version[0] > setup.program.newest_major:
        message = f"{setup.title} {version[0]} is newer than any that our hooks were run with."
        return Diagnosis(agent, "warning", message, "Update vibe-hooks.")
    return Diagnosis(agent, "ok", f"{setup.title}'s hooks run from {path}. {setup.limit}".strip())


def _version_of(setup: Setup) -> Version:
    """Empty if the client does not say, or is not on PATH, as one inside an editor."""
    if setup.program is None:
        return ()
    program = shutil.which(setup.program.name)
    if program is None or not os.path.isabs(program):  # Windows looks in the work tree too
        return ()
    try:
        done = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ()
    found = re.search(rb"(\d+)\.(\d+)\.(\d+)", done.stdout)
    if found is None or found[0] == b"0.0.0":  # which a build from source says
        return ()
    return tuple(map(int, found.groups()))


def _obstacles(repo: Repository, setup: Setup, version: Version) -> list[Obstacle]:
    obstacles = list(setup.obstacles(repo.root, version))
    if setup.program and version and version < setup.program.oldest:
        found, needed = (".".join(map(str, each)) for each in (version, setup.program.oldest))
        message = f"{setup.title} {found} {setup.program.when_older}."
        obstacles.insert(0, Obstacle(message, f"Update it to {needed} or newer."))
    return obstacles
