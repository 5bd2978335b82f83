"""What a user's prompt says of the work so far. English only, and only how it opens."""

from __future__ import annotations

REQUEST = "request"  # something new
GO_ON = "go-on"  # more of the same
FAILS = "fails"  # something does not work
STILL_FAILS = "still-fails"  # and it did not before

_OPENING_WORDS = 30  # what follows is mostly pasted
_MAX_PROMPT = 200_000
_REQUEST_TAGS = ("query", "request", "Request", "prompt", "task", "user_message", "feedback")


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in text.split(","))


_FAILS = _phrases(
    """fails, failed, failing, broken, broke, crash, crashes, crashed, crashing, hangs, wrong,
    not work, not working, no longer, not right, not fixed, an error, this error, errors out,
    throws, traceback, bug, is missing, is red, not show, not showing, not load, not loading,
    nothing happens"""
)
_STILL_FAILS = _phrases(
    """same error, same issue, same problem, same failure, same bug, same result, still the same,
    not fix it, not fix the, not help, did not work, no luck, no difference, nothing changed,
    persists, broken again, fails again, failed again, failing again"""
)
# After `still`, at most one word on.
_SYMPTOMS = frozenset(
    """
    not no cannot nothing fail fails failed failing broken breaks crash crashes crashing hangs wrong
    error errors erroring red see seeing get gets getting got happens happening there missing off
    shows showing says throws throwing returns gives empty blank stuck
    """.split()
)
_NO_COMPLAINT = _phrases("if, whether, should, sure, ensure, unless")
_GO_ON = _phrases("continue, go on, go ahead, keep going, keep trying, proceed, try, retry, fix")
_PUNCTUATION = str.maketrans(
    dict.fromkeys('.,;:!?()"*`', " ") | {"\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)


def meaning_of(prompt: str) -> str:
    words = _opening(prompt)
    text = f" {' '.join(words)} "
    if _says_still(words) or any(phrase in text for phrase in _STILL_FAILS):
        return STILL_FAILS
    if any(phrase in text for phrase in _FAILS):
        return FAILS
    if len(words) <= 2 or any(phrase in text for phrase in _GO_ON):
        return GO_ON
    return REQUEST


def _own_words(prompt: str) -> str:
    """Without what an editor puts before them: tagged blocks, or sections up to the request."""
    text = prompt[:_MAX_PROMPT].lstrip()
    while text.startswith("<"):
        tag = "".join(text[1:100].partition(">")[0].split()[:1])
        inside, closed, rest = text.partition(f"</{tag}>")
        if not closed:
            break
        if tag.endswith(_REQUEST_TAGS):
            return inside.partition(">")[2]
        text = rest.lstrip()
    if text.startswith("#"):
        lines = text.split("\n")
        for at, line in enumerate(lines):
            if line.startswith("#") and "request" in line.lower():
                return "\n".join([line.partition(":")[2], *lines[at + 1 :]])
    return text


def _opening(prompt: str) -> list[str]:
    text = _own_words(prompt)[:2000].lower().translate(_PUNCTUATION).replace("can't", "cannot")
    for short in ("n't", "nt "):
        for verb in ("do", "does", "did", "is", "are", "was", "wo"):
            text = text.replace(verb + short, f"{verb} not ")
    words = text.split()[:_OPENING_WORDS]
    supposed = [at for at, word in enumerate(words) if f" {word} " in _NO_COMPLAINT]
    return words[: min(supposed, default=None)]


def _says_still(words: list[str]) -> bool:
    following = (words[at + 1 : at + 3] for at, word in enumerate(words) if word == "still")
    return any(not _SYMPTOMS.isdisjoint(pair) and "be" not in pair for pair in following)
