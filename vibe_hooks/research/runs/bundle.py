"""Runs a command and writes its bundle: manifest, metrics, report, log, scripts and figures."""

import os
import posixpath
import re
import shlex
import shutil
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from vibe_hooks import clock
from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.edits import edits_since
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.record import Record
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.files.keys import KEY
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.project import Project
from vibe_hooks.research.runs import provenance
from vibe_hooks.research.runs.execution import Terminal, digest, execute, run_variables
from vibe_hooks.text import printable

LOG = "logs/run.log"
FIGURE = re.compile(r"\.(?:png|svg|pdf|jpe?g|eps|tiff?)$", re.IGNORECASE)

_LARGEST_COPY = 5 * MEGABYTE
_REPORTED_METRICS = 30


class RunRequest(NamedTuple):
    """A command, its folder from the top of the work tree, and what the user says of it."""

    argv: Sequence[str]
    folder: str
    inputs: Sequence[str] = ()
    seed: int | None = None
    deterministic: bool = False
    baseline: float | None = None


class RecordedRun(NamedTuple):
    """A bundle: its name in the project, and what it holds."""

    name: str
    manifest: dict[str, Any]
    metrics: dict[str, Any]


def record_run(
    project: Project, tree: WorkTree, runs: str, request: RunRequest, terminal: Terminal
) -> RecordedRun:
    """In the next free `run-NNN` of the project's folder `runs`."""
    read = provenance.files_read(tree.root, request.folder, request.argv, request.inputs)
    manifest = _planned(tree, request)
    name = _new_folder(project, runs)
    bundle, home = project.disk_path(name), project.path(name)
    project.write(f"{name}/manifest.json", manifest)  # a killed run stays `running`
    log, told = os.path.join(bundle, LOG), run_variables(bundle, request.seed)
    try:
        done = execute(tree.root, request.folder, request.argv, log, terminal, told)
    except VibeError:
        shutil.rmtree(bundle)
        raise
    outputs = [path for path in done.written if path != f"{home}/{LOG}"]
    outputs.sort(key=lambda path: not path.startswith(f"{home}/"))
    scripts = [path for path in read if provenance.is_script(path) and path not in outputs]
    inputs = [path for path in read if path not in scripts and path not in outputs]
    metrics = provenance.metrics_of([os.path.join(tree.root, p) for p in outputs], done.printed)
    manifest = {"run_id": posixpath.basename(name)} | manifest
    manifest |= {
        "status": "failed" if done.exit_code else "completed",
        "exit_code": done.exit_code,
        "seconds": round(done.seconds, 2),
        "seeds": manifest["seeds"] or Record(metrics, "").items("seeds", "seed"),
    }
    for key, paths in {"scripts": scripts, "inputs": inputs, "outputs": outputs}.items():
        manifest[key] = {path: digest(os.path.join(tree.root, path)) for path in paths}
    figures = [path for path in outputs if FIGURE.search(path) and not path.startswith(f"{home}/")]
    _copy(tree.root, scripts, os.path.join(bundle, "scripts"))
    _copy(tree.root, figures, os.path.join(bundle, "figures"))
    if metrics and f"{home}/metrics.json" not in outputs:
        project.write(f"{name}/metrics.json", metrics)
    if f"{home}/report.md" not in outputs:
        project.write(f"{name}/report.md", _report(manifest, metrics))
    project.write(f"{name}/manifest.json", manifest)
    return RecordedRun(name, manifest, metrics)


def _planned(tree: WorkTree, request: RunRequest) -> dict[str, Any]:
    command = shlex.join(request.argv)
    commit = tree.repo.commit_id("HEAD") if tree.repo else None
    changed = edits_since(tree.repo, commit) if tree.repo and commit else []
    return {
        "recorded_by": "vibe-hooks",
        "status": "running",
        "command": command,
        "argv": list(request.argv),
        "folder": request.folder,
        "commit": commit,
        "uncommitted": [edit.path for edit in changed if edit.change != "added"],
        "started_at": clock.iso(clock.now()),
        # Runs with equal parameters are repeats, and pool their seeds.
        "parameters": {"command": provenance.without_seeds(command)},
        "seeds": provenance.seeds_in(command) if request.seed is None else [request.seed],
        "vibe_seed": request.seed,
        "deterministic": request.deterministic,
        "baseline": request.baseline,
    }


def _new_folder(project: Project, runs: str) -> str:
    parent = project.disk_path(runs)
    with research_lock():
        os.makedirs(parent, exist_ok=True)
        taken = re.findall(r"run[-_]?(\d{1,6})\b", " ".join(os.listdir(parent)), re.IGNORECASE)
        name = f"run-{max(map(int, taken), default=0) + 1:03}"
        os.makedirs(os.path.join(parent, name, posixpath.dirname(LOG)))
    return f"{runs}/{name}"


def _copy(root: str, paths: Sequence[str], target: str) -> None:
    """Under their own names, or under their paths if two names are the same."""
    names = [posixpath.basename(path) for path in paths]
    for path, name in zip(paths, names, strict=True):
        source = os.path.join(root, path)
        if os.path.getsize(source) <= _LARGEST_COPY:
            unique = name if names.count(name) == 1 else path.replace("/", "-")
            with open(source, "rb") as file:
                write_atomically(os.path.join(target, unique), file.read())


def _report(manifest: dict[str, Any], metrics: dict[str, Any]) -> str:
    """A start for the user's own report. Each figure has its key, so the gates check it."""
    lines = [f"# {manifest['run_id']}", "", "```sh", printable(manifest["command"]), "```", ""]
    if manifest["exit_code"]:
        lines += [f"It failed. See {LOG}.", ""]
    for path, value in islice(numbers_in(metrics), _REPORTED_METRICS):
        if KEY.fullmatch(f"metrics.json#{path}"):
            lines.append(f"- metrics.json#{path} = {value:.6g}")
    return "\n".join(lines).rstrip()
