import json
import os
import random

import pytest

from tests.sandbox import EMAIL, Repo
from tests.sessions.user import json_lines, record
from vibe_hooks.errors import InputError
from vibe_hooks.git.repository import Repository
from vibe_hooks.sessions.importing import parse_import
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.sessions.samples import as_samples

RECORDS = [record(1, gitMetrics={"fileChurnScore": 0.5}), record(2, vibeScore=0.25)]
CLEAN = json_lines(*RECORDS)


def take(user, content, *options, status=0):
    user.repo.write({"../in.jsonl": content})
    done = user.run("session", "import", "../in.jsonl", "--format=json", *options, status=status)
    return done.stderr if status else json.loads(done.stdout)


def samples(user):
    return as_samples(read_sessions(Repository.discover(user.repo.path)))


def test_an_export_is_anonymous_and_arrives_whole(user, tmp_path):
    user.run("session", "start", "--answers=1,0,-1,0,0", "--feature=secret", "--domain=secret")
    user.commit({"secret.py": "x = 1\n"}, "feat: secret")
    commit = user.commit({"secret.py": "x = 1\ny = 2\n"}, "fix: other secret")
    user.run("session", "error", "secret")
    user.run("session", "end", "--retro", '{"surprises": "secret"}')
    user.run("session", "survey", "--effort", 4)
    user.run("session", "rate", "--rater", "secret", "--level", 2)
    provisional = user.run("session", "export").stdout
    user.wait(days=2)
    exported = user.run("session", "export").stdout
    assert not any(word in exported for word in ("secret", EMAIL, commit[:7], str(tmp_path)))
    assert json.loads(exported)["semanticMetrics"]["reworkRatio"] == 50
    assert take(user, exported)["imported"] == 0

    other = user.at(Repo.create(tmp_path / "other"))
    assert take(other, provisional)["imported"] == 1
    assert take(other, exported)["updated"] == 1
    assert take(other, provisional + exported)["known"] == 2
    assert other.run("session", "export").stdout == exported
    [ours], [theirs] = samples(user), samples(other)
    assert (ours.developer, theirs.developer) == (None, json.loads(exported)["developerId"])
    assert (theirs.before, theirs.metrics, theirs.survey) == (
        ours.before,
        ours.metrics,
        ours.survey,
    )
    assert other.run("session", "export", "--own").stdout == ""


def test_two_people_may_use_the_same_ids(user):
    pooled = json_lines(*(record(1, developerId=f"{name}@example.com") for name in "ab"))
    assert [take(user, pooled)["imported"] for _ in range(2)] == [2, 0]
    exported = user.run("session", "export").stdout
    assert "example.com" not in exported
    assert take(user, exported)["imported"] == 0


def test_an_imports_features_are_the_same_persons_record_before(user):
    people = ["aaaaaaaa", "bbbbbbbb", "aaaaaaaa"]
    records = [
        record(n, developerId=name, gitMetrics={"fileChurnScore": n / 10})
        for n, name in enumerate(people, 1)
    ]
    take(user, json_lines(*reversed(records)))
    assert [each.before.get("file_churn") for each in samples(user)] == [None, None, 0.1]


def test_a_thousand_imports_become_samples_without_git(user, monkeypatch):
    take(user, json_lines(*(record(n, provisional=True) for n in range(1000))))
    repo = Repository.discover(user.repo.path)
    monkeypatch.delattr(Repository, "start")
    assert len(as_samples(read_sessions(repo))) == 1000


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        "\n# pooled\n" + CLEAN.replace("\n", ",\n\n").rstrip(),
        "\ufeff".join(CLEAN.splitlines(keepends=True)),
        f"```jsonl\n{CLEAN}```\n",
        json.dumps(RECORDS, indent=2),
        "\n".join(json.dumps(each, indent=1) for each in RECORDS),
        CLEAN.replace("sessionId", "session_id").replace("vibeScore", "Vibe Score"),
        CLEAN.replace("actualLevelUsed", "recommendedLevel").replace(": 3", ": 3.0"),
        CLEAN.replace("0.25", '"0,25"').replace("0.7", '"70%"').replace(": 1,", ': "+1",'),
        CLEAN.replace('"2025-06-15T16:06:40+00:00"', "1750003600000"),
        CLEAN.replace("2025-06-15T16:06:40+00:00", "15 June 2025 18:06:40 +0200"),
    ],
)
def test_an_import_reads_the_same_however_it_was_saved(user, saved):
    take(user, saved)
    assert [(s.id, s.time, s.level, s.smoothness, s.answers[0]) for s in samples(user)] == [
        ("s1", 1_750_003_600, 3, 0.7, 1),
        ("s2", 1_750_007_200, 3, 0.25, 1),
    ]


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ('{"sessionId": "s9", "timest', "not valid JSON"),
        ("exported on Monday", "not valid JSON"),
        ("17", "must be a JSON object"),
        ('{"a":' * 5000, "nested"),
        (json.dumps(record(9, vibeScore=72)), "vibeScore is 72"),
        (json.dumps(record(9, vibeScore=float("nan"))), "vibeScore is NaN"),
        (json.dumps(record(9, vibeScore=None)), "vibeScore is missing"),
        (json.dumps(record(9, actualLevelUsed=2.5)), "whole number"),
        (json.dumps(record(9, actualLevelUsed=True)), "the level is true"),
        (json.dumps(record(9, questions={"reversibility": 1})), "blastRadius is missing"),
        (json.dumps(record(9, timestamp="01/02/2025")), "day first or month first"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_line_is_named_and_nothing_is_imported(user, bad, words):
    content = f"{json.dumps(RECORDS[0])}\n\n{bad}\n{json.dumps(RECORDS[1])}\n"
    message = take(user, content, status=2)
    assert "in.jsonl:3: " in message
    assert words in message
    assert user.history() == []
    assert take(user, content, "--skip-bad")["imported"] == 2


def test_fuzz_imports():
    chance = random.Random(1)
    full = record(
        1,
        developerId="x",
        recommendedLevel=2,
        levelConfidence=0.5,
        semanticMetrics={"trustPassRate": 80},
        startMetrics={"fileChurnScore": 1},
        scoreWeights=[0.25] * 4,
        arm="formula",
        survey={"effort": 3},
        ratings={"r": {"level": 2}},
    )
    odd = [None, [], {}, [[]], True, -1, 1e308, 10**40, float("inf"), "", "x", "\ud800", {"a": 1}]
    for _ in range(400 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = json.dumps(full | {chance.choice(list(full)): chance.choice(odd)})
        if chance.random() < 0.5:
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice('{}[]",:\n\\9') + text[at + chance.randrange(3) :]
        records, problems = parse_import(text, "f")
        assert records or problems
        assert all(isinstance(problem, InputError) and problem.line for problem in problems)
        json.dumps(records, allow_nan=False)
