"""Ids, keys and values, from the many ways in which people spell them."""

import re
from functools import lru_cache

from vibe_hooks.research.ledger.statuses import known_status
from vibe_hooks.research.patterns import pattern

DASH = "[-_\u2010-\u2015\u2212]"
ID = (
    rf"(?:(?:CLAIM|CLM|C){DASH}?\d{{1,9}}(?:[a-z]|(?:[.-]\d{{1,4}}){{1,3}})?"
    r"|CL(?:-[A-Z]{1,30}){0,6}-\d{1,9})(?![^\W_])"
)
_ID_PARTS = pattern(rf"(CLAIM|CLM|C)(?:{DASH}| )?(\d{{1,9}})([a-z]|[-.\d]*)", re.I)
_ID_IN_TEXT = pattern(rf"(?<![^\W_]){ID}", re.I)
_OWN_ID = pattern(r"(?=.*\d)[A-Z][A-Z0-9]*(?:[-_.][A-Z0-9]+)*")
_OTHER_RECORD = pattern(r"(?:A|S|F|SEED|RQ|DEC|ENS|NODE|RUN)-?\d")
_ASSUMPTION = pattern(rf"(?<![^\W_])A{DASH}?(\d{{1,9}})(?![^\W_])", re.I)
_REMARK = pattern(r"\([^()]*\)")
_LINK = pattern(r"\[([^\[\]]*)\]\([^()]*\)")
_STRUCK = pattern(r"~~[^~]*~~")
_ARROW = pattern("\u2192|->|=>")
_WORD = pattern(r"[^\W\d_]\w*(?:[ -]\w+)*")
NUMBER = r"[-+\u2212]?(?:\d{1,9}(?:[.,]\d{1,30})?|[.,]\d{1,30})(?:[eE][-+]?\d{1,2})?"
_SCORE = pattern(
    rf"(?:(?:high|medium|low|insufficient)\W{{1,4}}?|[~\u2248] ?)?({NUMBER})"
    r"( ?%| ?/ ?1(?:\.0+)?\b)?"
    r"(?![\w/]|[.,]\w| ?(?:[-\u2013/|]|to|or) ?\.?\d)",
    re.I,
)
_WORKED_OUT = pattern(
    # `plain` has taken out each `*`.
    r"[\d.]{3,12}(?: ?[x\u00d7\u00b7] ?|  )"
    r"(?:[-\d\s.()/^x\u00d7\u00b7\u221b]|cbrt){3,80}[=\u2248] ?"
)
COMPONENTS = "ERCKD"
_COMPONENT = pattern(r"(?<![^\W_])([ERCKD])\)?\**\s?[=:]\**\s{0,3}([^\s,;()]*(?:,\d+)?)")
_NOTHING = {"", "-", "--", "\u2013", "\u2014", "~", "?", "null", "none", "nil", "tbd", "todo"}

_SYNONYMS = {
    "id": "claim_id",
    "text": "claim_text claim statement summary assertion description",
    "type": "claim_type",
    "evidence": "evidence_chain evidence_item source sources citation citations references",
    "confidence": "conf confidence_score computed_score",
    "status": "new_status state claim_status current_status",
    "event_type": "event",
    "harness": "confounder_harness",
    "harness_verdict": "confounder_verdict",
    "reviewer2": "reviewer_2 r2 review review_id r2_review reviewed_by ensemble_id",
    "r2_verdict": "review_verdict reviewer2_verdict",
    "depends_on": "dependencies depends",
    "assumptions": "assumption",
    "counter_evidence_search": "counter_evidence counterevidence counterevidence_search",
    "human_override_rationale": "human_override",
    "components": "confidence_components confidence_breakdown breakdown",
    "raw": "level1_raw level_1_raw",
    "conditioned": "level2_conditioned level_2_conditioned",
    "matched": "level3_matched level_3_matched",
}
_KEYS = {word: key for key, words in _SYNONYMS.items() for word in words.split()}
#: The keys that mark a piece of text as part of a claim.
CLAIM_KEYS = frozenset(_SYNONYMS) - {"components"} | {
    "narrative",
    "confounder_status",
    "kill_reason",
    "old_status",
}


@lru_cache(maxsize=1024)
def field_key(label: str) -> str:
    """`Depends on` and `dependencies` are both `depends_on`."""
    key = "_".join(re.findall(r"[^\W_]+", _REMARK.sub("", label).lower()))
    return _KEYS.get(key, key)


@lru_cache(maxsize=4096)
def plain(value: str) -> str:
    """Without struck-out text, links, emphasis, quotes and brackets around it."""
    if "~" in value or "[" in value:
        value = _LINK.sub(r"\1", _STRUCK.sub("", value))
    return value.replace("*", "").replace("`", "").replace("\\_", "_").strip(" \t\n\xa0_\"'[]")


@lru_cache(maxsize=4096)
def is_nothing(value: str) -> bool:
    return plain(value).lower() in _NOTHING


def wording(text: str) -> str:
    """A claim's text without what is mere form."""
    return " ".join(plain(text).split()).removesuffix(".")


def claim_id(value: str) -> str | None:
    """`c-1` and `C001` are `C-001`. A project's own ids, such as `H-2`, are kept in upper case."""
    word = plain(value)
    if parts := _ID_PARTS.fullmatch(word):
        prefix, number = parts[1].upper(), int(parts[2])
        if prefix == "CLAIM":
            return f"CLAIM-{number}{parts[3].lower()}"
        return f"{prefix}-{number:03}{parts[3].lower()}"
    word = word.upper()
    own = len(word) <= 64 and _OWN_ID.fullmatch(word) and not is_other_record(word)
    if own:
        return word
    return None


def is_other_record(value: str) -> bool:
    """Whether this is the id of an assumption, a seed, a decision or the like."""
    return bool(_OTHER_RECORD.match(plain(value).upper()))


def claim_ids(text: str) -> list[str]:
    """The ids of claims that a text names, each once."""
    if not text:
        return []
    found = (claim_id(word) for word in _ID_IN_TEXT.findall(text))
    return list(dict.fromkeys(filter(None, found)))


def has_words(value: str) -> bool:
    """Whether it holds more than ids, numbers and a word for nothing."""
    return not is_nothing(value) and any(map(str.isalpha, _ID_IN_TEXT.sub("", value)))


def without_remarks(listing: str) -> str:
    """A list of ids without what is said about each in brackets, which may name others."""
    listing = _STRUCK.sub("", listing).strip()
    if _REMARK.fullmatch(listing):
        return listing
    return _REMARK.sub("", listing)


def assumption_ids(text: str) -> list[str]:
    if not text:
        return []
    return list(dict.fromkeys(f"A-{int(number):03}" for number in _ASSUMPTION.findall(text)))


@lru_cache(maxsize=1024)
def word_of(value: str) -> str | None:
    """The upper-case word or phrase that opens a value; None for a template's list of choices."""
    value = _ARROW.split(_REMARK.sub("", plain(value)))[-1].strip()
    found = _WORD.search(value)
    if not found or is_nothing(value) or value[found.end() :].lstrip(" \\").startswith("|"):
        return None
    return found[0].upper().rstrip("_")


def type_of(value: str) -> str | None:
    word = word_of(value)
    return word and word.replace("CORRELATIONAL", "CORRELATIVE")


def status_of(value: str) -> str | None:
    """`**Verified** (by R2)` is `VERIFIED`; two statuses side by side are none."""
    phrase = word_of(value)
    if phrase is None:
        return None
    if re.search(r"(?:/| OR ) ?\w", _REMARK.sub("", value).upper()[: len(phrase) + 4]):
        return None
    first = phrase.partition(" ")[0]
    if known_status(first):
        return first
    return phrase


def known_status_in(value: str) -> str | None:
    """`status_of`, if that is one of ours."""
    return known_status(status_of(value))


def score_of(value: str) -> float | None:
    """`.72`, `0,72`, `72%`, `HIGH (0.72)` and `0.9 x 0.8 = 0.72` are 0.72. A range is none."""
    value = plain(value)
    if _ARROW.search(value):
        value = _ARROW.split(_REMARK.sub("", value))[-1].strip()
    if worked := _WORKED_OUT.match(value):
        value = value[worked.end() :]
    found = _SCORE.match(value)
    if not found:
        return None
    number = float(found[1].replace(",", ".").replace("\u2212", "-"))
    if "%" in (found[2] or ""):
        number /= 100
    return round(number, 9)


def is_share(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value <= 1


def components_in(value: str) -> dict[str, str]:
    """`(E=0.8, R=0.6)` as it is written, by letter."""
    return dict(_COMPONENT.findall(value))
