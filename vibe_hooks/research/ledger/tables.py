"""What a table in a ledger is, and the entry that each of its rows gives."""

from typing import NamedTuple

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.model import Entry, Field
from vibe_hooks.research.ledger.statuses import known_status

_DEFINING = {"status", "event_type", "confidence", "text"}


class Table(NamedTuple):
    line: int
    #: The key of each column. One is `id` if the rows are about claims.
    columns: tuple[str, ...]
    #: Whether the header says `Claim`; then a row without an id is a lost claim.
    says_claim: bool

    @property
    def defines_claims(self) -> bool:
        """False for a table, such as an evidence map, that only adds to claims."""
        return "id" in self.columns and not _DEFINING.isdisjoint(self.columns)


def is_header(cells: list[Field]) -> bool:
    """Whether a row heads a table of claims, even with no rule under it."""
    keys = {values.field_key(cell.value) for cell in cells}
    return len(keys & (_DEFINING | {"id"})) >= 2


def table_of(header: list[Field], first_row: list[Field], line: int) -> Table:
    keys = [values.field_key(cell.value) for cell in header]
    labels = [values.plain(cell.value).lower() for cell in header]
    ids = [values.claim_ids(cell.value) == [values.claim_id(cell.value)] for cell in first_row]
    if "id" not in keys:
        holds_id = [label == "claim" and _id_at(first_row, at) for at, label in enumerate(labels)]
        if any(holds_id):
            keys[holds_id.index(True)] = "id"
        elif ids[:1] == [True]:
            keys[0] = "id"
    return Table(line, tuple(keys), any(label.startswith("claim") for label in labels))


def _id_at(row: list[Field], column: int) -> bool:
    return column < len(row) and values.claim_id(row[column].value) is not None


def row_entry(table: Table, row: list[Field], path: str) -> Entry | None:
    """None if the row has no id."""
    fields = dict(reversed(list(zip(table.columns, row, strict=False))))
    claim = values.claim_id(fields["id"].value) if "id" in fields else None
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


def is_lost_claim(table: Table, row: list[Field]) -> bool:
    """Whether a row without an id was meant as a claim."""
    cells = dict(zip(table.columns, (cell.value for cell in row), strict=False))
    if all(map(values.is_nothing, cells.values())) or values.is_other_record(cells.get("id", "")):
        return False
    rated = "confidence" in cells or known_status(values.status_of(cells.get("status", "")))
    if "id" in cells:
        return table.defines_claims and bool(table.says_claim or rated)
    return table.says_claim or bool("text" in cells and rated)
