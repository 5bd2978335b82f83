"""`replay --logs`, and what reports take from the logs."""

import json
import random

import pytest

from tests.agent import transcripts
from tests.agent.player import Agent
from tests.agent.transcripts import FORMATS, STEPS, TOKENS, claude, claude_records, lines
from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.agent_logs import reading, survey, workers
from vibe_hooks.history.agent_logs.finding import logs_at
from vibe_hooks.history.agent_logs.scope import LogScope
from vibe_hooks.history.agent_logs.spirals import agent_spirals
from vibe_hooks.render.agent_logs import survey_fields, survey_text
from vibe_hooks.settings import SpiralSettings

by_format = pytest.mark.parametrize("written", FORMATS, ids=lambda each: each.__name__)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def surveyed(path):
    return survey.survey_of(survey.replay_all(logs_at(path), SpiralSettings(), LogScope()))


def replayed(path):
    return survey_fields(surveyed(path))


@by_format
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_each_format_is_told_from_its_content(written, saved, tmp_path):
    log = write(tmp_path / "logs/any-name", saved(written("/app")))
    found = replayed(log.parent)
    assert (found["sessions"], found["unread_records"]) == (1, 0)
    (warning,) = found["warnings"]
    assert (warning["log"], warning["time"]) == (str(log), clock.iso(STEPS[-1][1]))
    assert (warning["kind"], warning["failure"]) == ("same-failure", "test_cart.py::test_sum")
    assert (warning["paths"], warning["attempts"]) == (["cart.py"], 3)
    polls = 2 * (written is transcripts.codex_polled)
    assert (warning["steps"], warning["tokens"]) == (4 + polls, 4 * TOKENS)


@by_format
def test_a_log_that_is_cut_off_says_so(written, tmp_path):
    found = replayed(write(tmp_path / "log", written("/app")[:-40]))
    assert (found["sessions"], found["unread_records"]) == (1, 1)


@by_format
def test_fuzz_fields_of_any_shape_are_survived(written, tmp_path):
    rng = random.Random(5)

    def damaged(value):
        if rng.random() < 0.03:
            return rng.choice([None, 10**30, -1.5, "", "\0\ud800", [], [[]], {}, True])
        if isinstance(value, dict):
            return {key: damaged(each) for key, each in value.items() if rng.random() > 0.01}
        return list(map(damaged, value)) if isinstance(value, list) else value

    text = written("/app")
    records = list(map(json.loads, [text] if text.startswith("{\n") else text.splitlines()))
    for _ in range(60):
        found = surveyed(write(tmp_path / "log", lines(map(damaged, records))))
        assert len(json.loads(json.dumps(survey_fields(found)))["warnings"]) <= 1
        assert "\0" not in survey_text(found, 0)


def test_what_a_resume_repeats_counts_once(tmp_path):
    write(tmp_path / "logs/a.jsonl", claude("/app") * 2)
    write(tmp_path / "logs/b.jsonl", lines(claude_records("/app", session="resumed")))
    (warning,) = replayed(tmp_path / "logs")["warnings"]
    assert (warning["steps"], warning["tokens"]) == (4, 4 * TOKENS)


def test_a_subagents_changes_count_for_the_main_agent(tmp_path):
    records = list(claude_records("/app"))
    edits = [each for at, each in enumerate(records) if at % 6 < 3]
    main = write(tmp_path / "logs/s.jsonl", lines(each for each in records if each not in edits))
    side = [each | {"isSidechain": True, "agentId": "x"} for each in edits]
    write(tmp_path / "logs/s/subagents/agent-x.jsonl", lines(side))
    found = replayed(main.parent)
    assert (found["sessions"], [each["log"] for each in found["warnings"]]) == (1, [str(main)])


def test_a_record_over_the_limit_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_RECORD_BYTES", 1000)
    found = replayed(write(tmp_path / "log", lines([{"a": "b" * 5000}]) + claude("/app")))
    assert (found["unread_records"], len(found["warnings"])) == (1, 1)


def test_several_processes_find_the_same(tmp_path, monkeypatch):
    for written in FORMATS:
        write(tmp_path / "logs" / written.__name__, written("/app"))
    alone = replayed(tmp_path / "logs")
    monkeypatch.setattr(workers, "_BYTES_A_WORKER", 1)
    assert replayed(tmp_path / "logs") == alone


def test_the_command_needs_no_repository_and_names_what_it_could_not_read(repo, tmp_path):
    write(tmp_path / "logs/a.jsonl", claude("/app") + '{"type": "us')
    other = write(tmp_path / "logs/b.json", '{"name": "a package"}')
    done = repo.vibe("replay", "--logs", "logs", cwd=tmp_path)
    assert "claude: `pytest` kept failing\n  on    test_cart.py::test_sum\n" in done.stdout
    assert "1 spiral in 1 of 1 session: 40 s, 4 steps, 400 tokens." in done.stdout
    assert "1 of 19 records could not be read" in done.stderr
    assert "b.json" in done.stderr
    for path in (other, tmp_path / "missing"):
        done = repo.vibe("replay", "--logs", str(path), check=False)
        assert done.returncode == 2
        assert path.name in done.stderr


KEPT = {
    ".claude/projects/-app/s.jsonl": claude,
    ".codex/sessions/2026/01/02/rollout-s.jsonl": transcripts.codex,
    ".copilot/session-state/s/events.jsonl": transcripts.copilot,
    ".gemini/tmp/{hash}/chats/session-s.jsonl": transcripts.gemini,
    ".local/share/opencode/opencode.db": None,
}


@pytest.mark.parametrize("name", KEPT)
def test_without_a_path_only_this_repositorys_sessions_are_read(name, repo, home, tmp_path):
    def keep(folder):
        path = home / name.format(hash=transcripts.gemini_folder(folder))
        path.unlink(missing_ok=True)
        if KEPT[name]:
            write(path, KEPT[name](folder))
        else:
            transcripts.write_opencode_database(path, folder)

    keep(f"{repo.path}-two")
    assert repo.json("replay", "--logs")["sessions"] == 0
    keep(repo.path.resolve())
    before = set(tmp_path.rglob("*"))
    found = repo.json("replay", "--logs")
    assert (found["sessions"], len(found["warnings"])) == (1, 1)
    assert set(tmp_path.rglob("*")) == before


def test_a_spiral_that_is_both_journalled_and_logged_counts_once(repo, home, monkeypatch):
    write(home / ".claude/projects/-app/s.jsonl", claude(repo.path))
    repository = Repository.at(str(repo.path))
    assert [each.paths for each in agent_spirals(repository, 0)] == [["cart.py"]]
    assert agent_spirals(repository, clock.now() - clock.HOUR) == []
    agent = Agent(repo.path, session="s")
    for _, time, is_run in STEPS:
        monkeypatch.setattr(clock, "now", lambda time=time: time + 1)
        said = agent.fails() if is_run else agent.used("Edit", **transcripts.EDIT)
    assert said
    assert len(agent_spirals(repository, 0)) == 1


def test_a_log_is_read_again_only_when_it_has_changed(repo, home, monkeypatch):
    log = write(home / ".claude/projects/-app/s.jsonl", claude(repo.path))
    repository = Repository.at(str(repo.path))
    assert len(agent_spirals(repository, 0)) == 1
    with monkeypatch.context() as patched:
        patched.delattr(reading.Log, "sessions")
        assert len(agent_spirals(repository, 0)) == 1
    write(log, "")
    assert agent_spirals(repository, 0) == []
