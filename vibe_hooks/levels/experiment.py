"""The opt-in A/B test: which sessions get the formula's advice, and which the learned one."""

import hashlib

FORMULA = "formula"
LEARNED = "learned"
_BLOCK = (FORMULA, FORMULA, LEARNED, LEARNED)


def assign_arm(key: str, number: int) -> str:
    """The arm of the session that follows `number` sessions with an arm.

    Each block of four is shuffled by `key`, which stands for the user, so the arms stay level
    and asking twice gives the same answer.
    """
    block, place = divmod(number, len(_BLOCK))
    order = sorted(
        range(len(_BLOCK)), key=lambda at: hashlib.sha256(ascii((key, block, at)).encode()).digest()
    )
    return _BLOCK[order[place]]
