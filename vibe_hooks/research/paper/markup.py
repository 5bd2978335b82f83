"""What one file of a paper names: other files, citations and results."""

import posixpath
import re
from contextlib import suppress
from typing import Any, NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.comments import without_comments
from vibe_hooks.inputs.structured import front_matter

LATEX = (".tex", ".rnw")
QUARTO = (".qmd",)
MARKDOWN = (".md", ".markdown", ".rmd")

_INCLUDE = re.compile(
    r"""\{\{<\s*include\s+["']?([^"'>\n]+?)["']?\s*>\}\}|^```\{r\b.*\bchild ?= ?["']([^"'\n]+)""",
    re.MULTILINE,
)
_RESULT = re.compile(r"\{\{<\s*var\s+results\.([^\s>]+)\s*>\}\}(?!\})")
_CODE_OR_ADDRESS = re.compile(r"`[^`]*`|\bhttps?://\S+|\]\([^()\s]*\)")
_CITATION = re.compile(r"(?<![\w\\/.@])@(?:\{([^{}\s]+)\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))")
_CROSS_REFERENCE = re.compile(
    r"(?:fig|tbl|eq|sec|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn)[-:]", re.I
)


class Markup(NamedTuple):
    """Files are as the text names them. Keys and names come with their lines."""

    includes: list[str]
    bibliographies: list[str]
    citations: list[tuple[int, str]]
    #: The keys of the references that the file lists itself.
    references: list[str]
    results: list[tuple[int, str]]
    #: Whether it starts a document, as against a section or a figure.
    is_document: bool


def is_latex(path: str) -> bool:
    return path.lower().endswith(LATEX)


def read_markup(text: str, path: str) -> Markup:
    if is_latex(path):
        return _in_latex(text, path)
    return _in_markdown(text, path)


def _in_latex(text: str, path: str) -> Markup:
    from vibe_hooks.inputs.latex import read_latex

    found = Markup([], [], [], [], [], False)
    for line, name, arguments in read_latex(text, path).commands:
        if name in ("input", "include", "subfile", "import", "subimport"):
            found.includes.append(_with_extension(posixpath.join(*arguments), ".tex"))
        elif name in ("bibliography", "addbibresource"):
            found.bibliographies.extend(
                _with_extension(each, ".bib") for each in _listed(arguments)
            )
        elif name == "cite":
            found.citations.extend((line, key) for key in _listed(arguments))
        elif name == "bibitem":
            found.references.append(arguments[0])
        elif name == "result":
            found.results.append((line, arguments[0]))
        elif name == "documentclass":
            found = found._replace(is_document=arguments[0] not in ("standalone", "subfiles"))
    return found


def _listed(arguments: tuple[str, ...]) -> list[str]:
    return [each.strip() for each in ",".join(arguments).split(",") if each.strip()]


def _with_extension(name: str, extension: str) -> str:
    name = name.strip('"')
    if name.lower().endswith(extension):
        return name
    return name + extension


def _in_markdown(text: str, path: str) -> Markup:
    from vibe_hooks.inputs.markdown import read_outline

    settings: dict[str, Any] = {}
    body = text
    with suppress(InputError):  # R Markdown's may hold code
        settings, body = front_matter(text, path)
    citations = []
    for section in read_outline(body, path):
        for number, line in section.numbered():
            citations += [(number, key) for key in _cited_in(line)]
    nocite = str(settings.get("nocite", ""))
    citations += [(1, key) for key in _cited_in(nocite)]
    if "@*" in nocite:
        citations.append((1, "*"))
    results = []
    visible = without_comments(text)
    for number, line in enumerate(visible.split("\n"), 1):
        results += [(number, name) for name in _RESULT.findall(line)]
    references = [each for each in _as_list(settings.get("references")) if isinstance(each, dict)]
    return Markup(
        includes=[shortcode or child for shortcode, child in _INCLUDE.findall(visible)],
        bibliographies=bibliographies_in(settings),
        citations=citations,
        references=[str(each.get("id")) for each in references],
        results=results,
        is_document=bool(settings),
    )


def _cited_in(line: str) -> list[str]:
    """Pandoc's `[@doe2020]` and `@doe2020`."""
    keys = [braced or bare for braced, bare in _CITATION.findall(_CODE_OR_ADDRESS.sub(" ", line))]
    return [key for key in keys if not _CROSS_REFERENCE.match(key)]


def bibliographies_in(settings: Any) -> list[str]:
    """Those that front matter or `_quarto.yml` names."""
    if not isinstance(settings, dict):
        return []
    return [str(name) for name in _as_list(settings.get("bibliography"))]


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if value is None:
        return []
    return [value]
