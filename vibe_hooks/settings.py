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
    return "pyproject.toml" if any(mark in squeezed for mark in marks) else None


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
    name, hidden = settings_file(root), None
    for candidate in (CONFIG_FILE, "pyproject.toml"):  # outside a sparse checkout they still hold
        if name == candidate or (hidden := hidden_content(root, candidate)) is not None:
            name = candidate
            break
    if name is None:
        return settings, []
    try:
        content = read_bytes(os.path.join(root, name), name, MEGABYTE) if hidden is None else hidden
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


def parse_table(text: str, name: str) -> dict[str, object]:
    import tomllib

    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        problem, _, place = str(error).partition(" (at line ")
        line = int(place.partition(",")[0]) if place else None
        raise InputError(name, line, f"not valid TOML ({problem})", "Correct it.") from None
    tool = document.get("tool")
    ours = tool.get("vibe-hooks", tool.get("vibe_hooks")) if isinstance(tool, dict) else None
    if isinstance(ours, dict):
        return ours
    return document if name == CONFIG_FILE else {}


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
    known = [f"{name}.{k}" for name, part in sections.items() for k in type(part).__annotations__]
    dotted = key.lower().replace("-", "_")
    if dotted not in known:
        import difflib

        close = difflib.get_close_matches(dotted, known, 1, 0.5)
        fix = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(known)}."
        return f"unknown setting {key}", fix
    section, _, name = dotted.partition(".")
    default = getattr(type(sections[section]), name)
    if isinstance(default, tuple):
        items = value if isinstance(value, list) else [value]
        fits, wanted = all(isinstance(item, str) for item in items), "a list of strings"
        value = tuple(items)
    elif isinstance(default, bool):
        fits, wanted = isinstance(value, bool), "true or false, without quotes"
    else:
        low, high = _RANGES[name]
        whole = isinstance(default, int)
        numeric = isinstance(value, int | float) and low <= value <= high
        fits = numeric and type(value) in (int, type(default))
        wanted = f"a {'whole ' if whole else ''}number from {low} to {high}"
    if not fits:
        return f"{key} has an unusable value", f"Give it {wanted}."
    setattr(sections[section], name, value)
    return None


def _line_of(text: str, key: str) -> int | None:
    name = key.rpartition(".")[2]
    lines = list(enumerate(text.split("\n"), 1))
    ours = next((number for number, line in lines if "tool.vibe" in line), 1)
    keys = ((number, line.partition("=")[0].strip(" \t\"'")) for number, line in lines[ours - 1 :])
    return next((number for number, left in keys if left.rpartition(".")[2] == name), None)
