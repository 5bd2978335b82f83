"""Tables for a terminal, as plain text."""

from collections.abc import Collection, Iterable, Sequence
from io import StringIO

from vibe_hooks.text import printable


def table_text(
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    *,
    right: Collection[int] = (),
    shrink: int | None = None,
    width: int = 80,
) -> str:
    """`right` are the columns of numbers. Where it is too wide, column `shrink` is cut short.

    A cell is never read as markup. If all headings are empty, their line is left out.
    """
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(
        box=None, padding=(0, 1, 0, 0), show_header=any(headings), expand=shrink is not None
    )
    for number, heading in enumerate(headings):
        table.add_column(
            Text(heading),
            justify="right" if number in right else "left",
            no_wrap=shrink is not None,
            overflow="crop" if shrink is not None else "fold",
            ratio=1 if number == shrink else None,
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    output = StringIO()
    Console(file=output, width=width + 1, color_system=None, legacy_windows=False).print(table)
    return "\n".join(line.rstrip() for line in output.getvalue().splitlines())
