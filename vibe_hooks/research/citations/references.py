"""Finds DOIs, PMIDs and arXiv ids, and spells each one way: `doi:10.1000/abc`, `pmid:123`."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.ledger.model import Ledger
from vibe_hooks.research.notebook import Notebook

LOCK = "citations.lock.json"

_REFERENCE = re.compile(
    r"""
      (?: doi\.org/ | (?<![\w./=-]) )
      (?P<doi> 10\.\d{4,9} (?:\.\d+)* /
          (?: [^\s"'`|<>()\[\]{},]++ | \([^\s()]{1,40}\) | <\d[^\s<>]{1,40}> )++ )
    | (?: \bPMID [\s:="'*{]{0,6} | pubmed(?:\.ncbi\.nlm\.nih\.gov)?/ ) 0* (?P<pmid> \d{1,9} ) \b
    | \barxiv (?: \.org/(?:abs|pdf)/ | [\s:="'*]{1,6} )
      (?P<arxiv> \d{4}\.\d{4,5} | [a-z-]{2,12} (?:\.[a-z]{2})? / \d{7} ) (?!\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Data, and records of the past: they cannot be corrected, and may well name a bad source.
_NOT_CITING = re.compile(
    r"(?:^|/)(?:(?:\d\d.)?(?:data|reviewer2|reviews|audit|verdicts|outputs)/"
    r"|(?:progress|spine|dead.ends)\.md$|citations\.lock)",
    re.IGNORECASE,
)


class Citation(NamedTuple):
    """A place that cites a work. `owns_up` if its line says that the work was retracted."""

    reference: str
    path: str
    line: int
    owns_up: bool


def references_in(text: str) -> Iterator[str]:
    for found in _REFERENCE.finditer(text.replace("\\_", "_")):
        name = found[found.lastgroup or 0].lower()
        if found["doi"]:
            name = unquote(name).partition("\\")[0].rstrip(".;:!?*_")
        elif found["arxiv"]:
            name = re.sub(r"\.[a-z]{2}/", "/", name)  # the subject class is no part of the id
        yield f"{found.lastgroup}:{name}"


def citations_of(notebook: Notebook) -> Iterator[Citation]:
    """In the notes, the write-up, the artefacts and the claims that are not killed."""
    project = notebook.project
    kinds = ("md", "qmd", "tex", "bib", "json", "yaml", "yml")
    names = evidence_files(project, *(f"*.{kind}" for kind in kinds))
    names = [name for name in names if not _NOT_CITING.search(name)]
    project.prefetch(names)
    for name in names:
        path = project.path(name)
        for number, line in enumerate((project.read_text(name) or "").split("\n"), 1):
            owns_up = bool(re.search("retract|withdrawn", line, re.IGNORECASE))
            for reference in dict.fromkeys(references_in(line)):
                if not _is_in_killed_claim(notebook.ledger, path, number):
                    yield Citation(reference, path, number, owns_up)


def _is_in_killed_claim(ledger: Ledger, path: str, line: int) -> bool:
    above = [
        (entry.line, claim.is_killed)
        for claim in ledger.claims
        for entry in claim.entries
        if entry.path == path and entry.line <= line
    ]
    return bool(above) and max(above)[1]
