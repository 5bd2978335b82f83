"""Adds a claim or sets its fields, in the form that the file uses. All other bytes stay."""

from collections.abc import Mapping
from typing import NamedTuple

from vibe_hooks.inputs.text import SavedText, decode_text
from vibe_hooks.research.ledger import markdown, values
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.ledger.fields import item_of
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.reader import read_ledger
from vibe_hooks.research.patterns import pattern

Fields = Mapping[str, str]

_LABELS = {
    "depends_on": "Depends on",
    "harness": "Confounder Harness",
    "harness_verdict": "Harness Verdict",
}
_STORED_AS = {"status": ("status", "event_type", "tag"), "text": ("text", "title")}
_IN_EVENTS = {"text": "narrative"}
_LINE_END = pattern(r"(\r\n|\r|\n)")
_WRAPPED = pattern(r"([*_`]{1,2})[^*`]+\1")
_PLAIN_YAML = pattern(r"\.?\w[\w ,./()=+%-]*")
_LEADING_NUMBER = pattern(rf"{values.NUMBER}(?: ?%)?")


class _Splice(NamedTuple):
    """A `text` to put in place of what lies between two (line, column) positions."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


class Draft:
    """A ledger file that is being edited. Each method returns the file's new content."""

    def __init__(self, content: bytes, path: str) -> None:
        self.path = path
        self.ledger = read_ledger(decode_text(content, path), path)
        self._file = SavedText(content, path)
        parts = _LINE_END.split(self._file.text)
        self._lines, self._ends = parts[::2], [*parts[1::2], ""]
        self._newline = max(("\n", "\r\n", "\r"), key=self._ends.count)

    def add(self, claim: str, fields: Fields, today: str) -> bytes:
        """`fields` holds `text`, and perhaps `status`."""
        entries = [entry for claim in self.ledger.claims for entry in claim.entries]
        stating = [entry for entry in entries if entry.form != "table" or "status" in entry.columns]
        last = max(stating, key=lambda entry: entry.line, default=None)
        if last and last.is_event and last.form != "table":
            event = {"event_type": fields.get("status", "CREATED"), "confounder_status": "PENDING"}
            rest = {_IN_EVENTS.get(key, key): fields[key] for key in fields if key != "status"}
            return self._saved([self._at_end(_event(claim, event | rest, last))])
        fields = _in_order({"status": "UNVERIFIED", **fields})
        if last and last.form == "table":
            return self._saved(self._new_row(claim, fields, last))
        if last and last.form == "line":
            below = [f"  {key}: {value}" for key, value in fields.items() if key != "text"]
            return self._saved([self._at_end([f"- {claim}: {_quoted(fields['text'])}", *below])])
        level = 2
        if last and (heading := markdown.heading(self._line(last.line))):
            level = heading[0]
        dated = {**fields, "created": today, "updated": today}
        return self._saved([self._at_end(_heading(claim, dated, level))])

    def set(self, claim: Claim, fields: Fields) -> bytes:
        """A claim that is told in events gets one more; any other is changed where it stands."""
        if claim.history:
            home = claim.history[-1]
        else:
            home = claim.ranked[-1]
        if home.is_event and home.form != "table":
            return self._saved([self._at_end(_next_event(claim, fields, home))])
        splices, absent = [], {}
        for key, value in fields.items():
            places = [
                (entry, name)
                for entry in claim.entries
                for name in _STORED_AS.get(key, (key,))
                if name in entry.fields
                and (entry is home or not (entry.is_event or entry.is_log_row))
                if name != "title" or not claim.get("text")
            ]
            splices += [self._replaced(entry, name, value) for entry, name in places]
            if not places:
                absent[key] = value
        if absent:
            written = [
                entry for entry in claim.ranked if entry.form != "table" and not entry.is_event
            ]
            new = None
            if written:
                new = self._appended(written[-1], absent)
            splices.append(new or self._at_end(_heading(claim.id, absent, 2)))
        return self._saved(splices)

    def _line(self, number: int) -> markdown.Line:
        return markdown.Line(number, markdown.without_quote_marks(self._lines[number - 1]))

    def _end_of(self, number: int) -> tuple[int, int]:
        return number, len(self._lines[number - 1])

    def _replaced(self, entry: Entry, key: str, value: str) -> _Splice:
        field = entry.fields[key]
        line = self._lines[field.line - 1]
        start, old = field.start, line[field.start : field.end]
        number = None
        if key == "confidence":
            number = _LEADING_NUMBER.match(old)
        if number and values.components_in(field.value) and not values.components_in(value):
            return _Splice((field.line, start), (field.line, start + number.end()), value)
        if entry.form == "table":
            value = value.replace("|", "\\|")
        if wrapped := _WRAPPED.fullmatch(old):
            value = wrapped[1] + value + wrapped[1]
        elif old.startswith('"') and old.endswith('"'):
            value = _quoted(value)
        elif not old and not line[:start].endswith(" "):
            value = f" {value}"
        if field.last_line > field.line:
            end = self._end_of(field.last_line)
        else:
            end = (field.line, field.end)
        return _Splice((field.line, start), end, value)

    def _appended(self, entry: Entry, fields: Fields) -> _Splice:
        """New fields, after the entry's first run of fields and spelled like its first."""
        below = sorted(
            (field for field in entry.fields.values() if field.line > entry.line),
            key=lambda field: field.line,
        )
        items = [item_of(self._line(field.line)) for field in below]
        listed = [(field, item) for field, item in zip(below, items, strict=True) if item.key]
        bold, after = entry.form == "heading", entry.line
        lead = "  "
        if bold:
            lead = "- "
        if listed:
            first = listed[0][1]
            label = self._lines[first.line.number - 1][: first.start]
            lead = label[: len(label) - len(label.lstrip(" \t>-+"))]
            if label[len(lead) :].startswith("* "):
                lead += "* "
            bold = "**" in label
            after = max(field.last_line for field, _ in listed)
        lines = [lead + _labelled(key, value, bold) for key, value in fields.items()]
        return _Splice(self._end_of(after), self._end_of(after), "".join(f"\n{x}" for x in lines))

    def _new_row(self, claim: str, fields: Fields, last: Entry) -> list[_Splice]:
        """What has no column goes under a heading."""
        cells = [{"id": claim, **fields}.get(key, "-").replace("|", "\\|") for key in last.columns]
        end = self._end_of(last.line)
        rest = {key: value for key, value in fields.items() if key not in last.columns}
        row = _Splice(end, end, f"\n| {' | '.join(cells)} |")
        if rest:
            return [row, self._at_end(_heading(claim, rest, 2))]
        return [row]

    def _at_end(self, lines: list[str]) -> _Splice:
        end = self._end_of(len(self._lines))
        tail = [line.strip() for line in self._lines[-2:]]
        if self._lines[-1]:
            gap = "\n\n"
        elif any(tail):
            gap = "\n"
        else:
            gap = ""
        return _Splice(end, end, gap + "\n".join(lines) + "\n")

    def _saved(self, splices: list[_Splice]) -> bytes:
        starts = [0]
        for line, end in zip(self._lines, self._ends, strict=True):
            starts.append(starts[-1] + len(line) + len(end))
        text = "".join(line + end for line, end in zip(self._lines, self._ends, strict=True))
        for splice in sorted(splices, key=lambda splice: splice.start)[::-1]:
            start, stop = (starts[line - 1] + column for line, column in (splice.start, splice.end))
            text = text[:start] + splice.text.replace("\n", self._newline) + text[stop:]
        return self._file.encoded(text)


def _in_order(fields: Fields) -> dict[str, str]:
    first = ("text", "type", "evidence", "confidence", "status")
    return {key: fields[key] for key in (*first, *fields) if key in fields}


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _labelled(key: str, value: str, bold: bool) -> str:
    if not bold:
        return f"{key}: {value}"
    label = _LABELS.get(key, key)
    if key not in _LABELS and "_" not in key:
        label = key.capitalize()
    return f"**{label}:** {value}"


def _heading(claim: str, fields: Fields, level: int) -> list[str]:
    return [f"{'#' * level} {claim}", *(f"- {_labelled(*pair, True)}" for pair in fields.items())]


def _event(claim: str, fields: Fields, like: Entry) -> list[str]:
    lines = []
    for key, value in fields.items():
        if not _PLAIN_YAML.fullmatch(value):
            value = _quoted(value)
        lines.append(f"{key}: {value}")
    if like.form == "line" and "event_type" in fields:
        return [f"id: {claim}", *lines]
    return ["```vibe-claim", f"id: {claim}", *lines, "```"]


def _next_event(claim: Claim, fields: Fields, like: Entry) -> list[str]:
    event = {}
    if "status" in fields:
        event = {"event_type": fields["status"]}
    # Vibe Science's own hook refuses an event that does not repeat this.
    if harness := claim.get("confounder_status"):
        event["confounder_status"] = " ".join(harness.split())
    return _event(claim.id, event | {k: v for k, v in fields.items() if k != "status"}, like)
