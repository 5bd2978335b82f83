"""What a command line and its output say of a run: its scripts, inputs, seeds and metrics."""

import os
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from vibe_hooks.disk import real_path
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import MEGABYTE, read_bytes, read_text
from vibe_hooks.research.runs.execution import work_files

_SCRIPT = re.compile(r"\.(?:py|r|rmd|qmd|jl|m|do|sh|bash|ps1|js|ts|ipynb|sql|smk|nf)$", re.I)
_FILE_NAME = re.compile(r"[\w./-]*\w\.[A-Za-z]\w*")
_SEEDS = re.compile(r"(?<!\S)-{0,2}(?:\w+[-_.])?(?:seeds?|random[-_]state)[= ](\d+(?:[, ]\d+)*)\b")
_PRINTED = re.compile(r"^([A-Za-z][\w .-]{0,40}?) ?[:=] *(-?\d*\.?\d+(?:e[-+]?\d+)?)\s*$", re.M)


def is_script(path: str) -> bool:
    return bool(_SCRIPT.search(path))


def from_top(root: str, path: str) -> str:
    """A path as the manifest gives it. It starts with `../` if it lies outside."""
    parent, name = os.path.split(os.path.abspath(path))
    return os.path.relpath(os.path.join(real_path(parent), name), root).replace(os.sep, "/")


def files_read(root: str, folder: str, argv: Sequence[str], declared: Sequence[str]) -> list[str]:
    """The declared files and folders, and the files that the command or its scripts name."""
    files = work_files(root)
    words = [*argv, *(word.partition("=")[2] for word in argv), *_FILE_NAME.findall(" ".join(argv))]
    named = {from_top(root, os.path.join(root, folder, word)) for word in words if word}
    found = named.intersection(files)
    for script in [path for path in found if is_script(path)]:
        found.update(_named_in(root, script, folder, files))
    for path in declared:
        inside = from_top(root, path)
        below = [file for file in files if file.startswith(f"{inside}/")]
        if not below and not os.path.isfile(path):
            raise InputError(path, None, "no such input", "Check the path.")
        found.update(below or [inside])
    return sorted(found)


def _named_in(root: str, script: str, folder: str, files: list[str]) -> set[str]:
    """A name is taken from where the command runs, from the script, or as a path's only ending."""
    try:
        source = read_bytes(os.path.join(root, script), limit=MEGABYTE).decode(errors="replace")
    except InputError:
        return set()
    by_name: dict[str, list[str]] = {}
    for file in files:
        by_name.setdefault(posixpath.basename(file), []).append(file)
    found: set[str] = set()
    for name in set(_FILE_NAME.findall(source)):
        ending = "/" + re.sub(r"^(\.*/)+", "", name)
        fitting = [f for f in by_name.get(posixpath.basename(name), []) if f"/{f}".endswith(ending)]
        starts = (folder, posixpath.dirname(script))
        exact = {posixpath.normpath(posixpath.join(start, name)) for start in starts}
        found.update(fitting if len(fitting) == 1 else exact.intersection(fitting))
    return found


def seeds_in(command: str) -> list[int]:
    """From `--seed 3`, `--seeds 1,2` or `random_state=3`."""
    return [int(seed) for seed in re.findall(r"\d+", " ".join(_SEEDS.findall(command)))]


def without_seeds(command: str) -> str:
    return " ".join(_SEEDS.sub("", command).split())


def metrics_of(outputs: Sequence[str], printed: str) -> dict[str, Any]:
    """From the JSON files that a run wrote, else from JSON or `name: number` lines that it printed.

    Of several files, `metrics.json` is taken, else each under its name.
    """
    files = [path for path in outputs if path.lower().endswith(".json")]
    files = [path for path in files if os.path.basename(path) == "metrics.json"][:1] or files
    found = {}
    for path in files:
        with suppress(InputError):  # large or odd JSON is an output like any other
            value = parse_json(read_text(path, limit=MEGABYTE), path)
            if isinstance(value, dict):
                found[os.path.splitext(os.path.basename(path))[0]] = value
    if found:
        return found if len(found) > 1 else found.popitem()[1]
    start = f"\n{printed}".rfind("\n{")
    with suppress(InputError):
        return dict(parse_json(printed[start : printed.rfind("}") + 1] if start >= 0 else "", ""))
    pairs = _PRINTED.findall(printed)
    return {re.sub(r"\W+", "_", name).lower(): _number(digits) for name, digits in pairs}


def _number(digits: str) -> float:
    return int(digits) if re.fullmatch(r"-?\d{1,18}", digits) else float(digits)
