"""A ledger holds claims; a claim is one or more entries.

A claim's text is parsed here, once and on first use. Rules and gates read the typed properties.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import phrases, statuses, values
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.references import Reference, reference_typed, references_in

if TYPE_CHECKING:
    from vibe_hooks.research.files.keys import KeyedValue


class Claim:
    """The entries that share an id. Of those that give the same field, the last decides."""

    def __init__(self, id: str, entries: list[Entry]) -> None:
        self.id = id
        self.entries = entries

    @property
    def path(self) -> str:
        return self.entries[0].path

    @property
    def line(self) -> int:
        return self.entries[0].line

    @cached_property
    def ranked(self) -> list[Entry]:
        """The entries, weakest first: a table row only sums up what stands elsewhere."""
        return sorted(self.entries, key=lambda entry: entry.form != "table")

    def source_of(self, key: str) -> Entry | None:
        """The entry that decides this field."""
        return next((entry for entry in reversed(self.ranked) if entry.get(key)), None)

    def get(self, key: str) -> str | None:
        entry = self.source_of(key)
        if entry is None:
            return None
        return entry.fields[key].value

    def keyed(self, key: str) -> list[KeyedValue]:
        """What the field takes from result files."""
        entry = self.source_of(key)
        if entry is None:
            return []
        return entry.keyed.get(key, [])

    @property
    def keyed_fields(self) -> list[str]:
        return list(dict.fromkeys(key for entry in self.entries for key in entry.keyed))

    def every(self, *keys: str) -> list[str]:
        """What all of the entries say under these keys."""
        return [value for entry in self.entries for key in keys if (value := entry.get(key))]

    @cached_property
    def history(self) -> list[Entry]:
        """The entries that state a status, oldest first."""
        stating = [entry for entry in self.ranked if entry.status_key]
        own = [entry for entry in stating if entry.form != "table"]
        if not all(entry.is_event for entry in own):
            return own
        # Events go on from a row, unless the row only sums up where they have led.
        told = {entry.status for entry in own}
        if told & statuses.KILLED:
            told |= statuses.KILLED
        return [entry for entry in stating if entry.form != "table" or entry.status not in told]

    @property
    def status(self) -> str | None:
        """The file's own word, in upper case."""
        if not self.history:
            return None
        return self.history[-1].status

    @cached_property
    def standing(self) -> str | None:
        """The last status that is one of `statuses.KNOWN`. Rules and gates go by this."""
        known = (statuses.known_status(entry.status) for entry in reversed(self.history))
        return next(filter(None, known), None)

    @property
    def is_promoted(self) -> bool:
        return self.standing in statuses.PROMOTED

    @property
    def is_killed(self) -> bool:
        return self.standing in statuses.KILLED

    @property
    def is_disputed(self) -> bool:
        return self.standing == statuses.DISPUTED

    @cached_property
    def text(self) -> str | None:
        """Later narratives tell of their event, so it is the first that states the claim."""
        for text in (self.get("text"), *self.every("title"), *self.every("narrative")):
            if text:
                return " ".join(text.split())
        return None

    @cached_property
    def type(self) -> str | None:
        return values.type_of(self.get("type") or "")

    @cached_property
    def confidence(self) -> float | None:
        entry = self.source_of("confidence")
        if entry is None:
            return None
        return entry.confidence

    @property
    def components(self) -> dict[str, float | None]:
        """The components that belong to the present confidence."""
        entry = self.source_of("confidence") or self.ranked[-1]
        return entry.components

    @cached_property
    def depends_on(self) -> list[str]:
        listing = values.without_remarks(self.get("depends_on") or "")
        return values.claim_ids(listing)

    @cached_property
    def assumptions(self) -> list[str]:
        return values.assumption_ids(values.without_remarks(self.get("assumptions") or ""))

    @cached_property
    def _harness_notes(self) -> list[str]:
        """What its entries say of the harness, the deciding one first."""
        notes = [entry.get(key) for entry in reversed(self.ranked) for key in phrases.HARNESS_KEYS]
        return [note for note in notes if note]

    @cached_property
    def harness(self) -> str | None:
        """The ledger's last word on its harness: one of `phrases.HARNESS_WORDS`."""
        for note in self._harness_notes:
            if word := phrases.harness_word(note):
                return word
        return None

    @cached_property
    def estimates(self) -> list[str | None]:
        """The raw, conditioned and matched effects as written: as fields, or all on one line."""
        given = [self.get(level) for level in phrases.LEVELS]
        if all(given) or not self._harness_notes:
            return given
        inline = phrases.estimates_in(self._harness_notes[0])
        if len(inline) < len(phrases.LEVELS):
            return given
        return [inline[level] for level in phrases.LEVELS]

    @cached_property
    def review(self) -> phrases.ReviewOutcome | None:
        """The outcome of the last review that the ledger records."""
        for entry in reversed(self.ranked):
            if entry.review:
                return entry.review
        return None

    @cached_property
    def evidence(self) -> str:
        """What it cites, as written. A claim that is told in events cites in its prose."""
        return self.get("evidence") or " ".join(self.every("narrative", "text", "title"))

    @cached_property
    def references(self) -> list[Reference]:
        """The papers, pages and data sets outside the project that it cites."""
        found = references_in(self.evidence)
        for key in ("doi", "pmid", "url"):
            if written := self.get(key):
                found += references_in(written) or filter(None, [reference_typed(written)])
        return list(dict.fromkeys(found))

    @cached_property
    def has_source(self) -> bool:
        """Whether any of its entries names a file, or something that a reader could look up."""
        evidence, prose = self.every("evidence"), self.every("narrative", "text", "title")
        return (
            bool(self.every("doi", "pmid", "url"))
            or any(phrases.names_a_file(text, is_prose=False) for text in evidence)
            or any(phrases.names_a_file(text, is_prose=True) for text in prose)
            or any(references_in(text) for text in evidence + prose)
        )

    @cached_property
    def has_counter_search(self) -> bool:
        return phrases.says_done(self.get("counter_evidence_search") or "")

    @cached_property
    def kill_reason(self) -> str | None:
        """From `kill_reason`, else from a remark on the status, as in `KILLED (PREMATURE)`."""
        written = self.get("kill_reason")
        if not written and self.history:
            last = self.history[-1]
            written = phrases.kill_reason_in(last.get(last.status_key or "") or "")
        word = values.word_of(written or "")
        if word is None:
            return None
        return word.replace(" ", "_").replace("-", "_")

    @cached_property
    def despite(self) -> dict[str, str]:
        """Why it stands although a result or a killed claim is against it, by the name of that."""
        reasons = {}
        for part in re.split(r";|\n- ", self.get("despite") or ""):
            name, _, reason = part.partition(":")
            if values.has_words(reason):
                reasons[values.plain(name.lstrip("- "))] = " ".join(reason.split())
        return reasons

    @cached_property
    def formerly(self) -> dict[str, list[str]]:
        """Each id that it had before a merge, with the reviews that know it by that id."""
        former = {}
        for part in filter(None, (self.get("formerly") or "").split(";")):
            spelled, _, listing = part.partition("(")
            if name := values.claim_id(spelled):
                reviews = [review.strip() for review in listing.rstrip(") ").split(",")]
                former[name] = [review for review in reviews if review]
        return former

    def place(self, key: str | None = None) -> tuple[str, int]:
        """The path and line of a field, else of the claim."""
        if key == "status" and self.history:
            entry = self.history[-1]
            return entry.path, entry.fields[entry.status_key or "status"].line
        if key and (source := self.source_of(key)):
            return source.path, source.fields[key].line
        return self.path, self.line


class Ledger:
    """The claims of a project, and what could not be read as one."""

    def __init__(
        self, claims: list[Claim], findings: list[Finding], key_faults: Sequence[Finding] = ()
    ) -> None:
        #: In order of first appearance. An id that is defined twice gives two claims.
        self.claims = claims
        self.findings = findings
        #: Each `FILE.json#key` that leads nowhere, or to another number than is typed beside it.
        self.key_faults = list(key_faults)

    @cached_property
    def by_id(self) -> dict[str, Claim]:
        return {claim.id: claim for claim in reversed(self.claims)}

    @cached_property
    def killed(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.is_killed]

    def renamed_since(self, earlier: Ledger) -> dict[str, Claim]:
        """By present id, each claim that an earlier version has under a former id."""
        renamed = {}
        for claim in self.claims:
            same_id = earlier.by_id.get(claim.id)
            if same_id and same_id.formerly == claim.formerly:
                continue
            for before in filter(None, map(earlier.by_id.get, claim.formerly)):
                if before.text == claim.text:
                    renamed[claim.id] = before
        return renamed

    def earlier_selves(self, earlier: Ledger) -> dict[str, Claim]:
        """By present id, each claim as an earlier version has it."""
        renamed = self.renamed_since(earlier)
        kept = {
            name: before
            for name, before in earlier.by_id.items()
            if name in self.by_id and before not in renamed.values()
        }
        return kept | renamed
