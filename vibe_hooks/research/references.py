"""The one reader of references: DOIs, arXiv ids, links and whatever else lies outside the project.

To teach the rules, the pins and the gates a new kind, add a row to `KINDS`. A commit that stages
a ledger imports this module, so a pattern is compiled only once a text has one of its hints.
"""

import re
from collections.abc import Callable
from typing import NamedTuple


class Reference(NamedTuple):
    """Something that a reader could look up. Two spellings of one id give equal values."""

    kind: str
    id: str

    def __str__(self) -> str:
        if self.kind == "url":
            return self.id
        return f"{self.kind}:{self.id}"

    @property
    def is_work(self) -> bool:
        """Whether it names a publication, rather than a web page or a data set."""
        return KINDS[self.kind].is_work


class Kind(NamedTuple):
    """How one kind of reference is written."""

    #: Lower-case text, one piece of which is in every match of the pattern.
    hints: tuple[str, ...]
    #: A verbose pattern that ignores case, with a group named `id`.
    pattern: str
    #: The one spelling of a match's id.
    spell: Callable[[re.Match[str]], str]
    is_work: bool = True


_DOI = r"""
    (?: (?P<link> (?:https?://|www\.) [^\s"'<>()\[\]{}]{1,200}? [/=:] )
      | (?<![\w./-]) | (?<=doi\.org/) | (?<=doi/) | (?<=doi) | (?<=doi\.) | (?<=\b_) )
    (?P<id> 10\.\d{4,9} (?:\.\d+)* /
        (?: (?<=\.co) ;2 (?:-[\w\#])?        # the end of a DOI from before 2000
          | -(?!--) | [a-z0-9_./:+=$@!]
          | \( [^\s()]{1,40} \)
          | < [^\s<>]{0,40} : [^\s<>]{0,40} > (?=\d)
          | \[ [^\s\[\]]{0,40} : [^\s\[\]]{0,40} \] (?=\d)
        )++ )
  | (?:https?://)? (?:www\.)? nature\.com/articles/
    (?P<nature> [sd]\d{5}-\d{3}-\d{4,5}-\w | [a-z]{3,12}\d{3,6} ) \b
"""
# What publishers put after the DOI in the address of a page.
_PAGE = (
    r"(?:/(?:full|fullpdf|fulltext|abstract|abs|summary|e?pdf|epub|html|xml|meta|asset|suppinfo|suppl_file"
    r"|references|citedby|figures?|tables?|metrics|download|attachment)(?:[/.].*)?|\.(?:pdf|xml|html?|full|short))$"
)
_ARXIV = r"""
    (?: (?:https?://)? (?:www\.|export\.)?
        (?:arxiv|alphaxiv)\.org/(?:abs|pdf|html|format|ps|e-print)/
      | (?:https?://)? huggingface\.co/papers/
      | \b(?: arxiv (?:[\s_-]?id)? (?:\s preprint)? | eprint ) [\s:="'*{]{1,20}
      | \babs/ )
    (?P<id> \d{4}\.\d{4,5} | [a-z-]{2,12} (?:\.[a-z]{2})? / \d{7} ) (?!\d)
"""
_PMID = r"""
    (?: \b(?: PMID | PubMed[\s_-]?ID ) [\s:="'*{\#]{0,20}
      | (?:https?://)? (?:www\.)? (?: pubmed\.ncbi\.nlm\.nih\.gov | ncbi\.nlm\.nih\.gov/pubmed
                                   | pubmed\.gov | europepmc\.org/(?:abstract|article)/MED ) / )
    0* (?P<id> \d{1,9} ) \b
"""
_PMC = r"(?: https?://[\w./-]{1,60}/ | \b ) PMC \W{0,3} (?P<id> \d{1,9} ) \b"
_ISBN = r"\bISBN (?:-1[03])? \W{0,5} (?P<id> \d [\d-]{7,15} [\dx] ) \b"
_ACCESSION = r"\b (?P<id> (?:GSE|SR[APR]|NCT) \d{3,12} ) \b"
_URL = r"""(?P<id> (?: https?:// | \bwww\. ) (?: [^\s,;()\[\]{}<>`*"|] | \( [^\s()]* \) )++ )"""


def _spell_doi(found: re.Match[str]) -> str:
    if found["nature"]:
        return f"10.1038/{found['nature'].lower()}"
    doi = found["id"].lower().rstrip(".:!_/")
    link = (found["link"] or "").lower()
    if not link or "doi.org" in link:
        return doi
    if "rxiv.org" in link:  # bioRxiv and medRxiv add the version and the view
        return re.sub(r"(?<=\d)(?:v\d+.*|\.[a-z].*)$", "", doi)
    if re.search(r"article(?:-\w+)?/doi/$", link):  # OUP and AIP add a number, and a file's name
        return re.sub(r"(?<=\w)/\d{6,}(?:/.*)?$", "", doi)
    prefix, _, suffix = doi.partition("/")
    return f"{prefix}/{re.sub(_PAGE, '', suffix)}"


def _spell_arxiv(found: re.Match[str]) -> str:
    return re.sub(r"\.[a-z]{2}/", "/", found["id"].lower())  # the subject class is no part of it


def _spell_url(found: re.Match[str]) -> str:
    return found["id"].rstrip(".:!?'\u2019\u201d\u3002")


def _spell_code(found: re.Match[str]) -> str:
    return found["id"].replace("-", "").upper()


#: Where two kinds match the same text, the first has it: a link to a DOI is that DOI.
KINDS = {
    "doi": Kind(("10.", "nature.com"), _DOI, _spell_doi),
    "arxiv": Kind(("xiv", "eprint", "abs/", "/papers/"), _ARXIV, _spell_arxiv),
    "pmid": Kind(("pmid", "pubmed", "europepmc"), _PMID, _spell_code),
    "pmc": Kind(("pmc",), _PMC, _spell_code),
    "isbn": Kind(("isbn",), _ISBN, _spell_code),
    "url": Kind(("://", "www."), _URL, _spell_url, is_work=False),
    "accession": Kind(("gse", "sra", "srp", "srr", "nct"), _ACCESSION, _spell_code, is_work=False),
}

# How TeX, Markdown, HTML, links and typesetters write the signs that ids have.
_ESCAPES = {
    "_": ("{\\_}", "\\_", "{\\textunderscore}", "\\textunderscore{}", "\\textunderscore "),
    "<": ("{\\textless}", "\\textless{}", "\\textless ", "$<$", "\\<", "&lt;"),
    ">": ("{\\textgreater}", "\\textgreater{}", "\\textgreater ", "$>$", "\\>", "&gt;"),
}
_PERCENT_CODED = "/:;()[]<>"


def references_in(text: str) -> list[Reference]:
    """Each reference of a text once, in the order of the text."""
    return list(dict.fromkeys(reference for _, reference in _scan(_unescaped(text))))


def reference_typed(text: str) -> Reference | None:
    """The reference in a field that holds nothing else, where a bare id needs no label."""
    text = text.strip()
    labelled = [text, f"arXiv:{text}"]
    if text.isdecimal():
        labelled.append(f"PMID:{text}")
    for candidate in labelled:
        if found := references_in(candidate):
            return found[0]
    return None


def is_cited_in(name: str, text: str) -> bool:
    """Whether a text still has a reference that was stored under a name.

    The name is `str(reference)`, or the piece of lower-case text that release 0.2.0 stored.
    """
    cited = {str(reference).lower() for reference in references_in(text)}
    if any(str(reference).lower() in cited for reference in references_in(name)):
        return True
    return bool(re.search(re.escape(name.lower()) + r"(?![./-]?\w)", text.lower()))


def _scan(text: str) -> list[tuple[int, Reference]]:
    lower = text.lower()
    found: list[tuple[int, Reference]] = []
    taken = bytearray(len(text))
    for name, kind in KINDS.items():
        if not any(hint in lower for hint in kind.hints):
            continue
        for match in re.finditer(kind.pattern, text, re.VERBOSE | re.IGNORECASE):
            start, end = match.span()
            if any(taken[start:end]):
                continue
            taken[start:end] = b"\1" * (end - start)
            found.append((start, Reference(name, kind.spell(match))))
    return sorted(found)


def _unescaped(text: str) -> str:
    for sign, spellings in _ESCAPES.items():
        for spelling in spellings:
            text = text.replace(spelling, sign)
    if "%" in text:
        text = text.replace("{\\%}", "%").replace("\\%", "%")
        for sign in _PERCENT_CODED:
            text = text.replace(f"%{ord(sign):X}", sign).replace(f"%{ord(sign):x}", sign)
    text = text.replace("\u2010", "-").replace("\u2011", "-")
    if "\u2013" in text:  # a word processor's dash between digits was a hyphen
        text = re.sub(r"(?<=\d)\u2013(?=\d)", "-", text)
    return text
