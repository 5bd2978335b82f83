"""Runs the real clients against a scripted model, and checks what reaches it.

Run with `python -m benchmarks.clients FOLDER [CLIENT | SCENE | CLIENT:SCENE]...`, on Linux, with
tmux and Node 22. The clients are installed from npm into FOLDER, where each scene's repository,
home, last request and screens stay. They run in a network namespace that holds only the model.
"""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

from benchmarks.clients.catalog import CLIENTS
from benchmarks.clients.scenes import scenes_of
from benchmarks.clients.stage import Stage


def main(folder: Path, wanted: list[str]) -> int:
    for name, client in CLIENTS.items():  # apart, as the two opencodes have one command
        if not _programs(folder, name).exists():
            command = ["npm", "install", "--prefix", str(folder / name), client.package]
            subprocess.run(command, check=True)
    if [name for _, name in socket.if_nameindex()] != ["lo"] or "VIBE_SEALED" not in os.environ:
        return _start_sealed(folder, wanted)
    status = 0
    for name in CLIENTS:
        for scene in scenes_of(name):
            if wanted and not {name, scene.__name__, f"{name}:{scene.__name__}"} & set(wanted):
                continue
            place = folder / "runs" / f"{name}-{scene.__name__}"
            shutil.rmtree(place, ignore_errors=True)
            for what, holds in scene(Stage(place, name, _programs(folder, name))):
                verdict = "ok"
                if not holds:
                    verdict, status = "MISSED", 1
                print(f"{name:<11}{verdict:<8}{what}", flush=True)
    return status


def _programs(folder: Path, name: str) -> Path:
    return folder / name / "node_modules" / ".bin"


def _start_sealed(folder: Path, wanted: list[str]) -> int:
    if "VIBE_SEALED" in os.environ:
        sys.exit("The network namespace holds more than loopback.")
    unshare = ["unshare", "--net"]
    if os.geteuid():
        unshare.append("--map-root-user")
    line = 'PATH="$PATH:/usr/sbin" ip link set lo up && VIBE_SEALED=1 exec "$@"'
    again = [sys.executable, "-m", "benchmarks.clients", str(folder), *wanted]
    return subprocess.run([*unshare, "sh", "-c", line, "sh", *again], check=False).returncode


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
