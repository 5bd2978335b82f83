"""LaTeX as the text that a reader would see, line for line, and what its commands name.

It follows pylatexenc's tokens rather than its tree. A tree goes astray at a definition such as
`\\newcommand{\\be}{\\begin{equation}}`, and would hide the rest of the file.
"""

import re
from functools import cache
from typing import NamedTuple

from pylatexenc.latexwalker import LatexToken, LatexWalker, LatexWalkerError

from vibe_hooks.inputs.text import MEGABYTE, refuse_past

MAX_LATEX_BYTES = 4 * MEGABYTE

# The commands whose arguments name something and are not text, with the number of those.
_NAMING = {
    **dict.fromkeys("input include subfile bibliography addbibresource bibitem".split(), 1),
    **dict.fromkeys("documentclass usepackage label ref eqref autoref cref Cref".split(), 1),
    **dict.fromkeys("pageref includegraphics vspace hspace cline cmidrule result".split(), 1),
    **dict.fromkeys("color textcolor cellcolor rowcolor scalebox".split(), 1),
    **dict.fromkeys("import subimport setlength setcounter multicolumn multirow".split(), 2),
    **dict.fromkeys("resizebox rule".split(), 2),
}
_CITING = re.compile(r"(?!citestyle|setcite|citename|citefont|citenumfont)[a-z]*cite[a-z]*", re.I)
_NOT_TEXT = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "comment", "tikzpicture")
_PRINTED = {
    **{sign: sign for sign in "{}%#_&$"},
    "percent": "%",
    "textsuperscript": "^",
    "cdot": "\u00d7",
    "textminus": "-",
    "textless": "<",
    "le": "\u2264",
    ",": "\u202f",
    "\\": " ; ",
}
_PLAIN = {"~": " ", "&": " | ", "$": "", "---": " ; ", "--": "\u2013"}
_SPECIAL = re.compile(r"[\\%{}~&$]|---?")
_OPTIONS = re.compile(r"(?:\*|\s*+\[[^\]]{0,500}\]|\([^()\n]{0,200}\))*+")
_ARGUMENT = re.compile(r"(?:\s|%.*\n)*+(?=\{)")
_BARE_FILE = re.compile(r"[ \t]+([\w./-]+)")
_COMMENT = re.compile(r"(?<!\\)%.*")
_VERBATIM = re.compile(r"\*?(\W).*?\1")
_ADDRESS = re.compile(r"\{[^{}\n]*\}")
_CONDITION = re.compile(r"\\(if(?!thenelse|f\b)[a-zA-Z]*|fi|else)\b|\\.|%.*")


class LatexCommand(NamedTuple):
    """A command that names something: a file, a citation, a label. Any citing one is `cite`."""

    line: int
    name: str
    arguments: tuple[str, ...]


class Latex(NamedTuple):
    """`lines` has the text of each line of the source, and `comments` its comment by number."""

    lines: list[str]
    comments: dict[int, str]
    commands: list[LatexCommand]


def read_latex(source: str, name: str) -> Latex:
    refuse_past(MAX_LATEX_BYTES, len(source), name)
    return _Reader(source).read()


@cache
def _symbol(name: str) -> str:
    """What a command without arguments prints, such as the sign for `\\times`."""
    from pylatexenc.latex2text import get_default_latex_context_db

    printed = get_default_latex_context_db().get_macro_spec(name)
    if printed and isinstance(printed.simplify_repl, str) and len(printed.simplify_repl) == 1:
        return printed.simplify_repl
    return ""


class _Reader:
    """One pass over a source. `_at` is the position that it has reached."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._walker = LatexWalker(source, tolerant_parsing=True)
        self._at = 0
        self._line = 1
        self._text: list[str] = []
        self._comments: dict[int, str] = {}
        self._commands: list[LatexCommand] = []

    def read(self) -> Latex:
        while special := _SPECIAL.search(self._source, self._at):
            self._copy(special.start())
            if special[0] in _PLAIN:
                self._replace(special.end(), _PLAIN[special[0]])
                continue
            try:
                self._take(self._walker.get_token(self._at))
            except LatexWalkerError:
                break  # a backslash ends the file
        self._copy(len(self._source))
        return Latex("".join(self._text).split("\n"), self._comments, self._commands)

    def _copy(self, end: int) -> None:
        text = self._source[self._at : end]
        self._text.append(text)
        self._line += text.count("\n")
        self._at = end

    def _replace(self, end: int, text: str = "") -> None:
        """The source up to `end` gives this text, and keeps its line breaks."""
        breaks = self._source.count("\n", self._at, end)
        self._text.append(text + "\n" * breaks)
        self._line += breaks
        self._at = end

    def _take(self, token: LatexToken) -> None:
        end = token.pos + token.len
        if token.tok == "comment":
            self._comments[self._line] = token.arg
            self._replace(token.pos + 1 + len(token.arg))
        elif token.tok == "macro":
            self._take_command(token.arg, token.pos + 1 + len(token.arg))
        elif token.tok == "begin_environment" and token.arg in _NOT_TEXT:
            self._replace(self._end_of(f"\\end{{{token.arg}}}", end))
        elif token.tok == "begin_environment" and token.arg.startswith(("tabular", "longtable")):
            self._replace(self._arguments(end, 2)[1], " ")
        elif token.tok == "end_environment" and token.arg == "document":
            self._replace(len(self._source))
        elif token.tok == "brace_close" and self._source.startswith("{", end):
            self._replace(end, " ")  # two arguments, as in \SI{45}{\percent}
        else:
            self._replace(end)

    def _take_command(self, name: str, end: int) -> None:
        if _CITING.fullmatch(name):
            self._take_naming("cite", end, _citation_groups(name))
        elif name == "input" and (bare := _BARE_FILE.match(self._source, end)):
            self._commands.append(LatexCommand(self._line, name, (bare[1],)))
            self._replace(bare.end())
        elif name in _NAMING:
            self._take_naming(name, end, _NAMING[name])
        elif name == "iffalse":
            self._replace(self._end_of_condition(end))
        elif name in ("verb", "lstinline") and (code := _VERBATIM.match(self._source, end)):
            self._replace(code.end(), " ")
        elif name in ("url", "href") and (address := _ADDRESS.match(self._source, end)):
            self._replace(address.end(), " ")  # a % in it starts no comment
        elif name in ("\n", "\\"):
            self._replace(self._after_options(end), _PRINTED["\\"])
        else:
            self._replace(end, _PRINTED.get(name) or _symbol(name))

    def _take_naming(self, name: str, end: int, count: int) -> None:
        arguments, end = self._arguments(end, count)
        # In a definition, an argument such as #1 or \file names nothing yet.
        if arguments and not re.search(r"[#\\]", "".join(arguments)):
            self._commands.append(LatexCommand(self._line, name, tuple(arguments)))
        self._replace(end, " ")

    def _arguments(self, at: int, most: int) -> tuple[list[str], int]:
        """The arguments in braces from this position, and where they end."""
        arguments: list[str] = []
        while len(arguments) < most:
            opening = _ARGUMENT.match(self._source, self._after_options(at))
            if not opening:
                break
            try:
                _, start, length = self._walker.get_latex_braced_group(opening.end())
            except RecursionError:
                break
            if self._source[start + length - 1] != "}":
                break  # it is never closed
            at = start + length
            inner = _COMMENT.sub("", self._source[start + 1 : at - 1])
            arguments.append(inner.replace("\\_", "_").strip())
        return arguments, at

    def _after_options(self, at: int) -> int:
        options = _OPTIONS.match(self._source, at)
        assert options
        return options.end()

    def _end_of(self, closing: str, start: int) -> int:
        found = self._source.find(closing, start)
        if found < 0:
            return start
        return found + len(closing)

    def _end_of_condition(self, start: int) -> int:
        """After the `\\fi` or `\\else` that belongs to an `\\iffalse`."""
        depth = 1
        for found in _CONDITION.finditer(self._source, start):
            word = found[1] or ""
            if word.startswith("if"):
                depth += 1
            elif word == "fi" or (word == "else" and depth == 1):
                depth -= 1
            if depth == 0:
                return found.end()
        return start


def _citation_groups(name: str) -> int:
    """biblatex's `\\cites{a}{b}` takes any number of them."""
    if name.endswith("cites"):
        return 50
    return 1
