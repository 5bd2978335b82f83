"""Reads the stages of `dvc.lock` as steps. DVC itself is never run."""

import posixpath
from collections.abc import Iterable, Mapping
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.git.snapshot import Snapshot
from vibe_hooks.inputs.structured import parse_structured, parse_yaml
from vibe_hooks.inputs.text import decode_in_hook
from vibe_hooks.research.freshness.steps import Recorded, Step
from vibe_hooks.text import shell_word

_LOCK = "dvc.lock"
_MISSING = object()


def locks_above(snapshot: Snapshot, path: str) -> list[str]:
    """The lock files in the folders above a file, where a pipeline that writes it lies."""
    folders = path.split("/")[:-1]
    places = ["/".join([*folders[:depth], _LOCK]) for depth in range(len(folders) + 1)]
    return [place for place in places if snapshot.exists(place)]


def dvc_steps(snapshot: Snapshot, lock: str) -> list[Step]:
    """Raises `InputError` if the lock file is not as DVC writes it."""
    pipeline = posixpath.join(posixpath.dirname(lock), "dvc.yaml")
    try:
        locked = _yaml(snapshot, lock)
        stages = locked.get("stages", locked)  # DVC 1 had them at the top
        defined = _yaml(snapshot, pipeline).get("stages") or {}
        steps = []
        for name, stage in stages.items():
            definition = defined.get(name.partition("@")[0])
            if name != "schema" and (definition or not defined):  # DVC keeps removed stages
                steps.append(_step(snapshot, pipeline, name, stage, definition or {}))
    except (AttributeError, KeyError, TypeError):
        raise InputError(lock, None, "not a list of DVC's stages", "Run: dvc repro") from None
    return steps


def _yaml(snapshot: Snapshot, path: str) -> Any:
    if not snapshot.exists(path):
        return {}
    return parse_yaml(decode_in_hook(snapshot.read(path), path), path) or {}


def _step(
    snapshot: Snapshot,
    pipeline: str,
    name: str,
    stage: Mapping[str, Any],
    definition: Mapping[str, Any],
) -> Step:
    definition = definition.get("do", definition)
    inner = definition.get("wdir", ".").replace("${item}", name.partition("@")[2])
    folder = posixpath.join(posixpath.dirname(pipeline), inner)
    label = f"the DVC stage {name}"
    flaw = ""
    if changed := _changed_parameters(snapshot, folder, stage.get("params") or {}):
        flaw = f"the parameter {changed[0]} has changed since {label} ran"
    command = definition.get("cmd")
    if command and "${" not in str(command) and command != stage.get("cmd"):
        flaw = f"the command of {label} has changed since it ran"
    target = name
    if "/" in pipeline:
        target = f"{pipeline}:{name}"
    return Step(
        name=label,
        inputs=_files(folder, stage.get("deps") or []),
        outputs=_files(folder, stage.get("outs") or []),
        command=f"dvc repro {shell_word(target)}",
        flaw=flaw,
    )


def _files(folder: str, entries: Iterable[Mapping[str, Any]]) -> dict[str, Recorded]:
    files = {}
    for entry in entries:
        if "md5" in entry and "://" not in entry["path"]:
            path = posixpath.normpath(posixpath.join(folder, entry["path"]))
            files[path] = Recorded(f"md5:{entry['md5']}")
    return files


def _changed_parameters(
    snapshot: Snapshot, folder: str, parameters: Mapping[str, Mapping[str, Any]]
) -> list[str]:
    changed = []
    for name, locked in parameters.items():
        path = posixpath.normpath(posixpath.join(folder, name))
        if not snapshot.exists(path):
            continue
        values = _parameters(decode_in_hook(snapshot.read(path), path), path)
        for key, value in locked.items():
            if values is not None and _value_at(values, key) != value:
                changed.append(key)
    return changed


def _parameters(text: str, path: str) -> Any:
    """None for a Python file, whose values only DVC can work out."""
    import tomllib

    if path.endswith(".py"):
        return None
    if not path.endswith(".toml"):
        return parse_structured(text, path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, None, f"not TOML ({error})", "Correct it.") from None


def _value_at(values: Any, key: str) -> Any:
    if isinstance(values, dict) and key in values:
        return values[key]
    for part in key.split("."):
        if isinstance(values, list):
            values = {str(at): item for at, item in enumerate(values)}
        if not isinstance(values, dict) or part not in values:
            return _MISSING
        values = values[part]
    return values
