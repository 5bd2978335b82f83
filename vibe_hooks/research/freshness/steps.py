"""A step turns inputs into results. Runs, saved results and DVC's stages are each read as one."""

import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.record import word
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, MEGABYTE, decode_in_hook
from vibe_hooks.research.data.saved import read_result, repeat_command
from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.files.keys import paths_meant
from vibe_hooks.research.freshness.hashes import FOLDER_MARK
from vibe_hooks.research.project import Project
from vibe_hooks.text import shell_word

_BUNDLE = re.compile(r"(?:.*/)?(?:06.)?runs/[^/]+(?=/)", re.IGNORECASE)
_DIGEST = re.compile(r"(?:sha-?256:)?([0-9a-f]{64}(?:\.dir)?)|(?:md5:)([0-9a-f]{32})")
_FAILED = ("failed", "aborted", "crashed", "cancelled", "canceled", "killed", "error")
_UNFINISHED = ("planned", "queued", "pending", "started", "running")


class Recorded(NamedTuple):
    """What a step noted of a file."""

    #: `ALGORITHM:HEX`.
    digest: str
    #: Of its text without the spacing, so that a formatter changes nothing.
    text_digest: str | None = None
    #: Whether git was not meant to carry it, so that a clone may lack it.
    outside_git: bool = False

    @property
    def is_folder(self) -> bool:
        return self.digest.endswith(FOLDER_MARK)


@dataclass(frozen=True, eq=False)
class Step:
    """Paths are from the top of the work tree."""

    name: str
    inputs: dict[str, Recorded]
    outputs: dict[str, Recorded]
    #: What repeats it; empty if that is not known.
    command: str
    #: Why it cannot be trusted whatever its files hold, as a clause.
    flaw: str = ""
    started: float = 0.0
    #: A run's folder, all of whose files come from it.
    bundle: str = ""
    #: Equal for runs that repeat each other; empty if that is not known.
    setup: str = ""
    #: Folders that it read as a whole, so that a new file in one is a change.
    folders: list[str] = field(default_factory=list)
    #: The outputs that it changed in place, and so took over from an earlier step.
    updated: list[str] = field(default_factory=list)
    #: For a run that has not finished, the names of the files that its scripts seem to write.
    may_write: list[str] = field(default_factory=list)


def bundle_of(path: str) -> str:
    """The folder of the run that holds a file; empty if there is none."""
    found = _BUNDLE.match(path)
    if found:
        return found[0]
    return ""


def run_steps(project: Project) -> list[Step]:
    names = evidence_files(project, "*runs/*/manifest.json")
    project.prefetch(names)
    steps = []
    for path in map(project.path, names):
        bundle = posixpath.dirname(path)
        manifest = _fields(project, path, MAX_TEXT_BYTES)
        name = posixpath.basename(bundle)
        if manifest is None:
            flaw = f"the manifest of {name} cannot be read"
            steps.append(Step(name, {}, {}, "", flaw, bundle=bundle))
        elif "recorded_by" in manifest:
            steps.append(_recorded_run(bundle, manifest))
        else:
            inputs = _named_inputs(project, path, manifest)
            steps.append(Step(name, inputs, {}, "", _failure(name, manifest), bundle=bundle))
    return steps


def result_step(project: Project, path: str) -> Step | None:
    """A JSON file that lists the hashes of its own inputs, as the harness's results do."""
    if not path.lower().endswith(".json") or posixpath.basename(path) == "manifest.json":
        return None
    values = _fields(project, path, MEGABYTE) or {}
    inputs = _named_inputs(project, path, values)
    name = posixpath.basename(path)
    saved = read_result(values)
    if saved and saved.edited:
        return Step(name, inputs, {}, repeat_command(path), f"{name} was edited by hand")
    if saved:
        return Step(name, inputs, {}, repeat_command(path))
    if inputs:
        return Step(name, inputs, {}, "")
    return None


def _fields(project: Project, path: str, limit: int) -> dict[str, Any] | None:
    try:
        values = parse_json(decode_in_hook(project.snapshot.read(path, limit), path), path)
    except InputError:
        return None
    if isinstance(values, dict):
        return values
    return None


def _recorded_run(bundle: str, manifest: Mapping[str, Any]) -> Step:
    name = posixpath.basename(bundle)
    outputs = {}
    for path, recorded in _listed(manifest, "outputs", "bundle_files").items():
        if home := bundle_of(path):  # the folders above the bundle may have been renamed since
            path = bundle + path.removeprefix(home)
        outputs[path] = recorded
    return Step(
        name=name,
        inputs=_listed(manifest, "scripts", "inputs"),
        outputs=outputs,
        command=_run_command(manifest),
        flaw=_failure(name, manifest),
        started=start_of(manifest),
        bundle=bundle,
        setup=setup_of(manifest),
        folders=_words(manifest, "declared_inputs"),
        updated=_words(manifest, "updated"),
        may_write=_words(manifest, "may_write"),
    )


def setup_of(manifest: Mapping[str, Any]) -> str:
    """Equal for two runs of the same command, in the same folder and with the same seed."""
    return repr([manifest.get(key) for key in ("argv", "folder", "vibe_seed")])


def start_of(manifest: Mapping[str, Any]) -> float:
    """0 if the manifest does not say when its run began."""
    try:
        return datetime.fromisoformat(manifest["started_at"]).timestamp()
    except (KeyError, TypeError, ValueError):
        return 0.0


def _listed(manifest: Mapping[str, Any], *keys: str) -> dict[str, Recorded]:
    texts = _mapping(manifest, "text_digests")
    outside = set(_words(manifest, "outside_git"))
    files = {}
    for key in keys:
        for path, digest in _mapping(manifest, key).items():
            if known := _digest(digest):
                text_digest = str(texts.get(path, "")) or None
                files[path] = Recorded(known, text_digest, path in outside)
    return files


def _named_inputs(project: Project, record: str, values: Mapping[str, Any]) -> dict[str, Recorded]:
    """A file that was written by hand may name its inputs from any folder above it."""
    inputs = {}
    for name, digest in _mapping(values, "inputs").items():
        places = paths_meant(name, record)
        known = _digest(digest)
        if places and known and "://" not in name:
            path = next(filter(project.snapshot.exists, places), places[-1])
            # Where it is missing, the rule on a claim's sources says so.
            inputs[path] = Recorded(known, outside_git=True)
    return inputs


def _digest(value: object) -> str | None:
    found = _DIGEST.fullmatch(str(value).lower())
    if not found:
        return None
    if found[1]:
        return f"sha256:{found[1]}"
    return f"md5:{found[2]}"


def _failure(name: str, manifest: Mapping[str, Any]) -> str:
    status = word(str(manifest.get("status", "")))
    if status in _FAILED or manifest.get("exit_code") not in (None, 0, "0"):
        return f"{name} failed"
    if manifest.get("crashed") is True:
        return f"a script of {name} crashed"
    if status in _UNFINISHED:
        return f"{name} has not finished"
    if edited := _words(manifest, "edited_while_running"):
        return f"{edited[0]} changed while {name} was reading it"
    return ""


def _run_command(manifest: Mapping[str, Any]) -> str:
    """As it is typed at the top of the work tree."""
    folder = str(manifest.get("folder") or ".")
    words = ["vibe-hooks"]
    if folder != ".":
        words += ["-C", shell_word(folder)]
    words += ["research", "run"]
    for option, key in (("--input", "declared_inputs"), ("--output", "declared_outputs")):
        for path in _words(manifest, key):
            words += [option, shell_word(posixpath.relpath(f"/top/{path}", f"/top/{folder}"))]
    for option, key in (("--seed", "vibe_seed"), ("--baseline", "baseline")):
        if isinstance(manifest.get(key), int | float):
            words += [option, str(manifest[key])]
    if manifest.get("deterministic") is True:
        words.append("--deterministic")
    return " ".join([*words, "--", shlex.join(_words(manifest, "argv"))])


def _mapping(values: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = values.get(key)
    if isinstance(value, dict):
        return value
    return {}


def _words(values: Mapping[str, Any], key: str) -> list[str]:
    value = values.get(key)
    if isinstance(value, list):
        return [str(item) for item in value]
    return []
