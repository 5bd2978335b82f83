"""`research cite`."""

from collections import Counter

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.cli.research.common import nearest_project
from vibe_hooks.errors import VibeError
from vibe_hooks.research.citations.lock import (
    FOUND,
    NOT_FOUND,
    RETRACTED,
    UNCHECKED,
    Lookup,
    read_lock,
    write_lock,
)
from vibe_hooks.research.citations.references import citations_of, references_in
from vibe_hooks.research.citations.registries import Registries
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project
from vibe_hooks.text import printable, shortened

# A work that was found may yet be retracted, and a new one takes a day to be listed.
_FRESH_DAYS = {FOUND: 30, RETRACTED: 30, NOT_FOUND: 1}


@subcommand("vibe-hooks research cite", "vibe-hooks research cite 10.1000/abc PMID:123")
@click.argument("ids", metavar="[ID...]", nargs=-1)
@click.option("--refresh", is_flag=True, help="Ask again, however recent the last answer is.")
@click.option("--mailto", metavar="ADDRESS", help="Give Crossref this address, for a higher limit.")
@format_option()
def command(ids: tuple[str, ...], refresh: bool, mailto: str | None, output_format: str) -> int:
    """Look up the project's DOIs, PMIDs and arXiv ids, or the given ones.

    It sends the ids to Crossref, doi.org, PubMed and arXiv, and keeps their
    answers in citations.lock.json for the gates. Exits with 1 if a work does
    not exist or is retracted, and else with 2 if a service could not be asked.
    """
    project = nearest_project() if ids else current_project()
    cited = [] if ids else list(citations_of(Notebook(project)))
    wanted = sorted({*map(_reference, ids), *(citation.reference for citation in cited)})
    known = read_lock(project) or {}
    due = [each for each in wanted if refresh or each not in known or _is_old(known[each])]
    today = clock.day(clock.now())
    new = {name: a._replace(checked_on=today) for name, a in Registries(mailto).look_up(due)}
    answered = {name: answer for name, answer in new.items() if answer.status != UNCHECKED}
    if answered and project.files:
        with research_lock():
            write_lock(project, (read_lock(nearest_project()) or {}) | answered)
    results = {name: (known | new)[name] for name in wanted}
    places = {each.reference: f"{each.path}:{each.line}" for each in reversed(cited)}
    rows = [{"id": n, **a._asdict(), "cited_at": places.get(n)} for n, a in results.items()]
    show_result(output_format, {"citations": rows}, _text(results, places))
    owned_up = {each.reference for each in cited} - {e.reference for e in cited if not e.owns_up}
    for name, answer in results.items():
        if answer.status == NOT_FOUND or (answer.status == RETRACTED and name not in owned_up):
            return 1
    return 2 if len(answered) < len(new) else 0


def _reference(typed: str) -> str:
    """Typed alone, a PMID or an arXiv id needs no label."""
    for label in ("", "arXiv:", "PMID:" if typed.isdecimal() else ""):
        if found := next(references_in(label + typed), None):
            return found
    raise VibeError(f"{typed!r} is no DOI, PMID or arXiv id. Write one such as 10.1000/abc.")


def _is_old(answer: Lookup) -> bool:
    return answer.checked_on <= clock.day(clock.now() - _FRESH_DAYS[answer.status] * clock.DAY)


def _text(results: dict[str, Lookup], places: dict[str, str]) -> str:
    lines = []
    for name, answer in results.items():
        details = [shortened(answer.title, 68), answer.note]
        if answer.status == UNCHECKED:
            details = [f"{answer.source} could not be asked: {answer.note}"]
        elif answer.status != FOUND and name in places:
            details.append(f"cited at {places[name]}")
        lines.append(f"{answer.status:<11}{printable(name)}")
        lines += [" " * 11 + printable(detail) for detail in details if detail]
    tally = Counter(answer.status for answer in results.values())
    counts = ", ".join(f"{count} {status}" for status, count in tally.items())
    return "\n".join([*lines, f"Citations: {counts or 'none'}."])
