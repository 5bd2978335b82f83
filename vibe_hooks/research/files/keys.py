"""`FILE.json#key.path`: a value that is read from a result file rather than typed again."""

import posixpath
import re
from functools import lru_cache
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.numbers import parse_number, readings_of, rounds_to
from vibe_hooks.inputs.text import decode_in_hook
from vibe_hooks.research.project import Project
from vibe_hooks.text import listed

KEY = re.compile(
    r"(?<![\w./\\:+@-])([\w./\\+@-]{1,300}\.json)#((?:[\w.@+/-]|\[\d+\])*(?:\w|\[\d+\]))",
    re.IGNORECASE,
)


class Key(NamedTuple):
    """A file as somebody named it, and the path to a value in it."""

    file: str
    path: str

    def __str__(self) -> str:
        return f"{self.file}#{self.path}"


class KeyedValue(NamedTuple):
    """What a key leads to. `file` is the path from the top of the snapshot."""

    file: str
    path: str
    value: Any


def key_in(text: str) -> Key | None:
    if found := KEY.search(text):
        return Key(found[1], found[2])
    return None


def locate(project: Project, reference: str, near: str) -> str | None:
    """The path of a file that the project's file `near` refers to."""
    return next(iter(_candidates(project, reference, near)), None)


def paths_meant(reference: str, named_in: str) -> list[str]:
    """Where a reference may lead: from each folder above the file that names it."""
    folders = named_in.split("/")[:-1]
    wanted = reference.replace("\\", "/").partition("#")[0]
    paths = (posixpath.join(*folders[:depth], wanted) for depth in range(len(folders), -1, -1))
    return [path for path in map(posixpath.normpath, paths) if not path.startswith(("..", "/"))]


def _candidates(project: Project, reference: str, near: str) -> list[str]:
    """Sought from each folder above `near`, and then by its ending within the project."""
    wanted = reference.strip("`[] ").replace("\\", "/").partition("#")[0]
    for path in paths_meant(wanted, project.path(near)):
        if project.snapshot.exists(path):
            return [path]
    ending = "/" + wanted.lower().removeprefix("./")
    return [project.path(name) for name in project.files if f"/{name}".lower().endswith(ending)]


def look_up(project: Project, key: Key, near: str) -> KeyedValue:
    """Raises `InputError` if the file or the key is missing."""
    files = _candidates(project, key.file, near)
    if not files:
        fix = "Correct the path, or commit the file."
        raise InputError(project.path(near), None, f"{key.file} does not exist", fix)
    if len(files) > 1:
        problem = f"{key.file} may be {listed(files, 2)}"
        raise InputError(project.path(near), None, problem, "Name its folder too.")
    [file] = files
    value = _parsed(project.snapshot.read(file), file)
    rest = re.sub(r"\[(\d+)\]", r".\1", key.path).lstrip(".")
    while rest:
        parts = _parts(value)
        # A key may itself hold a dot, as R's `p.value` does.
        fitting = [name for name in parts if f"{rest}.".startswith(f"{name}.")]
        if not fitting:
            fix = "Shorten the key."
            if parts:
                fix = f"At that point it has {listed(list(parts), 8)}."
            raise InputError(file, None, f"there is no key {key.path}", fix)
        name = max(fitting, key=len)
        value, rest = parts[name], rest[len(name) + 1 :]
    return KeyedValue(file, key.path, value)


@lru_cache(maxsize=8)
def _parsed(content: bytes, file: str) -> Any:
    from vibe_hooks.inputs.structured import parse_json

    return parse_json(decode_in_hook(content, file), file)


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, list):
        return {str(at): item for at, item in enumerate(value)}
    if isinstance(value, dict):
        return value
    return {}


def agrees(typed: str, value: Any) -> bool:
    """Whether a typed number is `value`, rounded to the digits given. `12%` is 0.12 or 12."""
    try:
        known = parse_number(str(value))
        return any(rounds_to(known, reading) for reading in readings_of(typed))
    except ValueError:
        return typed.strip().casefold() == str(value).casefold()
