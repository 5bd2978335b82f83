"""The numbers in a piece of prose, and the keys that say where they come from."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.inputs.numbers import Reading, readings_of
from vibe_hooks.inputs.structured import front_matter
from vibe_hooks.research.files.keys import KEY, Key
from vibe_hooks.research.paper.markup import is_latex

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_YEAR = r"(?:19|20)\d\d(?![.,]?\d|%| [a-z]{3,20}s\b)"  # but not "in 2000 patients"
_NUMBERED = (
    r"fig(?:ure|\.)?|table|section|eq(?:uation|\.)|page|line|stage|cycle|phase|step|sprint|"
    r"seed|fold|version|python|reviewer|law|PMID:?|arXiv:"
)
# Digits that name or place something, and measure nothing.
_NO_RESULTS = (
    r"^[ \t>]*+\d{1,3}[.)]\s",  # a list's numbering
    r"\bhttps?://\S+|\]\([^()\s]{0,500}\)|\b10\.\d{4,9}/\S+",  # links and DOIs
    r"\[\^\w{1,20}\]|\[\d{1,3}\]",  # footnotes
    r"(?<![\w./-])[\w./-]{1,200}\.(?:json|csv|md|py|png|ya?ml)\b",  # files
    r"\b\d{4}[-/]\d\d[-/]\d\d(?:T[\d:.+Z-]+)?|\b\d\d?/\d\d?/\d{4}",  # dates
    rf"\b(?:\d\d? )?{_MONTH} (?:\d\d?, )?{_YEAR}",  # 3 May 2024
    r"\b\d\d?:\d\d(?::\d\d)?\b",  # times
    r"(?<![\w.])\d++(?:\.\d++){2,9}(?![,\d])(?<!\.\d{3})",  # 1.2.3, but not 1.000.000
    # Doe (2019)
    rf"(?:\b(?:[Ii]n|since|until|al\.,?) |\bal\.? \(|\b[A-Z][a-z]{{1,30}}(?:,? \(|, )){_YEAR}",
    rf"\b(?i:{_NUMBERED}) ?(?!0\.)\d+(?:\.\d+)?\b(?![.,]?\d|%)",  # Figure 2
    r"\b\d\d(?:\.\d)? ?% (?:CI|CrI|(?i:confidence|credible) interval)",  # 95% CI
    r"\b[^\W\d]++-?\d[\w-]*+(?:\.\d+)*",  # C-001, IL6, v1.2
    r"\b\d++(?:st|nd|rd|th|D)\b|(?<![\d.,])\d++-(?=[a-z])",  # 3rd, 2D, 5-fold
)
_NO_RESULT = re.compile("|".join(_NO_RESULTS), re.MULTILINE)
_NUMBER = re.compile(
    r"""
    (?P<bound> \b[pqP] (?:-values?)? \ * (?:<=?|\u2264) \ * )?
    (?P<number>
        (?P<sign> (?<![\w%)]) [-+] )?                       # in 3-5, the dash is no sign
        (?: (?<![\d.]) 10\^[{(]? (?P<bare> -?\d{1,3} )
          | (?P<digits>
                \d{1,3} (?:[,\u202f]\d{3}){1,9} (?:\.\d+)? (?!\d)
              | \d{1,3} (?:\.\d{3}){2,9} (?!\d)
              | (?<!,) \d+,\d+ (?![.,]?\d)                  # 0,5, but not the list 1,2,3
              | \d+ (?:\.\d+)?
              | (?<![\w.]) \.\d+
            )
            (?: (?: [eE] | \ *[x\u00d7*]\ *10\^[{(]? ) (?P<power> [-+]?\d{1,3} ) )?
        )
        (?P<percent> \ ?% )?
    )
    """,
    re.VERBOSE,
)
_SUPERSCRIPT = re.compile("(?<=10)([\u207b\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+)")
_BETWEEN_KEYS = re.compile(r"[,; ]+")
_KEYS = rf"({KEY.pattern}(?:[,; ]+{KEY.pattern})*)"
_KEYS_IN_COMMENT = re.compile(rf"<!--\s*{_KEYS}\s*-->", re.IGNORECASE)
_KEYS_FIRST = re.compile(rf"[%\s]*(?:[a-z]+:?\s+)?{_KEYS}", re.IGNORECASE)
# Between digits, LaTeX's thin space separates thousands.
_THIN_SPACE_ALONE = re.compile(r"(?<!\d)\u202f|\u202f(?!\d)")
_SENTENCE_END = re.compile(r"[.!?][ \n]+(?=[A-Z])|\n\s*(?:\n|[-*+|] |\d+[.)] )")
_EQUALS = re.compile(r"[`)\]]* ?(?:=|:|is) ?")


class Figure(NamedTuple):
    """A number in prose. `is_bound` marks a `p < 0.01`."""

    line: int
    text: str
    readings: list[Reading]
    is_bound: bool


class KeyUse(NamedTuple):
    """A key in prose, and the numbers that it may belong to, the likeliest first."""

    line: int
    key: Key
    figures: list[Figure]


class Prose(NamedTuple):
    """The numbers of a text: those that have no key, and the keys with theirs."""

    figures: list[Figure]
    keyed: list[KeyUse]


def read_prose(text: str, name: str) -> Prose:
    """A name that ends in `.tex` is LaTeX, and any other Markdown. A key may stand in a comment."""
    if is_latex(name):
        parts = [(1, _latex_lines(text, name))]
    else:
        parts = _markdown_parts(text, name)
    prose = Prose([], [])
    for first_line, lines in parts:
        whole = "\n".join(map(_plain, lines))
        masked = _NO_RESULT.sub(_blanks, KEY.sub(_blanks, whole))
        figures = dict(_figures(masked, first_line))
        owned = set()
        start, line = 0, first_line
        for keys in _runs_of_keys(whole):
            line += whole.count("\n", start, keys[0].start())
            for key, places in zip(keys, _owners(keys, start, figures), strict=True):
                own = [figures[at] for at in places]
                prose.keyed.append(KeyUse(line, Key(key[1], key[2]), own))
                owned.update(places)
            start = keys[-1].end()
        prose.figures.extend(figure for at, figure in figures.items() if at not in owned)
    return prose


def _markdown_parts(text: str, name: str) -> list[tuple[int, list[str]]]:
    """The first line and the lines of each section, without headings and fenced blocks."""
    text = _KEYS_IN_COMMENT.sub(_in_brackets, text)
    with suppress(InputError):  # R Markdown's front matter may hold code
        settings, body = front_matter(text, name)
        if not KEY.search(str(settings.get("abstract"))):
            text = body
    return [(section.line + 1, section.lines) for section in read_outline(text, name)]


def _in_brackets(comment: re.Match[str]) -> str:
    return f"({comment[1]})" + "\n" * comment[0].count("\n")


def _latex_lines(text: str, name: str) -> list[str]:
    """A comment counts if it opens with a key. Any other may be a sentence that was taken out."""
    from vibe_hooks.inputs.latex import read_latex

    latex = read_latex(text, name)
    lines = [_THIN_SPACE_ALONE.sub(" ", line) for line in latex.lines]
    for number, comment in latex.comments.items():
        if keys := _KEYS_FIRST.match(comment.replace("\\_", "_").replace("\\#", "#")):
            lines[number - 1] += f" ({keys[1]})"
    return lines


def _runs_of_keys(text: str) -> list[list[re.Match[str]]]:
    """Keys that only a comma or a space parts stand together."""
    runs: list[list[re.Match[str]]] = []
    for key in KEY.finditer(text):
        if runs and _BETWEEN_KEYS.fullmatch(text, runs[-1][-1].end(), key.start()):
            runs[-1].append(key)
        else:
            runs.append([key])
    return runs


def _blanks(found: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", found[0])


def _plain(prose: str) -> str:
    if not prose.isascii():
        prose = _SUPERSCRIPT.sub(r"^\1", prose)
        prose = "\u202f".join(unicodedata.normalize("NFKC", p) for p in prose.split("\u202f"))
        prose = re.sub("[\u2010-\u2013\u2212]", "-", prose)
    return prose.replace("\\%", "%")


def _figures(masked: str, first_line: int) -> Iterator[tuple[int, Figure]]:
    """Each with its position."""
    start, line = 0, first_line
    for found in _NUMBER.finditer(masked):
        line += masked.count("\n", start, found.start())
        start = found.start()
        power = found["power"] or found["bare"] or 0
        spelled = f"{found['sign'] or ''}{found['digits'] or 1}e{power}{found['percent'] or ''}"
        with suppress(ValueError):
            figure = Figure(line, found["number"], readings_of(spelled), bool(found["bound"]))
            yield found.start("number"), figure


def _owners(keys: list[re.Match[str]], start: int, figures: dict[int, Figure]) -> list[list[int]]:
    """For each key, the positions of the numbers that it may belong to.

    That is the number after `KEY =`, else the last before it in its sentence. If that one stands
    in brackets, as an interval does, the number before them may be meant. Several keys together
    go with the last numbers in order.
    """
    first, text = keys[0], keys[0].string
    for end in _SENTENCE_END.finditer(text, start, first.start()):
        start = end.end()
    before = [at for at in range(start, first.start()) if at in figures]
    if len(keys) > 1:
        in_order = before[-len(keys) :]
        if len(in_order) < len(keys):
            return [before[-1:] for _ in keys]
        return [[at] for at in in_order]
    equals = _EQUALS.match(text, first.end())
    is_in_brackets = re.search(r"[(\[]`?$", text[max(0, first.start() - 2) : first.start()])
    if equals and equals.end() in figures and not (before and is_in_brackets):
        return [[equals.end()]]
    if not before:
        return [[]]
    opened = text.rfind("(", start, before[-1])
    if opened <= text.rfind(")", start, before[-1]):
        return [before[-1:]]
    outside = [at for at in before if at < opened]
    return [before[-1:] + outside[-1:]]
