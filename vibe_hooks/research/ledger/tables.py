"""What a table in a ledger is, and the entry that each of its rows gives."""

import re
from typing import NamedTuple

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.entry import Entry, Field
from vibe_hooks.research.ledger.phrases import LEVELS

DEFINING = {"status", "event_type", "confidence", "text"}


class ClaimTable(NamedTuple):
    """The header of a table in a ledger."""

    line: int
    #: The key of each column. One is `id` if the rows are about claims.
    columns: tuple[str, ...]
    #: The column whose header says `Claim`; then a row without an id may be a lost claim.
    claim_column: int | None

    @property
    def defines_claims(self) -> bool:
        """False for a table, such as an evidence map, that only adds to claims."""
        return "id" in self.columns and not DEFINING.isdisjoint(self.columns)


def is_header(cells: list[Field]) -> bool:
    """Whether a row heads a table of claims, even with no rule under it."""
    keys = {values.field_key(cell.value) for cell in cells}
    return len(keys & (DEFINING | {"id"})) >= 2


def table_of(header: list[Field], first_row: list[Field], line: int) -> ClaimTable:
    keys = [values.field_key(cell.value) for cell in header]
    labels = [values.plain(cell.value).lower() for cell in header]
    if "id" not in keys:
        holds_id = [label == "claim" and _id_at(first_row, at) for at, label in enumerate(labels)]
        if any(holds_id):
            keys[holds_id.index(True)] = "id"
        elif values.claim_ids(first_row[0].value) == [values.claim_id(first_row[0].value)]:
            keys[0] = "id"
    if set(LEVELS).issubset(keys) and not {"text", "confidence", "harness_verdict"} & set(keys):
        keys = ["harness_verdict" if key in ("status", "verdict") else key for key in keys]
    named = (at for at, label in enumerate(labels) if label.startswith("claim"))
    return ClaimTable(line, tuple(keys), next(named, None))


def _id_at(row: list[Field], column: int) -> bool:
    return column < len(row) and values.claim_id(row[column].value) is not None


def row_entry(table: ClaimTable, row: list[Field], path: str) -> Entry | None:
    """None if the row has no id."""
    fields = dict(reversed(list(zip(table.columns, row, strict=False))))
    claim = None
    if "id" in fields:
        claim = values.claim_id(fields["id"].value)
    if claim is None:
        return None
    if not table.defines_claims:
        fields = _additions(fields)
    return Entry(claim, "table", path, row[0].line, row[0].line, fields, table.columns)


def _additions(fields: dict[str, Field]) -> dict[str, Field]:
    """In an evidence map, `Type` is that of the evidence, and `Location` is the source."""
    fields.pop("type", None)
    if "location" in fields:
        fields["evidence"] = fields.pop("location")
    return fields


def is_lost_claim(table: ClaimTable, row: list[Field]) -> bool:
    """Whether a row without an id was meant as a claim."""
    cells = dict(zip(table.columns, (cell.value for cell in row), strict=False))
    if all(map(values.is_nothing, cells.values())) or values.is_other_record(cells.get("id", "")):
        return False
    rated = "confidence" in cells or values.known_status_in(cells.get("status", ""))
    if "id" in cells:
        says_claim = table.claim_column is not None
        return table.defines_claims and bool(says_claim or rated) and not _is_caption(cells)
    if table.claim_column is not None:
        # A tally has a count or a list of ids there.
        return any(values.has_words(cell.value) for cell in row[table.claim_column :][:1])
    return bool("text" in cells and rated)


def _is_caption(cells: dict[str, str]) -> bool:
    """A row of totals, or one that only says `none yet` or names a group."""
    label = values.plain(cells["id"])
    alone = all(values.is_nothing(value) for key, value in cells.items() if key != "id")
    return label.lower() in ("total", "totals") or (alone and not re.search(r"[-\d]", label))
