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
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

from vibe_hooks import clock
from vibe_hooks.disk import write_atomically
from vibe_hooks.errors import VibeError
from vibe_hooks.git.edits import edits_since
from vibe_hooks.git.origins import files_git_would_take
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.record import Record
from vibe_hooks.inputs.secrets import redact_arguments
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.research.claims.pins import digest_of
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.files.keys import KEY
from vibe_hooks.research.freshness.hashes import Hashes
from vibe_hooks.research.freshness.steps import run_steps, setup_of
from vibe_hooks.research.project import Project
from vibe_hooks.research.runs import provenance
from vibe_hooks.research.runs.execution import Execution, Invocation, execute, private_folder
from vibe_hooks.research.runs.metrics import metrics_of
from vibe_hooks.research.runs.naming import new_run_folder
from vibe_hooks.research.runs.ownership import names_written
from vibe_hooks.research.runs.process import Terminal
from vibe_hooks.research.runs.trace import software_of
from vibe_hooks.text import printable

LOG = "logs/run.log"
FIGURE = re.compile(r"\.(?:png|svg|pdf|jpe?g|eps|tiff?)$", re.IGNORECASE)

_LARGEST_COPY = 5 * MEGABYTE
_REPORTED_METRICS = 30
_MOST_LISTED = 500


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


def record_run(
    project: Project, tree: WorkTree, runs: str, request: RunRequest, terminal: Terminal
) -> RecordedRun:
    """In a new folder of the project's folder `runs`."""
    hashes = Hashes(tree.repo)
    declared = provenance.declared_files(tree.root, request.inputs)
    named = provenance.named_files(tree.root, request.folder, request.argv)
    scripts = [path for path in named if provenance.is_script(path)]
    named += provenance.named_elsewhere(tree.root, request.folder, request.argv, scripts)
    before = _hashed(hashes, tree, named + declared[:_MOST_LISTED])
    manifest = _planned(tree, request)
    written_before = _written_before(project, manifest)
    name = new_run_folder(project, runs)
    home = project.path(name)
    manifest = {"run_id": posixpath.basename(name), **manifest}
    code = [
        line for script in scripts for line in provenance.code_of(tree.root, script).split("\n")
    ]
    # A killed run stays `running`, and what it left behind must not pass for raw data.
    unfinished = manifest | {"inputs": before, "may_write": names_written(code)}
    project.write(f"{name}/manifest.json", unfinished)
    command = Invocation(
        request.argv, request.folder, home, request.seed, scripts, request.outputs, written_before
    )
    try:
        done = execute(tree, command, terminal)
    except VibeError:
        shutil.rmtree(project.disk_path(name))
        raise
    if manifest["argv"] != list(request.argv):
        write_atomically(private_command(tree, manifest), json.dumps(request.argv).encode(), 0o600)

    paths = _files_read(project, declared, named, done)
    folders = _data_sets(tree, paths, done.written)
    read = _hashed(hashes, tree, [path for path in paths if not path.startswith(folders)])
    for folder in folders:
        read[folder.rstrip("/")] = hashes.of_folder(os.path.join(tree.root, folder))
    edited = [path for path in read if path in done.changed_meanwhile]
    read |= {path: before[path] for path in edited if path in before}
    outputs = _hashed(hashes, tree, done.written)
    public = public_files(tree, home, [*read, *outputs])
    summaries = [os.path.join(tree.root, path) for path in outputs if path in public]
    metrics = metrics_of(summaries, done.printed, request.argv)
    manifest |= {
        "status": _status(done.exit_code),
        "exit_code": done.exit_code,
        "crashed": done.trace.crashed,
        "seconds": round(done.seconds, 2),
        "seeds": manifest["seeds"] or Record(metrics, "").items("seeds", "seed"),
        "software": software_of(done.trace, request.argv[0], terminal.environment),
        "scripts": {path: read[path] for path in read if provenance.is_script(path)},
        "inputs": {path: read[path] for path in read if not provenance.is_script(path)},
        "outputs": outputs,
        "updated": [path for path in outputs if path in done.trace.updated],
        "outside_git": sorted({*read, *outputs} - public),
        "changed_meanwhile": [path for path in done.changed_meanwhile if path not in edited],
        "edited_while_running": [path for path in edited if path not in before],
    }
    _fill(project, tree, name, manifest, metrics, done.log, public.difference(edited))
    manifest["bundle_files"] = _hashed(hashes, tree, [f"{home}/metrics.json"])
    texts = sorted(public.union(manifest["bundle_files"]).difference(edited))
    digests = {path: digest_of(tree, path) for path in texts}
    manifest["text_digests"] = {path: digest for path, digest in digests.items() if digest}
    project.write(f"{name}/manifest.json", manifest)
    hashes.save()
    return RecordedRun(name, manifest, metrics)


def private_command(tree: WorkTree, manifest: dict[str, Any]) -> str:
    """Where this clone keeps a run's command with its secrets, so that `rerun` can repeat it.

    The name depends on the recorded command, so an edited manifest cannot redirect a secret.
    """
    run = repr([manifest.get(key) for key in ("run_id", "started_at", "argv", "folder")])
    name = hashlib.sha256(run.encode(errors="backslashreplace")).hexdigest()[:16]
    return os.path.join(private_folder(tree, "commands"), f"{name}.json")


def public_files(tree: WorkTree, home: str, paths: Collection[str]) -> set[str]:
    """Those whose content `git add` would take, or that lie in the bundle anyway."""
    taken = set(paths)
    if tree.repo:
        taken = files_git_would_take(tree.repo)
    public = set()
    for path in paths:
        is_link = os.path.islink(os.path.join(tree.root, path))
        if (path in taken or path.startswith(f"{home}/")) and not is_link:
            public.add(path)
    return public


def _hashed(hashes: Hashes, tree: WorkTree, paths: Sequence[str]) -> dict[str, str]:
    digests = {path: hashes.of_file(os.path.join(tree.root, path)) for path in paths}
    return {path: digest for path, digest in digests.items() if digest}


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


def _files_read(
    project: Project, declared: list[str], named: list[str], done: Execution
) -> list[str]:
    if done.is_traced:  # Python opens text itself, so a script or a note that it only names is none
        outside = [path for path in named if path.startswith("../")]
        named = outside + [path for path in named if not provenance.is_typed_by_hand(path)]
    seen = {*named, *filter(provenance.is_work_file, done.trace.read | done.trace.modules)}
    # The ledger and the other working files change all the time, and are no data.
    seen = {path for path in seen if posixpath.dirname(path) != project.folder}
    notebooks = [path for path in named if provenance.is_script(path)]  # may be run in place
    return sorted(seen.union(declared).difference(done.written).union(notebooks))


def _data_sets(tree: WorkTree, read: list[str], written: list[str]) -> tuple[str, ...]:
    """Folders, with their `/`, of so many ignored inputs that one hash has to stand for them."""
    public = set()
    if tree.repo and len(read) > _MOST_LISTED:
        public = files_git_would_take(tree.repo)
    groups: dict[str, list[str]] = {}
    for path in read:
        if "/" in path and path not in public:
            groups.setdefault(path.partition("/")[0], []).append(posixpath.dirname(path))
    folders = []
    for parents in groups.values():
        folder = posixpath.commonpath(parents) + "/"
        is_mixed = any(path.startswith(folder) for path in [*public, *written])
        if len(parents) > _MOST_LISTED and not is_mixed and not folder.endswith("../"):
            folders.append(folder)
    return tuple(folders)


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
