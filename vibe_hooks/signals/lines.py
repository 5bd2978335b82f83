"""Reduces a file's patch to positions and to one fingerprint a line.

Lines that differ only in spacing, quotes or a comment share a fingerprint. It is 0 for a line
that cannot be an attempt at anything, and negative for debug output. No text is kept.
"""

from __future__ import annotations

import re
from zlib import crc32

from vibe_hooks.git.commits import Hunk
from vibe_hooks.signals.paths import extension

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HEADER = re.compile(rb"\n@@ -(\d+),?(\d*) \+(\d+),?(\d*)")
_ONE_QUOTE = bytes.maketrans(b'"', b"'")

# A comment after code; and how a line of comment starts, once it has lost its spaces.
_HASH = (rb" # .*", rb"#|'''")
_SLASH = (rb" // .*", rb"//|/\*|\*/|\{/\*|<!--")
_DASH = (rb" -- .*", rb"--|/\*")
_COMMENTS = {
    **dict.fromkeys(
        "c h cc cpp cxx hpp cs java kt kts scala groovy gradle go rs swift m mm dart zig proto sol "
        "js jsx mjs cjs ts tsx vue svelte astro php css scss less html htm".split(),
        _SLASH,
    ),
    **dict.fromkeys(("sql", "lua", "hs", "elm"), _DASH),
    **dict.fromkeys(("clj", "cljs", "el", "lisp", "scm", "asm"), (rb" ;.*", rb";")),
    **dict.fromkeys(("erl", "tex"), (rb" % .*", rb"%")),
    **dict.fromkeys(("md", "mdx", "markdown", "rst", "txt"), (rb" <!--.*-->", rb"<!--")),
}
_NO_ATTEMPT = (
    rb"[][(){};,]+(?=\n)"  # closing brackets
    rb"|from[\w.]+import|import[\w.,]+(?=\n)|import[\w{},*]*?(?:from)?'|\}from'"
    rb"|(?:pub)?use\w+::[\w:{},*]*(?:;|(?<=::)\{)(?=\n)|#include[<']"
    rb"|const[\w{},]+=require\('[^']*'\);?(?=\n)"
)
_VERSION_LINE = rb"\n[\w.'$]{0,40}(?i:(?<!con)(?<!in)version)[\w':&]{0,12}[=:]\(?'?v?\d+[.,]\d.*"
_VERSION_VALUE = rb"[\w':&]{0,12}[=:]\(?'?v?\d"
_DEBUG = (
    *(b"print(", b"pprint(", b"dump(", b"breakpoint(", b"console.", b"debugger", b"dbg!("),
    *(b"println", b"eprintln!", b"printf(", b"fmt.Print", b"log.Print", b"System.out.", b"puts"),
    *(b"log.debug", b"logger.debug", b"logging.debug", b"var_dump(", b"echo'DEBUG"),
)
_DEBUG_LINE = re.compile(b"\n(?:" + b"|".join(map(re.escape, _DEBUG)) + b")")
_CELL_LINE = rb'[-+](?: {4}| {8})"(?:[^"\\]|\\.)*+",?\r?'
_BLOCK_COMMENT = rb"\n +\*(?: .*|(?=\n))"

_patterns: dict[tuple[bytes, bytes], tuple[re.Pattern[bytes], re.Pattern[bytes]]] = {}


def is_debug_output(fingerprint: int) -> bool:
    return fingerprint < 0


def _places(text: bytes) -> Iterator[tuple[int, int, int, int]]:
    """Each hunk's start and length on the old side, and on the new."""
    for old_start, old_count, new_start, new_count in _HEADER.findall(text):
        gone, come = int(old_count or 1), int(new_count or 1)
        # An empty side names the line before it, which is already its index from 0.
        yield int(old_start) - (gone > 0), gone, int(new_start) - (come > 0), come


def positions(text: bytes) -> list[Hunk]:
    """The hunks of a patch without context, with no fingerprints."""
    return [Hunk._make((*place, (), ())) for place in _places(text)]


def fingerprinted(text: bytes, path: str) -> list[Hunk]:
    """The hunks of a patch without context."""
    essence = _essence(text, path)
    lines = essence.split(b"\n")
    prints = list(map(crc32, lines))
    index = counted_to = 0
    for match in _DEBUG_LINE.finditer(essence):
        index += essence.count(b"\n", counted_to, match.end())
        counted_to = match.end()
        prints[index] = -prints[index]
    hunks: list[Hunk] = []
    end = 1
    for old_start, gone, new_start, come in _places(text):
        start = end + 1
        middle = start + gone
        end = middle + come
        removed, added = prints[start:middle], prints[middle:end]
        is_edit = gone and come and removed != added
        if is_edit and _says_the_same(lines[start:middle], lines[middle:end]):
            same = sum(added) or 1
            removed, added = _all_as(same, removed), _all_as(same, added)
        hunks.append(Hunk(old_start, gone, new_start, come, removed, added))
    return hunks


def _all_as(fingerprint: int, prints: list[int]) -> list[int]:
    return [fingerprint if each else 0 for each in prints]


def of_notebook(text: bytes) -> list[Hunk]:
    """The hunks that change a notebook's cells. Its outputs change at every run, and are left out.

    Only the indent tells them apart: Jupyter gives a line of a cell 4 spaces, and Colab 8.
    """
    kept = []
    for hunk in text.split(b"\n@@ ")[1:]:
        header, *rows = hunk.split(b"\n")
        cells = [row for row in rows if re.fullmatch(_CELL_LINE, row)]
        if not cells:
            continue
        removed = [_cell_print(row) for row in cells if row.startswith(b"-")]
        added = [_cell_print(row) for row in cells if row.startswith(b"+")]
        for place in positions(b"\n@@ " + header):
            counts = {"old_count": len(removed), "new_count": len(added)}
            kept.append(place._replace(**counts, removed=removed, added=added))
    return kept


def _cell_print(row: bytes) -> int:
    line = row[1:].strip(b' ",\r').removesuffix(b"\\n").replace(b" ", b"")
    if line.startswith(b"#"):
        return 0
    return crc32(line)


def _says_the_same(old: list[bytes], new: list[bytes]) -> bool:
    """Whether the lines were only laid out anew, or are a list that gained items at its end."""
    before, after = b"".join(old), b"".join(new)
    items = before.rstrip(b"]});,")
    ending = before[len(items) :]
    if ending[:1] in (b"]", b"}") and after.startswith(items + b",") and after.endswith(ending):
        return True
    # Formatters add commas and semicolons, and brackets when they wrap a line.
    layout = b",;\\"
    if len(old) > 1 or len(new) > 1:
        layout += b"(){}"
    return before.translate(None, layout) == after.translate(None, layout)


def _essence(text: bytes, path: str) -> bytes:
    """The patch's lines without their signs, spaces and comments. Whole-text passes are fast."""
    style = _COMMENTS.get(extension(path), _HASH)
    if style not in _patterns:
        trailing, whole = style
        no_attempt = rb"\n(?:" + whole + b"|" + _NO_ATTEMPT + b").*"
        _patterns[style] = re.compile(trailing), re.compile(no_attempt)
    comment, no_attempt_line = _patterns[style]
    text = (text + b"\n").replace(b"\n\\ No newline at end of file", b"")
    text = comment.sub(b"", text.replace(b"\n+", b"\n ").replace(b"\n-", b"\n "))
    if style is _SLASH and b" *" in text:
        text = re.sub(_BLOCK_COMMENT, b"\n", text)
    text = no_attempt_line.sub(b"\n", text.translate(_ONE_QUOTE, b" \t\r"))
    # The whole pattern is slow, so first look for its end.
    for word in (b"ersion", b"ERSION"):
        if word in text and re.search(word + _VERSION_VALUE, text):
            return re.sub(_VERSION_LINE, b"\n", text)
    return text
