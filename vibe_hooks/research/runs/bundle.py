"""Runs a command and writes its bundle: manifest, metrics, report, log, scripts and figures.

A bundle is meant to be committed, so it gets no secret, and no content that git would leave out.
"""

import hashlib
import json
import os
import posixpath
import re
import shlex
import shutil
import stat
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from vibe_hooks import clock
from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.edits import edits_since
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.record import Record
from vibe_hooks.inputs.secrets import redact_arguments
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.files.keys import KEY
from vibe_hooks.research.freshness.steps import run_steps, setup_of
from vibe_hooks.research.project import Project
from vibe_hooks.research.runs import provenance
from vibe_hooks.research.runs.execution import Job, execute, private_folder
from vibe_hooks.research.runs.listing import RunFiles
from vibe_hooks.research.runs.metrics import metrics_of
from vibe_hooks.research.runs.naming import new_run_folder
from vibe_hooks.research.runs.process import Terminal
from vibe_hooks.research.runs.trace import software_of
from vibe_hooks.text import printable

LOG = "logs/run.log"
FIGURE = re.compile(r"\.(?:png|svg|pdf|jpe?g|eps|tiff?)$", re.IGNORECASE)

_LARGEST_COPY = 5 * MEGABYTE
_REPORTED_METRICS = 30


class RunRequest(NamedTuple):
    """A command, and what the user says of it. Paths are from the top of the work tree."""

    argv: Sequence[str]
    folder: str
    inputs: Sequence[str] = ()
    outputs: Sequence[str] = ()
    seed: int | None = None
    deterministic: bool = False
    baseline: float | None = None


class RecordedRun(NamedTuple):
    """A bundle: its name in the project, and what it holds."""

    name: str
    manifest: dict[str, Any]
    metrics: dict[str, Any]
    #: The files that changed while it ran and are not its own, with those that git ignores.
    changed_meanwhile: list[str]


def record_run(
    project: Project, tree: WorkTree, runs: str, request: RunRequest, terminal: Terminal
) -> RecordedRun:
    """In a new folder of the project's folder `runs`."""
    files = RunFiles(project, tree, request.folder, request.argv, request.inputs)
    manifest = _planned(tree, request)
    written_before = _written_before(project, manifest)
    name = new_run_folder(project, runs)
    home = project.path(name)
    manifest = {"run_id": posixpath.basename(name), **manifest}
    project.write(f"{name}/manifest.json", manifest | files.while_running())
    job = Job(
        argv=request.argv,
        folder=request.folder,
        bundle=home,
        seed=request.seed,
        scripts=files.scripts,
        declared_outputs=request.outputs,
        written_before=written_before,
        log_so_far=project.disk_path(f"{name}/logs/so-far.log"),
    )
    try:
        done = execute(tree, job, terminal)
    except VibeError:
        shutil.rmtree(project.disk_path(name))
        raise
    listing = files.after(done, home)
    summaries = [os.path.join(tree.root, path) for path in done.written if path in listing.public]
    metrics = metrics_of(summaries, done.printed, request.argv)
    manifest |= {
        "status": _status(done.exit_code),
        "exit_code": done.exit_code,
        "crashed": done.trace.crashed,
        "seconds": round(done.seconds, 2),
        "seeds": manifest["seeds"] or Record(metrics, "").items("seeds", "seed"),
        "software": software_of(done.trace, request.argv[0], terminal.environment),
        **listing.fields,
    }
    if manifest["argv"] != list(request.argv) or manifest["changed_meanwhile"] != listing.others:
        private = {"argv": request.argv, "changed_meanwhile": listing.others}
        write_atomically(private_part(tree, manifest), json.dumps(private).encode(), 0o600)
    _fill(project, tree, name, manifest, metrics, done.log, listing.public)
    made = [f"{home}/metrics.json", f"{home}/{LOG}", *tree.files(f"{home}/figures")]
    manifest["bundle_files"] = files.hashed(made)
    manifest["text_digests"] = files.text_digests([*listing.public, *manifest["bundle_files"]])
    project.write(f"{name}/manifest.json", manifest)
    return RecordedRun(name, manifest, metrics, listing.others)


def private_part(tree: WorkTree, manifest: dict[str, Any]) -> str:
    """Where this clone keeps what `rerun` needs and the manifest may not hold, such as a secret.

    The name depends on the recorded command, so an edited manifest cannot redirect that secret.
    """
    run = repr([manifest.get(key) for key in ("run_id", "started_at", "argv", "folder")])
    name = hashlib.sha256(run.encode(errors="backslashreplace")).hexdigest()[:16]
    return os.path.join(private_folder(tree, "runs"), f"{name}.json")


def _planned(tree: WorkTree, request: RunRequest) -> dict[str, Any]:
    argv = redact_arguments(request.argv)
    command = shlex.join(argv)
    commit, changed = None, []
    if tree.repo and (commit := tree.repo.commit_id("HEAD")):
        changed = edits_since(tree.repo, commit)
    seeds = provenance.seeds_in(command)
    if request.seed is not None:
        seeds = [request.seed]
    return {
        "recorded_by": "vibe-hooks",
        "status": "running",
        "command": command,
        "argv": argv,
        "folder": request.folder,
        "commit": commit,
        "uncommitted": [edit.path for edit in changed if edit.change != "added"],
        "started_at": clock.iso(clock.now()),
        # Runs with equal parameters are repeats, and pool their seeds.
        "parameters": {"command": provenance.without_seeds(command)},
        "seeds": seeds,
        "vibe_seed": request.seed,
        "deterministic": request.deterministic,
        "baseline": request.baseline,
        "declared_inputs": list(request.inputs),
        "declared_outputs": list(request.outputs),
    }


def _written_before(project: Project, manifest: dict[str, Any]) -> list[str]:
    """Release 0.2.0 took the user's edits for outputs, so code and prose do not count."""
    earlier = [step for step in run_steps(project) if step.setup == setup_of(manifest)]
    paths = {path for step in earlier for path in step.outputs}
    return [path for path in sorted(paths) if not provenance.is_typed_by_hand(path)]


def _status(exit_code: int) -> str:
    if exit_code:
        return "failed"
    return "completed"


def _fill(
    project: Project,
    tree: WorkTree,
    name: str,
    manifest: dict[str, Any],
    metrics: dict[str, Any],
    log: bytes,
    may_be_copied: set[str],
) -> None:
    """Write all of a bundle but its manifest. What the command itself put there stays."""
    bundle, home = project.disk_path(name), project.path(name)
    os.makedirs(os.path.join(bundle, posixpath.dirname(LOG)), exist_ok=True)
    with open(os.path.join(bundle, LOG), "ab") as file:
        file.write(log)
    manifest["outputs"].pop(f"{home}/{LOG}", None)
    outside = [path for path in sorted(may_be_copied) if not path.startswith(f"{home}/")]
    figures = [path for path in outside if path in manifest["outputs"] and FIGURE.search(path)]
    _copy(tree.root, [path for path in outside if path in manifest["scripts"]], f"{bundle}/scripts")
    _copy(tree.root, figures, f"{bundle}/figures")
    if metrics and f"{home}/metrics.json" not in manifest["outputs"]:
        project.write(f"{name}/metrics.json", metrics)
    if f"{home}/report.md" not in manifest["outputs"]:
        project.write(f"{name}/report.md", _report(manifest, metrics))


def _copy(root: str, paths: Sequence[str], target: str) -> None:
    """Under their own names, or under their paths if two names are the same."""
    names = [posixpath.basename(path) for path in paths]
    for path, name in zip(paths, names, strict=True):
        if names.count(name) > 1:
            name = path.replace("/", "-")
        status = os.stat(os.path.join(root, path))
        copy = os.path.join(target, name)
        if status.st_size <= _LARGEST_COPY and not os.path.lexists(copy):
            with open(os.path.join(root, path), "rb") as file:
                write_atomically(copy, file.read(), stat.S_IMODE(status.st_mode))


def _report(manifest: dict[str, Any], metrics: dict[str, Any]) -> str:
    """A start for the user's own report. Each figure has its key, so the gates check it."""
    lines = [f"# {manifest['run_id']}", "", "```sh", printable(manifest["command"]), "```", ""]
    if manifest["exit_code"]:
        lines += [f"It failed. See {LOG}.", ""]
    for path, value in islice(numbers_in(metrics), _REPORTED_METRICS):
        if KEY.fullmatch(f"metrics.json#{path}"):
            lines.append(f"- metrics.json#{path} = {value:.6g}")
    return "\n".join(lines).rstrip()
