"""Deployments from a table with a row for each."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.dates import TimeError, parse_time
from vibe_hooks.inputs.numbers import is_missing
from vibe_hooks.inputs.record import column_key
from vibe_hooks.inputs.remarks import remark
from vibe_hooks.inputs.table import Row, Table
from vibe_hooks.instruments.dora import Deployment
from vibe_hooks.text import listed, shortened

# Each column, and what else people call it.
_COLUMNS = {
    "deployed_at": ("deployed", "deploy_time", "deployment_date", "date", "time", "timestamp"),
    "committed_at": ("committed", "commit_time", "commit_date", "first_commit_at"),
    "lead_time_hours": ("lead_hours", "lead_time_h"),
    "failed": ("failure", "incident", "status", "result", "outcome"),
    "restored_at": ("restored", "resolved_at", "recovered_at"),
    "time_to_restore_hours": ("restore_hours", "mttr_hours", "time_to_restore_h"),
}
_FAILED = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "x", "fail", "failed", "failure"), True),
    **dict.fromkeys(("error", "rolledback", "rollback", "reverted"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "ok", "pass", "passed", "success"), False),
    **dict.fromkeys(("successful", "succeeded"), False),
}
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})\b")
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days
_SERIAL_ZERO = datetime(1899, 12, 30)


def deployments_in(table: Table, now: float) -> list[Deployment]:
    """Oldest first. Only `deployed_at` is required."""
    columns = {name: table.find(name, *others) for name, others in _COLUMNS.items()}
    if columns["deployed_at"] is None:
        fix = f"Name the columns in a header: {', '.join(_COLUMNS)}."
        raise InputError(table.name, table.header.line, "no column deployed_at", fix)
    keys = [column_key(cell) for cell in table.header.cells]
    for at in columns.values():
        if at is not None and keys.count(keys[at]) > 1:
            problem = f"two columns are called {table.header.cells[at]}"
            raise InputError(table.name, table.header.line, problem, "Rename one.")
    if unread := [cell for at, cell in enumerate(table.header.cells) if at not in columns.values()]:
        remark(table.name, None, f"not used: {listed(unread)}. Known are {', '.join(_COLUMNS)}.")
    order = _date_order(table)
    found = [_Cells(table, row, columns, order, now).deployment() for row in table.rows]
    return sorted(found, key=lambda deployment: deployment.time)


def _date_order(table: Table) -> str | None:
    """How to respell 01/02/2024 as ISO, if the table's other dates show which part is the day."""
    dates = [found for row in table.rows for cell in row.cells if (found := _SLASHED.match(cell))]
    day_first, month_first = (any(int(date[part]) > 12 for date in dates) for part in (1, 2))
    if day_first == month_first:
        return None
    if day_first:
        return r"\3-\2-\1"
    return r"\3-\1-\2"


@dataclass(frozen=True)
class _Cells:
    """One row, by column name."""

    table: Table
    row: Row
    columns: dict[str, int | None]
    date_order: str | None
    now: float

    def deployment(self) -> Deployment:
        deployed = self._time("deployed_at")
        if deployed is None:
            raise self._wrong("deployed_at is empty", "Fill it in, or delete the row.")
        committed, restored = self._time("committed_at"), self._time("restored_at")
        if committed is None:
            lead = self._hours("lead_time_hours")
        else:
            lead = deployed - committed
        if restored is None:
            wait = self._hours("time_to_restore_hours")
        else:
            wait = restored - deployed
        if min(lead or 0, wait or 0) < 0:
            problem = "committed after it was deployed, or restored before"
            raise self._wrong(problem, "Check the times and their zones.")
        failed = self._failed(restored=bool(wait) or restored is not None)
        if not failed:
            wait = None
        leads = () if lead is None else (lead,)
        return Deployment(deployed, leads, failed, wait)

    def _failed(self, restored: bool) -> bool | None:
        word = self._text("failed")
        if word is None:
            tracked = ("failed", "restored_at", "time_to_restore_hours")
            if not any(self.columns[name] is not None for name in tracked):
                return None
            return restored
        failed = _FAILED.get(column_key(word.removesuffix(".0")))
        if failed is None:
            raise self._wrong(f"failed is {shortened(word, 30)!r}", "Write true or false.")
        if restored and not failed:
            raise self._wrong("restored, but not marked as failed", "Correct one of the two.")
        return failed

    def _text(self, name: str) -> str | None:
        at = self.columns[name]
        if at is None or is_missing(self.row.cells[at]):
            return None
        return self.row.cells[at]

    def _time(self, name: str) -> float | None:
        text = self._text(name)
        if text is None:
            return None
        if _SERIAL.fullmatch(text):
            seconds = round(float(text.replace(",", ".")) * DAY)
            return (_SERIAL_ZERO + timedelta(seconds=seconds)).timestamp()
        if self.date_order and _SLASHED.match(text):
            text = _SLASHED.sub(self.date_order, text, count=1)
        try:
            return parse_time(text, self.now)
        except TimeError as error:
            raise self._wrong(f"in column {name}, {error.problem}", error.fix) from None

    def _hours(self, name: str) -> float | None:
        at = self.columns[name]
        hours = None
        if at is not None:
            hours = self.table.number(self.row, at)
        if hours is not None and not 0 <= hours < 1e6:
            raise self._wrong(f"{name} is {hours:g}", "Give the hours that passed.")
        if hours is None:
            return None
        return hours * HOUR

    def _wrong(self, problem: str, fix: str) -> InputError:
        return InputError(self.table.name, self.row.line, problem, fix)
