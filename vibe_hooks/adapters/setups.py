"""How an adapter describes its client's set-up, which `install/agents/` then makes and checks."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from vibe_hooks.adapters.payloads import WRITING_WORDS

TIMEOUT_SECONDS = 30
#: Matchers for the tools of MCP servers that may change a file.
SERVER_EDITS = tuple(f"mcp_.*{word}.*" for word in WRITING_WORDS)
#: A client's release, as numbers. It is empty where the client does not say.
Version = tuple[int, ...]


class HookFile(NamedTuple):
    """A JSON file with a list of entries for each event under `hooks`, and our entry in each."""

    path: str
    entries: Mapping[str, Mapping[str, Any]]
    #: What the file must hold beside `hooks`.
    frame: Mapping[str, Any] = {}
    #: It is for this clone alone, so git is told to ignore it.
    is_personal: bool = False
    #: What the client lets the file have, beyond plain JSON.
    allows_comments: bool = True
    allows_bom: bool = True


class Obstacle(NamedTuple):
    """Why a client will not run our hooks, and the step that only the user may take."""

    message: str
    fix: str


class Program(NamedTuple):
    """A client's command, and the releases of it that our hooks work with."""

    name: str
    oldest: Version
    #: What an older release does, as the end of a sentence that starts with its name.
    when_older: str
    #: The first number of the newest release that was run with our hooks.
    newest_major: int


class Setup(NamedTuple):
    """All that `install --agent NAME` writes, beside the files of `templates/NAME/`."""

    title: str
    files: tuple[HookFile, ...]
    #: Paths in a work tree that show that this client is used there.
    traces: tuple[str, ...]
    program: Program | None = None
    #: It gets the top of the work tree, and only reads.
    obstacles: Callable[[str, Version], Iterable[Obstacle]] = lambda _root, _version: ()
    #: What cannot be done in this client.
    limit: str = ""


def group(
    command: str, tools: Iterable[str] = (), timeout: int = TIMEOUT_SECONDS, **fields: str
) -> dict[str, Any]:
    """An entry in the form that Claude Code began: a handler, for the tools that match."""
    entry: dict[str, Any] = {}
    if tools:
        entry["matcher"] = "|".join(tools)
    entry["hooks"] = [{"type": "command", "command": command, "timeout": timeout, **fields}]
    return entry
