"""A research project for the page: its claims through time, and its tree."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from vibe_hooks.errors import InputError
from vibe_hooks.git.blobs import read_blobs
from vibe_hooks.git.file_history import changes_to
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.dates import parse_time
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, decode_text
from vibe_hooks.research.files.tree import Node, Tree
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.reader import ledger_files, read_ledger
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project

_MOST_VERSIONS = 40
_MOST_BYTES = 4 << 20  # of all the versions of one ledger that are read
_MOST_CHARTED = 6

Confidences = list[tuple[float, float]]


@dataclass(frozen=True)
class ClaimCourse:
    """A claim. `course` holds each time at which its confidence changed, and the new value."""

    id: str
    text: str | None
    status: str | None
    course: Confidences

    @property
    def swing(self) -> float:
        values = [value for _, value in self.course]
        return max(values) - min(values)


@dataclass(frozen=True)
class Research:
    """A research project. `nodes` come in the order of an outline, each with its depth."""

    folder: str
    claims: list[ClaimCourse]
    nodes: list[tuple[int, Node]]
    best_node: str | None
    problems: list[str]

    @property
    def charted(self) -> list[ClaimCourse]:
        """The claims whose confidence moved most."""
        scored = (claim for claim in self.claims if claim.course)
        return sorted(scored, key=lambda claim: -claim.swing)[:_MOST_CHARTED]


def read_research(repo: Repository, project: Project, tip: str | None, now: float) -> Research:
    """What cannot be read is named in `problems`, and the rest is still shown."""
    notebook = Notebook(project)
    ledger = notebook.ledger
    problems = [f"{finding.path}: {finding.message}" for finding in ledger.findings]
    try:
        tree = notebook.tree
    except InputError as error:
        tree = Tree(error.path)
        problems.append(str(error))
    committed: dict[str, Confidences] = defaultdict(list)
    for time, version in _versions(repo, project, tip):
        for claim in version.claims:
            if claim.confidence is not None and time <= now:
                committed[claim.id].append((time, claim.confidence))
    claims = [
        ClaimCourse(claim.id, claim.text, claim.status, _course(claim, committed[claim.id], now))
        for claim in ledger.claims
    ]
    return Research(project.folder, claims, list(_outline(tree)), tree.best_node, problems)


def _versions(repo: Repository, project: Project, tip: str | None) -> Iterator[tuple[int, Ledger]]:
    """Each ledger as it was committed; of very many versions, an even choice."""
    if tip is None:
        return
    for name in ledger_files(project):
        path = project.path(name)
        with suppress(InputError):
            size = len(project.read_bytes(name) or b"")
            changes = changes_to(repo, tip, [path])
            most = max(2, min(_MOST_VERSIONS, _MOST_BYTES // (size + 1)))
            step = max(1, math.ceil(len(changes) / most))
            changes = sorted({*changes[::step], *changes[-1:]}, key=changes.index)
            contents = read_blobs(repo, [f"{id}:{path}" for _, id in changes], MAX_TEXT_BYTES)
            for (time, _), content in zip(changes, contents, strict=True):
                with suppress(InputError):
                    yield time, read_ledger(decode_text(content or b"", path), path)


def _course(claim: Claim, committed: Confidences, now: float) -> Confidences:
    """Events that carry their own times know better than the commits that hold them."""
    if claim.confidence is None or not 0 <= claim.confidence <= 1:
        return []
    dated: Confidences = []
    for entry in claim.entries:
        if entry.is_event and entry.confidence is not None:
            with suppress(ValueError):
                stamp = (entry.get("timestamp") or entry.get("date") or "").strip("\"'")
                dated.append((parse_time(stamp, now), entry.confidence))
    if len(dated) < 2:
        dated = committed
    points = sorted(dated, key=lambda point: point[0])
    points.append((max([now, *(time for time, _ in points)]), claim.confidence))
    usable = (point for point in points if 0 <= point[1] <= 1)
    return [next(same) for _, same in groupby(usable, key=lambda point: point[1])]


def _outline(tree: Tree) -> Iterator[tuple[int, Node]]:
    stack = [(0, node) for node in reversed(tree.children(None))]
    while stack:
        depth, node = stack.pop()
        yield depth, node
        stack += [(depth + 1, child) for child in reversed(tree.children(node.id))]
