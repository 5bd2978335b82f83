"""Looks works up at Crossref, doi.org and DataCite, at PubMed and at arXiv.

A work is `NOT_FOUND` only on a registry's own word. Any other reply leaves it `UNCHECKED`.
"""

import html
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from vibe_hooks.research.citations.arxiv import Arxiv
from vibe_hooks.research.citations.lock import FOUND, NOT_FOUND, RETRACTED, UNCHECKED, Lookup
from vibe_hooks.research.citations.web import Service, UnavailableError
from vibe_hooks.research.references import Reference, reference_typed

_BATCH = 100
_RETRACTIONS = ("retraction", "withdrawal", "removal")
_RETRACTED_TITLE = re.compile(
    r"\W*(?:RETRACTED|WITHDRAWN|REMOVED)(?: ARTICLE| CHAPTER)? ?(?:[:\]-]|$)"
    r"|\W*(?i:retracted|withdrawn)(?i: article| chapter)? ?[:\]]"
)
_DATES = ("issued", "published", "published-print", "published-online", "posted")
_ARXIV_DOI = "10.48550/arxiv."
# What reading a reply of another shape raises, such as a proxy's or a login page.
_MISREAD = (ValueError, LookupError, TypeError, AttributeError, SyntaxError)


class _Registry(NamedTuple):
    """Who knows one kind of id, and how many it takes at once."""

    name: str
    batch: int
    ask: Callable[[list[str]], list[Lookup]]


class Registries:
    """The services, with the seconds that each asks for between requests."""

    def __init__(self, mailto: str | None = None) -> None:
        self._polite = ""
        if mailto:
            self._polite = f"?{urlencode({'mailto': mailto})}"
        self._crossref = Service("https://api.crossref.org", 1)  # until it says
        self._handles = Service("https://doi.org", 0.2)
        self._datacite = Service("https://api.datacite.org", 0.6)
        self._pubmed = Service("https://eutils.ncbi.nlm.nih.gov", 0.4)
        self._by_kind = {
            "doi": _Registry("Crossref or doi.org", 1, self._dois),
            "pmid": _Registry("PubMed", _BATCH, self._pmids),
            "arxiv": _Registry("arXiv", 20, Arxiv().look_up),
        }

    def look_up(self, references: Sequence[Reference]) -> Iterator[tuple[Reference, Lookup]]:
        for kind, registry in self._by_kind.items():
            wanted = [each for each in references if _as_registered(each).kind == kind]
            for start in range(0, len(wanted), registry.batch):
                asked = wanted[start : start + registry.batch]
                answers = _answers(registry, [_as_registered(each).id for each in asked])
                yield from zip(asked, answers, strict=True)

    def _dois(self, ids: list[str]) -> list[Lookup]:
        """Crossref knows retractions, but only doi.org knows every agency's DOIs."""
        [doi] = ids
        reply = self._crossref.get(f"/works/{quote(doi, safe='')}{self._polite}")
        if reply.status == 200:
            return [crossref_answer(doi, json.loads(reply.body)["message"])]
        reply = self._handles.get(f"/api/handles/{quote(doi, safe='')}")
        code = json.loads(reply.body)["responseCode"]
        if code == 100:
            return [Lookup(NOT_FOUND, "doi.org")]
        if code not in (1, 200):
            raise UnavailableError(f"doi.org answered with the code {code}")
        return [self._outside_crossref(doi)]

    def _outside_crossref(self, doi: str) -> Lookup:
        found = Lookup(FOUND, "doi.org", note="retractions are not known outside Crossref")
        try:
            reply = self._datacite.get(f"/dois/{quote(doi, safe='')}")
            if reply.status != 200:
                return found
            work = json.loads(reply.body)["data"]["attributes"]
            titles = sorted(work["titles"], key=lambda title: bool(title.get("titleType")))
            return found._replace(
                source="DataCite",
                title=_plain(titles[0]["title"]),
                authors=tuple(each.get("familyName") or each["name"] for each in work["creators"]),
                years=_years([work.get("publicationYear")]),
            )
        except (UnavailableError, *_MISREAD):
            return found._replace(is_complete=False)

    def _pmids(self, ids: list[str]) -> list[Lookup]:
        query = {"db": "pubmed", "retmode": "json", "tool": "vibe-hooks", "id": ",".join(ids)}
        reply = self._pubmed.get(f"/entrez/eutils/esummary.fcgi?{urlencode(query)}")
        summaries = json.loads(reply.body)["result"]
        return [_pubmed_answer(summaries.get(name, {})) for name in ids]


def _answers(registry: _Registry, ids: list[str]) -> list[Lookup]:
    try:
        return registry.ask(ids)
    except UnavailableError as error:
        note = str(error)
    except _MISREAD:
        note = "its reply was not understood"
    return [Lookup(UNCHECKED, registry.name, note=note)] * len(ids)


def _as_registered(reference: Reference) -> Reference:
    """Only arXiv knows whether the preprint behind one of its DOIs was withdrawn."""
    if reference.kind == "doi" and reference.id.startswith(_ARXIV_DOI):
        return reference_typed(reference.id.removeprefix(_ARXIV_DOI)) or reference
    return reference


def crossref_answer(doi: str, work: Mapping[str, Any]) -> Lookup:
    """A retraction may show in the updates to a work, in its updates of itself, or in its title."""
    title = _plain(": ".join([*(work.get("title") or [])[:1], *(work.get("subtitle") or [])[:1]]))
    people = work.get("author") or work.get("editor") or []
    dates = [work[key]["date-parts"][0][:1] for key in _DATES if work.get(key)]
    updates = list(work.get("updated-by") or [])
    updates += [each for each in work.get("update-to") or [] if each.get("DOI", "").lower() == doi]
    kinds = sorted({update["type"].replace("_", " ") for update in updates})
    found = Lookup(
        status=FOUND,
        source="Crossref",
        title=title,
        note=", ".join(kinds),
        authors=tuple(_plain(each.get("family") or each.get("name") or "") for each in people),
        years=_years([year for date in dates for year in date]),
    )
    for update in updates:
        if update["type"] in _RETRACTIONS:
            return found._replace(status=RETRACTED, note=f"see doi:{update.get('DOI')}")
    if _RETRACTED_TITLE.match(title):
        return found._replace(status=RETRACTED, note="its title says so")
    return found


def _pubmed_answer(summary: Mapping[str, Any]) -> Lookup:
    if summary.get("error") == "cannot get document summary":
        return Lookup(NOT_FOUND, "PubMed")
    if "title" not in summary:
        return Lookup(UNCHECKED, "PubMed", note="its reply left this one out")
    status = FOUND
    if "Retracted Publication" in summary.get("pubtype", []):
        status = RETRACTED
    names = [author["name"] for author in summary.get("authors", [])]
    return Lookup(
        status=status,
        source="PubMed",
        title=_plain(summary["title"]),
        authors=tuple(re.sub(r" [A-Z]{1,4}$", "", name) for name in names),  # `Moss AB`
        years=_years([summary.get("pubdate"), summary.get("epubdate")]),
    )


def _years(dates: list[object]) -> tuple[int, ...]:
    return tuple(sorted({int(str(date)[:4]) for date in dates if str(date)[:4].isdecimal()}))


def _plain(marked_up: str) -> str:
    """Registries pass on the publishers' tags, some of them escaped once or twice."""
    text = html.unescape(html.unescape(marked_up))
    return " ".join(re.sub(r"</?[a-zA-Z][\w:]*(?:\s[^<>]*)?/?>", "", text).split())
