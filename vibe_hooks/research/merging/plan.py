"""Works out the research files of a merge: one side's clashing ids are replaced, then both join.

Reviews, pins and runs are never rewritten. A renumbered claim gets a field `formerly`, through
which its reviews find it.
"""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.git.merging import paths_changed
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.inputs.text import SavedText
from vibe_hooks.research import layout
from vibe_hooks.research.closing.changes import is_unedited_draft
from vibe_hooks.research.ledger import amend
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.merging import ids
from vibe_hooks.research.merging.sides import Sides, publicity
from vibe_hooks.research.merging.text import SameLinesError, merged_text
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project

_RECORD = re.compile(r"(?:reviewer2|reviews|runs|verdicts|03-data)/|/harness-[^/]*\.json$", re.I)
_WRITING = (".md", ".markdown", ".qmd", ".rmd", ".tex", ".rst")
_FIELDS = (".json", ".yaml", ".yml")
_LISTS_OF_IDS = ("*decision-log.md", "*decisions.md", layout.REGISTER, layout.SEEDS)


class MergePlan(NamedTuple):
    """What to write. A content of None removes the file."""

    new_ids: dict[str, str]
    files: dict[str, bytes | None]
    #: The files in which both sides changed the same lines. They are left as git made them.
    conflicts: list[str]


class _Versions(NamedTuple):
    """A project on each side of a merge."""

    base: Notebook
    kept: Notebook
    moved: Notebook


def plan_merge(repo: Repository, project: Project, sides: Sides, unmerged: list[str]) -> MergePlan:
    versions = _versions(repo, project, sides)
    if sides.may_swap and _gives_way(repo, sides, versions):
        sides = sides.swapped()
        versions = _versions(repo, project, sides)
    carried = _carried_ids(versions.base, versions.kept)
    clashing = _clashing_claims(versions, carried)
    new_ids = carried | _fresh_ids(versions, clashing)

    paths = paths_changed(repo, sides.base, sides.moved)
    paths = [path for path in paths if _may_change(project, path)]
    base = _renumbered_files(versions.base, paths, carried)
    moved = _renumbered_files(versions.moved, paths, new_ids)
    for claim in clashing:
        reviews = [review.review for review in versions.moved.reviews.of(claim.id)]
        path, fields = claim.place("status")[0], {"formerly": ids.formerly_field(claim, reviews)}
        moved[path] = amend.with_fields(moved[path], path, new_ids[claim.id], fields)

    files, conflicts = {}, []
    for path in sorted({*paths, *moved}):
        is_renumbered = moved.get(path) != _content(versions.moved, path)
        if is_renumbered or (path in unmerged and path.startswith(f"{project.folder}/")):
            sources = base.get(path), _content(versions.kept, path), moved.get(path)
            try:
                files[path] = _joined(path, *sources, _is_ledger(versions.moved, path))
            except (SameLinesError, InputError):
                conflicts.append(path)
    return MergePlan(new_ids, files, conflicts)


def _versions(repo: Repository, project: Project, sides: Sides) -> _Versions:
    trees = (CommitTree(repo, commit) for commit in (sides.base, sides.kept, sides.moved))
    return _Versions(*(Notebook(Project(tree, project.folder)) for tree in trees))


def _carried_ids(base: Notebook, side: Notebook) -> dict[str, str]:
    """The new ids that an earlier merge gave, of which the other side has not yet heard."""
    return {old.id: name for name, old in side.ledger.renamed_since(base.ledger).items()}


def _clashing_claims(versions: _Versions, carried: Mapping[str, str]) -> list[Claim]:
    base, kept, moved = (version.ledger for version in versions)
    return ids.clashing_claims({*base.by_id, *carried}, kept, moved)


def _gives_way(repo: Repository, sides: Sides, versions: _Versions) -> bool:
    """Whether our side is the one to renumber, as more people have seen the other's ids."""
    if _carried_ids(versions.base, versions.moved):
        return True
    clashing = _clashing_claims(versions, {})
    if not clashing or _carried_ids(versions.base, versions.kept):
        return False
    ours = publicity(repo, sides.base, sides.kept, versions.kept.ledger.by_id[clashing[0].id])
    return publicity(repo, sides.base, sides.moved, clashing[0]) > ours


def _fresh_ids(versions: _Versions, claims: list[Claim]) -> dict[str, str]:
    clashing = [claim.id for claim in claims]
    taken = [*versions.kept.ledger.by_id, *versions.moved.ledger.by_id]
    for name in versions.moved.project.glob(*_LISTS_OF_IDS):
        base, kept, moved = (version.text(name) or "" for version in versions)
        clashing += ids.clashing_entries(base, kept, moved)
        taken += [*ids.entries_in(kept), *ids.entries_in(moved)]
    return ids.free_ids(clashing, taken)


def _may_change(project: Project, path: str) -> bool:
    if path.startswith(f"{project.folder}/"):
        return path.lower().endswith(_WRITING + _FIELDS) and not _RECORD.search(path)
    is_of_a_paper = path.lower().endswith((*_WRITING, "_variables.yml"))
    return is_of_a_paper and f"{layout.FOLDER}/" not in path.lower()


def _content(version: Notebook, path: str) -> bytes | None:
    if not version.project.snapshot.exists(path):
        return None
    return version.project.snapshot.read(path)


def _is_ledger(version: Notebook, path: str) -> bool:
    return path in map(version.project.path, version.ledger_files)


def _renumbered_files(
    version: Notebook, paths: list[str], new_ids: Mapping[str, str]
) -> dict[str, bytes]:
    """By their new paths. A file that a review has pinned may be renamed, but not changed."""
    pinned = set()
    for claim in version.ledger.claims:
        if pins := version.dossier.pins(claim.id):
            pinned |= set(pins.basis.files)
    files = {}
    for path in paths:
        content = _content(version, path)
        if content is None:
            continue
        with suppress(InputError):  # it is no text
            saved = SavedText(content, path)
            text = ids.renumbered(saved.text, new_ids, is_ledger=_is_ledger(version, path))
            if text != saved.text and path not in pinned and not is_unedited_draft(saved.text):
                content = saved.encoded(text)
        folder, name = posixpath.split(path)
        files[posixpath.join(folder, ids.renumbered(name, new_ids))] = content
    return files


def _joined(
    path: str, base: bytes | None, kept: bytes | None, moved: bytes | None, is_ledger: bool
) -> bytes | None:
    if moved in (base, kept):
        return kept
    if kept == base:
        return moved
    if kept is None or moved is None or not path.lower().endswith(_WRITING):
        raise SameLinesError
    old, ours, theirs = (SavedText(content, path) for content in (base or b"", kept, moved))
    if is_unedited_draft(theirs.text):  # it is drafted again from the joined ledger
        return kept
    if is_unedited_draft(ours.text):
        return moved
    return ours.encoded(merged_text(old.text, ours.text, theirs.text, is_ledger=is_ledger))
