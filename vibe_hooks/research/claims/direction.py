"""Which way a claim's words say that an effect goes.

It reads plain English only, and gives no answer where the words could be taken two ways.
"""

import math
import re
from collections.abc import Mapping, Sequence

UP, DOWN = 1, -1

_VERBS = {
    UP: "raise increase boost enhance elevate lengthen extend prolong widen",
    DOWN: "lower reduce decrease diminish shorten narrow suppress inhibit prevent lessen",
}
# These are nouns too, as in "reduces falls", so they count only before "with", "as" or "when".
_MOVES = {UP: "rise rose grow grew climb", DOWN: "fall fell drop dropped decline shrink shrank"}
_COMPARISONS = {
    UP: "more higher greater larger bigger longer heavier wider deeper taller older stronger "
    "faster positive positively",
    DOWN: "less fewer smaller shorter lighter narrower shallower younger weaker slower "
    "negative negatively inverse inversely",
}
# Each of these may turn the sense round, depending on how a column is coded.
_UNCLEAR = re.compile(
    r"no|not|never|neither|nor|cannot|\w+n't|without|lack|loss|absence|deficiency|stopping|removing"
    r"|low|small|short|poor|little|few|young|improv\w*|worsen\w*|better|worse|earlier|later|cheaper"
)
_NO_DIRECTION = re.compile(
    r"\blower (?:back|limb|leg|body|jaw|bound|respiratory)|\b(?:more|less|fewer) than [\d.]"
    r"|\b(?:false|true)[ -](?:posi|nega)tive|\([^()]*\)"
)
_CLAUSE_END = re.compile(r"[,;:]|\. |\b(?:and|but|while|whereas|although|though|because|so)\b")
_NO_EFFECT = re.compile(
    r"\bha(?:s|ve|d) no (?:\w+ )?(?:effect|impact|influence) on\b|\bunrelated to\b"
    r"|\bnot (?:associated|correlated) with\b|(?:\bnot|n't) (?:affect|influence)\b"
)
_NATURAL_BASELINES = {"0", "no", "n", "false", "none", "control", "placebo", "untreated"}


def _forms(words: str) -> list[str]:
    forms = []
    for word in words.split():
        stem = word.removesuffix("e")
        forms += [word, f"{word}s", f"{word}es", f"{stem}ed", f"{stem}ing"]
    return forms


_SIGNS = {form: sign for sign, words in _VERBS.items() for form in _forms(words)}
_SIGNS |= {word: sign for sign, words in _COMPARISONS.items() for word in words.split()}
_MOVE_SIGNS = {form: sign for sign, words in _MOVES.items() for form in _forms(words)}


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+(?:'t)?", text.lower().replace("\u2019", "'"))


def direction_of(text: str, columns: Sequence[str] = ()) -> int | None:
    """`UP` if more of one thing goes with more of the other. Words of `columns` are names."""
    names = {word for column in columns for word in words_of(column)}
    directions = set()
    for clause in _CLAUSE_END.split(_NO_DIRECTION.sub(" ", text.lower())):
        words = [word for word in words_of(clause.partition(" than ")[0]) if word not in names]
        signs = _signs_in(words)
        if not signs:
            continue
        if len(signs) > 2 or any(map(_UNCLEAR.fullmatch, words)):
            return None
        directions.add(math.prod(signs))
    if len(directions) != 1:
        return None
    return directions.pop()


def _signs_in(words: list[str]) -> list[int]:
    is_moving = not {"with", "as", "when"}.isdisjoint(words)
    signs = []
    for word in words:
        if word in _SIGNS:
            signs.append(_SIGNS[word])
        elif is_moving and word in _MOVE_SIGNS:
            signs.append(_MOVE_SIGNS[word])
    return signs


def denies_an_effect(text: str) -> bool:
    """Whether all that it says is that there is no effect."""
    text = text.lower().rstrip(". ")
    return bool(_NO_EFFECT.search(text)) and not _CLAUSE_END.search(text)


def coding_of(text: str, categories: Mapping[str, Sequence[str]]) -> int | None:
    """`DOWN` if the text is about a column's baseline, which turns the estimate's sign round.

    `categories` has the baseline and the other value of each column that is no number. None if
    the text does not show which of them it means.
    """
    coding = UP
    # What follows "than" is what the subject is compared with.
    subject = " " + " ".join(words_of(re.split(r"\b(?:than|compared|versus|vs)\b", text)[0]))
    for baseline, other in (values[:2] for values in categories.values()):
        names_baseline, names_other = (_names(subject, value) for value in (baseline, other))
        if names_baseline and not names_other:
            coding = -coding
        elif names_baseline or not (names_other or baseline.lower() in _NATURAL_BASELINES):
            return None
    return coding


def _names(subject: str, category: str) -> bool:
    """A short value, such as `A` or `no`, cannot be told from an ordinary word."""
    spelled = re.escape(" ".join(words_of(category)))
    return len(category) > 2 and bool(re.search(rf" {spelled}s?\b", subject))


def terms_of(text: str) -> frozenset[str]:
    """The words that tell what a claim is about, without their endings or its direction."""
    fillers = {"a", "an", "the", "of", "in", "on", "to", "with", "is", "are", "go", "goes", "by"}
    words = [word for word in words_of(text) if word not in fillers]
    return frozenset(
        word.removesuffix("s") for word in words if word not in _SIGNS and word not in _MOVE_SIGNS
    )
