"""The speed and memory of `replay --logs`, against a bare `json.loads` of each line.

    python -m benchmarks.agent_logs [FOLDER]

Without a folder of logs it writes a gigabyte of simulated ones, half of it as one session.
"""

import json
import os
import sys
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, megabytes, seconds
from vibe_hooks.clock import iso

BARE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in open(path, "rb"):
        try: json.loads(line)
        except ValueError: pass
"""
CODE = "".join(f"    total_{n} = price(items[{n}]) * rate\n" for n in range(120))
REPORT = "tests/test_cart.py ..F.\n" * 30 + "FAILED test_cart.py::test_{} - assert 1 == 2\n1 failed"


def records(session: str, step: int) -> list[dict]:
    """One tool call of Claude Code, in the mix of public logs: one in eight is a check."""
    edit = {"file_path": "/app/cart.py", "old_string": f"a = {step}", "new_string": "a = 0"}
    read = ("Read", {"file_path": "/app/cart.py"}, CODE, {"file": {"content": CODE}})
    look = ("Bash", {"command": f"git status && grep -rn total_{step} src"}, CODE[:900], None)
    tool, arguments, output, response = [
        *[read, look] * 3,
        ("Edit", edit, "Updated.", {"originalFile": CODE}),
        ("Bash", {"command": "pytest -q 2>&1 | tail -40"}, REPORT.format(step // 8), None),
    ][step % 8]
    call = f"{session}-{step}"
    shared = {
        "sessionId": session,
        "cwd": "/app",
        "timestamp": iso(1_780_000_000 + step),
        "uuid": call,
    }
    use = {"type": "tool_use", "id": call, "name": tool, "input": arguments}
    usage = {"input_tokens": 9, "cache_read_input_tokens": 50_000, "output_tokens": 200}
    result = {"type": "tool_result", "tool_use_id": call, "content": output}
    replies = [{"type": "text", "text": "I will look at the totals next. " * 8}, use]
    return [
        *(
            shared | {"type": "assistant", "message": {"id": call, "content": [b], "usage": usage}}
            for b in replies
        ),
        shared
        | {"type": "user", "message": {"content": [result]}}
        | {"toolUseResult": response or {"stdout": output, "stderr": ""}},
    ]


def write_logs(folder: Path) -> None:
    folder.mkdir()
    for number, size in enumerate([512 << 20] + [2 << 20] * 256):
        with (folder / f"{number}.jsonl").open("w") as file:
            written = step = 0
            while written < size:
                lines = (json.dumps(record) + "\n" for record in records(f"s{number}", step))
                written += file.write("".join(lines))
                step += 1


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (scratch, python):
        folder = Path(sys.argv[1]).absolute() if sys.argv[1:] else scratch / "logs"
        if not sys.argv[1:]:
            write_logs(folder)
        replay = [python, "-m", "vibe_hooks", "replay", "--logs", folder]
        bare = seconds([python, "-c", BARE, folder])
        bare = min(bare, seconds([python, "-c", BARE, folder]))  # now from the disk's cache
        verdicts.at_most("replay --logs on all cores", seconds(replay, scratch) / bare, 3)
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
            verdicts.at_most("on one core", seconds(replay, scratch) / bare, 3)
        verdicts.at_most("MB of its largest process", megabytes(replay, scratch), 200)
    verdicts.exit()


if __name__ == "__main__":
    main()
