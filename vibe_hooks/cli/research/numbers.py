"""`research numbers`."""

import os
import posixpath

import click

from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.disk import inside, real_path
from vibe_hooks.inputs.text import SavedText, decode_text
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.paper import macros
from vibe_hooks.research.paper.check import unknown_results
from vibe_hooks.research.paper.markup import is_latex
from vibe_hooks.research.paper.sources import (
    LATEX_NUMBERS,
    QUARTO_NUMBERS,
    name_in,
    papers,
    quarto_folder,
)
from vibe_hooks.research.paper.values import ResultValues
from vibe_hooks.research.project import Project, current_project, work_tree_at
from vibe_hooks.store.kept_files import overwrite_file
from vibe_hooks.text import counted, printable

_LEVELS = (".raw.", ".conditioned.", ".matched.")
_MOST_SHOWN = 30


@subcommand("vibe-hooks research numbers", "vibe-hooks research numbers paper")
@click.argument("folder", required=False, type=click.Path(file_okay=False))
@format_option()
def command(folder: str | None, output_format: str) -> int:
    """Write the results as LaTeX macros and Quarto variables.

    A LaTeX paper gets result-numbers.tex, and prints a result with
    \\result{C-001.effect}. A Quarto paper gets _variables.yml, and prints one
    with {{< var results.C-001.effect >}}. Both files are written to FOLDER if
    you name one. A push is refused while they are out of date.
    """
    notebook = Notebook(current_project())
    project, top = notebook.project, work_tree_at()[0].root
    values = ResultValues(notebook)
    written = _targets(notebook, top, folder)
    everything: dict[str, str] = {}
    lines = []
    for path in written:
        own = values.all(_printed_from(project, path), name_in(project, path))
        lines += _write(project, top, path, own)
        everything |= own
    unknown = [
        f"{each.path}:{each.line}: {each.message}" for each in unknown_results(project, values)
    ]
    for problem in unknown:
        warn(printable(problem))
    fields = {"written": written, "values": everything, "unknown": unknown}
    show_result(output_format, fields, "\n".join([*lines, *_listing(everything)]))
    return int(bool(unknown))


def _targets(notebook: Notebook, top: str, folder: str | None) -> list[str]:
    """Without a paper, both files go into the question's write-up folder."""
    known = macros.files_to_write(notebook.project)
    if folder:
        place = os.path.relpath(real_path(folder), top).replace(os.sep, "/")
    elif known:
        return known
    else:
        place = notebook.project.path(f"{notebook.home}09-writeup")
    both = [posixpath.join(place, name) for name in (LATEX_NUMBERS, QUARTO_NUMBERS)]
    existing = macros.numbers_files(notebook.project)
    return list(dict.fromkeys([*map(posixpath.normpath, both), *existing]))


def _printed_from(project: Project, path: str) -> list[str]:
    using = [paper for paper in papers(project) if macros.numbers_file_of(project, paper) == path]
    return [use.name for paper in using for use in paper.results]


def _write(project: Project, top: str, path: str, values: dict[str, str]) -> list[str]:
    place, content = inside(top, path), b""
    if project.snapshot.exists(path):
        content = project.snapshot.read(path)
    saved, before = SavedText(content, path), decode_text(content, path)
    after = macros.with_values(path, before, values)
    if after == before:
        return [f"{path} is up to date."]
    if "\r\n" in saved.text:
        after = after.replace("\n", "\r\n")
    kept = overwrite_file(place, saved.encoded(after), "numbers")
    lines = [f"Wrote {counted(len(values), 'result')} to {path}."]
    if kept:
        lines.append(f"  To bring back the earlier file: vibe-hooks restore {kept.id}")
    elif is_latex(path):
        lines.append(
            "  Put \\input{result-numbers} in the preamble. Print one with \\result{NAME}."
        )
    else:
        lines.append("  Print one with {{< var results.NAME >}}.")
    if not is_latex(path) and quarto_folder(project, path) is None:
        lines.append("  Quarto reads it only beside a _quarto.yml, which may be empty.")
    return lines


def _listing(values: dict[str, str]) -> list[str]:
    """A claim's three levels are left to the file, if it has an effect of its own to show."""
    names = []
    for name in values:
        has_effect = f"{name.partition('.')[0]}.effect" in values
        if not (has_effect and any(level in name for level in _LEVELS)):
            names.append(name)
    if not names:
        return ["No claim cites a result yet."]
    width = max(map(len, names[:_MOST_SHOWN]))
    lines = [printable(f"  {name:<{width}}  {values[name]}") for name in names[:_MOST_SHOWN]]
    if rest := len(values) - len(lines):
        lines.append(f"  and {rest:,} more, which the file and --format json list")
    return ["The results are:", *lines]
