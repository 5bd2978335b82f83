"""The parts of one line of Markdown, by column: a table's cells, a bullet, and a `Key:` label.

The ledger is edited in place and read in the commit hook, so this gives positions and imports no
parser.
"""

import re

BULLET = r"(?:[-*+\u2022]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?"

_CELL_WALL = re.compile(r"\\.|\|")
_LABEL = re.compile(
    r"""
    (?P<mark> [*_`"']{0,3} ) (?P<key> [^\W\d_] [\w /()-]{0,40}? )
    (?: (?P=mark) \ {0,20} (?P<sign> [:=\uff1a] )    # **Key**: value
      | \ ? [:\uff1a] (?P=mark)                      # **Key:** value
      | \ ? [:\uff1a]                                # **Key: value**
    )
    (?!//)
    """,
    re.VERBOSE,
)


def cell_spans(line: str) -> list[tuple[int, int]]:
    """The start and end of each cell of a table's row. The pipes at its two ends are optional."""
    walls = [found.start() for found in _CELL_WALL.finditer(line) if found[0] == "|"]
    spans = list(zip([0, *(wall + 1 for wall in walls)], [*walls, len(line)], strict=True))
    if not line[: spans[0][1]].strip():
        del spans[0]
    if spans and not line[spans[-1][0] :].strip():
        del spans[-1]
    return spans


def cell_text(written: str) -> str:
    return written.strip().replace("\\|", "|")


def is_table_rule(line: str) -> bool:
    """Whether this is the `|---|---|` under a table's header."""
    return "|" in line and "-" in line and not line.strip("|-: \t")


def label_at(line: str, start: int, *, strict: bool = False) -> tuple[str, int] | None:
    """The key of a `Key: value` that starts at this column, and the column of its value.

    A ledger is read `strict`: it may write `key = value`, and a label's emphasis must be closed.
    In a note, `n = 80` is only text.
    """
    found = _LABEL.match(line, start)
    if not found:
        return None
    is_closed = found["sign"] or found[0].endswith(found["mark"])
    if (strict and not is_closed) or (not strict and found["sign"] == "="):
        return None
    return found["key"].strip(), found.end()
