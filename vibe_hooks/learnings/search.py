"""Ranked full-text search. Standard library only, and no `re`: it runs at each prompt."""

from __future__ import annotations

import sqlite3

from vibe_hooks.errors import VibeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MAX_TERMS = 200
_MAX_TEXT = 10_000
# Words of any request or any learning, which would make everything relevant to everything.
_COMMON = """
    a about add after again all also an and any are as at be been before but by can change changed
    code come could did do does file files fix for from get go had has have help how i if in into
    is it its just keep last let lib like make me min more my need new no not now of ok on one or
    our out please py js ts md rs session sessions should so some src than that the their them then
    there these they this time to too up us use was we were what when where which why will with
    work works would yes you your
"""
_STOP_WORDS = frozenset(_COMMON.split())


def terms(text: str) -> list[str]:
    """The telling words. `parseToken` also gives `parse` and `token`."""
    text = text[:_MAX_TEXT]
    spaces = {ord(char): " " for char in set(text) if not char.isalnum()}
    words = list(dict.fromkeys(text.translate(spaces).split()))
    words += [part for word in words if not word.islower() for part in _humps(word)]
    lowered = dict.fromkeys(word.lower() for word in words if word[1:] and not word.isdecimal())
    return [word for word in lowered if word not in _STOP_WORDS]


def _humps(word: str) -> list[str]:
    cuts = [at for at in range(1, len(word)) if word[at].isupper() and word[at - 1].islower()]
    return [word[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def searchable(text: str) -> str:
    """A title or a body as `matches` takes it."""
    return " ".join(terms(text))


def matches(query: str, titles: Sequence[str], bodies: Sequence[str]) -> dict[int, float]:
    """By position, the BM25 score of each text that shares a telling word with `query`."""
    wanted = " OR ".join(f'"{term}"' for term in terms(query)[:MAX_TERMS])
    if not wanted or not titles:
        return {}
    db = sqlite3.connect(":memory:")
    try:
        db.execute("CREATE VIRTUAL TABLE t USING fts5(title, body, tokenize='porter unicode61')")
        rows = zip(range(len(titles)), titles, bodies, strict=True)
        db.executemany("INSERT INTO t(rowid, title, body) VALUES (?, ?, ?)", rows)
        return dict(db.execute("SELECT rowid, -bm25(t, 3, 1) FROM t WHERE t MATCH ?", [wanted]))
    except sqlite3.OperationalError:
        raise VibeError("this Python's SQLite has no FTS5. Leave out --relevant.") from None
    finally:
        db.close()
