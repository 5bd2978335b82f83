"""What the `research` commands share: finding the project, and JSON for checks."""

import os
from collections.abc import Sequence
from typing import Any

import click

from vibe_hooks.cli.common import option_set
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.text import read_text
from vibe_hooks.research.checks import Check
from vibe_hooks.research.files.state import read_state
from vibe_hooks.research.files.tree_forms import read_tree
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, current_project, find_projects, work_tree_at
from vibe_hooks.research.schemas.domain import DomainConfig, parse_domain_config

config_option = click.option("--config", metavar="FILE", help="Use this domain-config.yaml.")
# These two sets give the arguments of `open_notebook`.
project_options = option_set(
    click.argument("path", required=False),
    click.option("--project", metavar="PATH", help="The research folder, or one that holds it."),
    config_option,
)
tree_options = option_set(
    click.option("--tree", metavar="FILE", help="Read this TREE-STATE.json."),
    click.option("--state", metavar="FILE", help="Read this STATE.md."),
)


def open_notebook(
    path: str | None = None,
    project: str | None = None,
    config: str | None = None,
    tree: str | None = None,
    state: str | None = None,
) -> Notebook:
    """A tree or state that is named needs no project around it."""
    folder = project or path
    if folder and os.path.isfile(folder):
        if folder.lower().endswith(".json"):
            tree = folder
        else:
            state = folder
        folder = None
    given: dict[str, Any] = {}
    if config:
        given["config"] = domain_config(config)
    if tree:
        given["tree"] = read_tree(read_text(tree), tree)
    if state:
        given["state"] = read_state(read_text(state), state)
    named = tree or state
    if named and not folder:
        return Notebook(nearest_project(os.path.dirname(named) or "."), **given)
    return Notebook(_project_at(folder), **given)


def _project_at(folder: str | None) -> Project:
    if folder and not os.path.isdir(folder):
        raise InputError(folder, None, "no such folder", "Check the path.")
    if folder and any(name.lower() == "state.md" for name in os.listdir(folder)):
        return Project(*work_tree_at(folder))  # a research folder by any name
    return current_project(folder or ".")


def nearest_project(folder: str = ".") -> Project:
    """Like `current_project`, but where there is none, an empty one at the top."""
    tree, _ = work_tree_at(folder)
    # Outside a repository, what lies below is someone else's, and may take long to search.
    if tree.repo:
        found = bool(find_projects(tree))
    else:
        found = FOLDER in map(str.lower, os.listdir(tree.root))
    if found:
        return current_project(folder)
    return Project(tree, FOLDER)


def domain_config(path: str | None) -> DomainConfig:
    """The named file, else the project's, else the defaults."""
    if path:
        return parse_domain_config(read_text(path), path)
    return Notebook(nearest_project()).config


def checks_json(checks: Sequence[Check]) -> dict[str, Any]:
    """A check that could not run stands apart, so that no reader takes it for a pass."""
    return {
        "checks": [
            {
                "check": c.name,
                "passed": c.passed,
                "warning": c.warning,
                "detail": c.detail,
                "flagged": list(c.flagged),
            }
            for c in checks
            if c.passed is not None
        ],
        "not_checked": [{"check": c.name, "detail": c.detail} for c in checks if c.passed is None],
    }


def problems_json(problems: Sequence[InputError]) -> list[dict[str, Any]]:
    return [{"path": p.path, "line": p.line, "message": p.problem, "fix": p.fix} for p in problems]
