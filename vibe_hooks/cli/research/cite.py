"""`research cite`."""

import sys
from collections import Counter

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.cli.research.common import nearest_project
from vibe_hooks.errors import VibeError
from vibe_hooks.research.citations.cited import LOOKED_UP, CitationProblem, CitedWorks, cited_works
from vibe_hooks.research.citations.lock import (
    FOUND,
    NOT_FOUND,
    RETRACTED,
    UNCHECKED,
    Lookup,
    read_lock,
    write_lock,
)
from vibe_hooks.research.citations.registries import Registries
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project, current_project
from vibe_hooks.research.references import Reference, reference_typed
from vibe_hooks.text import counted, listed, printable, shortened

# A work that was found may yet be retracted, and a new one takes a day to be listed.
_FRESH_DAYS = {FOUND: 30, RETRACTED: 30, NOT_FOUND: 1}


@subcommand("vibe-hooks research cite", "vibe-hooks research cite 10.1000/abc PMID:123")
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--refresh", is_flag=True, help="Ask again, however recent the last answer is.")
@click.option("--mailto", metavar="ADDRESS", help="Give Crossref this address, for a higher limit.")
@format_option()
def command(ids: tuple[str, ...], refresh: bool, mailto: str | None, output_format: str) -> int:
    """Check that the cited works exist, and are what your .bib says they are.

    This sends their DOIs, PMIDs and arXiv ids, or the given ones, to Crossref,
    doi.org, DataCite, PubMed and arXiv. The answers go into citations.lock.json
    for the push. Exits with 1 if a citation is wrong or retracted, and
    otherwise with 2 if a service could not be asked.
    """
    if ids:
        project, works = nearest_project(), CitedWorks()
    else:
        project = current_project()
        works = cited_works(Notebook(project))
    wanted = sorted({*map(_reference, ids), *(each.reference for each in works.citations)})
    known = read_lock(project) or {}
    due = [each for each in wanted if refresh or _is_due(known.get(str(each)))]
    known |= _look_up(project, due, mailto)
    results = {str(each): known[str(each)] for each in wanted}
    problems = list(dict.fromkeys(works.problems_by(results)))
    places = {str(each.reference): f"{each.path}:{each.line}" for each in works.citations[::-1]}
    fields = {
        "citations": [
            {"id": name, **answer._asdict(), "cited_at": places.get(name)}
            for name, answer in results.items()
        ],
        "problems": [problem._asdict() for problem in problems],
        "without_id": works.without_id,
    }
    show_result(output_format, fields, _text(results, problems, works.without_id))
    statuses = {answer.status for answer in results.values()}
    if problems or (ids and statuses & {NOT_FOUND, RETRACTED}):
        return 1
    if UNCHECKED in statuses:
        return 2
    return 0


def _reference(typed: str) -> Reference:
    reference = reference_typed(typed)
    if reference is None or reference.kind not in LOOKED_UP:
        raise VibeError(f"{typed!r} is no DOI, PMID or arXiv id. Write one such as 10.1000/abc.")
    return reference


def _is_due(answer: Lookup | None) -> bool:
    if answer is None:
        return True
    days = _FRESH_DAYS[answer.status]
    if not answer.is_complete:
        days = 1
    return answer.checked_on <= clock.day(clock.now() - days * clock.DAY)


def _look_up(project: Project, due: list[Reference], mailto: str | None) -> dict[str, Lookup]:
    """A long bibliography takes minutes, so the answers are saved after Ctrl+C too."""
    today = clock.day(clock.now())
    answers = {}
    is_hidden = not due or not sys.stderr.isatty()
    progress = click.progressbar(length=len(due), file=sys.stderr, hidden=is_hidden)
    try:
        with progress:
            for reference, answer in Registries(mailto).look_up(due):
                answers[str(reference)] = answer._replace(checked_on=today)
                progress.update(1)
    finally:
        answered = {name: each for name, each in answers.items() if each.status != UNCHECKED}
        if answered and project.files:
            with research_lock():
                write_lock(project, (read_lock(nearest_project()) or {}) | answered)
    return answers


def _text(
    results: dict[str, Lookup], problems: list[CitationProblem], without_id: list[str]
) -> str:
    lines = []
    for name, answer in results.items():
        details = [shortened(answer.title, 68), answer.note]
        if answer.status == UNCHECKED:
            details = [f"{answer.source} could not be asked: {answer.note}"]
        lines.append(f"{answer.status:<11}{printable(name)}")
        lines += [" " * 11 + printable(detail) for detail in details if detail]
    for problem in problems:
        lines.append(printable(f"{problem.path}:{problem.line}: {problem.message}"))
        lines.append(printable(f"  Fix: {problem.fix}"))
    if without_id:
        lines.append(
            f"Not checked, for lack of a DOI or other id: {printable(listed(without_id))}."
        )
    tally = Counter(answer.status for answer in results.values())
    counts = [f"{count} {status}" for status, count in tally.items()]
    if problems:
        counts.append(counted(len(problems), "problem"))
    return "\n".join([*lines, f"Citations: {', '.join(counts) or 'none'}."])
