"""One short session as each client would log it: three edits, and a test that fails after each."""

import json
import sqlite3
from contextlib import closing
from hashlib import sha256

from vibe_hooks import clock

START = int(clock.now()) - clock.DAY
OUTPUT = "FAILED test_cart.py::test_sum - assert 1 == 2\n1 failed in 0.1s"
PATCH = "*** Begin Patch\n*** Update File: cart.py\n@@\n-a\n+b\n*** End Patch"
EDIT = {"file_path": "cart.py", "old_string": "a", "new_string": "b"}
TOKENS = 100  # of each response
#: Each step's id and time, and whether it is a run. The last is the one to warn of.
STEPS = [(f"call{n}", START + 10 * n, n % 2 == 1) for n in range(6)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude_records(folder, session="s"):
    for call, time, is_run in STEPS:
        shared = {"sessionId": session, "cwd": str(folder), "timestamp": clock.iso(time)}
        tool, arguments = ("Bash", {"command": "pytest"}) if is_run else ("Edit", EDIT)
        use = {"type": "tool_use", "id": call, "name": tool, "input": arguments}
        for block in ({"type": "text", "text": "Next."}, use):
            message = {"id": f"m-{call}", "content": [block], "usage": {"input_tokens": TOKENS}}
            yield shared | {"type": "assistant", "message": message}
        result = {"type": "tool_result", "tool_use_id": call, "is_error": is_run}
        result["content"] = f"Exit code 1\n{OUTPUT}" if is_run else "Updated."
        yield shared | {"type": "user", "message": {"content": [result]}}


def claude(folder):
    return lines(claude_records(folder))


def claude_subagent(folder):
    return lines(
        {"type": "user", "message": {"content": "Go"}, "sessionId": "s", "cwd": str(folder)}
        if record is None
        else {"type": "progress", "data": {"type": "agent_progress", "message": record}}
        for record in [None, *claude_records(folder)]
    )


def _codex(folder, payloads_of):
    records = [{"type": "session_meta", "payload": {"id": "s", "cwd": str(folder)}}]
    for number, (call, time, is_run) in enumerate(STEPS, 1):
        usage = {"total_token_usage": {"total_tokens": number * TOKENS}}
        for payload in [{"type": "token_count", "info": usage}, *payloads_of(call, is_run)]:
            records.append({"timestamp": clock.iso(time), "type": "event_msg", "payload": payload})
    return lines(records)


def _call(call, tool, given, output):
    if isinstance(given, str):
        asked = {"type": "custom_tool_call", "input": given}
    else:
        asked = {"type": "function_call", "arguments": json.dumps(given)}
    answer = {"type": f"{asked['type']}_output", "call_id": call, "output": output}
    return [asked | {"call_id": call, "name": tool}, answer]


def codex(folder):
    def payloads(call, is_run):
        item = {"type": "FileChange", "changes": {"cart.py": {"type": "update"}}}
        if is_run:
            item = {"type": "CommandExecution", "command": ["bash", "-c", "pytest"], "exit_code": 1}
        done = {"type": "item_completed", "item": item | {"id": call, "aggregated_output": OUTPUT}}
        asked, answer = _call(f"outer-{call}", "exec", 'tools.run({cmd: "pytest"})', "Output:\n")
        return [asked, done, answer]

    return _codex(folder, payloads)


def codex_calls(folder):
    def payloads(call, is_run):
        if not is_run:
            return _call(call, "apply_patch", PATCH, "Exit code: 0\nOutput:\nSuccess.")
        return _call(
            call, "shell_command", {"command": "pytest"}, f"Exit code: 1\nOutput:\n{OUTPUT}"
        )

    return _codex(folder, payloads)


def codex_polled(folder):
    def payloads(call, is_run):
        if not is_run:
            return _call(
                call, "apply_patch", PATCH, json.dumps({"output": "Success.", "metadata": {}})
            )
        running = json.dumps({"chunk_id": "c", "session_id": 7, "output": OUTPUT})
        return [
            *_call(call, "exec", 'await tools.exec_command({cmd:"pytest"})', f"Output:\n{running}"),
            *_call(
                f"{call}b",
                "write_stdin",
                {"session_id": 7},
                "Process exited with code 1\nOutput:\n",
            ),
        ]

    return _codex(folder, payloads)


def _gemini_messages():
    for call, time, is_run in STEPS:
        tool, arguments = (
            ("run_shell_command", {"command": "pytest"}) if is_run else ("replace", EDIT)
        )
        told = {"output": f"Output: {OUTPUT}\nExit Code: 1"}
        used = {"id": call, "name": tool, "args": arguments, "timestamp": clock.iso(time)}
        message = {"id": f"m-{call}", "type": "gemini", "tokens": {"input": TOKENS}}
        yield message | {"toolCalls": [used | {"status": "scheduled"}]}
        done = {"status": "success", "result": [{"functionResponse": {"response": told}}]}
        yield message | {"toolCalls": [used | done]}


def gemini_folder(folder):
    return sha256(str(folder).encode()).hexdigest()


def gemini(folder):
    return lines([{"sessionId": "s", "projectHash": gemini_folder(folder)}, *_gemini_messages()])


def gemini_object(folder):
    about = {"sessionId": "s", "projectHash": gemini_folder(folder)}
    return json.dumps(about | {"messages": list(_gemini_messages())[1::2]}, indent=2)


def copilot(folder):
    records = [
        {"type": "session.start", "data": {"sessionId": "s", "context": {"cwd": str(folder)}}}
    ]
    for call, time, is_run in STEPS:
        edit = {"path": "cart.py", "old_str": "a", "new_str": "b"}
        tool, arguments = ("bash", {"command": "pytest"}) if is_run else ("edit", edit)
        result = {"content": f"{OUTPUT}\n<shellId: 0 completed with exit code 1>"}
        for kind, data in {
            "session.usage_record": {"usage": {"inputTokens": TOKENS}},
            "tool.execution_start": {"toolName": tool, "arguments": arguments},
            "tool.execution_complete": {"success": True, "result": result},
        }.items():
            shared = {"type": kind, "id": call, "timestamp": clock.iso(time)}
            records.append(shared | {"data": data | {"toolCallId": call}})
    return lines(records)


def _opencode_messages():
    for call, time, is_run in STEPS:
        edit = {"filePath": "cart.py", "oldString": "a", "newString": "b"}
        tool, arguments = ("bash", {"command": "pytest"}) if is_run else ("edit", edit)
        state = {"status": "completed", "input": arguments, "output": OUTPUT}
        state |= {"metadata": {"exit": 1}, "time": {"end": time * 1000}}
        info = {"id": f"m-{call}", "role": "assistant", "tokens": {"input": TOKENS}}
        yield {
            "info": info,
            "parts": [{"type": "tool", "tool": tool, "callID": call, "state": state}],
        }


def opencode(folder):
    info = {"id": "s", "directory": str(folder)}
    return json.dumps({"info": info, "messages": list(_opencode_messages())}, indent=2)


def write_opencode_database(path, folder):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, data);"""
        )
        sessions = [("s", str(folder)), ("elsewhere", "/other")]
        database.executemany("INSERT INTO session VALUES (?, NULL, ?)", sessions)
        database.execute("INSERT INTO message VALUES ('m', 'elsewhere', 0, '{\"role\": \"user\"}')")
        for number, message in enumerate(_opencode_messages()):
            info, (part,) = json.dumps(message["info"]), map(json.dumps, message["parts"])
            database.execute("INSERT INTO message VALUES (?1, 's', ?1, ?2)", (str(number), info))
            database.execute("INSERT INTO part VALUES (?1, ?1, ?2)", (str(number), part))


FORMATS = [claude, claude_subagent, codex, codex_calls, codex_polled]
FORMATS += [gemini, gemini_object, copilot, opencode]
