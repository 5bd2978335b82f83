import json
import os
import random

import pytest

from tests.report.work import code
from vibe_hooks.git.marks import Signature
from vibe_hooks.history.assistants import assistant_of
from vibe_hooks.history.git_ai import attested_lines
from vibe_hooks.report.excerpts import MOST_LINES, diff_lines, excerpt

DEV = "Dev <dev@example.com>"
AGENT = {"agent_id": {"tool": "cursor", "model": "fast-1"}}
NOTE = (
    'a.py\n  abcd 1-6,8,9-10\n"b c.py"\n  abcd 3\n  s_1::t_2 1-2\n  h_1 4-9\n---\n'
    + json.dumps({"prompts": {"abcd": AGENT}, "sessions": {"s_1": {"agent_id": {"tool": "amp"}}}})
).encode()


@pytest.mark.parametrize(
    ("trailer", "expected"),
    [
        ("co-authored-by: Claude <noreply@anthropic.com>", ("claude", None)),
        ("co-authored-by: Claude Big 4 (1M context) <NoReply@anthropic.com>", ("claude", "Big 4")),
        ("co-authored-by: aider (maker/model-5) <aider@aider.chat>", ("aider", "model-5")),
        ("co-authored-by: Copilot <12+Copilot@users.noreply.github.com>", ("copilot", None)),
        ("co-authored-by: Codex <noreply@openai.com>", ("codex", None)),
        ("co-authored-by: Codex <codex@openai.com>", ("codex", None)),
        ("co-authored-by: Dev <dev@openai.com>", None),
        ("assisted-by: Claude:big-4 sparse", ("claude", "big-4")),
        ("generated-by: Some Tool (v2)", ("some tool", "v2")),
        ("claude-session: 1234", ("claude", None)),
        ("co-authored-by: Claude <claude@example.com>", None),
        ("co-authored-by: Dev <copilot-fan@users.noreply.github.com>", None),
        ("assisted-by: Dev <dev@example.com>", None),
        ("assisted-by: A Colleague", None),
        ("assisted-by: Gemini CLI", ("gemini cli", None)),
    ],
)
def test_trailers(trailer, expected):
    assert assistant_of(Signature(DEV, (tuple(trailer.split(": ", 1)),))) == expected


def test_an_author_can_be_the_mark():
    assert assistant_of(Signature("Dev (aider) <dev@example.com>", ())) == ("aider", None)
    assert assistant_of(Signature(DEV, ())) is None


@pytest.mark.parametrize(
    "note",
    [
        NOTE,
        b"\xef\xbb\xbf" + NOTE.replace(b"\n", b" \r\n"),
        NOTE.replace(b"\n", b"\r"),
        NOTE + b"\n\n" + NOTE,
        NOTE + b"\n\nLooked at on Monday.",
        b"x.py\n  lost 1\n---\n{broken\n\n" + NOTE,
    ],
)
def test_a_git_ai_note(note):
    assert attested_lines(note) == {
        "a.py": {("cursor", "fast-1"): 9},
        "b c.py": {("cursor", "fast-1"): 1, ("amp", None): 2},
    }


def test_notes_that_git_joined_each_count(user):
    user.commit({"a.py": code("a", 10), "d.py": code("d", 4)})
    other = "d.py\n  ef 1-4\n---\n" + json.dumps({"prompts": {"ef": {"agent_id": {"tool": "amp"}}}})
    for note in (NOTE.decode(), other):
        user.repo.git("notes", "--ref=ai", "append", "-F-", stdin=note)
    rows = user.json("report")["assistants"]
    assert [(row["assistant"], row["lines"]) for row in rows] == [("cursor", 10), ("amp", 4)]


def test_rework_is_split_by_trailers_and_notes(user):
    message = "add\n\nCo-Authored-By: Claude Big 4 <noreply@anthropic.com>\n\nsquashed text"
    user.commit({"t.py": code("t", 10)}, message)
    user.commit({"a.py": code("a", 10), "by_hand.py": code("hand", 5)}, message)
    user.repo.git("notes", "--ref=ai", "add", "-F-", stdin=NOTE.decode())
    user.commit({"t.py": code("t", 6)})
    user.repo.git("notes", "--ref=ai", "add", "-m", "no authorship log")
    user.wait(120)
    rows = user.json("report")["assistants"]
    keys = ("assistant", "model", "lines", "within_hour", "within_day")
    assert [tuple(row[key] for key in keys) for row in rows] == [
        ("claude", "Big 4", 10, 0.4, None),
        ("cursor", "fast-1", 10, 0, None),
        (None, None, 5, 0, None),
    ]


def test_fuzz_notes_trailers_and_diffs():
    chance = random.Random(1)
    pieces = [b"\n", b"---", b'"', b"9" * 5000, b"[" * 5000, b"\xff", b"(", b"<", b"-", b":", b"{}"]
    for _ in range(500 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = bytearray(chance.choice([NOTE, b"\n@@ -1,2 +1,2 @@\n-a\n+b\n c"]))
        for _ in range(chance.randrange(1, 5)):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.randrange(6)] = chance.choice(pieces)
        files = attested_lines(bytes(text))
        assert all(lines >= 0 for shares in files.values() for lines in shares.values())
        diff = diff_lines(bytes(text))
        assert sum(bool(line.sign) for line in excerpt(diff, diff, diff)) <= MOST_LINES
        value = text[chance.randrange(len(text) + 1) :][:300].decode(errors="replace")
        named = assistant_of(Signature(value, (("assisted-by", value),)))
        assert named is None or len(named[0]) <= 60
