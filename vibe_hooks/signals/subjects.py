"""What a commit's message says of its purpose. Sets of words, as compiling patterns is slow."""

from __future__ import annotations

from vibe_hooks.signals.files import words_of

_FIX = words_of("fix fixes fixed fixing fixup hotfix bugfix")
_FIX_STARTS = (
    *("correct", "resolv", "repair"),
    *("corrig", "corrije", "arregl", "répar", "repar", "beheb", "behob", "исправ"),
)
_FIX_ANYWHERE = ("修复", "修正", "수정")  # these scripts put no space after a word
_RETRY = words_of("again still trying revert reverted rollback undo really actually finally forgot")
# Elsewhere in a subject these are mostly nouns: a task's attempt, a try block, a debug flag.
_RETRY_OPENINGS = words_of("try attempt another second third debug debugging")
_SWITCH = words_of("instead use disable skip workaround timeout")
_ADMISSIONS = (
    *("still fail", "still broke", "still crash", "still not", "still does", "still happen"),
    *("previous fix", "previous attempt", "previous commit", "previous approach", "last fix"),
    *("earlier fix", "did not work", "didn't work", "did not help", "didn't help", "didn't fix"),
)
_PLANNED = words_of(
    "feat refactor perf docs chore style design add added adds implement implemented refactored "
    "enhance introduce simplify extract release bump"
)
_BY_MACHINE = words_of("auto automatic automated autosave")
_TASTE = words_of(
    "tweak tune adjust refine polish tighten soften redesign padding margin margins spacing color "
    "colors colour colours font align alignment layout wording smaller larger style styling"
)
_GUARD = words_of("harden guard preserve prevent avoid keep validate")
_REVIEW = words_of("review reviews reviewer feedback coderabbit nit nits address addressed pr")
_LINT = words_of(
    "lint linter linting lints clippy fmt rustfmt format formatting prettier typo typos unused "
    "whitespace"
)
_RUNS_ELSEWHERE = words_of("ci build deploy deployment pipeline workflow test tests")
_FILLER = words_of(
    "the for and with from into not when that this only all new via using update updated remove "
    "make handle improve ensure change support issue error bug test wip"
)
_NO_TOPIC = _FILLER | _FIX | _RETRY | _RETRY_OPENINGS | _SWITCH | _PLANNED | _REVIEW
_ENGLISH = _FILLER | _PLANNED | _SWITCH | words_of("to of on it is by at be")
_LABELS = ("test:", "test(", "ci:", "ci(", "build:", "build(")
_SPACES = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " "))
_STEM_LENGTH = 6
_FIRST_IDEOGRAPH = "\u2e80"


def _words(text: str) -> list[str]:
    return [word.rstrip("0123456789") or word for word in text.lower().translate(_SPACES).split()]


def _stem(word: str) -> str:
    return word.rstrip("s")[:_STEM_LENGTH]


def stems(text: str) -> dict[str, str]:
    """The words that could name a problem, by their stems."""
    found = {}
    for word in _words(text):
        if word[-1] >= _FIRST_IDEOGRAPH:
            found.update({word[at : at + 2]: word for at in range(len(word) - 1)})
        elif (
            len(word) > 2
            and word.isalpha()
            and word not in _NO_TOPIC
            and not word.startswith(_FIX_STARTS)
        ):
            found[_stem(word)] = word
    return found


def admission(body: str) -> str:
    """The phrase in which a message's body says that the last attempt failed, if it does."""
    text = " ".join(body.lower().split())
    for phrase in _ADMISSIONS if text else ():
        start = text.find(phrase)
        if start >= 0:
            return phrase + text[start + len(phrase) :].partition(" ")[0].rstrip(".,;:")
    return ""


class Subject:
    """A commit's subject, read for what it says of the attempt before it."""

    def __init__(self, text: str) -> None:
        label, colon, rest = text.partition(": ")
        is_labelled = bool(colon) and " " not in label.partition("(")[0]
        self.scope = label.partition("(")[2].rstrip(")!").lower() if is_labelled else ""
        self.topics = stems(rest if is_labelled else text)
        words = _words(text)
        openings = [*words[:1], *_words(rest)[:1]]
        retries = _RETRY.intersection(words) | _RETRY_OPENINGS.intersection(openings)
        self.retry = min(retries, default="")
        self.switches = not _SWITCH.isdisjoint(words)
        self.fixes = any(word in _FIX or word.startswith(_FIX_STARTS) for word in words) or any(
            word in text for word in _FIX_ANYWHERE
        )
        self.is_planned = not _PLANNED.isdisjoint(words[:1]) or not _BY_MACHINE.isdisjoint(
            words[:2]
        )
        is_english = any(w in _ENGLISH or w.endswith("ing") for w in _words(rest or text))
        self.is_telling = (is_english or text.startswith(_LABELS)) and len(self.topics) > 1
        self.is_taste = not _TASTE.isdisjoint(words)
        self.is_guard = not _GUARD.isdisjoint(openings)
        self.is_lint = not _LINT.isdisjoint(words)
        has_number = text.rpartition("#")[2][:1].isdigit() and "#" in text
        self.is_review = has_number or not _REVIEW.isdisjoint(words)
        self.runs_elsewhere = not _RUNS_ELSEWHERE.isdisjoint(words)
        self.backs_out = text.startswith(('Revert "', 'Reapply "'))
