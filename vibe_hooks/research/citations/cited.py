"""The works that a project cites: in its notes and claims, in its papers and in their `.bib`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from vibe_hooks.research.citations.lock import FOUND, NOT_FOUND, RETRACTED, Lookup
from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.ledger.model import Ledger
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.paper.sources import Paper, paper_files, papers, text_at
from vibe_hooks.research.project import Project
from vibe_hooks.research.references import Reference, references_in
from vibe_hooks.signals.paths import is_test

if TYPE_CHECKING:
    from vibe_hooks.research.citations.bibliography import BibEntry

#: The kinds of reference that a registry is asked about.
LOOKED_UP = ("doi", "pmid", "arxiv")

# Data, and records of the past: they cannot be corrected, and may well name a bad source.
_NOT_CITING = re.compile(
    r"(?:^|/)(?:(?:\d\d.)?(?:data|reviewer2|reviews|audit|verdicts|outputs)/"
    r"|(?:progress|spine|dead.ends)\.md$|citations\.lock|runs/[^/]+/manifest\.json)",
    re.IGNORECASE,
)
_OWNS_UP = re.compile("retract|withdrawn", re.IGNORECASE)


class CitedWork(NamedTuple):
    """A place that cites a work. `owns_up` if it says that the work was retracted."""

    reference: Reference
    path: str
    line: int
    owns_up: bool
    #: The entry of a `.bib` that describes the work.
    entry: "BibEntry | None" = None


class CitationProblem(NamedTuple):
    """Something wrong with a citation, in whole sentences."""

    path: str
    line: int
    message: str
    fix: str


@dataclass
class CitedWorks:
    """All that a project cites."""

    citations: list[CitedWork] = field(default_factory=list)
    #: The keys of the cited entries that have no id, so that no registry can be asked.
    without_id: list[str] = field(default_factory=list)
    #: What is wrong whatever the registries say.
    problems: list[CitationProblem] = field(default_factory=list)
    #: The files of its papers, with their bibliographies.
    paper_files: set[str] = field(default_factory=set)

    def problems_by(self, lock: Mapping[str, Lookup]) -> list[CitationProblem]:
        found = list(self.problems)
        for citation in self.citations:
            if answer := lock.get(str(citation.reference)):
                found += _problems(citation, answer)
        return found


def cited_works(notebook: Notebook) -> CitedWorks:
    """Killed claims do not count, nor do the entries of a paper's `.bib` that it does not cite."""
    project, works = notebook.project, CitedWorks()
    kinds = ("md", "qmd", "tex", "bib", "json", "yaml", "yml")
    names = evidence_files(project, *(f"*.{kind}" for kind in kinds))
    paths = [project.path(name) for name in names if not _NOT_CITING.search(name)]
    found = papers(project)
    used = {path for paper in found if paper.citations for path in paper.bibliographies}
    if not used:  # a paper that is written elsewhere may still keep its references here
        works.paper_files.update(_bibliographies(project))
    for paper in found:
        works.paper_files.update([*paper.files, *paper.bibliographies])
    paths = list(dict.fromkeys([*paths, *sorted(works.paper_files)]))
    project.snapshot.prefetch(paths)
    texts = {path: text_at(project, path) for path in paths}
    entries = {path: _entries(texts[path]) for path in paths if path.lower().endswith(".bib")}
    for path, text in texts.items():
        if path not in entries:
            works.citations += _in_text(notebook.ledger, path, text)
        elif path not in used:
            for entry in entries[path]:
                _add_entry(works, path, entry, is_owned_up=False)
    for paper in found:
        _add_paper(works, paper, entries, texts)
    return works


def _bibliographies(project: Project) -> list[str]:
    paths = [path for path in paper_files(project) if path.lower().endswith(".bib")]
    return [path for path in paths if not is_test(path) and not _NOT_CITING.search(path)]


def _entries(text: str) -> "list[BibEntry]":
    from vibe_hooks.research.citations.bibliography import read_bibliography  # loads libraries

    return read_bibliography(text)


def _in_text(ledger: Ledger, path: str, text: str) -> Iterator[CitedWork]:
    if not references_in(text):
        return
    killed_from = _entry_starts(ledger, path)
    is_killed = False
    for number, line in enumerate(text.split("\n"), 1):
        is_killed = killed_from.get(number, is_killed)
        if is_killed or (path.lower().endswith(".tex") and line.lstrip().startswith("%")):
            continue
        for reference in references_in(line):
            if reference.kind in LOOKED_UP:
                yield CitedWork(reference, path, number, bool(_OWNS_UP.search(line)))


def _entry_starts(ledger: Ledger, path: str) -> dict[int, bool]:
    """For each line of the file on which an entry starts, whether its claim is killed."""
    return {
        entry.line: claim.is_killed
        for claim in ledger.claims
        for entry in claim.entries
        if entry.path == path
    }


def _add_paper(
    works: CitedWorks, paper: Paper, entries: "dict[str, list[BibEntry]]", texts: dict[str, str]
) -> None:
    keys = {cited.key.lower() for cited in paper.citations}
    silent = set()  # the keys that are cited somewhere without a word of a retraction
    lines = {path: texts[path].split("\n") for path in paper.files}
    for cited in paper.citations:
        if not _OWNS_UP.search("".join(lines.get(cited.path, [])[cited.line - 1 : cited.line])):
            silent.add(cited.key.lower())
    defined = set()
    for path in paper.bibliographies:
        for entry in entries.get(path, []):
            names = {
                entry.key.lower(),
                *re.findall(r"[^\s,]+", entry.fields.get("ids", "").lower()),
            }
            defined |= names
            if names & keys:
                _add_entry(works, path, entry, is_owned_up=not names & silent)
            elif "*" in keys:
                _add_entry(works, path, entry, is_owned_up=False)
    if not paper.bibliographies or not all(path in entries for path in paper.bibliographies):
        return  # its references are typed out, or in a format that only pandoc reads
    for cited in paper.citations:
        if cited.key != "*" and cited.key.lower() not in defined:
            message = f"It cites {cited.key}, which its bibliography does not have."
            fix = f"Add the entry to {paper.bibliographies[0]}, or correct the key."
            works.problems.append(CitationProblem(cited.path, cited.line, message, fix))


def _add_entry(works: CitedWorks, path: str, entry: "BibEntry", *, is_owned_up: bool) -> None:
    said = " ".join(
        entry.fields.get(name, "") for name in ("title", "note", "addendum", "pubstate")
    )
    owns_up = is_owned_up or bool(_OWNS_UP.search(said))
    references = [each for each in entry.references if each.kind in LOOKED_UP]
    if not entry.fields:
        message = f"The entry {entry.key} cannot be read."
        works.problems.append(
            CitationProblem(path, entry.line, message, "Check its braces and commas.")
        )
    elif not references and entry.key not in works.without_id:
        works.without_id.append(entry.key)
    for reference in references[:1]:
        works.citations.append(CitedWork(reference, path, entry.line, owns_up, entry))
    for reference in references[1:]:
        if reference.kind != "arxiv":  # a preprint may be withdrawn once the paper is out
            works.citations.append(CitedWork(reference, path, entry.line, owns_up))


def _problems(citation: CitedWork, answer: Lookup) -> Iterator[CitationProblem]:
    reference, path, line, owns_up, entry = citation
    if answer.status == NOT_FOUND:
        fix = "Correct or remove it, and run `research cite` again."
        yield CitationProblem(path, line, f"{reference} does not exist, says {answer.source}.", fix)
    elif answer.status == RETRACTED and not owns_up:
        fix = "Cite another work, or say on this line that it was retracted."
        if entry:
            fix = "Cite another work, or add note = {Retracted} to the entry."
        yield CitationProblem(path, line, f"{reference} is retracted, says {answer.source}.", fix)
    if entry and answer.status in (FOUND, RETRACTED):
        from vibe_hooks.research.citations.bibliography import DIFFERS, disagreements

        if clauses := disagreements(entry, answer):
            said = f"{answer.source} says that {', and '.join(clauses)}"
            message = f"The entry {entry.key} does not describe {reference}: {said}."
            fix = f"Correct the entry or its id. If it is right, add {DIFFERS} = {{your reason}}."
            yield CitationProblem(path, line, message, fix)
