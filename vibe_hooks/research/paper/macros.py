"""The files that hold the results for a paper: LaTeX macros and Quarto variables."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_yaml
from vibe_hooks.research.data.sync import leaves_of
from vibe_hooks.research.paper.markup import QUARTO, is_latex
from vibe_hooks.research.paper.sources import (
    LATEX_NUMBERS,
    QUARTO_NUMBERS,
    Paper,
    paper_files,
    papers,
    quarto_folder,
    text_at,
)
from vibe_hooks.research.project import Project

_NOTICE = "Written by `vibe-hooks research numbers`. Run that again rather than edit this."
_END = "# End of the results."
_LATEX_START = rf"""% {_NOTICE}
\newcommand{{\setresult}}[2]{{\expandafter\def\csname result:\detokenize{{#1}}\endcsname{{#2}}}}
\DeclareRobustCommand{{\result}}[1]{{\ifcsname result:\detokenize{{#1}}\endcsname
  \csname result:\detokenize{{#1}}\endcsname
  \else\textbf{{??}}\PackageWarning{{vibe-hooks}}{{No result \detokenize{{#1}}}}\fi}}
"""
_LATEX_ENTRY = re.compile(r"^\\setresult\{([^{}]*)\}\{(.*)\}[ \t]*$", re.MULTILINE)
_QUARTO_BLOCK = re.compile(rf"^# {re.escape(_NOTICE)}\n.*?^{_END}\n?", re.MULTILINE | re.DOTALL)
# Anything else could be taken for a command in LaTeX, or for markup in Quarto.
_SAFE_NAME = re.compile(r"[A-Za-z0-9_@+/-]+(?:\.[A-Za-z0-9_@+/-]+)+")
_POWER = re.compile(r"e\+?(-?)0*(\d+)")


def numbers_file_of(project: Project, paper: Paper) -> str:
    """Where a paper takes its results from, or would."""
    if not is_latex(paper.path):
        folder = quarto_folder(project, paper.path)
        if folder is None:
            folder = posixpath.dirname(paper.path)
        return posixpath.join(folder, QUARTO_NUMBERS)
    for path in paper.files:
        if posixpath.basename(path) == LATEX_NUMBERS:
            return path
    return posixpath.join(posixpath.dirname(paper.path), LATEX_NUMBERS)


def numbers_files(project: Project) -> dict[str, str]:
    """The text of those that have been written, by path."""
    names = (LATEX_NUMBERS, QUARTO_NUMBERS)
    paths = [path for path in paper_files(project) if posixpath.basename(path) in names]
    texts = {path: text_at(project, path) for path in paths}
    return {path: text for path, text in texts.items() if _NOTICE in text}


def files_to_write(project: Project) -> list[str]:
    """Those that exist, and those of the papers that print results or are documents."""
    paths = list(numbers_files(project))
    able = [each for each in papers(project) if is_latex(each.path) or each.path.endswith(QUARTO)]
    chosen = [paper for paper in papers(project) if paper.results]
    if not chosen and not paths:
        chosen = [paper for paper in able if paper.is_document] or able
    paths += [numbers_file_of(project, paper) for paper in chosen]
    return list(dict.fromkeys(paths))


def spelled_for(path: str, value: str) -> str:
    """A value as the file at `path` holds it."""
    if not is_latex(path):
        return _POWER.sub(" \u00d7 10^\\1\\2^", value).replace("-", "\u2212")
    parts = [_POWER.sub(r"\\times10^{\1\2}", part) for part in value.split(" to ")]
    return " to ".join(rf"\ensuremath{{{part.replace(',', '{,}')}}}" for part in parts)


def stored_values(path: str, text: str) -> dict[str, str]:
    """By name, as they are spelled there."""
    if is_latex(path):
        return dict(_LATEX_ENTRY.findall(text))
    variables = parse_yaml(text, path)
    if not isinstance(variables, dict):
        return {}
    return {name: str(value) for name, value in leaves_of(variables.get("results", {}))}


def with_values(path: str, text: str, values: Mapping[str, str]) -> str:
    """The file's new text. `text` is what it holds now, if anything."""
    spelled = {
        name: spelled_for(path, values[name]) for name in values if _SAFE_NAME.fullmatch(name)
    }
    if not is_latex(path):
        return _with_variables(path, text, spelled)
    if text.strip() and _NOTICE not in text:
        raise InputError(path, None, "this file is yours, and is in the way", "Rename it.")
    entries = [f"\\setresult{{{name}}}{{{value}}}\n" for name, value in spelled.items()]
    return _LATEX_START + "".join(entries)


def _with_variables(path: str, text: str, values: Mapping[str, str]) -> str:
    """The user's own variables stay as they are."""
    before, after = text, ""
    if ours := _QUARTO_BLOCK.search(text):
        before, after = text[: ours.start()], text[ours.end() :]
    theirs = parse_yaml(before + after, path) or {}
    if not isinstance(theirs, dict) or "results" in theirs:
        raise InputError(path, None, "the variable `results` is taken", "Rename yours.")
    if before and not before.endswith("\n"):
        before += "\n"
    lines = [f"# {_NOTICE}", "results:", *_yaml_lines(_nested(values), "  "), _END]
    written = before + "\n".join(lines) + "\n" + after
    parse_yaml(written, path)  # refuses a file to which nothing can be added, such as JSON
    return written


def _nested(values: Mapping[str, str]) -> dict[str, Any]:
    """Quarto reads the dots in a name as levels. A name cannot be both a value and a level."""
    levels = {
        name.rsplit(".", cuts)[0] for name in values for cuts in range(1, name.count(".") + 1)
    }
    top: dict[str, Any] = {}
    for name, value in values.items():
        if name in levels:
            continue
        *above, last = name.split(".")
        level = top
        for part in above:
            level = level.setdefault(part, {})
        level[last] = value
    return top


def _yaml_lines(level: Mapping[str, Any], indent: str) -> Iterator[str]:
    for name, value in level.items():
        if isinstance(value, dict):
            yield f'{indent}"{name}":'
            yield from _yaml_lines(value, indent + "  ")
        else:
            yield f'{indent}"{name}": {json.dumps(value)}'
