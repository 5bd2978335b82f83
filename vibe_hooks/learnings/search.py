"""Ranked full-text search over learnings."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing

from vibe_hooks.errors import VibeError
from vibe_hooks.learnings.model import Learning

MAX_TERMS = 200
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


def _terms(text: str) -> list[str]:
    """The telling words. `parseToken` also gives `parse` and `token`."""
    humps = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    words = dict.fromkeys(re.findall(r"[^\W_]{2,}", f"{text} {humps}".lower()))
    return [word for word in words if word not in _STOP_WORDS and not word.isdecimal()]


def relevant(learnings: Sequence[Learning], text: str) -> list[Learning]:
    """Those that share a telling word with `text`, by BM25 times confidence."""
    query = " OR ".join(f'"{term}"' for term in _terms(text[:20_000])[:MAX_TERMS])
    if not query or not learnings:
        return []
    rows = [
        (
            index,
            " ".join(_terms(learning.topic.description)),
            " ".join(_terms(" ".join(f"{e.detail} {e.remedy or ''}" for e in learning.evidence))),
        )
        for index, learning in enumerate(learnings)
    ]
    with closing(sqlite3.connect(":memory:")) as db:
        try:
            db.execute(
                "CREATE VIRTUAL TABLE t USING fts5(topic, seen, tokenize='porter unicode61')"
            )
        except sqlite3.OperationalError:
            raise VibeError("this Python's SQLite has no FTS5. Leave out --relevant.") from None
        db.executemany("INSERT INTO t(rowid, topic, seen) VALUES (?, ?, ?)", rows)
        found = db.execute("SELECT rowid, bm25(t, 3, 1) FROM t WHERE t MATCH ?", [query]).fetchall()
    ranked = sorted(found, key=lambda row: row[1] * learnings[row[0]].confidence)
    return [learnings[index] for index, _ in ranked]
