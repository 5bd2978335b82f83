"""Settings: `.vibe-check/config.toml`, else `[tool.vibe-hooks]` in `pyproject.toml`.

A section is a class, and its attributes are the keys with their defaults.
"""

from __future__ import annotations

import os

from vibe_hooks.errors import InputError
from vibe_hooks.git.sparse import hidden_content
from vibe_hooks.inputs.text import MEGABYTE, decode_in_hook, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CONFIG_FILE = ".vibe-check/config.toml"


class SpiralSettings:
    """`[spiral]`: when attempts make a spiral, and in which files."""

    attempts: int = 3
    window_minutes: int = 60
    min_share: float = 0.25
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


class CheckpointSettings:
    """`[checkpoints]`: the copies that are kept of an agent's attempts."""

    enabled: bool = True
    days: int = 7
    max_megabytes: int = 10
    total_megabytes: int = 200


class PushSettings:
    """`[push]`: what stops a push."""

    strict: bool = False
    skip_gates: tuple[str, ...] = ()
    stop_on_spiral: bool = False
    min_score: float = 0.0

    @property
    def has_limits(self) -> bool:
        return self.stop_on_spiral or self.min_score > 0


class ClaimSettings:
    """`[claims]`: the ledger's rules."""

    skip_rules: tuple[str, ...] = ()


class SessionSettings:
    """`[session]`: the level's trailer, and the A/B test."""

    trailer: bool = False
    ab_test: bool = False


class LearningSettings:
    """`[learnings]`: where they come from."""

    across_repositories: bool = True
    share_errors: bool = False


class Settings:
    """Every section, with its defaults."""

    def __init__(self) -> None:
        self.spiral = SpiralSettings()
        self.checkpoints = CheckpointSettings()
        self.push = PushSettings()
        self.claims = ClaimSettings()
        self.session = SessionSettings()
        self.learnings = LearningSettings()


_RANGES = {
    "attempts": (2, 100),
    "window_minutes": (1, 1440),
    "min_share": (0, 1),
    "min_score": (0, 1),
    "days": (1, 365),
    "max_megabytes": (1, 1000),
    "total_megabytes": (1, 100_000),
}


def settings_file(root: str) -> str | None:
    """The file that holds this work tree's settings, if any."""
    if os.path.isfile(os.path.join(root, CONFIG_FILE)):
        return CONFIG_FILE
    try:
        path = os.path.join(root, "pyproject.toml")
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            content = file.read(MEGABYTE)
    except OSError:
        return None
    # Most projects have no table of ours, and loading a TOML parser would slow their commits.
    squeezed = content.translate(None, b"\0\"' \t").replace(b"vibe_hooks", b"vibe-hooks")
    marks = (b"tool.vibe-hooks", b"\nvibe-hooks.", b"\nvibe-hooks={")
    if any(mark in squeezed for mark in marks):
        return "pyproject.toml"
    return None


def load_settings(root: str) -> Settings:
    """Raise `InputError` on the first thing that is wrong."""
    settings, problems = read_settings(root)
    if problems:
        raise problems[0]
    return settings


def read_settings(
    root: str, parse: Callable[[str, str], dict[str, object]] | None = None
) -> tuple[Settings, list[InputError]]:
    """What can be used, with defaults for the rest, and what is wrong. For hooks."""
    settings = Settings()
    name, content = _source(root)
    if name is None:
        return settings, []
    try:
        if content is None:
            content = read_bytes(os.path.join(root, name), name, MEGABYTE)
        text = decode_in_hook(content, name)
        table = (parse or parse_table)(text, name)
    except InputError as error:
        return settings, [error]
    problems = []
    for key, value in _flatten(table).items():
        wrong = _assign(settings, key, value)
        if wrong:
            problems.append(InputError(name, _line_of(text, key), *wrong))
    return settings, problems


def _source(root: str) -> tuple[str | None, bytes | None]:
    """The settings' file and, if a sparse checkout keeps it off the disk, its content."""
    on_disk = settings_file(root)
    for name in (CONFIG_FILE, "pyproject.toml"):
        if name == on_disk:
            return name, None
        hidden = hidden_content(root, name)
        if hidden is not None:
            return name, hidden
    return None, None


def parse_table(text: str, name: str) -> dict[str, object]:
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem, _, place = str(error).partition(" (at line ")
        line = None
        if place:
            line = int(place.partition(",")[0])
        raise InputError(name, line, f"not valid TOML ({problem})", "Correct it.") from None
    tool = document.get("tool")
    if isinstance(tool, dict):
        ours = tool.get("vibe-hooks", tool.get("vibe_hooks"))
        if isinstance(ours, dict):
            return ours
    if name == CONFIG_FILE:
        return document
    return {}


def _flatten(table: dict[str, object]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for section, value in table.items():
        if isinstance(value, dict):
            flat.update({f"{section}.{key}": item for key, item in value.items()})
        else:
            flat[section] = value
    return flat


def _assign(settings: Settings, key: str, value: object) -> tuple[str, str] | None:
    """Set one key, or return the problem and its fix."""
    sections = vars(settings)
    known: list[str] = []
    for section, values in sections.items():
        known += [f"{section}.{name}" for name in type(values).__annotations__]
    dotted = key.lower().replace("-", "_")
    if dotted not in known:
        return f"unknown setting {key}", _suggestion(dotted, known)
    section, _, name = dotted.partition(".")
    default = getattr(type(sections[section]), name)
    if isinstance(default, tuple) and isinstance(value, list):
        value = tuple(value)
    elif isinstance(default, tuple):
        value = (value,)
    if wanted := _wanted_instead(name, value, default):
        return f"{key} has an unusable value", f"Give it {wanted}."
    setattr(sections[section], name, value)
    return None


def _suggestion(key: str, known: list[str]) -> str:
    import difflib

    if close := difflib.get_close_matches(key, known, 1, 0.5):
        return f"Did you mean {close[0]}?"
    return f"The settings are {', '.join(known)}."


def _wanted_instead(name: str, value: object, default: object) -> str | None:
    """None if the value will do."""
    if isinstance(value, tuple):
        if all(isinstance(item, str) for item in value):
            return None
        return "a list of strings"
    if isinstance(default, bool):
        if isinstance(value, bool):
            return None
        return "true or false, without quotes"
    low, high = _RANGES[name]
    is_in_range = isinstance(value, int | float) and low <= value <= high
    if is_in_range and type(value) in (int, type(default)):
        return None
    if isinstance(default, int):
        return f"a whole number from {low} to {high}"
    return f"a number from {low} to {high}"


def _line_of(text: str, key: str) -> int | None:
    """In pyproject.toml, other tools may have a key of the same name above ours."""
    name = key.rpartition(".")[2]
    is_ours = "tool.vibe" not in text
    for number, line in enumerate(text.split("\n"), 1):
        is_ours = is_ours or "tool.vibe" in line
        left = line.partition("=")[0].strip(" \t\"'")
        if is_ours and left.rpartition(".")[2] == name:
            return number
    return None
