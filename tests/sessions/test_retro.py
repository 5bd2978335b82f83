import contextlib
import json
import os
import random

import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.sessions.retro import QUESTIONS, parse_retro

EXPECTED = {"what_didnt_work": ["Mocks"], "lessons_learned": ["Read the café's schema", "Ask"]}
JSON = json.dumps({"whatDidntWork": ["Mocks"], "lessonsLearned": EXPECTED["lessons_learned"]})
MARKDOWN = "# Retro\n\n## What didn't work?\nMocks\n\n## Lessons\n- Read the café's schema\n- Ask\n"
YAML = "what didn't work: Mocks\nsurprises:\nlessons:\n  - Read the café's schema\n  - Ask\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("retro.json", JSON.encode("utf-16")),
        ("retro.json", json.dumps({"retro": EXPECTED}, indent=2).encode("utf-8-sig")),
        ("retro.md", MARKDOWN.replace("\n", "\r\n").encode("cp1252")),
        ("retro.txt", MARKDOWN.replace("## Lessons", "**LESSONS LEARNED:**")),
        ("retro.json", f"```json\n{JSON}\n```\n"),
        ("retro.md", MARKDOWN.replace(" ", "\u00a0")),
        ("retro.yaml", "# Monday\n" + YAML),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(user, name, content):
    user.repo.write({name: content})
    user.run("session", "start")
    assert user.session("end", "--retro", name)["retro"] == EXPECTED


def test_on_the_command_line_and_on_standard_input(user):
    user.run("session", "start")
    assert user.session("end", "--retro", JSON)["retro"] == EXPECTED
    user.run("session", "start")
    assert user.repo.json("session", "end", "--retro=-", stdin=YAML)["session"]["retro"] == EXPECTED


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{\n"lessons": [],\n"lesons": []}', "retro.json:3: unknown part 'lesons'"),
        ('{\n"lessons": ["a",]}', "retro.json:2: not valid JSON"),
        ('{"lessons": [{"a": 1}]}', "retro.json:1: lessons is nested"),
        ('["a"]', "named parts"),
    ],
)
def test_a_bad_one_is_named_and_the_session_stays_open(user, content, words):
    user.repo.write({"retro.json": content})
    user.run("session", "start")
    assert words in user.run("session", "end", "--retro", "retro.json", status=2).stderr
    assert user.session("status")["state"] == "active"


def test_fuzz_retrospectives():
    chance = random.Random(2)
    for _ in range(200 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = chance.choice([JSON, MARKDOWN, YAML])
        for _ in range(3):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice('{}[]":\n#*-&`') + text[at + chance.randrange(4) :]
        with contextlib.suppress(InputError):
            retro = parse_retro(text, "retro")
            assert set(retro) <= set(QUESTIONS)
            assert all(note.strip() for notes in retro.values() for note in notes)


def test_a_section_that_fits_nowhere_is_named(user):
    user.repo.write({"r.md": "## What didn't work well\n- Big prompts\n## Mood\n- Tired\n"})
    user.run("session", "start")
    done = user.run("session", "end", "--retro", "r.md", "--format", "json")
    assert json.loads(done.stdout)["session"]["retro"] == {"what_didnt_work": ["Big prompts"]}
    assert "r.md: the text under 'Mood' is left out" in done.stderr
