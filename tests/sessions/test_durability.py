"""Real processes: several at once, and killed at random moments."""

import os
import random
import subprocess
import sys
import time

from tests.sessions.user import json_lines, record

ROUNDS = 4 * int(os.environ.get("FUZZ_FACTOR", 1))


def launch(repo, *args):
    argv = [sys.executable, "-P", "-m", "vibe_hooks", "session", *args]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(argv, cwd=repo.path, stdin=quiet, stdout=quiet, stderr=quiet)


def together(repo, *commands):
    return [process.wait() for process in [launch(repo, *args) for args in commands]]


def test_commands_at_once(user):
    repo = user.repo
    assert sorted(together(repo, *[["start"]] * 3)) == [0, 2, 2]
    repo.write({"../team.jsonl": json_lines(*map(record, range(50)))})
    errors = [["error", f"error {n}"] for n in range(4)]
    assert together(repo, *errors, *[["import", "../team.jsonl"]] * 2) == [0] * 6
    assert sorted(together(repo, ["end"], ["end"], ["abandon"])) == [0, 2, 2]
    own, *imported = user.history()
    assert sorted(each["message"] for each in own["errors"]) == [args[1] for args in errors]
    assert len(imported) == 50
    journal = (repo.path / ".git/vibe-hooks/journal.jsonl").read_text()
    assert len(journal.splitlines()) == 1 + 4 + 50 + 1


def test_a_kill_loses_no_acknowledged_record(user):
    repo, chance = user.repo, random.Random(4)
    begun = time.monotonic()
    repo.vibe("session", "start", "--feature", "first")
    usual = time.monotonic() - begun
    features, messages = {"first"}, set()

    def survives(*args):
        process = launch(repo, *args)
        try:
            return process.wait(chance.uniform(0.3, 1.3) * usual) == 0
        except subprocess.TimeoutExpired:
            process.kill()
            return process.wait() == 0

    for n in range(ROUNDS):
        if survives("error", f"maybe {n}"):
            messages.add(f"maybe {n}")
        user.run("session", "error", f"surely {n}")
        messages.add(f"surely {n}")
        ended = survives("end")
        assert not (ended and user.session("status"))
        if survives("start", "--feature", f"next {n}"):
            features.add(f"next {n}")
        if not user.session("status"):
            user.run("session", "start")
        history = user.history()
        assert features <= {each["feature"] for each in history}
        assert messages <= {error["message"] for each in history for error in each["errors"]}
        assert [each["state"] for each in history].count("active") == 1


def test_a_write_cut_at_any_byte_loses_only_itself(user):
    """What a kill or a power cut inside the write leaves behind."""
    path = user.repo.path / ".git/vibe-hooks/journal.jsonl"
    user.run("session", "start")
    user.run("session", "error", "kept")
    before = path.read_bytes()
    user.run("session", "error", "cut")
    whole = path.read_bytes()
    for length in range(len(before), len(whole) - 1, 7):
        path.write_bytes(whole[:length])
        errors = user.session("error", "after")["errors"]
        assert [each["message"] for each in errors] == ["kept", "after"]
