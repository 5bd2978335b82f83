"""Each client's payloads, and how it reads a reply."""

import json

from tests.agent.player import in_process


def patch(path, old, new):
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"


def named(name, **fields):
    return {"hook_event_name": name, "session_id": "s", "transcript_path": "log.jsonl", **fields}


class Claude:
    """Each method gives a payload. `told` and `refused` read a reply as the client would."""

    hook = "claude"
    before, after = "PreToolUse", "PostToolUse"

    def editing(self, path, old, new):
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}

    def will(self, tool, arguments):
        return named(self.before, tool_name=tool, tool_input=arguments)

    def did(self, tool, arguments, result=""):
        return named(self.after, tool_name=tool, tool_input=arguments, tool_response=result)

    def ran(self, line, output, status):
        call = {"tool_name": "Bash", "tool_input": {"command": line}}
        return named("PostToolUseFailure", **call, error=f"Exit code {status}\n{output}")

    def prompt(self, text):
        return named("UserPromptSubmit", prompt=text)

    def stop(self):
        return named("Stop", stop_hook_active=False)

    def told(self, reply):
        return reply["hookSpecificOutput"]["additionalContext"]

    def refused(self, reply):
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
        return reply["hookSpecificOutput"]["permissionDecisionReason"]

    def shown(self, reply):
        return reply["systemMessage"]

    def held_up(self, reply):
        assert reply["decision"] in ("block", "deny")
        return reply["reason"]


class ClaudeCode(Claude):
    held_up = Claude.told


class Codex(Claude):
    hook = "codex"

    def editing(self, path, old, new):
        return "apply_patch", {"command": patch(path, old, new)}

    def ran(self, line, output, status):
        item = {"type": "CommandExecution", "id": "call-7", "exit_code": status}
        records = [
            {"item": item | {"id": "call-6", "exit_code": 0}},
            {"item": item},
            {"call_id": "call-7"},
        ]
        with open("log.jsonl", "w") as log:
            log.writelines(json.dumps({"payload": each}) + "\n" for each in records)
        return self.did("Bash", {"command": line}, output) | {"tool_use_id": "call-7"}


class Gemini(Claude):
    hook = "gemini"
    before, after = "BeforeTool", "AfterTool"
    refused = Claude.held_up

    def editing(self, path, old, new):
        return "replace", {"file_path": path, "old_string": old, "new_string": new}

    def ran(self, line, output, status):
        lines = [
            f"Output: {output}",
            *[f"Exit Code: {status}"] * bool(status),
            "Process Group PGID: 7",
        ]
        text = "\n".join(["<untrusted_context>", *lines, "</untrusted_context>"])
        return self.did("run_shell_command", {"command": line}, {"llmContent": text})

    def prompt(self, text):
        return named(
            "BeforeAgent", prompt=f"<hook_context>vibe-hooks: brief</hook_context>\n\n{text}"
        )

    def stop(self):
        return named("AfterAgent", prompt="Mend it", stop_hook_active=False)


class Copilot(Claude):
    hook = "copilot"

    def editing(self, path, old, new):
        return "edit", json.dumps({"path": path, "old_str": old, "new_str": new})

    def will(self, tool, arguments):
        return {"sessionId": "s", "toolName": tool, "toolArgs": arguments}

    def did(self, tool, arguments, result=""):
        result = {"resultType": "success", "textResultForLlm": result}
        return self.will(tool, arguments) | {"toolResult": result}

    def ran(self, line, output, status):
        text = f"{output}\n<shellId: 0 completed with exit code {status}>"
        return self.did("bash", {"command": line}, text)

    def prompt(self, text):
        return {"sessionId": "s", "prompt": text}

    def stop(self):
        return {"sessionId": "s", "stopReason": "end_turn"}

    def told(self, reply):
        return reply["additionalContext"]

    def shown(self, reply):
        assert reply["type"] == "progress"
        return reply["message"]

    def refused(self, reply):
        return reply["permissionDecisionReason"]


class CopilotAsGuest(Copilot):
    hook = "claude"
    refused = Claude.refused

    def named(self, name, **fields):
        return {"hook_event_name": name, "session_id": "s", "timestamp": "2026-01-01", **fields}

    def editing(self, path, old, new):
        return "Edit", patch(path, old, new)

    def will(self, tool, arguments):
        return self.named("PreToolUse", tool_name=tool.title(), tool_input=arguments)

    def did(self, tool, arguments, result=""):
        after = self.named("PostToolUse", tool_result={"text_result_for_llm": result})
        return self.will(tool, arguments) | after

    def prompt(self, text):
        return self.named("UserPromptSubmit", prompt=text)

    def stop(self):
        return self.named("Stop", stop_reason="end_turn", transcript_path="events.jsonl")


class Opencode:
    hook = "opencode"

    def editing(self, path, old, new):
        return "edit", {"filePath": path, "oldString": old, "newString": new}

    def will(self, tool, arguments):
        given = {"tool": tool, "sessionID": "s"}
        return {"hook": "tool.execute.before", "input": given, "output": {"args": arguments}}

    def did(self, tool, arguments, result=None):
        given = {"tool": tool, "sessionID": "s", "args": arguments}
        return {"hook": "tool.execute.after", "input": given, "output": result}

    def ran(self, line, output, status):
        return self.did("bash", {"command": line}, {"output": output, "metadata": {"exit": status}})

    def prompt(self, text):
        parts = [{"text": text}, {"text": "A file's text", "synthetic": True}]
        return {"hook": "chat.message", "input": {"sessionID": "s"}, "output": {"parts": parts}}

    def stop(self):
        return {
            "hook": "event",
            "input": {"type": "session.idle", "properties": {"sessionID": "s"}},
        }

    def told(self, reply):
        assert not reply["refuses"]
        return reply["text"]

    def refused(self, reply):
        assert reply["refuses"]
        return reply["text"]

    def shown(self, reply):
        return reply["notice"]

    held_up = told


class Opencode2(Opencode):
    def editing(self, path, old, new):
        return "edit", {"path": path, "oldString": old, "newString": new}

    def ran(self, line, output, status):
        result = {"output": output, "metadata": {"exit": status}}
        return self.did("shell", {"command": line}, result)

    def stop(self):
        return {"hook": "session.idle", "input": {"sessionID": "s"}}


class Cursor:
    hook = "cursor"

    def named(self, name, **fields):
        return {"hook_event_name": name, "conversation_id": "s", "workspace_roots": ["."], **fields}

    def editing(self, path, old, new):
        return "Write", {"file_path": path, "edits": [{"old_string": old, "new_string": new}]}

    def will(self, tool, arguments):
        return self.named("preToolUse", tool_name=tool, tool_input=arguments)

    def did(self, _tool, arguments):
        return self.named("afterFileEdit", **arguments)

    def ran(self, line, output, status):
        result = json.dumps({"exitCode": status, "stdout": output})
        call = {"tool_name": "Shell", "tool_input": {"command": line}}
        return self.named("postToolUse", **call, tool_output=result)

    def prompt(self, text):
        return self.named("beforeSubmitPrompt", prompt=text)

    def stop(self):
        return self.named("stop", status="completed", loop_count=0)

    def told(self, reply):
        return reply["additional_context"]

    def shown(self, reply):
        return reply["additional_context"].partition("meant for them: ")[2]

    def refused(self, reply):
        assert reply["permission"] == "deny"
        return reply["agent_message"]

    def held_up(self, reply):
        return reply["followup_message"]


def send(client, payload):
    status, stdout, stderr = in_process(json.dumps(payload).encode(), payload, client.hook)
    assert (status, stderr) == (0, "")
    reply = {}
    for line in stdout.splitlines():  # Copilot's notice is a line of its own
        reply |= json.loads(line)
    return reply
