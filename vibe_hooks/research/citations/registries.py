"""Looks works up at Crossref and doi.org, PubMed and arXiv.

A work is `NOT_FOUND` only on a registry's own word. Any other reply leaves it `UNCHECKED`.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

from vibe_hooks.research.citations.lock import FOUND, NOT_FOUND, RETRACTED, UNCHECKED, Lookup
from vibe_hooks.research.citations.web import Service, UnavailableError

_BATCH = 100
_RETRACTIONS = ("retraction", "withdrawal", "removal")
_WITHDRAWN = re.compile(r"^withdrawn|\b(?:been|is|was) withdrawn", re.IGNORECASE)
_ATOM = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}
_ARXIV_ID = re.compile(r"(?:[a-z-]+/)?(\d\d)(?:0[1-9]|1[0-2])(?:\d{3}|\.(\d{4,5}))")


class Registries:
    """The services, with the seconds that each asks for between requests."""

    def __init__(self, mailto: str | None = None) -> None:
        self._polite = f"?{urlencode({'mailto': mailto})}" if mailto else ""
        self._crossref = Service("https://api.crossref.org", 1)  # until it says
        self._handles = Service("https://doi.org", 0.2)
        self._pubmed = Service("https://eutils.ncbi.nlm.nih.gov", 0.4)
        self._arxiv = Service("https://export.arxiv.org", 3)

    def look_up(self, references: Sequence[str]) -> Iterator[tuple[str, Lookup]]:
        kinds: dict[str, tuple[str, int, Callable[[list[str]], list[Lookup]]]] = {
            "doi": ("Crossref or doi.org", 1, lambda ids: [self._doi(ids[0])]),
            "pmid": ("PubMed", _BATCH, self._pmids),
            "arxiv": ("arXiv", _BATCH, self._preprints),
        }
        for kind, (source, batch, ask) in kinds.items():
            ids = [each.partition(":")[2] for each in references if each.startswith(f"{kind}:")]
            for start in range(0, len(ids), batch):
                asked = ids[start : start + batch]
                try:
                    answers = ask(asked)
                except UnavailableError as error:
                    answers = [Lookup(UNCHECKED, source, note=str(error))] * len(asked)
                except (ValueError, LookupError, TypeError, AttributeError, SyntaxError):
                    note = "its reply was not understood"  # a proxy's or a login page, say
                    answers = [Lookup(UNCHECKED, source, note=note)] * len(asked)
                yield from zip((f"{kind}:{name}" for name in asked), answers, strict=True)

    def _doi(self, doi: str) -> Lookup:
        """Crossref knows retractions, but only doi.org knows every agency's DOIs."""
        reply = self._crossref.get(f"/works/{quote(doi, safe='')}{self._polite}")
        if reply.status == 200:
            work = json.loads(reply.body)["message"]
            title = " ".join(" ".join(work.get("title") or []).split())
            for update in work.get("updated-by") or []:
                if update.get("type") in _RETRACTIONS:
                    return Lookup(RETRACTED, "Crossref", title, f"see doi:{update.get('DOI')}")
            updates = sorted({update["type"] for update in work.get("updated-by") or []})
            return Lookup(FOUND, "Crossref", title, ", ".join(updates).replace("_", " "))
        reply = self._handles.get(f"/api/handles/{quote(doi, safe='')}")
        found = Lookup(FOUND, "doi.org", note="retractions are not known outside Crossref")
        by_code = {1: found, 200: found, 100: Lookup(NOT_FOUND, "doi.org")}
        return by_code[json.loads(reply.body)["responseCode"]]

    def _pmids(self, ids: list[str]) -> list[Lookup]:
        query = {"db": "pubmed", "retmode": "json", "tool": "vibe-hooks", "id": ",".join(ids)}
        reply = self._pubmed.get(f"/entrez/eutils/esummary.fcgi?{urlencode(query)}")
        summaries, answers = json.loads(reply.body)["result"], []
        for summary in (summaries.get(name, {}) for name in ids):
            if summary.get("error") == "cannot get document summary":
                answers.append(Lookup(NOT_FOUND, "PubMed"))
            elif "title" not in summary:
                answers.append(Lookup(UNCHECKED, "PubMed", note="its reply left this one out"))
            else:
                is_retracted = "Retracted Publication" in summary.get("pubtype", [])
                status = RETRACTED if is_retracted else FOUND
                answers.append(Lookup(status, "PubMed", str(summary["title"])))
        return answers

    def _preprints(self, ids: list[str]) -> list[Lookup]:
        """One malformed id would fail the whole request. One that is unknown gets no entry."""
        sound = [name for name in ids if _is_arxiv_id(name)]
        known = dict(self._entries(sound)) if sound else {}
        return [known.get(name, Lookup(NOT_FOUND, "arXiv")) for name in ids]

    def _entries(self, ids: list[str]) -> Iterator[tuple[str, Lookup]]:
        query = urlencode({"id_list": ",".join(ids), "max_results": len(ids)})
        reply = self._arxiv.get(f"/api/query?{query}")
        feed = ElementTree.fromstring(reply.body)
        if reply.status != 200 or not feed.tag.endswith("}feed"):
            raise UnavailableError(f"it answered with status {reply.status} and no results")
        for entry in feed.findall("entry", _ATOM):
            address = entry.findtext("id", "", _ATOM).strip()
            if "/api/errors" in address:
                raise UnavailableError(entry.findtext("summary", "an error", _ATOM).strip())
            title = " ".join(entry.findtext("title", "", _ATOM).split())
            # arXiv has no field for a withdrawal. Authors say it in the comment.
            comment = " ".join(entry.findtext("arxiv:comment", "", _ATOM).split())
            name = re.sub(r"v\d+$", "", address.partition("/abs/")[2])
            if _WITHDRAWN.search(comment):
                yield name, Lookup(RETRACTED, "arXiv", title, comment)
            else:
                yield name, Lookup(FOUND, "arXiv", title)


def _is_arxiv_id(name: str) -> bool:
    """Its number has had five digits since 2015, and four from 2007."""
    found = _ARXIV_ID.fullmatch(name)
    if not found or not found[2]:
        return bool(found)
    return int(found[1]) >= 7 and len(found[2]) == (5 if int(found[1]) >= 15 else 4)
