"""Looks preprints up at arXiv.

Its search service has no field for a withdrawal. Its OAI-PMH service lists each version of a
paper, and a withdrawal is a last version without content.
"""

import re
from urllib.parse import urlencode
from xml.etree import ElementTree

from vibe_hooks.research.citations.lock import FOUND, NOT_FOUND, RETRACTED, Lookup
from vibe_hooks.research.citations.web import Service, UnavailableError

_ID = re.compile(r"(?:[a-z-]+/)?(\d\d)(?:0[1-9]|1[0-2])(?:\d{3}|\.(\d{4,5}))")
_WITHDRAWN = re.compile(r"\bwithdr[ae]w|\bretract", re.IGNORECASE)
_OF_THIS_PAPER = re.compile(r"^withdrawn|\bthis \w+ (?:has been|is|was) withdrawn", re.IGNORECASE)
_OF_ANOTHER_PAPER = re.compile(
    r"\b(?:supersed|replac|subsum|incorporat|resubmi)\w+.*withdr|\d\.\d{4,5}\S*,? \W?(?:which|now)"
    r"|\b(?:previous|earlier|older)(?:ly| version)\b.{0,30}withdr|withdr\w+ (?:version|preprint)",
    re.IGNORECASE,
)
_LARGEST_NOTICE = 5  # kB: older withdrawals hold a line of text


class Arxiv:
    """Its two services, each of which asks for three seconds between requests."""

    def __init__(self) -> None:
        self._search = Service("https://export.arxiv.org", 3)
        self._records = Service("https://oaipmh.arxiv.org", 3)
        self._has_records = True

    def look_up(self, ids: list[str]) -> list[Lookup]:
        """One malformed id would fail the whole request. One that is unknown gets no entry."""
        entries = self._entries([name for name in ids if _is_well_formed(name)])
        answers = []
        for name in ids:
            if name in entries:
                answers.append(self._answer(name, entries[name]))
            else:
                answers.append(Lookup(NOT_FOUND, "arXiv"))
        return answers

    def _entries(self, ids: list[str]) -> dict[str, ElementTree.Element]:
        if not ids:
            return {}
        query = urlencode({"id_list": ",".join(ids), "max_results": len(ids)})
        reply = self._search.get(f"/api/query?{query}")
        feed = ElementTree.fromstring(reply.body)
        if reply.status != 200 or not feed.tag.endswith("}feed"):
            raise UnavailableError(f"it answered with status {reply.status} and no results")
        entries = {}
        for entry in feed.findall("{*}entry"):
            address = _text(entry, "id")
            if "/api/errors" in address:
                raise UnavailableError(_text(entry, "summary") or "it reported an error")
            entries[re.sub(r"v\d+$", "", address.partition("/abs/")[2])] = entry
        return entries

    def _answer(self, name: str, entry: ElementTree.Element) -> Lookup:
        dates = (_text(entry, "published"), _text(entry, "updated"))
        found = Lookup(
            status=FOUND,
            source="arXiv",
            title=_text(entry, "title"),
            authors=tuple(_text(author, "name") for author in entry.findall("{*}author")),
            years=tuple(sorted({int(date[:4]) for date in dates if date})),
        )
        comment = _text(entry, "comment")
        version = self._last_version(name)
        if version is None:
            if says_withdrawn(comment):
                return found._replace(status=RETRACTED, note=comment)
            note = "arXiv's list of its versions, which shows a withdrawal, could not be read"
            return found._replace(note=note, is_complete=False)
        size = int(re.sub(r"\D", "", _text(version, "size")) or -1)
        is_marked = "I" in _text(version, "source_type") or says_withdrawn(comment)
        if size == 0 or (is_marked and size <= _LARGEST_NOTICE):
            return found._replace(status=RETRACTED, note=comment or "its last version is empty")
        return found

    def _last_version(self, name: str) -> ElementTree.Element | None:
        if not self._has_records:
            return None
        query = {"verb": "GetRecord", "metadataPrefix": "arXivRaw"}
        query["identifier"] = f"oai:arXiv.org:{name}"
        try:
            record = ElementTree.fromstring(self._records.get(f"/oai?{urlencode(query)}").body)
        except UnavailableError:
            return None
        except ElementTree.ParseError:
            self._has_records = False
            return None
        versions = [each for each in record.findall(".//{*}version") if len(each)]
        return next(reversed(versions), None)


def says_withdrawn(comment: str) -> bool:
    """Whether the authors' comment says so of this paper. Many that withdraw give only a reason."""
    if _OF_THIS_PAPER.search(comment):
        return True
    return bool(_WITHDRAWN.search(comment)) and not _OF_ANOTHER_PAPER.search(comment)


def _text(element: ElementTree.Element, name: str) -> str:
    return " ".join(element.findtext("{*}" + name, "").split())


def _is_well_formed(name: str) -> bool:
    """Its number has had five digits since 2015, and four from 2007."""
    found = _ID.fullmatch(name)
    if not found or not found[2]:
        return bool(found)
    if int(found[1]) >= 15:
        return len(found[2]) == 5
    return int(found[1]) >= 7 and len(found[2]) == 4
