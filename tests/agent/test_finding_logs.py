"""Logs as people really keep them: each session is found, or named as unread."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import zstandard

from tests.agent import transcripts
from tests.agent.transcripts import OUTPUT, STEPS, TOKENS, lines


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def found(repo, *path, **options):
    return repo.json("replay", "--logs", *path, **options)


def attempts(repo, *path, **options):
    return [warning["attempts"] for warning in found(repo, *path, **options)["warnings"]]


def codex(folder, **git):
    records = [{"type": "session_meta", "payload": {"id": "s", "cwd": str(folder), "git": git}}]
    for call, time, is_run in STEPS:
        item = {"type": "FileChange", "changes": {f"{folder}/cart.py": {"type": "add"}}}
        if is_run:
            item = {"type": "CommandExecution", "command": "pytest", "exit_code": 1}
            item["aggregated_output"] = OUTPUT
        payload = {"type": "item_completed", "item": item | {"id": call}}
        records.append({"type": "event_msg", "timestamp": time * 1000, "payload": payload})
    return lines(records)


@pytest.mark.parametrize(("suffix", "pack"), [("zst", zstandard.compress), ("gz", gzip.compress)])
def test_a_compressed_log_is_read_and_a_damaged_one_named(repo, home, suffix, pack):
    packed = pack(codex(repo.path).encode())
    log = write(home / f".codex/archived_sessions/a.jsonl.{suffix}", packed)
    assert attempts(repo) == [3]
    log.write_bytes(packed[:12] + b"\xff" * 200)
    assert found(repo)["unread_files"] == [str(log)]


def test_linked_folders_and_several_config_folders(repo, home, tmp_path):
    def session(name):
        records = transcripts.claude_records(repo.path, name)
        return lines(records).replace('"call', f'"{name}-call')

    write(tmp_path / "disk/app/a.jsonl", session("a"))
    (tmp_path / "disk/app/loop").symlink_to(tmp_path / "disk")
    (home / ".claude/projects").mkdir(parents=True)
    (home / ".claude/projects/app").symlink_to(tmp_path / "disk/app")
    write(home / ".claude-work/projects/app/b.jsonl", session("b"))
    write(tmp_path / "chosen/projects/app/c.jsonl", session("c"))
    result = found(repo, env={"CLAUDE_CONFIG_DIR": str(tmp_path / "chosen")})
    assert (result["sessions"], result["logs"]) == (3, 3)


def test_a_removed_work_tree_is_known_by_its_commit_or_remote(repo, home, tmp_path):
    repo.commit({"cart.py": ""})
    repo.git("remote", "add", "origin", "git@example.com:team/app.git")
    log = home / ".codex/sessions/a.jsonl"
    for git, expected in [
        ({"commit_hash": repo.head()}, [3]),
        ({"commit_hash": "1" * 40, "repository_url": "https://example.com/team/app"}, [3]),
        ({"commit_hash": "1" * 40, "repository_url": "https://example.com/team/other"}, []),
    ]:
        write(log, codex(tmp_path / "gone", **git))
        assert attempts(repo) == expected


def test_a_session_whose_folder_is_gone_is_known_by_its_branch_or_named(repo, home, tmp_path):
    repo.commit({"cart.py": ""})
    records = transcripts.claude_records(tmp_path / "repo-login")
    text = lines(record | {"gitBranch": "login"} for record in records)
    log = write(home / ".claude/projects/gone/a.jsonl", text)
    assert found(repo)["unread_files"] == [str(log)]
    repo.git("branch", "login")
    assert attempts(repo) == [3]


def test_a_streamed_reply_counts_its_last_tokens(repo, tmp_path):
    records = list(transcripts.claude_records("/app"))
    whole = found(repo, write(tmp_path / "whole.jsonl", lines(records)))["warnings"][0]["tokens"]
    for record in records[::3]:
        record["message"]["usage"] = {"input_tokens": 1}
    grown = found(repo, write(tmp_path / "grown.jsonl", lines(records)))["warnings"][0]["tokens"]
    assert grown == whole == 4 * TOKENS


def test_an_edit_through_an_mcp_server_is_a_change(repo, tmp_path):
    log = transcripts.claude("/app").replace('"Edit"', '"mcp__ide__replace_symbol"')
    assert attempts(repo, write(tmp_path / "a.jsonl", log)) == [3]
    log = transcripts.claude("/app").replace('"Edit"', '"mcp__ide__find_symbol"')
    assert attempts(repo, write(tmp_path / "a.jsonl", log)) == []


def test_gemini_messages_that_are_set_all_at_once(repo, tmp_path):
    head, *messages = map(json.loads, transcripts.gemini("/app").splitlines())
    log = write(tmp_path / "a.jsonl", lines([head, {"$set": {"messages": messages}}]))
    assert attempts(repo, log) == [3]


def test_opencode_2_in_a_database_of_any_name_and_as_an_export(repo, tmp_path):
    messages = []
    for call, time, is_run in STEPS:
        tool, given = "edit", {"path": "cart.py", "oldString": "a", "newString": "b"}
        if is_run:
            tool, given = "shell", {"command": "pytest"}
        state = {"status": "completed", "input": given, "metadata": {"exit": int(is_run)}}
        state["content"] = [{"type": "text", "text": OUTPUT}]
        part = {"type": "tool", "id": call, "name": tool, "state": state}
        messages.append({"time": {"created": time * 1000}, "content": [part]})
    path = tmp_path / "work.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE session_v2 (id, directory)")
        database.execute("CREATE TABLE session_message (id, session_id, type, seq, data)")
        database.execute("INSERT INTO session_v2 VALUES ('s', ?)", [str(repo.path)])
        for number, message in enumerate(messages):
            row = (f"m{number}", number, json.dumps(message))
            database.execute("INSERT INTO session_message VALUES (?, 's', 'assistant', ?, ?)", row)
    assert attempts(repo, env={"OPENCODE_DB": str(path)}) == [3]

    export = {"info": {"id": "s", "location": {"directory": "/app"}}}
    export["messages"] = [message | {"type": "assistant"} for message in messages]
    assert attempts(repo, write(tmp_path / "export.json", json.dumps(export, indent=2))) == [3]


def test_a_second_report_does_not_read_an_unchanged_log(repo, home):
    repo.commit({"cart.py": "a\n"})
    log = write(home / ".claude/projects/app/a.jsonl", transcripts.claude(repo.path))
    first = repo.vibe("report").stdout
    assert "cart.py" in first
    kept = shutil.copy2(log, home / "kept")
    with open(log, "r+b") as file:
        file.write(b" " * log.stat().st_size)
    shutil.copystat(kept, log)
    assert "cart.py" in repo.vibe("report").stdout
    assert repo.status() == ""
