"""Reads `key: value` fields, in a Markdown list, on bare lines or as the YAML of a block."""

import re
from typing import NamedTuple

from vibe_hooks.inputs.markdown_lines import BULLET, label_at
from vibe_hooks.research.ledger.entry import Entry, Field
from vibe_hooks.research.ledger.markdown import Line, span
from vibe_hooks.research.ledger.values import CLAIM_KEYS, field_key
from vibe_hooks.research.patterns import pattern

_BULLET = pattern(rf"\s*+({BULLET})?")
_INLINE = (
    r"(?:[,;|(\[\u00b7\u2014]|\s-|(?<=\.)\s|\s(?=\*\*)|^)\s{0,3}\*{0,2}"
    r"((?i:type|status|confidence|event_type|evidence|reviewer2|depends[ _]on|assumptions"
    r"|confounder_status|kill_reason|r2_verdict|counter_evidence_search)%s)\*{0,2} ?[:=]\*{0,2}"
)
_AFTER_TITLE = pattern(_INLINE % "|[ERCKD]")
_AFTER_VALUE = pattern(_INLINE % "")
_SHORT_VALUES = {"id", "type", "status", "confidence", "event_type"}
_TAG = pattern(r"[\[(]([A-Za-z2_ ]{4,12})[\])]")
_QUOTED = pattern(r""""((?:\\.|[^"\\])*+)"|'((?:''|[^'])*+)'(?!\w)""")
_BLOCK_SCALARS = {"|", ">", "|-", ">-", "|+", ">+"}
# Parts of a field that count as fields of the claim, under whatever they are nested.
_PARTS = {"raw", "conditioned", "matched", "harness_verdict", "r2_verdict", *"erckd"}
_VERDICTS = {"harness": "harness_verdict", "reviewer2": "r2_verdict"}
_OWN_CONTENT = CLAIM_KEYS | {"contradictions_found", "alternative_explanations"}


class ListItem(NamedTuple):
    """A line that is not blank. `key` is None unless it is a field."""

    line: Line
    indent: int
    bulleted: bool
    key: str | None
    #: The column of the field's value, else of the text after the bullet.
    start: int


def item_of(line: Line) -> ListItem:
    lead = _BULLET.match(line.text)
    assert lead is not None
    bullet = lead[1] or ""
    indent = len(line.text[: lead.end() - len(bullet)].expandtabs(4))
    if label := label_at(line.text, lead.end(), strict=True):
        return ListItem(line, indent, bool(bullet), field_key(label[0]), label[1])
    return ListItem(line, indent, bool(bullet), None, lead.end())


def inline_fields(line: Line, start: int, first: str) -> dict[str, Field]:
    """`"text" (Type: DATA, Confidence: 0.6)`: what comes before any label is under `first`."""
    rest = line.text[start:].rstrip()
    lead = len(rest) - len(rest.lstrip())
    labels, searched_from = _AFTER_VALUE, 0
    if first == "title":
        labels = _AFTER_TITLE
        if quoted := _QUOTED.match(rest, lead):
            searched_from = quoted.end()
    fields, key, at, closer = {}, first, 0, ""
    for label in labels.finditer(rest, searched_from):
        end = label.start()
        if closer and _closes(rest[at:end].rstrip(), closer):
            end, closer = rest.rindex(closer, at, end), ""
        fields[key] = span(line, start + at, start + end)
        key, at = field_key(label[1]), label.end()
        closer = {"(": ")", "[": "]"}.get(label[0][0], closer)
    end, before_stop = len(rest), len(rest.rstrip("."))
    if closer and _closes(rest[at:before_stop], closer):
        end = before_stop - 1
    fields[key] = span(line, start + at, start + end)
    return fields


def _closes(value: str, closer: str) -> bool:
    opener = {")": "(", "]": "["}[closer]
    return value.endswith(closer) and value.count(closer) > value.count(opener)


def tag_in(line: Line, title: Field) -> list[Field]:
    """The bracketed words of a title, such as `[DISPUTED]`."""
    found = _TAG.finditer(line.text, title.start, title.end)
    return [span(line, tag.start(1), tag.end(1)) for tag in found]


def unquoted(value: str) -> str:
    if not value.startswith(('"', "'")):
        return value
    quoted = _QUOTED.fullmatch(value)
    if not quoted:
        return value
    if quoted[1] is None:
        return quoted[2].replace("''", "'")
    return re.sub(r'\\(["\\])', r"\1", quoted[1])


class FieldList:
    """Collects the fields of one entry, line by line. Call `finish` at its end."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        #: Each field that was given a second time, which does not count.
        self.repeated: list[tuple[str, Field]] = []
        self._nested: dict[str, Field] = {}
        self._open: ListItem | None = None
        self._field = Field("", 0, 0, 0, 0)
        self._more: list[Line] = []

    def holds(self, item: ListItem) -> bool:
        """Whether the line is part of a value, even if it opens with an id."""
        parent = self._open
        if parent is None or parent.key not in _OWN_CONTENT or parent.indent < 0:
            return False
        return self._is_below(item, parent)

    def feed(self, item: ListItem) -> bool:
        """Take a line. False if it is prose that belongs to no field."""
        parent = self._open
        if parent and self._is_below(item, parent):
            self._continue(item, parent)
        elif item.key:
            self.open(item)
        elif parent and not item.bulleted and item.line.number == self.entry.last_line + 1:
            self._more.append(item.line)  # wrapped without an indent
        else:
            self._close()
            return False
        self.entry.last_line = item.line.number
        return True

    def open(self, item: ListItem) -> None:
        """Start a field. With a negative indent it is a sub-heading, which holds what follows."""
        self._close()
        key = item.key or ""
        self._open, self._field = item, span(item.line, item.start)
        if self.entry.form == "block":
            self._field = _without_yaml_comment(item.line, self._field)
        if key in _SHORT_VALUES and ":" in self._field.value:
            others = inline_fields(item.line, item.start, key)
            if len(others) > 1:
                self._field = others[key]
            for other, field in others.items():
                if other != key:
                    self.put(other, field)

    def put(self, key: str, field: Field) -> None:
        if self.entry.fields.setdefault(key, field) is not field:
            self.repeated.append((key, field))

    def finish(self) -> None:
        self._close()
        self.entry.fields = self._nested | self.entry.fields

    def _is_below(self, item: ListItem, parent: ListItem) -> bool:
        if parent.indent < 0:
            return item.key not in CLAIM_KEYS or item.key in _PARTS
        list_under_label = item.bulleted and not parent.bulleted and not self._field.value
        margin = parent.indent
        if parent.bulleted:
            margin += 1
        return item.indent > margin or list_under_label

    def _continue(self, item: ListItem, parent: ListItem) -> None:
        key = item.key
        if key == "verdict":
            key = _VERDICTS.get(parent.key or "")
        if parent.key == "confidence" and key in ("confidence", "score") and not self._field.value:
            self._field = span(item.line, item.start)
            return
        self._more.append(item.line)
        # A line that is merely indented too far is still a field; `status` in a harness is not.
        astray = bool(self._field.value) or parent.key not in _OWN_CONTENT
        literal = self._field.value in _BLOCK_SCALARS
        if key and not literal and (key in _PARTS or (astray and key in CLAIM_KEYS)):
            self._nested.setdefault(key, span(item.line, item.start))

    def _close(self) -> None:
        if self._open is None:
            return
        field, more = self._field, self._more
        texts = [line.text.strip() for line in more]
        if field.value not in _BLOCK_SCALARS:
            texts.insert(0, field.value)
        value = unquoted("\n".join(texts).strip())
        last_line = max([field.line, *(line.number for line in more)])
        self.put(self._open.key or "", Field(value, field.line, field.start, field.end, last_line))
        self._open, self._more = None, []


def _without_yaml_comment(line: Line, field: Field) -> Field:
    after_quotes = 0
    if quoted := _QUOTED.match(field.value):
        after_quotes = quoted.end()
    comment = f" {field.value} ".find(" # ", after_quotes)
    if comment < 0:
        return field
    return span(line, field.start, field.start + comment)
