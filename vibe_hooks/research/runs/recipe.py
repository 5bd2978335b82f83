"""A run as its bundle gives it, for `research rerun`."""

import json
import os
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from vibe_hooks.disk import inside
from vibe_hooks.errors import InputError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.record import Record
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import read_text, searchable_text
from vibe_hooks.research.freshness.hashes import Hashes
from vibe_hooks.research.runs.bundle import LOG, private_part


class Recipe(NamedTuple):
    """Paths are from the top of the work tree, each with its recorded hash."""

    home: str
    argv: list[str]
    folder: str
    seed: int | None
    exit_code: int
    sources: dict[str, str]
    outputs: dict[str, str | None]
    metrics: dict[str, Any]
    #: None if the bundle has no log that `research run` wrote.
    log: str | None
    declared_outputs: list[str]
    changed_meanwhile: list[str]
    #: Empty in a bundle of release 0.2.0, and in one written by hand.
    software: dict[str, Any]


def read_recipe(tree: WorkTree, home: str) -> Recipe:
    """A manifest written by hand may give only a command, and paths from any folder above."""
    root = tree.root
    fields = _fields(root, f"{home}/manifest.json")
    manifest = Record(fields, f"{home}/manifest.json")
    argv = _command(manifest)
    changed_meanwhile = [str(path) for path in manifest.items("changed_meanwhile")]
    private = Path(private_part(tree, fields))
    if private.exists():
        kept = json.loads(private.read_bytes())
        argv, changed_meanwhile = kept["argv"], kept["changed_meanwhile"]
    sources = {**manifest.part("inputs").values, **manifest.part("scripts").values}
    outputs = dict(manifest.part("outputs").values)
    folder, metrics_path = str(fields.get("folder", "")), f"{home}/metrics.json"
    metrics, log = {}, None
    if Path(root, metrics_path).exists():
        metrics = _fields(root, metrics_path)
    if not manifest.has("recorded_by"):
        folder = _folder_holding(root, home, [word for word in argv if not os.path.isabs(word)])
        sources = {f"{_folder_holding(root, home, [p])}/{p}": sources[p] for p in sources}
        outputs = {metrics_path: Hashes(None).of_file(os.path.join(root, metrics_path))}
    elif Path(root, home, LOG).is_file():
        log = searchable_text(Path(inside(root, f"{home}/{LOG}")).read_bytes())
    return Recipe(
        home=home,
        argv=argv,
        folder=folder,
        seed=manifest.count("vibe_seed"),
        exit_code=manifest.count("exit_code") or 0,
        sources=sources,
        outputs=outputs,
        metrics=metrics,
        log=log,
        declared_outputs=[str(path) for path in manifest.items("declared_outputs")],
        changed_meanwhile=changed_meanwhile,
        software=dict(manifest.part("software").values),
    )


def _command(manifest: Record) -> list[str]:
    try:
        argv = manifest.values.get("argv") or shlex.split(manifest.text("command"))
    except ValueError:
        argv = []
    if not argv or not isinstance(argv, list):
        raise manifest.error("no command that can be run", "Record it with `research run`.")
    return [str(word) for word in argv]


def _folder_holding(root: str, home: str, names: list[str]) -> str:
    """The nearest folder above the bundle that has one of these files."""
    for folder in (Path(home), *Path(home).parents):
        if any(os.path.isfile(os.path.join(root, folder, name)) for name in names):
            return folder.as_posix()
    return "."


def _fields(root: str, path: str) -> dict[str, Any]:
    value = parse_json(read_text(inside(root, path), path), path)
    if not isinstance(value, dict):
        raise InputError(path, 1, "it has no fields", "Write one mapping of keys to values.")
    return value
