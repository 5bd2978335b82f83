"""An entry of a ledger is a set of fields, each with its place in the file."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from vibe_hooks.research.ledger import phrases, statuses, values

if TYPE_CHECKING:
    from vibe_hooks.research.files.keys import KeyedValue

Form = Literal["heading", "block", "line", "table"]
_DATED = frozenset({"date", "time", "timestamp", "when", "cycle"})


class Field(NamedTuple):
    """A value and its place: it opens at `start:end` of `line`, and ends on `last_line`."""

    value: str
    line: int
    start: int
    end: int
    last_line: int


class Entry:
    """One heading with its list, one block, one line with what follows it, or one table row."""

    def __init__(
        self,
        id: str,
        form: Form,
        path: str,
        line: int,
        last_line: int,
        fields: dict[str, Field],
        columns: tuple[str, ...] = (),
        keyed: dict[str, list[KeyedValue]] | None = None,
    ) -> None:
        self.id, self.form, self.path = id, form, path
        self.line, self.last_line = line, last_line
        #: By the keys of `values.field_key`. A title is `title`, a tag in it `tag`.
        self.fields = fields
        #: For a row, the key of each of its table's columns.
        self.columns = columns
        #: By field, what its `FILE.json#key` references led to.
        self.keyed = keyed or {}

    def get(self, key: str) -> str | None:
        """A field's value; None if it is absent, or says `null`, `-` or the like."""
        field = self.fields.get(key)
        if field is None or values.is_nothing(field.value):
            return None
        return field.value

    @property
    def is_event(self) -> bool:
        return self.form == "block" or "event_type" in self.fields

    @property
    def is_log_row(self) -> bool:
        """A dated row without a text tells of one moment, so its id may be repeated."""
        return "text" not in self.columns and not _DATED.isdisjoint(self.columns)

    @cached_property
    def status_key(self) -> str | None:
        return next((key for key in ("status", "event_type", "tag") if self.get(key)), None)

    @cached_property
    def status(self) -> str | None:
        if self.status_key is None:
            return None
        return values.status_of(self.fields[self.status_key].value)

    @cached_property
    def review(self) -> phrases.ReviewOutcome | None:
        """The outcome of the review that this entry records, if it records one."""
        for key in ("r2_verdict", "reviewer2"):
            if said := values.plain(self.get(key) or ""):
                return phrases.review_outcome(said)
        event = values.known_status_in(self.get("event_type") or "")
        if statuses.REVIEWED in (event, statuses.known_status(self.status)):
            return "accepted"
        return None

    @cached_property
    def confidence(self) -> float | None:
        return values.score_of(self.get("confidence") or "")

    @cached_property
    def components(self) -> dict[str, float | None]:
        """Those of E, R, C, K and D that are given; None for one that is no number."""
        given = {c: value for c in values.COMPONENTS if (value := self.get(c.lower()))}
        for key in ("confidence", "components"):
            given |= values.components_in(self.get(key) or "")
        return {letter: values.score_of(value) for letter, value in given.items()}
