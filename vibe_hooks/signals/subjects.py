"""What a commit's message says of its purpose. Sets of words, as compiling patterns is slow."""

from __future__ import annotations

_FIX = frozenset("fix fixes fixed fixing fixup hotfix bugfix".split())
_FIX_STARTS = (
    *("correct", "resolv", "repair"),
    *("corrig", "corrije", "arregl", "répar", "repar", "beheb", "behob", "исправ"),
)
_FIX_ANYWHERE = ("修复", "修正", "수정")  # these scripts put no space after a word

# Words by which authors say that the last attempt failed. Further into a subject, the openings
# are mostly about the code: a task's attempt, a try block, a debug flag, an undo button.
_RETRY = frozenset("again still trying really actually forgot".split())
_RETRY_OPENINGS = frozenset(
    "try attempt another second third debug debugging revert reverted rollback undo finally".split()
)
_TRIES = frozenset(("try", "trying", "attempt"))
# With one of these, "try" and "still" describe what the code does: "try the cache before DNS".
_CONDITIONS = frozenset("when while if before after until unless first then so that".split())
_ADMISSIONS = (
    *("still fail", "still broke", "still crash", "still not", "still does", "still happen"),
    *("previous fix", "previous attempt", "previous commit", "previous approach", "last fix"),
    *("earlier fix", "did not work", "didn't work", "did not help", "didn't help", "didn't fix"),
)

_PLANNED = frozenset(
    "feat refactor perf docs chore style design add added adds implement implemented refactored "
    "enhance introduce simplify extract release bump".split()
)
_BY_MACHINE = frozenset("auto automatic automated autosave".split())
_TASTE = frozenset(
    "tweak tune adjust refine polish tighten soften redesign padding margin margins spacing color "
    "colors colour colours font align alignment layout wording smaller larger style styling".split()
)
_GUARD = frozenset("harden guard preserve prevent avoid keep validate".split())
_REVIEW = frozenset(
    "review reviews reviewer feedback coderabbit nit nits address addressed pr".split()
)
_LINT = frozenset(
    "lint linter linting lints clippy fmt rustfmt format formatting prettier typo typos unused "
    "whitespace".split()
)
_RUNS_ELSEWHERE = frozenset("ci build deploy deployment pipeline workflow test tests".split())
_FILLER = frozenset(
    "the for and with from into not when that this only all new via using update updated remove "
    "make handle improve ensure change support issue error bug test wip "
    "instead use disable skip workaround timeout".split()
)
_NO_TOPIC = _FILLER | _FIX | _RETRY | _RETRY_OPENINGS | _PLANNED | _REVIEW
_ENGLISH = _FILLER | _PLANNED | frozenset("to of on it is by at be".split())
_LABELS = ("test:", "test(", "ci:", "ci(", "build:", "build(")
_SPACES = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " "))
_DIGITS = frozenset("0123456789")
_STEM_LENGTH = 6
_FIRST_IDEOGRAPH = "\u2e80"


def _words(text: str) -> list[str]:
    """In lower case. `fix2` is `fix`, and a number stays."""
    words = text.lower().translate(_SPACES).split()
    if _DIGITS.isdisjoint(text):
        return words
    return [word.rstrip("0123456789") or word for word in words]


def stems(text: str) -> dict[str, str]:
    """The words that could name a problem, by their stems."""
    return _stems(_words(text))


def _stems(words: list[str]) -> dict[str, str]:
    found = {}
    for word in words:
        if word[-1] >= _FIRST_IDEOGRAPH:
            for at in range(len(word) - 1):
                found[word[at : at + 2]] = word
        elif word in _NO_TOPIC or word.startswith(_FIX_STARTS):
            continue
        elif len(word) > 2 and word.isalpha():
            found[word.rstrip("s")[:_STEM_LENGTH]] = word
    return found


def admission(body: str) -> str:
    """The phrase in which a message's body says that the last attempt failed, if it does."""
    if not body:
        return ""
    text = " ".join(body.lower().split())
    for phrase in _ADMISSIONS:
        start = text.find(phrase)
        if start >= 0:
            return phrase + text[start + len(phrase) :].partition(" ")[0].rstrip(".,;:")
    return ""


def _retry_word(words: list[str], openings: list[str]) -> str:
    """The word by which a subject says that the last attempt failed, if it has one."""
    for word in sorted(_RETRY.intersection(words) | _RETRY_OPENINGS.intersection(openings)):
        context = words[: words.index(word)]
        if word in _TRIES:
            context = words
        if _CONDITIONS.isdisjoint(context):
            return word
    return ""


class Subject:
    """A commit's subject, read for what it says of the attempt before it."""

    def __init__(self, text: str) -> None:
        words = _words(text)
        label, colon, rest = text.partition(": ")
        rest_words = _words(rest)
        self.scope = ""
        if colon and " " not in label.partition("(")[0]:  # `fix(cart): ...`
            self.scope = label.partition("(")[2].rstrip(")!").lower()
            self.topics = _stems(rest_words)
        else:
            self.topics = _stems(words)
        openings = [*words[:1], *rest_words[:1]]

        self.retry = _retry_word(words, openings)
        self.fixes = _says_fix(text, words)
        self.is_fix = self.fixes or bool(self.retry)
        self.backs_out = text.startswith(('Revert "', 'Reapply "'))
        self.runs_elsewhere = not _RUNS_ELSEWHERE.isdisjoint(words)

        by_machine = not _BY_MACHINE.isdisjoint(words[:2])
        self.is_planned = by_machine or not _PLANNED.isdisjoint(words[:1])
        self.is_feature = words[:1] == ["feat"]
        self.is_taste = not _TASTE.isdisjoint(words)
        self.is_guard = not _GUARD.isdisjoint(openings)
        self.is_lint = not _LINT.isdisjoint(words)
        has_number = "#" in text and text.rpartition("#")[2][:1].isdigit()
        self.is_review = has_number or not _REVIEW.isdisjoint(words)

        is_english = text.startswith(_LABELS) or _is_english(rest_words or words)
        self.is_telling = is_english and len(self.topics) > 1


def _says_fix(text: str, words: list[str]) -> bool:
    if not _FIX.isdisjoint(words):
        return True
    for word in words:
        if word.startswith(_FIX_STARTS):
            return True
    return not text.isascii() and any(word in text for word in _FIX_ANYWHERE)


def _is_english(words: list[str]) -> bool:
    return not _ENGLISH.isdisjoint(words) or any(word.endswith("ing") for word in words)
