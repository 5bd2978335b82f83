"""Repeats a run, compares what it gives with the record, and puts the recorded files back."""

import math
import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from vibe_hooks.disk import inside, real_path
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.record import Record
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import read_text
from vibe_hooks.research.data.sync import leaves_of
from vibe_hooks.research.runs.bundle import FIGURE, LOG
from vibe_hooks.research.runs.execution import Terminal, digest, execute, run_variables
from vibe_hooks.research.runs.provenance import metrics_of

_TIMING = re.compile(r"elapsed|duration|timestamp|(?:run|wall|fit|train)_?time|_at$", re.I)


class Recipe(NamedTuple):
    """A run as its manifest gives it. Paths are from the top, each with its recorded hash."""

    home: str
    argv: list[str]
    folder: str
    seed: int | None
    exit_code: int
    sources: dict[str, str]
    outputs: dict[str, str | None]
    metrics: dict[str, Any]


class Repetition(NamedTuple):
    """How a repeat went, in sentences. It reproduces if there are no `differences`."""

    differences: list[str]
    notes: list[str]


def read_recipe(root: str, home: str) -> Recipe:
    """A manifest written by hand may give only a command, and paths from any folder above."""
    manifest = Record(_fields(root, f"{home}/manifest.json"), f"{home}/manifest.json")
    try:
        argv = manifest.values.get("argv") or shlex.split(manifest.text("command"))
    except ValueError:
        argv = []
    if not argv or not isinstance(argv, list):
        raise manifest.error("no command that can be run", "Record it with `research run`.")
    above = [folder.as_posix() for folder in (Path(home), *Path(home).parents)]

    def folder_holding(*names: str) -> str:
        holding = (f for f in above if any(Path(root, f, name).is_file() for name in names))
        return next(holding, ".")

    sources = {**manifest.part("inputs").values, **manifest.part("scripts").values}
    outputs = dict(manifest.part("outputs").values)
    folder, metrics = str(manifest.values.get("folder", "")), f"{home}/metrics.json"
    if not manifest.has("recorded_by"):
        folder = folder_holding(*(word for word in map(str, argv) if not os.path.isabs(word)))
        sources = {f"{folder_holding(path)}/{path}": known for path, known in sources.items()}
        outputs = {metrics: digest(os.path.join(root, metrics))}
    return Recipe(
        home=home,
        argv=[str(word) for word in argv],
        folder=folder,
        seed=manifest.count("vibe_seed"),
        exit_code=manifest.count("exit_code") or 0,
        sources=sources,
        outputs=outputs,
        metrics=_fields(root, metrics) if Path(root, metrics).exists() else {},
    )


def _fields(root: str, path: str) -> dict[str, Any]:
    value = parse_json(read_text(inside(root, path), path), path)
    if not isinstance(value, dict):
        raise InputError(path, 1, "it has no fields", "Write one mapping of keys to values.")
    return value


def repeat(root: str, recipe: Recipe, terminal: Terminal) -> Repetition:
    """It runs in place, as scripts depend on their paths."""
    bundle = inside(root, recipe.home)
    notes = [
        f"{path} has changed since the run."
        for path, known in recipe.sources.items()
        if str(known).startswith("sha256:") and digest(os.path.join(root, path)) != known
    ]
    kept = {inside(root, path) for path in recipe.outputs}
    kept.update(str(path) for path in Path(bundle).rglob("*") if path.is_file())
    with _restored(kept) as scratch:
        log, told = os.path.join(scratch, "log"), run_variables(bundle, recipe.seed)
        done = execute(root, recipe.folder, recipe.argv, log, terminal, told)
        done.written.sort(key=lambda path: not path.startswith(f"{recipe.home}/"))
        metrics = metrics_of([os.path.join(root, path) for path in done.written], done.printed)
        differences = list(_changed_metrics(recipe.metrics, metrics))
        for path, known in recipe.outputs.items():
            if path not in done.written:
                differences.append(f"{path} was not written again.")
            elif digest(os.path.join(root, path)) == known:
                continue
            elif FIGURE.search(path):
                notes.append(f"{path} differs, as a figure with a date in it does.")
            elif not (metrics and metrics_of([os.path.join(root, path)], "") == metrics):
                differences.append(f"{path} differs.")  # the metrics' own file is compared above
        if not (recipe.outputs or recipe.metrics) and _lines(log) != _lines(f"{bundle}/{LOG}"):
            differences.append("It printed something else.")
    if done.exit_code != recipe.exit_code:
        differences = [f"It exited with {done.exit_code}, and before with {recipe.exit_code}."]
    strays = [path for path in done.written if real_path(os.path.join(root, path)) not in kept]
    notes += [f"It also wrote {path}, which is left as it is." for path in strays]
    return Repetition(differences, notes)


@contextmanager
def _restored(paths: set[str]) -> Iterator[str]:
    """Afterwards these files are as before, or missing as before. Yields a scratch folder."""
    scratch = tempfile.mkdtemp(prefix="vibe-hooks-rerun-")
    copies = {
        path: shutil.copy2(path, os.path.join(scratch, f"{at}-{os.path.basename(path)}"))
        for at, path in enumerate(paths)
        if os.path.isfile(path)
    }
    try:
        yield scratch
    finally:
        for path in paths - copies.keys():
            Path(path).unlink(missing_ok=True)
        for path, copy in copies.items():
            if digest(path) != digest(copy):
                os.makedirs(os.path.dirname(path), exist_ok=True)
                # Beside it first, as a move from another disk is a copy that may tear.
                os.replace(shutil.move(copy, f"{path}.restored.tmp"), path)
        shutil.rmtree(scratch)  # not reached if a file could not be put back


def _lines(log: str) -> list[bytes]:
    """Sorted, as the two streams interleave by chance."""
    return sorted(Path(log).read_bytes().splitlines()) if os.path.isfile(log) else []


def _changed_metrics(recorded: dict[str, Any], repeated: dict[str, Any]) -> Iterator[str]:
    before, after = dict(leaves_of(recorded)), dict(leaves_of(repeated))
    for key in before | after:
        old, new = before.get(key, "missing"), after.get(key, "missing")
        are_numbers = isinstance(old, float) and isinstance(new, float)
        is_same = repr(old) == repr(new) or (are_numbers and math.isclose(old, new, abs_tol=1e-300))
        if not is_same and not _TIMING.search(key):
            yield f"{key} was {old}, and is now {new}."
