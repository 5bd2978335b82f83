"""Runs inside the user's Python as `sitecustomize`, and notes which files it opens and loads.

`research run` copies this file to a private folder that it puts on PYTHONPATH. That Python may be
older than ours and lacks our package, so this imports only the standard library. Nothing that
goes wrong here may disturb the user's program.
"""

import atexit
import os
import sys
import time

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_WRITING = os.O_WRONLY | os.O_RDWR
_STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn")
_EVENTS = {"open", "exec", "os.rename", "sqlite3.connect", "sys.excepthook", *_STARTS_A_PROGRAM}
_NOTES = os.path.join(_FOLDER, str(os.getpid()) + ".trace")
_noted: "set[tuple[str, str]]" = set()


def _note(kind: str, text: str) -> None:
    """At once, as the program may be killed. Only a write is noted again, for its time."""
    if kind != "write" and (kind, text) in _noted:
        return
    _noted.add((kind, text))
    descriptor = os.open(_NOTES, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        os.write(descriptor, os.fsencode("\t".join((kind, repr(time.time()), text)) + "\0"))
    finally:
        os.close(descriptor)


def _note_path(kind: str, path: object) -> None:
    if isinstance(path, (str, bytes, os.PathLike)) and path != _NOTES:
        _note(kind, os.path.abspath(os.fsdecode(path)))


def _on_event(event: str, arguments: "tuple[object, ...]") -> None:
    if event not in _EVENTS:
        return
    try:
        if event == "open" and isinstance(arguments[2], int) and arguments[2] & _WRITING:
            if not arguments[2] & (os.O_TRUNC | os.O_EXCL):  # what the file held stays in it
                _note_path("read", arguments[0])
            _note_path("write", arguments[0])
        elif event in ("open", "sqlite3.connect"):
            _note_path("read", arguments[0])
        elif event == "os.rename":
            _note_path("write", arguments[1])
        elif event == "exec":
            _note_path("load", getattr(arguments[0], "co_filename", None))
        elif event == "sys.excepthook":
            _note("crash", "")
        else:
            _note("start", "")
    except Exception:
        return


def _note_modules() -> None:
    """Compiled modules are loaded without an `exec` event."""
    try:
        for module in list(sys.modules.values()):
            if type(module) is type(sys):  # looking at a lazy module would load it
                _note_path("load", vars(module).get("__file__"))
    except Exception:
        return


def _start() -> None:
    try:
        _note("python", sys.version.split()[0])
        _note("prefix", sys.base_prefix)
        sys.addaudithook(_on_event)
        atexit.register(_note_modules)
    except Exception:
        return


def _run_the_one_we_hide() -> None:
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != _FOLDER]
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = ours


if __name__ == "sitecustomize":
    _start()
    _run_the_one_we_hide()
