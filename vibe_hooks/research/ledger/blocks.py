"""The events in a ledger's fenced blocks, and claims that another kind of block hides."""

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.entry import Entry
from vibe_hooks.research.ledger.fields import FieldList, ListItem, item_of
from vibe_hooks.research.ledger.markdown import CLAIM_FENCES, FencedBlock
from vibe_hooks.research.ledger.scan import MAX_LINE, OPENING_ID, RATED, Scan, states_claim


def read_fence(fence: FencedBlock, scan: Scan) -> None:
    items = [item_of(line) for line in fence.body if 0 < len(line.text.strip()) <= MAX_LINE]
    if not fence.closed:
        scan.report(fence.number, "This block is never closed", "End it with a line of ```.")
    elif fence.language in CLAIM_FENCES:
        for group in _split_events(items) or [[]]:
            _read_event(group, fence, scan)
    elif not fence.language.startswith("vibe-"):
        _report_hidden(items, scan)


def _read_event(items: list[ListItem], fence: FencedBlock, scan: Scan) -> None:
    fields = FieldList(Entry("", "block", scan.path, fence.number, fence.number, {}))
    entry = fields.entry
    for item in items:
        if not item.line.text.lstrip().startswith("#") and not fields.feed(item):
            scan.report(item.line.number, "This line of a block is no field", "Write key: value.")
    fields.finish()
    claim = values.claim_id(entry.get("id") or "")
    if claim is None:
        scan.report(fence.number, "This block has no valid id", "Add a line such as id: C-001.")
        return
    entry.id, entry.line = claim, entry.fields["id"].line
    entry.last_line = fence.number + len(fence.body) + 1
    scan.entries.append(entry)
    scan.finish(fields)


def _report_hidden(items: list[ListItem], scan: Scan) -> None:
    """A claim in a fence of another language is shown, but never checked."""
    if not any(RATED.search(item.line.text) or states_claim(item) for item in items):
        return
    for item in items:
        text = item.line.text
        if item.key == "id":
            text = text[item.start :]
        if OPENING_ID.match(text.strip()):
            fix = "Label the block vibe-claim, or put an example in <!-- -->."
            scan.report(item.line.number, "A claim in a code block is not checked", fix)
            return


def _split_events(items: list[ListItem]) -> list[list[ListItem]]:
    """A block's lines, cut wherever another event begins: at `---`, or at a second id."""
    groups: list[list[ListItem]] = [[]]
    id_indent = None
    for item in items:
        if item.line.text.strip() == "---":
            groups.append([])
            id_indent = None
            continue
        if item.key == "id" and id_indent in (None, item.indent):
            if id_indent is not None:
                groups.append([])
            id_indent = item.indent
            if item.bulleted:  # the dash of a YAML list is part of the indent
                item = item._replace(indent=item.indent + 2, bulleted=False)
        groups[-1].append(item)
    return [group for group in groups if group]
