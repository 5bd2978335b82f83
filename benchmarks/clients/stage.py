"""A scratch repository and home, in which one client plays one script."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.clients.catalog import ANSWERS, CLIENTS
from benchmarks.clients.model import Call, Model, serving

_ENDED = "The client has ended."
_PATIENCE_SECONDS = 150
_SETTLING_SECONDS = 3  # in which a turn that a notice started would show
_GIT_CONFIG = "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
_CHECK = """import unittest
from fare import fare


class Fares(unittest.TestCase):
    def test_return_trip(self):
        self.assertEqual(fare(10), 18)
"""


class Stage:
    """Everything on it runs with an empty environment, and without vibe-hooks on PATH."""

    def __init__(self, folder: Path, name: str, programs: Path) -> None:
        self.name, self.client = name, CLIENTS[name]
        self.programs = programs
        self.home, self.root = folder / "home", folder / "app"
        self.shown = ""
        self.requests = 0  # that the last script took
        node = os.path.dirname(shutil.which("node") or sys.exit("Node is needed."))
        self.variables = {
            "HOME": str(self.home),
            "PATH": f"{programs}:{node}:{self.home}/bin:/usr/bin:/bin",
            "SHELL": "/bin/bash",
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        write_files(self.home, {".gitconfig": _GIT_CONFIG})
        (self.home / "bin").mkdir()
        (self.home / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
        write_files(
            self.root, {"fare.py": "def fare(km):\n    return km\n", "test_fare.py": _CHECK}
        )
        self.shell(
            "git init -q && git init -q --bare ../hub.git && git remote add origin ../hub.git"
        )

    def shell(self, line: str, folder: str = ".") -> str:
        """What it printed on stdout."""
        cwd = self.root / folder
        done = subprocess.run(
            ["sh", "-c", line],
            cwd=cwd,
            env=self.variables | {"PWD": str(cwd)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        if done.returncode:
            raise SystemExit(f"{line} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def vibe(self, arguments: str) -> str:
        return self.shell(f"{shlex.quote(sys.executable)} -P -m vibe_hooks {arguments}")

    def journal(self, kind: str) -> list[dict[str, Any]]:
        path = self.root / ".git/vibe-hooks/journal.jsonl"
        if not path.exists():
            return []
        records = map(json.loads, path.read_text().splitlines())
        return [record for record in records if record["kind"] == kind]

    def filled(self, texts: Mapping[str, str], url: str = "") -> dict[str, str]:
        return {
            name: text.replace("{url}", url).replace("{root}", str(self.root))
            for name, text in texts.items()
        }

    @contextmanager
    def model(self, script: list[Call]) -> Iterator[Model]:
        """Starts a model, and points the client at it."""
        model = Model(script)
        with serving(model) as url:
            write_files(self.home, self.filled(self.client.files, url))
            self.variables |= self.filled(self.client.variables, url)
            if self.name == "codex":
                _trust_in_codex(self)
            yield model

    def command(self, *, resumes: bool = False) -> str:
        """Starts the client, once a prompt is added."""
        if resumes:
            return self.client.command.format(resume=self.client.resume)
        return self.client.command.format(resume="")

    def play(
        self,
        script: list[Call],
        prompt: str = "Mend the fare",
        folder: str = ".",
        *,
        resumes: bool = False,
    ) -> str:
        """All that the model was sent in its last request. `shown` keeps what the user saw."""
        with self.model(script) as model:
            line = f"{self.command(resumes=resumes)} {shlex.quote(prompt)} 2>&1"
            self.shown = self.shell(line, folder)
        return self._last_request(model)

    def play_on_screen(self, script: list[Call], last_words: str) -> str:
        """As `play`, in the client's terminal UI, until it shows those words or has long ended."""
        tmux = f"tmux -u -S {shlex.quote(str(self.home / 'tmux'))}"
        screens = {}
        with self.model(script) as model:
            line = shlex.quote(f"{self.client.on_screen} 'Mend the fare'; echo {_ENDED}; cat")
            self.shell(f"{tmux} new-session -d -x 250 -y 200 sh -c {line}")
            deadline = time.monotonic() + _PATIENCE_SECONDS
            try:
                while time.monotonic() < deadline:
                    screen = self.shell(f"{tmux} capture-pane -p -S -")
                    screens[screen] = None
                    for question, keys in ANSWERS.items():
                        if question in screen:
                            self.shell(f"{tmux} send-keys {keys}")
                    if last_words in screen or _ENDED in screen:
                        deadline = min(deadline, time.monotonic() + _SETTLING_SECONDS)
                    time.sleep(0.5)
            finally:
                self.shell(f"{tmux} kill-server || :")
        self.shown = "\n".join(screens)
        return self._last_request(model)

    def _last_request(self, model: Model) -> str:
        self.requests = len(model.requests)
        (self.home / "shown.txt").write_text(self.shown)
        if model.script or not model.requests:
            raise SystemExit(f"The script was not played to its end: see {self.home}/shown.txt")
        sent = "\n".join(_texts(model.requests[-1]))
        (self.home / "sent.txt").write_text(sent)
        return sent


def _trust_in_codex(stage: Stage) -> None:
    """Does what `/hooks` does, with the hashes that Codex itself gives."""
    client = {"name": "benchmark", "version": "1"}
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": client}},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(stage.root)]}},
    ]
    with subprocess.Popen(
        [str(stage.programs / "codex"), "app-server"],
        env=stage.variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        server.stdin.writelines(f"{json.dumps(request)}\n" for request in requests)
        server.stdin.flush()
        answer = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)
    config = stage.home / ".codex/config.toml"
    lines = [
        f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"\n'
        for hook in answer["result"]["data"][0]["hooks"]
    ]
    config.write_text("".join(lines) + config.read_text())


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts(list(value.values()))
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
