"""What a path is to a research project, by its name alone and without the research readers."""

from __future__ import annotations

import os

from vibe_hooks.disk import is_below
from vibe_hooks.research import layout
from vibe_hooks.research.layout import LEDGER_NAMES, loosely

REVIEWS_FOLDER = "05-reviewer2"


def parts_of(path: str) -> list[str]:
    return loosely(path).replace("\\", "/").split("/")


def in_project(path: str) -> list[str] | None:
    """The path's parts below its research folder, in lower case; None if it is in none."""
    parts = parts_of(path)
    if layout.FOLDER not in parts:
        return None
    return parts[parts.index(layout.FOLDER) + 1 :]


def is_ledger(path: str) -> bool:
    *folders, name = in_project(path) or [""]
    return name in LEDGER_NAMES and [folder[:3] for folder in folders] in ([], ["rq-"])


def bears_on_claims(path: str) -> bool:
    others = [loosely(layout.SEEDS)], [loosely(layout.REGISTER)]
    return is_ledger(path) or in_project(path) in others


def is_standard(path: str) -> bool:
    """Whether it decides what the checks accept: a schema, or the thresholds."""
    first, *_ = in_project(path) or [""]
    return first == "schemas" or first.rpartition(".")[0] == "domain-config"


def child_named(folder: str, *names: str) -> str | None:
    """The path of an entry of `folder` that has one of these names, however it is spelled."""
    try:
        found = sorted(each for each in os.listdir(folder) if loosely(each) in names)
    except (OSError, ValueError):
        return None
    if not found:
        return None
    return os.path.join(folder, found[0])


def ledger_in(project: str) -> str | None:
    return child_named(project, *LEDGER_NAMES)


def nearest_project(folder: str, top: str) -> str | None:
    """The research folder that `folder` is in, or the nearest one above it, up to `top`."""
    while is_below(folder, top):
        found = child_named(folder, layout.FOLDER)
        if found and os.path.isdir(found):
            return found
        if folder == top:
            break
        folder = os.path.dirname(folder)
    return None
