"""Evidence from a research project: why claims die, and which actions are done over again."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial

from vibe_hooks.errors import VibeError
from vibe_hooks.git.blame import line_times
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.dates import parse_time
from vibe_hooks.learnings.from_journal import gate_topic
from vibe_hooks.learnings.model import Occurrence, Topic
from vibe_hooks.learnings.wording import one_line, plain
from vibe_hooks.research.files.spine import Spine, latest_entries
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project

_BOOKKEEPING = ("INIT", "TOOL_USE", "COMPACT_SNAPSHOT", "GATE_CHECK", "REVIEW")
_FAILED_GATE = re.compile(r"\b([A-Z]{1,2}-?\d)\W{1,5}(?i:fail)")


def notebook_of(project: Project, in_hook: bool) -> Notebook:
    """A hook's has only the end of the spine."""
    notebook = Notebook(project)
    if in_hook:
        notebook.spine = Spine([], [])
        with suppress(VibeError, OSError):
            notebook.spine = latest_entries(project)
    return notebook


def research_evidence(repo: Repository, notebook: Notebook, now: float) -> list[Occurrence]:
    """A file that cannot be read gives none; the brief's alerts name it."""
    found: list[Occurrence] = []
    with suppress(VibeError):
        found += _claims(repo, notebook, now)
    with suppress(VibeError):
        found += _actions(notebook)
    return found


def _fate(claim: Claim) -> str | None:
    if claim.is_disputed:
        return "disputed"
    if not (claim.is_killed or claim.standing == "CONFOUNDED"):
        return None
    return (claim.kill_reason or claim.standing or "").replace("_", " ").lower()


def _claims(repo: Repository, notebook: Notebook, now: float) -> Iterator[Occurrence]:
    """A claim that is promoted later on speaks against each of these."""
    claims = notebook.ledger.claims
    fates = {claim: fate for claim in claims if (fate := _fate(claim))}
    if not fates:
        return
    committed = cache(partial(line_times, repo))
    topics = {fate: _claim_topic(fate) for fate in fates.values()}
    for claim in claims:
        path, line = claim.place("status")
        time = _stated_time(claim, now) or committed(path).get(line, now)
        occasion = f"{claim.path} {claim.id}"
        if claim in fates:
            detail = one_line(f"{claim.id}: {claim.text or ''}")
            yield Occurrence(topics[fates[claim]], time, detail, occasion)
        elif claim.is_promoted:
            yield from (Occurrence(topic, time, against=True) for topic in topics.values())


def _claim_topic(fate: str) -> Topic:
    said = f"Claims keep ending the same way: {one_line(fate, 80)}"
    return Topic("claim-lifecycle", fate, "research", said)


def _stated_time(claim: Claim, now: float) -> float | None:
    for key in ("updated", "timestamp", "date"):
        with suppress(ValueError):
            return parse_time(claim.get(key) or "?", now)
    return None


def _actions(notebook: Notebook) -> Iterator[Occurrence]:
    for entry in notebook.spine.entries:
        if entry.time is None:
            continue
        for gate in _FAILED_GATE.findall(entry.gate):
            yield Occurrence(gate_topic(gate), entry.time, one_line(entry.errors or entry.gate))
        if entry.action and entry.type not in _BOOKKEEPING:
            key = f"{entry.type} {plain(entry.action)} | {plain(entry.inputs)}"
            said = f"Done over again: {one_line(entry.action)}"
            topic = Topic("repeated-action", key, "research", said)
            yield Occurrence(topic, entry.time, one_line(entry.inputs))
