"""Finds the entries in a ledger's text, and all that looks like one and cannot be read."""

import re

from vibe_hooks.inputs.markdown_lines import is_table_rule
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import markdown, tables, values
from vibe_hooks.research.ledger.blocks import read_fence
from vibe_hooks.research.ledger.entry import Entry, Field, Form
from vibe_hooks.research.ledger.fields import (
    FieldList,
    ListItem,
    inline_fields,
    item_of,
    tag_in,
    unquoted,
)
from vibe_hooks.research.ledger.markdown import FencedBlock, Line
from vibe_hooks.research.ledger.scan import (
    ALMOST_ID,
    MAX_LINE,
    OPENING_ID,
    RATED,
    Scan,
    states_claim,
)
from vibe_hooks.research.ledger.statuses import known_status
from vibe_hooks.research.patterns import pattern

# Time and memory grow with these, more than with the size of the file.
_MOST = {"\n": (500_000, "lines"), "|": (1_000_000, "table cells")}
_AFTER_ID = pattern(
    r"(?:[*_`\]]|</\w{1,9}>){0,4}(?:\s{0,9}[:\u2013\u2014\uff1a]\*{0,2}|\s{1,9}--?\s|\s*+$|\s+(?=[(\[\"]))"
)
_SHORT_NAME = pattern(r"\W*[Cc] ?\d\d?\b")
_GIVE_ID = "Give it an id such as C-001, or put it in <!-- --> if it is no claim."


def find_entries(text: str, path: str) -> Scan:
    """The entries in order, and what could not be read."""
    for mark, (most, parts) in _MOST.items():
        if text.count(mark) > most:
            message = f"This file cannot be read: it has more than {most:,} {parts}."
            fix = "Move a research question's claims to a ledger in its own folder."
            refused = Scan(path, [])
            refused.findings.append(Finding("unreadable", "error", path, None, None, message, fix))
            return refused
    scanner = _Scanner(path, text.split("\n"))
    for piece in markdown.pieces(text):
        if isinstance(piece, Line):
            scanner.line(piece)
        elif isinstance(piece, FencedBlock):
            scanner.fence(piece)
        else:
            scanner.report(piece.number, "This comment is never closed", "End it with -->.")
    scanner.end_section()
    scanner.entries = [entry for entry in scanner.entries if not scanner.is_word(entry)]
    return scanner


class _Scanner(Scan):
    """A scan under way, which knows the heading, claim and table that it is in."""

    def __init__(self, path: str, lines: list[str]) -> None:
        super().__init__(path, lines)
        self.section: FieldList | None = None  # the claim whose heading we are under
        self.level = 0
        self.inner: FieldList | None = None  # the claim that a line opened
        self.lead: ListItem | None = None
        self.title_line = 0  # of a heading without an id, or of the first stray field
        self.reported = False
        self.table: tables.ClaimTable | None = None
        self.header: list[Field] | None = None

    def is_word(self, entry: Entry) -> bool:
        """`C4` opens prose about plants or vertebrae too, so it needs a field to be a claim."""
        if not values.CLAIM_KEYS.isdisjoint(entry.fields) or "tag" in entry.fields:
            return False
        return bool(_SHORT_NAME.match(self.lines[entry.line - 1]))

    def line(self, line: Line) -> None:
        text = line.text.strip()
        if len(text) > MAX_LINE:
            self.report(line.number, f"This line is over {MAX_LINE:,} characters", "Split it.")
        elif text.startswith("<<<<<<< "):
            fix = "To keep both sides' claims, each under an id of its own: vibe-hooks claims merge"
            self.report(line.number, "A merge conflict is unresolved", fix)
        elif not text or not text.strip("-=*_ "):
            return
        elif heading := markdown.heading(line):
            self._heading(line, *heading)
        elif "|" in text and self._is_row(line):
            self._row(line)
        else:
            self.table = self.header = None
            self._text(item_of(line))

    def fence(self, fence: FencedBlock) -> None:
        self.table = self.header = None
        self._end_inner()
        read_fence(fence, self)

    def end_section(self) -> None:
        self._end_inner()
        if self.section:
            self.finish(self.section)
        self.section, self.title_line, self.reported = None, 0, False

    def _end_inner(self) -> None:
        if self.inner:
            self.finish(self.inner)
        self.inner = self.lead = None

    def _start(self, claim: str, form: Form, number: int) -> FieldList:
        self.entries.append(Entry(claim, form, self.path, number, number, {}))
        return FieldList(self.entries[-1])

    def _titled(self, fields: FieldList, line: Line, start: int) -> None:
        """Read what follows an id on its line."""
        if after := _AFTER_ID.match(line.text, start):
            start = after.end()
        found = inline_fields(line, start, "title")
        title = found.pop("title")
        words = title.value.strip(" #*")
        for tag in [*tag_in(line, title), title]:
            if known_status(values.plain(tag.value).upper()):
                fields.put("tag", tag)
                words = re.sub(rf"[\[(]?{re.escape(tag.value)}[\])]?", "", words).strip(" :*")
        if words:
            fields.put("title", title._replace(value=unquoted(words)))
        for key, field in found.items():
            fields.put(key, field)

    def _heading(self, line: Line, level: int, start: int) -> None:
        self.table = self.header = None
        self._end_inner()
        found = OPENING_ID.match(line.text, start)
        claim = found and values.claim_id(found[1])
        almost = not claim and ALMOST_ID.match(line.text.rstrip(), start)
        deeper = level > self.level and not almost
        if self.section and deeper and claim in (None, self.section.entry.id):
            if found:
                start = found.end()
            key = values.field_key(line.text[start:][:60])
            self.section.open(ListItem(line, -1, False, key, len(line.text)))
            return
        self.end_section()
        if found and claim:
            self.section, self.level = self._start(claim, "heading", line.number), level
            self._titled(self.section, line, found.end())
            return
        self.title_line = line.number
        if almost:
            self._stray(line.number)

    def _text(self, item: ListItem) -> None:
        lead = self.lead
        beside_lead = lead and lead.key != "id" and lead.bulleted and item.indent <= lead.indent
        if self.section and beside_lead:
            self._end_inner()
        fields = self.inner or self.section
        if fields and fields.holds(item):
            fields.feed(item)
        elif self._opens_claim(item, fields):
            return
        elif not (fields and fields.feed(item)):
            self._prose(item)

    def _opens_claim(self, item: ListItem, around: FieldList | None) -> bool:
        line, named = item.line, item.key in ("id", "text")
        start = len(line.text) - len(line.text.lstrip())
        if named:
            start = item.start
        found = OPENING_ID.match(line.text, start)
        if not found or not (after := _AFTER_ID.match(line.text, found.end())):
            return False
        claim = values.claim_id(found[1])
        # `Claim: C-001` names a claim, but `Text: Claim 1` is what one says.
        is_bare = not line.text[after.end() :].strip()
        is_naming = is_bare and values.plain(line.text[: item.start]).lower().endswith("claim:")
        if not claim or (item.key == "text" and not is_naming):
            return False
        if around and around is self.section and claim == around.entry.id and named:
            return True  # a heading's id, given again in its list
        self._end_inner()
        self.inner, self.lead = self._start(claim, "line", line.number), item
        self._titled(self.inner, line, found.end())
        return True

    def _prose(self, item: ListItem) -> None:
        text = item.line.text.strip()
        if states_claim(item):
            self._stray(item.line.number)
        elif RATED.search(text):
            self._lost(item.line.number, text)

    def _lost(self, number: int, text: str) -> None:
        text = text.lstrip("|")
        if found := OPENING_ID.match(text):
            fix = "Write it as a heading with its fields, or with: vibe-hooks claims add"
            problem = "This reads like a claim, but is in none of the ledger's forms"
            self.mentions.append(self.finding(number, problem, fix, values.claim_id(found[1])))
        elif ALMOST_ID.match(text):
            self.report(number, "This claim has no valid id", _GIVE_ID)

    def _stray(self, number: int) -> None:
        if not self.reported:
            near = self.title_line and number - self.title_line < 8 and self.title_line > 1
            if near:
                number = self.title_line
            self.report(number, "This claim has no valid id", _GIVE_ID)
        self.reported = True

    def _is_row(self, line: Line) -> bool:
        if line.text.lstrip().startswith("|") or is_table_rule(line.text):
            return True
        if self.table or self.header:
            return "|" in self.lines[line.number - 2]
        return self._has_rule(line)

    def _has_rule(self, line: Line) -> bool:
        below = ""
        if line.number < len(self.lines):
            below = self.lines[line.number]
        return is_table_rule(below.lstrip("> "))

    def _row(self, line: Line) -> None:
        row = markdown.cells(line)
        if not any(cell.value for cell in row) or is_table_rule(line.text):
            return
        if self._has_rule(line) or tables.is_header(row):
            self.table, self.header, self.reported = None, row, False
            return
        if self.header:
            self.table, self.header = tables.table_of(self.header, row, self.header[0].line), None
        table, fields = self.table, self.inner or self.section
        entry = table and tables.row_entry(table, row, self.path)
        key = values.field_key(row[0].value[:60])
        if table and entry:
            self._claim_row(table, row, entry)
        elif fields and len(row) > 1 and (key in values.CLAIM_KEYS or len(row) == 2):
            fields.put(key, row[1])
        elif table and tables.is_lost_claim(table, row):
            self._lost_row(table, line.number)
        elif RATED.search(line.text):
            self._lost(line.number, line.text.strip())

    def _claim_row(self, table: tables.ClaimTable, row: list[Field], entry: Entry) -> None:
        if any(cell.value for cell in row[len(table.columns) :]):
            fix = r"Write a | inside a cell as \|."
            self.report(entry.line, f"{entry.id} has more cells than the header", fix, entry.id)
            if not values.known_status_in(entry.get("status") or ""):  # the cells are askew
                entry.fields = {}
        self.entries.append(entry)

    def _lost_row(self, table: tables.ClaimTable, number: int) -> None:
        if "id" in table.columns:
            self.report(number, "This row has no valid claim id", _GIVE_ID)
        elif not self.reported:
            self.reported = True
            fix = "Add a column Claim ID, with ids such as C-001."
            self.report(table.line, "This table of claims has no ids, and cannot be read", fix)
