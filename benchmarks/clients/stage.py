"""A scratch repository and home, in which one client plays one script."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.clients.catalog import CLIENTS
from benchmarks.clients.model import Call, Model, serving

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
        if model.script or not model.requests:
            raise SystemExit(f"The script was not played to its end:\n{self.shown}")
        sent = "\n".join(_texts(model.requests[-1]))
        (self.home / "sent.txt").write_text(f"{sent}\n\nShown to the user:\n{self.shown}")
        return sent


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
