"""Reviewers' verdicts on the part of a gate that no program can judge."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.inputs.structured import front_matter, parse_yaml
from vibe_hooks.research.files.documents import Document, is_named, is_verdict
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import Open, outcome_of

REVIEW_NOTES = ("*reviewer2/*.md", "*reviews/*.md")
_GATE_IN_NAME = re.compile(r"(?:gate-)?[A-Z]{1,2}-?\d(?![a-z0-9])", re.I)
_NAMES_A_GATE = re.compile(r"^gate ?:", re.I | re.M)


@dataclass(frozen=True)
class GateVerdict:
    """A filed verdict: void if it has a `flaw`, and on its whole question if no `covers`."""

    document: Document
    gate: str
    accepts: bool
    reviewer: str
    reason: str
    covers: frozenset[str]
    flaw: str | None

    @property
    def is_report(self) -> bool:
        return self.document.record.has("ensemble_id")

    def is_about(self, subject: Open) -> bool:
        if self.covers:
            return subject.token in self.covers or subject.subject in self.covers
        other = re.match(r"RQ-(\d+)", subject.subject, re.I)
        return not other or self.document.question in (None, int(other[1]))


def read_verdicts(context: GateContext, gates: Iterable[str]) -> list[GateVerdict]:
    """Oldest first."""
    documents = context.documents
    filed = documents.named(lambda name: is_named(name, "verdicts"))
    filed += [d for d in documents.with_keys("gate", "verdict") if is_verdict(d) and not d.error]
    filed += [d for d in documents.with_keys("gate", "decision") if d.record.has("ensemble_id")]
    ordered = sorted(dict.fromkeys([*filed, *_in_reports(context)]), key=lambda d: d.order)
    return [_verdict(d, gate) for gate in gates for d in ordered if _is_for(d, gate)]


def _is_for(document: Document, gate: str) -> bool:
    named = re.split(r"[\s,;:]+", document.record.text("gate").upper())
    if any(named):
        return gate in named
    # A file that cannot be read may well be a refusal. If its name tells no gate, G0 reports it.
    is_stray = document.error and not _GATE_IN_NAME.match(document.name.rpartition("/")[2])
    if is_stray:
        return gate == "G0"
    return is_named(document.name, gate)


def _in_reports(context: GateContext) -> Iterator[Document]:
    """A review report in Markdown is a verdict if its YAML names a gate."""
    for name in context.project.glob(*REVIEW_NOTES):
        path = context.project.path(name)
        with suppress(InputError):
            text = context.project.read_text(name) or ""
            if not _NAMES_A_GATE.search(text):
                continue
            values, body = front_matter(text, path)
            for fence in (fence for part in read_outline(body, path) for fence in part.fences):
                found = fence.kind in ("yaml", "yml", "vibe-review") and parse_yaml(
                    fence.text, path
                )
                if isinstance(found, dict):
                    values |= found
            yield Document(name, path, text, values)


def _verdict(document: Document, gate: str) -> GateVerdict:
    record = document.record
    accepts = outcome_of(record.text("verdict", "decision"))
    reviewer = record.text("reviewer", "ensemble_id", "review_id")
    reason = record.text("reason", "motivation")
    needs = {"verdict of PASS or FAIL": accepts is not None, "reviewer": reviewer, "reason": reason}
    lacks = [what for what, given in needs.items() if not given]
    flaw = None
    if lacks and accepts is not False:  # a refusal always counts
        flaw = f"it has no {lacks[0]}"
    if document.error:
        flaw = document.error.problem
    covers = frozenset(map(str, record.items("covers")))
    return GateVerdict(document, gate, bool(accepts), reviewer, reason, covers, flaw)
