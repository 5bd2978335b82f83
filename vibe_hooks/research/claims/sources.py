"""The files that a claim cites, and the inputs from which they were computed."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError, VibeError
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import MEGABYTE, decode_in_hook
from vibe_hooks.research.files.keys import KeyedValue, key_in, locate, look_up, paths_meant
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.phrases import FILE_IN_PROSE
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.project import Project
from vibe_hooks.research.references import references_in

_HOST = pattern(r"[\w.-]+\.(?:com|org|net|gov|edu|io)\b", re.I)
_FILE_ALONE = pattern(r"\S+\.[a-z][a-z0-9]{0,7}", re.I)
_FOLDER = pattern(r"\w/$|(?:^|/)(?:\d\d-[a-z]+|run-?\w+)/\w", re.I)
_HASH = pattern(r"(?:\w+:)?[0-9a-f]{32,}")
MANIFESTS = "*runs/*/manifest.json"
_RUN = pattern(r"(?:.*/)?(?:06.)?runs/[^/]+", re.I)


class Sources(NamedTuple):
    """What a claim's evidence comes to. Paths are from the top of the snapshot."""

    #: Cited as a whole.
    files: list[str]
    #: Cited by a key, so that the rest of their files may change.
    keyed: list[KeyedValue]
    inputs: list[str]
    #: What is named and is not there, as it was written, with the file that names it.
    missing: dict[str, str]
    #: The content of each cited JSON file; None if it is too large, or broken.
    results: dict[str, Any]


def paths_named(claim: Claim) -> list[str]:
    """The words of its evidence that may be paths."""
    evidence = claim.evidence
    pieces = [piece.strip(" `*-[]\"'") for piece in re.split(r"[,;\n]", evidence)]
    words = re.findall(r"(?:\[\d+\]|[^\s,;\[\]()<>`*\"'])+", evidence)
    spelled = (
        re.sub(r"^[a-z]{2,10}:(?!//)|(?::\d[\d-]*|[.:])$", "", word, flags=re.I) for word in words
    )
    here = [path for word, path in zip(words, spelled, strict=True) if not _is_elsewhere(word)]
    spaced = [
        piece for piece in pieces if " " in piece and _FILE_ALONE.fullmatch(piece.split()[-1])
    ]
    is_alone = {word for word in here if word in pieces and claim.get("evidence")}
    return spaced + [word for word in here if _is_path(word.partition("#")[0], word in is_alone)]


def _is_elsewhere(word: str) -> bool:
    """Whether it points outside the project. A file may be named after a paper or a data set."""
    if "://" in word or _HOST.match(word):
        return True
    for reference in references_in(word):
        if word.lower().startswith((f"{reference.kind}:", "www.")) or reference.kind == "doi":
            return True
    return False


def _is_path(word: str, is_alone: bool) -> bool:
    """In prose, `mg/kg` and `Node.js` are none."""
    is_file = FILE_IN_PROSE.search(word) or (is_alone and _FILE_ALONE.fullmatch(word))
    return bool(is_file or _FOLDER.search(word) or (is_alone and "/" in word and word[3:]))


def sources_of(project: Project, claim: Claim, writers: Mapping[str, list[str]]) -> Sources:
    """`writers` has, by path, the manifests of the runs that wrote a file outside their folder."""
    ledger = claim.place("evidence")[0]
    near = ledger.removeprefix(f"{project.folder}/")
    keyed = [read for name in claim.keyed_fields for read in claim.keyed(name)]
    files: list[str] = []
    missing, explained = {}, set()
    for reference in paths_named(claim):
        key = key_in(reference)
        if reference in explained:
            continue
        if key and " " not in reference:
            try:
                keyed.append(look_up(project, key, near))
            except InputError:
                missing[reference] = ledger
        elif found := _files_at(project, reference, near):
            files += found
            explained |= set(reference.split())  # a name with spaces in it
        elif " " not in reference:
            missing[reference] = ledger
    cited = dict.fromkeys([*files, *(read.file for read in keyed)])
    results = {path: _result(project, path) for path in cited if path.lower().endswith(".json")}
    own = [path for path, values in results.items() if values]
    own += filter(project.snapshot.exists, map(manifest_of, cited))
    others = [manifest for path in cited for manifest in writers.get(path, [])]
    inputs = []
    for record in dict.fromkeys(own + others):
        for name in _inputs(project, record):
            path = next(filter(project.snapshot.exists, paths_meant(name, record)), None)
            path = path or locate(project, name, near)
            if path and path not in files:
                inputs.append(path)
            elif not path and record in own:  # another run may be long superseded
                missing[name] = record
    return Sources([*dict.fromkeys(files)], keyed, [*dict.fromkeys(inputs)], missing, results)


def _files_at(project: Project, reference: str, near: str) -> list[str]:
    """One file, or those of a folder."""
    if path := locate(project, reference, near):
        return [path]
    if _FILE_ALONE.fullmatch(reference):
        return []
    for folder in paths_meant(reference, project.path(near)):
        with suppress(VibeError):  # a link that leads out
            if folder != "." and (files := project.snapshot.files(folder)):
                return files
    return [project.path(name) for name in project.glob(f"*/{reference.strip('/')}/*")]


def _result(project: Project, path: str) -> Any:
    try:
        return parse_json(decode_in_hook(project.snapshot.read(path, MEGABYTE), path), path)
    except InputError:
        return None


def manifest_of(path: str) -> str:
    """Where the manifest of the run that wrote a file would be."""
    folder = posixpath.dirname(path)
    run = _RUN.match(folder)
    if run:
        folder = run[0]
    return posixpath.join(folder, "manifest.json")


def _hashed(project: Project, record: str, key: str) -> list[str]:
    """The files that a manifest or a result lists under `key`, each with a hash."""
    values = _result(project, record)
    if not isinstance(values, dict) or not isinstance(values.get(key), dict):
        return []
    return [name for name, digest in values[key].items() if _HASH.fullmatch(str(digest))]


def _inputs(project: Project, record: str) -> Iterator[str]:
    """A script of which the run kept a copy is left out: work on it goes on."""
    for name in _hashed(project, record, "inputs"):
        copy = posixpath.join(posixpath.dirname(record), "scripts", posixpath.basename(name))
        is_here = paths_meant(name, record) and not _is_elsewhere(name)
        if is_here and not project.snapshot.exists(copy):
            yield name


def writers_of_outputs(project: Project) -> dict[str, list[str]]:
    writers: dict[str, list[str]] = {}
    for manifest in map(project.path, project.glob(MANIFESTS)):
        for output in _hashed(project, manifest, "outputs"):
            writers.setdefault(output, []).append(manifest)
    return writers


def inputs_of_runs(project: Project) -> dict[str, list[str]]:
    manifests = map(project.path, project.glob(MANIFESTS))
    return {manifest: _hashed(project, manifest, "inputs") for manifest in manifests}
