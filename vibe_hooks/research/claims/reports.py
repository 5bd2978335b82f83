"""What a review report says of each claim.

Reports are read line by line: a model's YAML is often invalid, and a commit cannot wait for a
parser to go through every report of a project.
"""

import json
import re
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.fields import ListItem, item_of, unquoted
from vibe_hooks.research.ledger.markdown import Line
from vibe_hooks.research.ledger.phrases import ReviewOutcome

_ACCEPTING = ("ACCEPT", "WEAK_ACCEPT", "PASS", "APPROVE")
_REFUSING = ("FAIL", "REJECT", "WEAK_REJECT")
_ENDS_THE_CLAIMS = ("fatal_flaws", "major_flaws", "demanded_evidence", "salvaged_seeds")
_NAMES_ITS_SUBJECT = ("text", "claims", "claim_ids", "claim_ledger", "subject", "scope")
_LONGEST_LINE = 2000


class ClaimReview(NamedTuple):
    """One report's word on one claim."""

    review: str
    file: str
    #: The claim's id as the report has it. A merge may since have given the claim another.
    claim: str
    outcome: ReviewOutcome
    #: Empty if the report names nobody, as a blind review's does.
    reviewer: str = ""
    objection: str = ""
    #: The report's own count of equal objections in a row.
    rounds: int = 0
    #: The claim as a blind review quoted it. Other reports may put it in their own words.
    text: str | None = None
    #: The claim's text as the report gives it, in whatever words.
    subject: str = ""


class ReviewReport(NamedTuple):
    """One review on file. Without an id of its own it goes by its file's name."""

    id: str
    file: str
    claims: dict[str, ClaimReview]
    #: The databases and queries in which it looked for counter-evidence.
    searched: list[str]
    refuses: bool = False
    #: Whether it lists evidence that is still to be provided.
    demands: bool = False
    #: For the review of a conclusion, the `answer_digest` of what it accepted.
    answer: str | None = None

    @property
    def names(self) -> list[str]:
        """Its id goes also without the letters that set it apart from another branch's."""
        short = re.sub(r"(?<=\d)-[A-Z]{4}$", "", self.id)
        return [short, self.file.rpartition("/")[2], _stem(self.file), self.id]

    @property
    def order(self) -> tuple[str, str]:
        """By the date and number in its id, else in its file's name."""
        in_id, in_file = (re.sub(r"\D", "", name) for name in (self.id, _stem(self.file)))
        if len(in_id) >= len("YYYYMMDD"):
            return in_id, self.file
        return in_file, self.file


def answer_digest(answer: str) -> str:
    import hashlib  # the commit hook does without

    spelled = " ".join(answer.split()).encode("utf-8", "backslashreplace")
    return f"sha256:{hashlib.sha256(spelled).hexdigest()[:16]}"


def _stem(file: str) -> str:
    return file.rpartition("/")[2].rpartition(".")[0]


def read_reports(text: str, file: str) -> list[ReviewReport]:
    """A file may hold several: the next begins where another id is given."""
    if file.lower().endswith(".json"):
        with suppress(ValueError, RecursionError):
            text = json.dumps(json.loads(text), indent=1, ensure_ascii=False)
    parts: list[list[ListItem]] = [[]]
    first = None
    for line in text.split("\n"):
        item = item_of(Line(0, line[:_LONGEST_LINE]))
        if item.key == "reviewer2" and first is None:
            first = item
        elif item.key == "reviewer2" and first and _label(item) == _label(first):
            parts.append([])
        parts[-1].append(item)
    return [_report(items, file) for items in parts]


def _label(item: ListItem) -> str:
    return item.line.text[: item.start]


def _value(item: ListItem) -> str:
    return unquoted(item.line.text[item.start :].strip().rstrip(","))


def _listed(items: list[ListItem], key: str) -> list[str]:
    """The value of a field, and the entries of the list below it."""
    start = next((at for at, item in enumerate(items) if item.key == key), None)
    if start is None:
        return []
    below = takewhile(lambda item: item.bulleted or not item.key, items[start + 1 :])
    lines = (item.line.text.strip().removeprefix("- ") for item in below if item.key != "id")
    entries = takewhile(lambda line: line and not line.startswith(("]", "```")), lines)
    return [_value(items[start]), *(unquoted(line.rstrip(",")) for line in entries)]


def _report(items: list[ListItem], file: str) -> ReviewReport:
    head: dict[str, str] = {}
    reviewed = values.claim_ids(" ".join(_listed(items, "claims_reviewed")))
    claims = {name: {"listed": ""} for name in reviewed}
    current: dict[str, str] = {}
    for item in items:
        key, value = item.key, values.plain(_value(item))
        if key == "id" and (claim := values.claim_id(value)) and values.claim_ids(value):
            current = claims.setdefault(claim, {})
        elif key in _ENDS_THE_CLAIMS or key == "id":
            current = {}
        elif key == "reviewer2":
            head.setdefault("id", value)
        elif key == "reviewer":
            head.setdefault("reviewer", value)
        elif key in ("decision", "r2_verdict") or (key == "verdict" and item.indent <= 1):
            head.setdefault("decision", value)
        elif key == "verdict":
            current.setdefault("status", _value(item))
        elif key:
            current.setdefault(key, _value(item))
    judged = {name: said for name, said in claims.items() if "status" in said or "listed" in said}
    if not judged and "decision" in head:  # a report in prose
        titles = (
            i.line.text for i in items if i.key in _NAMES_ITS_SUBJECT or i.line.text[:2] == "# "
        )
        judged = {
            name: {} for name in [*claims, *values.claim_ids(" ".join([_stem(file), *titles]))]
        }
    review = head.get("id") or _stem(file)
    outcomes = _outcomes(judged, head.get("decision", "ACCEPT"))
    reviews = {}
    for name, said in judged.items():
        bare = ClaimReview(review, file, name, outcomes[name], head.get("reviewer", ""))
        reviews[name] = _with_details(bare, said)
    return ReviewReport(
        review,
        file,
        reviews,
        searched=[*filter(values.has_words, _listed(items, "searched"))],
        refuses=_word(head.get("decision", "")).startswith(_REFUSING),
        demands=any(map(values.has_words, _listed(items, "demanded_evidence"))),
        answer=next(iter(_listed(items, "answer_digest")), None),
    )


def _word(value: str) -> str:
    return (values.word_of(value) or "").replace(" ", "_")


def _outcomes(claims: dict[str, dict[str, str]], decision: str) -> dict[str, ReviewOutcome]:
    """A claim's own status decides, unless the report refuses and lays that on no claim."""
    statuses = {name: _word(said.get("status", "")) for name, said in claims.items()}
    passed = {name for name, status in statuses.items() if status.startswith(_ACCEPTING)}
    if _word(decision).startswith(_ACCEPTING):
        passed = {name for name, status in statuses.items() if not status.startswith(_REFUSING)}
    elif len(passed) == len(claims):
        passed = set()
    outcomes: dict[str, ReviewOutcome] = dict.fromkeys(claims, "refused")
    for name in passed:
        outcomes[name] = "accepted"
    return outcomes


def _with_details(review: ClaimReview, said: dict[str, str]) -> ClaimReview:
    objection = " ".join(values.plain(said.get("objection", "")).lower().split())
    text = said.get("text", "")
    review = review._replace(objection=objection, subject=text)
    if re.fullmatch(r"[0-9]{1,4}", said.get("round", "")):
        review = review._replace(rounds=int(said["round"]))
    if "blind_assessment" in said and len(text) < _LONGEST_LINE // 2 and "\\" not in text:
        review = review._replace(text=text)
    return review
