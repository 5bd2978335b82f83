"""What a task or a commit's subject sets out to do, by its English opening."""

import re

FEATURE = "feature"
FIX = "fix"
REMOVAL = "removal"
CHORE = "chore"
OTHER = "other"
UNKNOWN = ""

_TICKET = re.compile(r"^\s*(\[[^\]]*\]|[a-z]+-\d+:?|please|\W)\s*")
_LABEL = r"(\S+: )?"  # as in `fix(cart): ` or `parser: `
# The first that matches counts.
_OPENINGS = (
    (REMOVAL, _LABEL + r"(remov|delet|drop|revert)"),
    (CHORE, r"chore|v?\d+\.\d|build\(deps|" + _LABEL + r"(bump|releas|upgrad|update dep)"),
    (FIX, r"(hot|bug)?fix|correct|resolv|repair"),
    (FEATURE, r"feat|add|implement|introduc|support|creat|allow|enabl"),
)


def purpose_of(text: str) -> str:
    opening = _TICKET.sub("", text[:200].lower())
    if not opening:
        return UNKNOWN
    for purpose, pattern in _OPENINGS:
        if re.match(pattern, opening):
            return purpose
    return OTHER
