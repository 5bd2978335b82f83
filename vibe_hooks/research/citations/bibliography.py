"""Reads a `.bib` file, and compares an entry with what a registry says of its id."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares import names as bibtex_names
from bibtexparser.model import Entry
from pylatexenc.latex2text import LatexNodes2Text

from vibe_hooks.research.citations.lock import Lookup
from vibe_hooks.research.references import Reference, references_in
from vibe_hooks.text import listed, shortened

#: A field by which the user says that an entry differs from the registry's on purpose.
DIFFERS = "differs"

# The fields in which an entry names itself, the surest first. An abstract names other works.
_ID_FIELDS = "doi pmid url eprint arxivid journal volume howpublished note".split()
_NOTICE = re.compile(r"^\W*(?:retracted|withdrawn)(?: \w+)? ?[:\]]", re.IGNORECASE)
_TITLES_ALIKE, _NAMES_ALIKE = 0.85, 0.8

for _library in ("bibtexparser", "pylatexenc"):  # we report a bad entry ourselves
    logging.getLogger(_library).addHandler(logging.NullHandler())


class BibEntry(NamedTuple):
    """An entry, whose `fields` have lower-case names. One that cannot be read has none."""

    key: str
    line: int
    fields: dict[str, str]
    raw: str

    @property
    def references(self) -> list[Reference]:
        """The first is the one that the entry describes."""
        if not self.fields:
            return references_in(self.raw)
        lines = []
        for name in _ID_FIELDS:
            label = name
            if name == "eprint" and self.fields.get("eprinttype", "").lower() == "pubmed":
                label = "pmid"
            lines.append(f"{label} = {self.fields.get(name, '')} ;")
        return references_in("\n".join(lines))


def read_bibliography(text: str) -> list[BibEntry]:
    library = parse_string(text)
    entries = [_entry(entry) for entry in library.entries]
    for block in library.failed_blocks:
        repeated = block.ignore_error_block  # a key or a field that stands twice, as BibTeX allows
        if isinstance(repeated, Entry):
            entries.append(_entry(repeated))
        elif key := re.match(r"\s*@\w+\s*[{(]\s*([^\s,]+)", block.raw or ""):
            entries.append(BibEntry(key[1], (block.start_line or 0) + 1, {}, block.raw or ""))
    return sorted(entries, key=lambda entry: entry.line)


def _entry(entry: Entry) -> BibEntry:
    fields = {field.key.lower(): str(field.value) for field in reversed(entry.fields)}
    return BibEntry(entry.key, (entry.start_line or 0) + 1, fields, entry.raw or "")


def disagreements(entry: BibEntry, answer: Lookup) -> list[str]:
    """Clauses on the title, authors and year. What either side does not give is not compared."""
    fields = entry.fields
    if fields.get(DIFFERS) or _is_about_its_book(fields, answer):
        return []
    found = []
    is_translated = answer.source == "PubMed" and answer.title.startswith("[")
    if not is_translated and _is_same_title(_title(fields), answer.title) is False:
        found.append(f'its title is "{shortened(answer.title, 100)}"')
    if _has_other_authors(fields.get("author", ""), answer.authors):
        found.append(f"its authors are {listed(answer.authors, 3)}")
    if _has_other_year(fields, answer):
        found.append(f"its year is {min(answer.years)}")
    return found


def _title(fields: Mapping[str, str]) -> str:
    return _text(f"{fields.get('title', '')} {fields.get('subtitle', '')}")


def _is_about_its_book(fields: Mapping[str, str], answer: Lookup) -> bool:
    """A chapter is often given the DOI of the whole book."""
    return _words(_text(fields.get("booktitle", ""))) == _words(answer.title) != []


def _is_same_title(one: str, other: str) -> bool | None:
    """None if they cannot be compared. Either may lack a subtitle, or have a note in front."""
    one, other = _NOTICE.sub("", one), _NOTICE.sub("", other)
    shorter, longer = sorted(("".join(_words(one)), "".join(_words(other))), key=len)
    if not shorter:
        return None
    if longer.startswith(shorter) or (len(shorter) >= 20 and shorter in longer):
        return True
    return SequenceMatcher(None, shorter, longer, autojunk=False).ratio() >= _TITLES_ALIKE


def _has_other_authors(field: str, registered: tuple[str, ...]) -> bool:
    """If the first is not among the registry's, or most are not. A group is not compared."""
    known = [_words(name) for name in registered]
    if not known or not all(known):  # in another script, which the entry may transliterate
        return False
    people = bibtex_names.split_multiple_persons_names(" ".join(field.split()))
    people = [name for name in people if name != "others" and not _is_a_group(name)]
    strangers = [name for name in people if not _is_among(name, known)]
    if not strangers:
        return False
    is_whole_list = len(known) >= len(people)  # old records may give only the first author
    return strangers[0] == people[0] or (is_whole_list and 2 * len(strangers) > len(people))


def _is_a_group(name: str) -> bool:
    is_one_unit = re.fullmatch(r"\{[^{}]* [^{}]*\}", name)
    return bool(is_one_unit or re.search(r"(?i)\b(?:team|group|consortium|collaboration)\b", name))


def _is_among(name: str, known: list[list[str]]) -> bool:
    """`Moss, A.`, `A. Moss` and `Moss A` all occur, so without a comma any word may match."""
    words = _words(_text(name.partition(",")[0]))
    if not words:
        return True
    for other in known:
        if "".join(words) == "".join(other):
            return True
        for word in (word for word in words if len(word) > 1):
            if any(SequenceMatcher(None, word, each).ratio() >= _NAMES_ALIKE for each in other):
                return True
    return False


def _has_other_year(fields: Mapping[str, str], answer: Lookup) -> bool:
    """A year either way is the usual gap between a meeting, the web and print."""
    stated = re.search(r"\d{4}", fields.get("year") or fields.get("date") or "")
    if not stated or not answer.years:
        return False
    year = int(stated[0])
    venue = fields.get("journal") or fields.get("journaltitle") or fields.get("booktitle")
    if answer.source == "arXiv" and venue and not re.search(r"(?i)arxiv|corr", venue):
        return False  # it was published since, or long before it was put there
    return not min(answer.years) - 1 <= year <= max(answer.years) + 1


def _text(latex: str) -> str:
    try:
        return str(LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)%", r"\\%", latex)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return latex  # the library stumbles over a macro without its arguments


def _words(text: str) -> list[str]:
    """In Latin letters without accents, and without the tags that release 0.2.0 stored."""
    text = unicodedata.normalize("NFKD", re.sub(r"</?\w[^<>]*>", "", text).casefold())
    text = text.translate(str.maketrans("\u00f8\u0142\u0111\u0131", "oldi"))
    return re.findall(r"[a-z0-9]+", "".join(c for c in text if not unicodedata.combining(c)))
