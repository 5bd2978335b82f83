import json

import pytest

from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.inputs.json_object import parse_object, spell
from vibe_hooks.store.journal import Journal


@pytest.fixture
def journal(repo):
    return Journal.of(Repository.at(str(repo.path)))


def numbers(records):
    return [record["n"] for record in records]


def flood(journal, kind="noise", count=5000):
    journal.extend(kind, ({"n": n} for n in range(count)), durable=False)


def test_recent_finds_a_kind_behind_any_number_of_others(journal):
    journal.append("mute", {"n": -1})
    flood(journal)
    for _ in ("indexing", "indexed"):
        assert numbers(journal.recent("mute")) == [-1]
        assert numbers(journal.recent("noise", last=2)) == [4998, 4999]
        assert numbers(journal.recent("noise", "mute", mentioning='"n":4500')) == [4500]


def test_what_is_indexed_is_not_read_again(journal):
    flood(journal)
    journal.recent("noise")
    with open(journal.path, "r+b") as file:
        file.write(b'{"v":1,"kind":"mute","n":1}\n')
    assert numbers(journal.read("mute")) == [1]
    assert journal.recent("mute") == []


def test_another_writers_lines_count_and_a_torn_one_does_not(journal):
    flood(journal)
    journal.recent("noise")
    with open(journal.path, "a") as file:
        file.write(json.dumps({"v": 1, "kind": "mute", "n": 1}) + "\r\n")
        file.write('{"v":2,"kind":"mute","n":2}\n{"v":1,"kind":"mute","n":3')
    assert numbers(journal.recent("mute")) == [1]
    journal.append("mute", {"n": 4})
    assert numbers(journal.recent("mute")) == numbers(journal.read("mute")) == [1, 4]


@pytest.mark.parametrize("count", [2000, 6000])
def test_a_journal_that_was_replaced_is_indexed_anew(journal, count):
    flood(journal)
    journal.recent("noise")
    open(journal.path, "w").close()
    flood(journal, "mute", count)
    assert numbers(journal.recent("mute", last=1)) == [count - 1]
    assert journal.recent("noise") == []


def test_a_damaged_index_is_only_skipped(journal, repo):
    flood(journal)
    journal.recent("noise")
    (index,) = repo.path.glob(".vibe-check/cache/*/journal-index*")
    with open(index, "r+b") as file:
        file.seek(2000)
        file.write(b"\xff" * 99)
    assert numbers(journal.recent("noise", last=1000)) == list(range(4000, 5000))


def test_recent_stops_at_a_time(journal):
    now = clock.now()
    journal.extend("mute", ({"n": n, "at": clock.iso(now - n * 60)} for n in (9, 5, 1)))
    assert numbers(journal.recent("mute", since=now - 5 * 60)) == [5, 1]


def test_quick_json_agrees_with_json():
    value = {"a": ["é\udc80\n", 1, 2.5, None, True, {"b": (1,)}]}
    assert spell(value) == json.dumps(value, separators=(",", ":"))
    assert parse_object(spell(value).encode()) == json.loads(json.dumps(value))
    for bad in (b"", b"[1]", b'{"a":}', b'{"a":"', b"{} {}", b"\xff", b'{"a":' * 100_000):
        assert parse_object(bad) is None
