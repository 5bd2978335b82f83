"""Names and saves the harness's results, so that no claim loses the evidence that it cites."""

import hashlib
import json
import os
import posixpath
import re
from typing import Any, NamedTuple

from vibe_hooks.disk import inside, real_path
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import MEGABYTE, decode_text, read_bytes, read_text
from vibe_hooks.research.data.saved import Analysis, SavedResult, read_result, saved_results
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.store.kept_files import overwrite_file

MAX_TABLE_BYTES = 1024 * MEGABYTE

_LONGEST_NAME = 80


class TableFile(NamedTuple):
    """A table as its result records it."""

    #: From the top of the work tree. Of a file outside it, only the name.
    path: str
    digest: str
    is_inside: bool


class Saving(NamedTuple):
    """Where a result went. Paths are from the top of the work tree."""

    path: str
    #: The id of the kept copy of what it replaced.
    kept: str | None = None
    #: An earlier result of the same analysis that stays, and the claims that cite it.
    earlier: str | None = None
    cited_by: tuple[str, ...] = ()


def read_table_file(place: str, top: str) -> tuple[str, TableFile]:
    """The text, and the hash of the very bytes that it came from."""
    content = read_bytes(place, limit=MAX_TABLE_BYTES)
    digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
    text = decode_text(content, place)
    real = real_path(place)
    if not real.startswith(os.path.join(top, "")):
        return text, TableFile(os.path.basename(place), digest, False)
    return text, TableFile(os.path.relpath(real, top).replace(os.sep, "/"), digest, True)


def read_result_file(top: str, path: str) -> SavedResult:
    result = None
    if path.lower().endswith(".json"):
        result = read_result(parse_json(read_text(inside(top, path), path), path))
    if result is None:
        fix = "Name a file that `research harness --data` saved."
        raise InputError(path, None, "not a result of the harness", fix)
    return result


def save_result(notebook: Notebook, document: str, for_new_claim: bool) -> Saving:
    """The same analysis of a corrected table updates its file. Anything else gets a new one.

    A file that a claim cites is not updated by a result that says something else, or that is
    meant for another claim. Neither is a file that somebody has edited.
    """
    project, result = notebook.project, _result_in(document)
    earlier = {}
    for path, other in saved_results(project).items():
        is_here = path.startswith(project.path(notebook.home))
        if is_here and _is_same_analysis(other, result) and not other.edited:
            earlier[path] = other
    for path, other in earlier.items():
        if _is_same_finding(other, result):
            return Saving(path, cited_by=_claims_citing(notebook, path))
    citing = {path: _claims_citing(notebook, path) for path in earlier}
    for path, other in earlier.items():
        if not citing[path] or (_says_the_same(other, result) and not for_new_claim):
            return _write(notebook, path, document)
    saving = _write(notebook, project.path(_free_name(notebook, result)), document)
    if earlier:
        first = next(iter(earlier))
        return saving._replace(earlier=first, cited_by=citing[first])
    return saving


def repeat_result(notebook: Notebook, path: str, earlier: SavedResult, document: str) -> Saving:
    """Put a result in the place of the earlier one, whatever it says."""
    if not earlier.edited and _is_same_finding(earlier, _result_in(document)):
        return Saving(path)
    return _write(notebook, path, document)


def _write(notebook: Notebook, path: str, document: str) -> Saving:
    name = posixpath.relpath(path, notebook.project.folder)
    kept = overwrite_file(notebook.project.disk_path(name), f"{document}\n".encode(), "harness")
    if kept is None:
        return Saving(path)
    return Saving(path, kept.id, cited_by=_claims_citing(notebook, path))


def _claims_citing(notebook: Notebook, path: str) -> tuple[str, ...]:
    claims = notebook.ledger.claims
    return tuple(claim.id for claim in claims if path in notebook.dossier.sources(claim).results)


def _result_in(document: str) -> SavedResult:
    result = read_result(json.loads(document))
    assert result is not None
    return result


def _is_same_analysis(one: SavedResult, other: SavedResult) -> bool:
    return one.table == other.table and _in_order(one.analysis) == _in_order(other.analysis)


def _in_order(analysis: Analysis) -> Analysis:
    return analysis._replace(adjust=tuple(sorted(analysis.adjust)))


def _is_same_finding(one: SavedResult, other: SavedResult) -> bool:
    """Then the file is left as it is, so that a review of it stays valid."""

    def finding(result: SavedResult) -> tuple[Any, ...]:
        return result.table_digest, result.verdict, result.estimates

    return finding(one) == finding(other)


def _says_the_same(one: SavedResult, other: SavedResult) -> bool:
    has_same_sign = (one.estimate.effect > 0) == (other.estimate.effect > 0)
    is_same_contrast = one.meaning.casefold() == other.meaning.casefold()
    return one.verdict == other.verdict and has_same_sign and is_same_contrast


def _free_name(notebook: Notebook, result: SavedResult) -> str:
    """A hash rather than a count tells equal names apart, so that two branches can be merged."""
    slug = _slug(result)
    identity = repr((result.table, result.table_digest, _in_order(result.analysis)))
    start = f"{notebook.home}02-analysis/harness-{slug[:_LONGEST_NAME]}"
    name = f"{start}.json"
    needs_hash = len(slug) > _LONGEST_NAME
    while needs_hash or os.path.lexists(notebook.project.disk_path(name)):
        identity = hashlib.sha256(identity.encode()).hexdigest()
        name, needs_hash = f"{start}-{identity[:6]}.json", False
    return name


def _slug(result: SavedResult) -> str:
    analysis = result.analysis
    stem = posixpath.splitext(posixpath.basename(result.table))[0]
    words = [stem, analysis.outcome, "by", analysis.exposure]
    if analysis.adjust:
        words += ["given", *sorted(analysis.adjust)]
    if analysis.about == "adjusted":
        words.append("adjusted")
    if analysis.randomised:
        words.append("randomised")
    if analysis.cluster:
        words += ["clustered", analysis.cluster]
    return re.sub(r"\W+", "-", " ".join(words)).lower()
