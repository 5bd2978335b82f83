"""Whether the numbers in a project's papers are those of its results."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.research.data.prose import read_prose
from vibe_hooks.research.data.sync import keyed_mismatches
from vibe_hooks.research.files.keys import look_up
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.paper import macros
from vibe_hooks.research.paper.markup import is_latex
from vibe_hooks.research.paper.sources import Paper, ResultUse, name_in, papers, text_at
from vibe_hooks.research.paper.values import ResultValues, UnknownResultError, names_a_claim
from vibe_hooks.research.project import Project
from vibe_hooks.text import listed

_WRITE = "Run `vibe-hooks research numbers`, and commit what it writes."


class PaperCheck(NamedTuple):
    """What is wrong, and how many numbers were checked in each file that has any."""

    findings: list[Finding]
    checked: dict[str, int]


def check_papers(notebook: Notebook) -> PaperCheck:
    project = notebook.project
    found = PaperCheck([], {})
    for path in dict.fromkeys(path for paper in papers(project) for path in paper.files):
        try:
            _check_keys(project, path, found)
        except InputError as error:
            message = f"The numbers in this file cannot be checked: {error.problem}."
            found.findings.append(_fault(path, error.line, message, error.fix))
    values = ResultValues(notebook)
    stored = {}
    for path, text in macros.numbers_files(project).items():
        stored[path] = macros.stored_values(path, text)
        found.findings.extend(_stale(project, path, stored[path], values))
        if stored[path]:
            found.checked[path] = len(stored[path])
    for paper in papers(project):
        file = macros.numbers_file_of(project, paper)
        for use in results_printed(paper, file):
            found.findings.extend(_unprintable(project, use, file, stored.get(file, {}), values))
    return found


def results_printed(paper: Paper, numbers_file: str) -> list[ResultUse]:
    """A paper that does not load our macros may have a `\\result` of its own."""
    if is_latex(paper.path) and numbers_file not in paper.files:
        return [use for use in paper.results if names_a_claim(use.name)]
    return paper.results


def _fault(path: str, line: int | None, message: str, fix: str) -> Finding:
    return Finding("", "error", path, line, None, message, fix)


def _check_keys(project: Project, path: str, found: PaperCheck) -> None:
    text = text_at(project, path)
    if ".json#" not in text.lower().replace("\\#", "#"):
        return
    keyed = read_prose(text, path).keyed
    near = name_in(project, path)
    for wrong in keyed_mismatches(keyed, lambda key: look_up(project, key, near).value):
        found.findings.append(_fault(path, wrong.line, f"{wrong.problem}.", wrong.fix))
    if count := sum(bool(use.figures) for use in keyed):
        found.checked[path] = count


def _stale(
    project: Project, path: str, stored: dict[str, str], values: ResultValues
) -> Iterator[Finding]:
    """A value whose source is gone is a fault only where a paper prints it."""
    changes = []
    for name, spelled in stored.items():
        with suppress(UnknownResultError):
            value = values.value(name, name_in(project, path))
            if macros.spelled_for(path, value) != spelled:
                changes.append(f"{name} is now {value}")
    if changes:
        message = f"The numbers for the paper are out of date: {listed(changes, 3)}."
        yield _fault(path, None, message, _WRITE)._replace(about=" ".join(changes))


def _unprintable(
    project: Project, use: ResultUse, file: str, stored: dict[str, str], values: ResultValues
) -> Iterator[Finding]:
    try:
        values.value(use.name, name_in(project, file))
    except UnknownResultError as error:
        fix = "Correct the name, or take it out. `vibe-hooks research numbers` lists the names."
        yield _fault(use.path, use.line, f"The paper prints {use.name}, but {error}.", fix)
        return
    if use.name not in stored:
        yield _fault(
            use.path, use.line, f"The paper prints {use.name}, which {file} lacks.", _WRITE
        )
