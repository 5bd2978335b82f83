"""The words for a claim's status, and the one table of changes between them."""

OPEN = frozenset({"UNVERIFIED", "CREATED", "DRAFT", "PENDING"})
PROMOTED = frozenset({"VERIFIED", "ROBUST", "CONFIRMED", "PROMOTED"})
DOUBTED = frozenset({"CHALLENGED", "CONFOUNDED"})
KILLED = frozenset({"KILLED", "REJECTED", "ARTIFACT"})
REVIEWED = "R2_REVIEWED"
DISPUTED = "DISPUTED"
KNOWN = OPEN | PROMOTED | DOUBTED | KILLED | {REVIEWED, DISPUTED}

# Stepping back is always open to a living claim: it is how a wrong promotion is undone.
_BACK = OPEN | DOUBTED | KILLED | {REVIEWED, DISPUTED}
_NEXT = {
    **dict.fromkeys(OPEN | {"CONFOUNDED"}, _BACK | {"VERIFIED", "ROBUST"}),
    "CHALLENGED": _BACK | {"VERIFIED", "ROBUST", "CONFIRMED"},
    **dict.fromkeys(PROMOTED | {REVIEWED}, KNOWN),
    DISPUTED: KILLED | {REVIEWED, DISPUTED},
    **dict.fromkeys(KILLED, KILLED),
}


def known_status(word: str | None) -> str | None:
    """The status that an upper-case word stands for; None if it is not one of ours."""
    spelled = (word or "").replace(" ", "_").replace("-", "_").replace("ARTEFACT", "ARTIFACT")
    if spelled in KNOWN:
        return spelled
    return None


def may_follow(before: str, after: str) -> bool:
    return after in _NEXT[before]
