"""Whether the numbers in a project's papers are those of its results."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.errors import InputError
from vibe_hooks.research.data.prose import read_prose
from vibe_hooks.research.data.sync import keyed_mismatches
from vibe_hooks.research.files.keys import locate, look_up
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.freshness.files import Files
from vibe_hooks.research.freshness.graph import Graph
from vibe_hooks.research.freshness.steps import bundle_of
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.paper import macros
from vibe_hooks.research.paper.markup import is_latex
from vibe_hooks.research.paper.sources import ResultUse, name_in, papers, text_at
from vibe_hooks.research.paper.values import ResultValues, UnknownResultError, names_a_claim
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.proof import bound_claims
from vibe_hooks.text import listed

_WRITE = "Run `vibe-hooks research numbers`, and commit what it writes."


class PaperCheck(NamedTuple):
    """What is wrong, and how many numbers were checked in each file that has any."""

    findings: list[Finding]
    checked: dict[str, int]


def check_papers(notebook: Notebook) -> PaperCheck:
    project = notebook.project
    found = PaperCheck([], {})
    sources: dict[str, tuple[str, int]] = {}
    for path in dict.fromkeys(path for paper in papers(project) for path in paper.files):
        try:
            sources |= _check_keys(project, path, found)
        except InputError as error:
            message = f"The numbers in this file cannot be checked: {error.problem}."
            found.findings.append(_fault(path, error.line, message, error.fix))
    values = ResultValues(notebook)
    stored = {}
    for path, text in macros.numbers_files(project).items():
        stored[path] = macros.stored_values(path, text)
        found.findings.extend(_stale_macros(project, path, stored[path], values))
        if stored[path]:
            found.checked[path] = len(stored[path])
    found.findings.extend(unknown_results(project, values))
    found.findings.extend(_unwritten(project, stored))
    for use, file in _results_printed(project):
        if source := values.file_of(use.name, name_in(project, file)):
            sources.setdefault(source, (use.path, use.line))
    found.findings.extend(_stale_sources(notebook, sources))
    return found


def _results_printed(project: Project) -> Iterator[tuple[ResultUse, str]]:
    """Each with the file that must hold it."""
    for paper in papers(project):
        file = macros.numbers_file_of(project, paper)
        # A paper that does not load our macros may have a \result of its own.
        may_be_its_own = is_latex(paper.path) and file not in paper.files
        for use in paper.results:
            if names_a_claim(use.name) or not may_be_its_own:
                yield use, file


def _fault(path: str, line: int | None, message: str, fix: str) -> Finding:
    return Finding("", "error", path, line, None, message, fix)


def _check_keys(project: Project, path: str, found: PaperCheck) -> dict[str, tuple[str, int]]:
    """Returns the files that the numbers come from, each with a place that uses it."""
    text = text_at(project, path)
    if ".json#" not in text.lower().replace("\\#", "#"):
        return {}
    keyed = read_prose(text, path).keyed
    near = name_in(project, path)
    for wrong in keyed_mismatches(keyed, lambda key: look_up(project, key, near).value):
        found.findings.append(_fault(path, wrong.line, f"{wrong.problem}.", wrong.fix))
    numbered = [use for use in keyed if use.figures]
    if numbered:
        found.checked[path] = len(numbered)
    sources: dict[str, tuple[str, int]] = {}
    for use in numbered:
        if source := locate(project, use.key.file, near):
            sources.setdefault(source, (path, use.line))
    return sources


def _stale_sources(notebook: Notebook, sources: dict[str, tuple[str, int]]) -> Iterator[Finding]:
    """A number may match its file while that file no longer follows from the data.

    A key into one run's own folder reports that run as it was. The evidence of a promoted claim
    has a rule of its own.
    """
    judged: set[str] = set()
    for claim in bound_claims(notebook):
        judged.update(notebook.dossier.sources(claim).results)
    paths = [path for path in sources if path not in judged and not bundle_of(path)]
    if not paths:
        return
    graph = Graph(notebook.project, Files(notebook.project))
    for path in paths:
        state = graph.freshness([path])
        if state.problems:
            message = f"A number comes from {path}, which is stale: {listed(state.problems, 3)}."
            fix = "Take the number from a newer result."
            if state.commands:
                fix = f"Take it from a newer result, or run: {' && '.join(state.commands)}"
            yield _fault(*sources[path], message, fix)


def _stale_macros(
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


def unknown_results(project: Project, values: ResultValues) -> Iterator[Finding]:
    """The names that papers print and that lead to no number."""
    for use, file in _results_printed(project):
        try:
            values.value(use.name, name_in(project, file))
        except UnknownResultError as error:
            fix = "Correct the name, or take it out. `vibe-hooks research numbers` lists the names."
            yield _fault(use.path, use.line, f"The paper prints {use.name}, but {error}.", fix)


def _unwritten(project: Project, stored: dict[str, dict[str, str]]) -> Iterator[Finding]:
    lacking: dict[str, list[ResultUse]] = {}
    for use, file in _results_printed(project):
        if use.name not in stored.get(file, {}):
            lacking.setdefault(file, []).append(use)
    for file, uses in lacking.items():
        names = listed(list(dict.fromkeys(use.name for use in uses)), 3)
        message = f"The paper prints {names}, which {file} lacks."
        yield _fault(uses[0].path, uses[0].line, message, _WRITE)
