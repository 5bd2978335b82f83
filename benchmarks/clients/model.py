"""A scripted model on loopback, in the wire formats of Anthropic, OpenAI and Google."""

import json
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

Json = dict[str, Any]
INPUT_TOKENS, OUTPUT_TOKENS = 900, 100


class Call(NamedTuple):
    """A call of a tool. One that takes free text, as `apply_patch` does, has a text."""

    tool: str
    arguments: Json | str


class Model:
    """Makes the script's calls in turn, then says that it is done. It keeps what it was sent."""

    def __init__(self, script: list[Call]) -> None:
        self.script = list(script)
        self.requests: list[Json] = []

    def events(self, path: str, request: Json) -> list[Json]:
        call = None
        wants_a_form = "format" in request.get("text", {})
        if request.get("tools") and not wants_a_form:  # the others ask for a title or the like
            self.requests.append(request)
            if self.script:
                call = self.script.pop(0)
        name = uuid.uuid4().hex
        if "/messages" in path:
            return _anthropic(call, name)
        if "/responses" in path:
            return _openai(call, name)
        return _google(call, name)


def _anthropic(call: Call | None, name: str) -> list[Json]:
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "scripted"}
    if call:
        block: Json = {"type": "tool_use", "id": f"toolu_{name}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        ending = {"stop_reason": "tool_use"}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Finished."}
        ending = {"stop_reason": "end_turn"}
    return [
        {"type": "message_start", "message": message | {"content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(call: Call | None, name: str) -> list[Json]:
    item: Json = {"id": f"item_{name}", "status": "completed"}
    if call is None:
        content = [{"type": "output_text", "text": "Finished.", "annotations": []}]
        item |= {"type": "message", "role": "assistant", "content": content}
    elif isinstance(call.arguments, str):
        item |= {"type": "custom_tool_call", "input": call.arguments}
    else:
        item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
    if call:
        item |= {"name": call.tool, "call_id": f"call_{name}"}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    response = {"id": f"resp_{name}", "status": "completed", "output": [item], "usage": usage}
    return [
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": response},
    ]


def _google(call: Call | None, _name: str) -> list[Json]:
    part: Json = {"text": "Finished."}
    if call:
        part = {"functionCall": {"name": call.tool, "args": call.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    usage["totalTokenCount"] = sum(usage.values())
    return [{"candidates": [candidate], "usageMetadata": usage}]


@contextmanager
def serving(model: Model) -> Iterator[str]:
    """Its address, for as long as it answers."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if not (request.get("stream") or "stream" in self.path):
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in model.events(self.path, request):
                if "type" in event:
                    self.wfile.write(f"event: {event['type']}\n".encode())
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_details: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
