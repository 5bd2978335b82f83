"""Runs the real clients against a scripted model, and checks what reaches it.

Run with `python -m benchmarks.clients FOLDER [AGENT[:SCENE]]...`, on Linux, with Node 22 or newer.
The clients are installed from npm into FOLDER, where each scene's repository, home and last request
stay. They run in a network namespace that holds nothing but the model.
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
    programs = folder / "node_modules" / ".bin"
    if not all((programs / name).exists() for name in CLIENTS):
        packages = [client.package for client in CLIENTS.values()]
        subprocess.run(["npm", "install", "--prefix", folder, *packages], check=True)
    if [name for _, name in socket.if_nameindex()] != ["lo"] or "VIBE_SEALED" not in os.environ:
        return _start_sealed(folder, wanted)
    missed = 0
    for agent in CLIENTS:
        for scene in scenes_of(agent):
            if wanted and not {agent, f"{agent}:{scene.__name__}"} & set(wanted):
                continue
            place = folder / "runs" / f"{agent}-{scene.__name__}"
            shutil.rmtree(place, ignore_errors=True)
            for what, holds in scene(Stage(place, agent, programs), agent):
                print(f"{agent:<10}{what:<60}{'ok' if holds else 'MISSED'}", flush=True)
                missed |= not holds
    return missed


def _start_sealed(folder: Path, wanted: list[str]) -> int:
    if "VIBE_SEALED" in os.environ:
        sys.exit("The network namespace holds more than loopback.")
    unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    line = 'PATH="$PATH:/usr/sbin" ip link set lo up && VIBE_SEALED=1 exec "$@"'
    again = [sys.executable, "-m", "benchmarks.clients", str(folder), *wanted]
    return subprocess.run([*unshare, "sh", "-c", line, "sh", *again], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]) if sys.argv[1:] else __doc__)
