"""What the tracers in a run's Python and R noted, and the software that the run used."""

import os
import platform
import posixpath
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

_PACKAGE = re.compile(r"(.*[/\\](?:site|dist)-packages)[/\\](\w+)")
_INTERPRETER = re.compile(r"(python[\d.]*|Rscript|R|julia|node|octave|quarto)(?:\.exe)?", re.I)
_VERSION = re.compile(r"\d+\.\d+(?:\.\d+)?")


@dataclass
class Trace:
    """Paths are from the top of the work tree; those outside it are left out."""

    read: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    #: When each file was last opened for writing.
    written: dict[str, float] = field(default_factory=dict)
    #: The files that were read before they were written, and so build on an earlier version.
    updated: set[str] = field(default_factory=set)
    python: set[str] = field(default_factory=set)
    #: By the folder that they are installed in, the top-level names that were imported.
    packages: dict[str, set[str]] = field(default_factory=dict)
    started_programs: bool = False
    #: Whether a Python ended with an exception, which a pipe or a shell script may hide.
    crashed: bool = False
    #: The versions of R's packages that were loaded.
    r_packages: dict[str, str] = field(default_factory=dict)


def tracing_variables(folder: str, environment: Mapping[str, str]) -> dict[str, str]:
    """Put the tracers in a folder, and return what makes any Python or R load them from there."""
    shutil.copyfile(Path(__file__).with_name("tracer.R"), Path(folder, "profile.R"))
    shutil.copyfile(Path(__file__).with_name("tracer.py"), Path(folder, "sitecustomize.py"))
    folders = [folder]
    if environment.get("PYTHONPATH"):
        folders.append(environment["PYTHONPATH"])
    return {
        "PYTHONPATH": os.pathsep.join(folders),
        "R_PROFILE_USER": os.path.join(folder, "profile.R"),
        "VIBE_R_NOTES": folder,
        "VIBE_R_PROFILE": environment.get("VIBE_R_PROFILE", environment.get("R_PROFILE_USER", "")),
    }


def read_trace(folder: str, root: str) -> Trace:
    notes = []
    for file in Path(folder).glob("*.trace"):
        notes += [note.split("\t", 2) for note in os.fsdecode(file.read_bytes()).split("\0")[:-1]]
    top = os.path.join(root, "")
    own_pythons = [text for kind, _, text in notes if kind == "prefix" and text.startswith(top)]
    trace = Trace()
    for kind, time, text in sorted(notes, key=lambda note: float(note[1])):
        if kind == "python":
            trace.python.add(text)
        elif kind == "crash":
            trace.crashed = True
        elif kind == "start":
            trace.started_programs = True
        elif package := _PACKAGE.match(text):
            if kind == "load":
                trace.packages.setdefault(package[1], set()).add(package[2])
        elif text.startswith(top) and not text.startswith(tuple(own_pythons)):
            _add_file(trace, kind, float(time), text.removeprefix(top).replace(os.sep, "/"))
    for file in Path(folder).glob("*.r-packages"):
        trace.r_packages.update(re.findall(r"(\S+) (\S+)", file.read_text(errors="replace")))
    return trace


def _add_file(trace: Trace, kind: str, time: float, path: str) -> None:
    if "__pycache__" in path:
        return
    if kind == "write":
        if path in trace.read and path not in trace.written:
            trace.updated.add(path)
        trace.written[path] = time
    elif kind == "load":
        trace.modules.add(path)
    elif kind == "read":
        trace.read.add(path)


def software_of(trace: Trace, program: str, environment: Mapping[str, str]) -> dict[str, Any]:
    """The system, the interpreters' versions, and those of the packages that were loaded."""
    interpreters = {}
    name = _INTERPRETER.fullmatch(posixpath.basename(program.replace("\\", "/")))
    if trace.python:
        interpreters["python"] = ", ".join(sorted(trace.python))
    if name and not (trace.python and name[1].lower().startswith("python")):
        interpreters[name[1]] = _version_of(program, environment)
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "interpreters": interpreters,
        "packages": _package_versions(trace.packages) | dict(sorted(trace.r_packages.items())),
    }


def _version_of(program: str, environment: Mapping[str, str]) -> str:
    try:
        said = subprocess.run(
            [shutil.which(program, path=environment.get("PATH")) or program, "--version"],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=10,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return "unknown"
    if found := _VERSION.search((said.stdout + said.stderr).decode(errors="replace")):
        return found[0]
    return "unknown"


def _package_versions(imported: Mapping[str, set[str]]) -> dict[str, str]:
    versions = {}
    for folder, names in imported.items():
        for distribution in metadata.distributions(path=[folder]):
            files = distribution.read_text("RECORD") or distribution.read_text("top_level.txt")
            if names.intersection(re.findall(r"^\w+", files or "", re.MULTILINE)):
                versions[distribution.name] = distribution.version
    return dict(sorted(versions.items()))
