"""The files that a step changed, as far as the step itself shows: its edits and its command."""

from __future__ import annotations

import os

from vibe_hooks.disk import real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.events import AgentEvent, Replacement
    from vibe_hooks.signals.shell import Command

#: Stands for the files of a change that does not name them.
UNNAMED = ""

_SCRATCH_FOLDERS = ("/tmp/", "/private/", "/var/folders/", "/dev/")
_SCRATCH_PARTS = ("/.claude/plans/", "/.claude/projects/", "/.gemini/tmp/", "/.git/")
_SCRATCH_ENDINGS = ("/dev/null", ".log", ".out", ".bak", ".tmp", ".pyc")
_PRINTERS = ("cat", "echo", "printf")
_STREAM_EDITORS = ("sed", "perl", "yq")
_WRITING_CALLS = (
    ".write_text(",
    ".write_bytes(",
    "writeFile",
    "File.write",
    "'w')",
    '"w")',
    "'w',",
    '"w",',
    "inplace=",
)
_QUOTED_PATH = r"""(?:(?:open|Path|File|Sync)\(|\b(?:p|f|path|file) ?= ?)['"]([\w./@-]+\.\w+)['"]"""
_EDITING_SCRIPTS = ("fix", "patch", "edit", "apply", "rewrite", "replace", "update", "codemod")
_PRINTS = tuple(
    """
    print pprint eprint dbg! console. fmt.Print fmt.Fprint t.Log log. logger. logging. puts
    System.out. System.err. Console.Write var_dump NSLog
    """.split()
)
_GIT_CHANGES = ("apply", "restore", "revert")
_GIT_MOVES = ("stash", "checkout", "switch", "pull", "merge", "rebase", "reset", "cherry-pick")
_FORMATTING = frozenset(("fix", "fmt", "format", "black"))


def changed_paths(
    event: AgentEvent, commands: list[Command], top: str, *, real: bool = False
) -> list[str]:
    """From `top` where they lie below it, without scratch files. `real` follows links on disk."""
    paths = [edit.path for edit in event.edits if not _only_prints(edit)]
    if commands:
        paths += _written(event, commands)
    found = []
    for path in dict.fromkeys(paths):
        if path == UNNAMED:
            found.append(UNNAMED)
            continue
        place = os.path.join(event.cwd, path)
        if real:
            place = real_path(place)
        name = _from_top(os.path.normpath(place), top)
        if name is not None:
            found.append(name)
    return found


def without_excluded(paths: list[str], exclude: Sequence[str]) -> list[str]:
    if not paths or not exclude:
        return paths
    from vibe_hooks.signals.paths import matcher

    is_excluded = matcher(exclude)
    return [path for path in paths if not is_excluded(path)]


def is_scratch(path: str) -> bool:
    return path.endswith(_SCRATCH_ENDINGS) or any(part in path for part in _SCRATCH_PARTS)


def may_edit(command: Command, failing: str) -> bool:
    """Whether it may change files that it does not name. `failing` names the line's check."""
    from vibe_hooks.signals.failures.programs import invocation_of

    if command.program == "git":
        verb = "".join(command.subcommand[:1])
        return verb in _GIT_CHANGES or (verb == "checkout" and "--" in command.words)
    if _formats(command):
        return True
    invocation = invocation_of(command)
    if invocation is None:
        return "-exec" in command.words or "xargs" in command.wrappers
    if invocation.is_check or invocation.name == failing:
        return False
    return invocation.program not in ("git", "gh", "vibe-hooks")


def brings_other_changes(command: Command) -> bool:
    """Whether the files that it changes are no attempt: a pull, a stash, our own `rewind`."""
    if command.program in ("vibe-hooks", "vibe_hooks"):
        return True
    if command.program != "git" or may_edit(command, ""):
        return False
    return "".join(command.subcommand[:1]) in _GIT_MOVES


def _formats(command: Command) -> bool:
    from vibe_hooks.signals.failures.programs import invocation_of

    invocation = invocation_of(command)
    if invocation is None or "--check" in command.words:
        return False
    if "--fix" in command.words or "--write" in command.words:
        return True
    return not _FORMATTING.isdisjoint(invocation.name.replace(":", " ").split())


def _only_prints(edit: Replacement) -> bool:
    """Whether it puts debugging output in or takes it out, which is no try at a fix."""
    if edit.old is None:
        return False
    old, new = _lines_of(edit.old), _lines_of(edit.new)
    if not (old < new or new < old):
        return False
    return all(line.startswith(_PRINTS) for line in old ^ new)


def _lines_of(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")} - {""}


def _from_top(path: str, top: str) -> str | None:
    path, top = path.replace("\\", "/"), top.replace("\\", "/").rstrip("/")
    if is_scratch(path):
        return None
    if not top:  # the log does not name its folder
        return path
    if path.startswith(top + "/"):
        return path[len(top) + 1 :]
    if path.startswith(_SCRATCH_FOLDERS):
        return None
    return path


def _written(event: AgentEvent, commands: list[Command]) -> list[str]:
    from vibe_hooks.signals.failures.programs import is_interpreter

    paths = []
    writers = []
    before = commands[0]
    for command in commands:
        if command.program == "cd" or _writes_plainly(command, before):
            writers.append(command)
        before = command
    if any(command.program != "cd" for command in writers):
        from vibe_hooks.signals.shell_writes import written_paths

        written = written_paths(writers, event.cwd)
        paths += [path for path in written if "$" not in path]
        edits_in_place = any(command.program in _STREAM_EDITORS for command in writers)
        if edits_in_place and any("$" in path for path in written):
            paths.append(UNNAMED)
    scripts = [command for command in commands if is_interpreter(command.program)]
    if scripts and any(call in event.command for call in _WRITING_CALLS):
        import re

        paths += re.findall(_QUOTED_PATH, event.command) or [UNNAMED]
    for command in commands:
        if _changes_unnamed_files(command, is_script=command in scripts):
            paths.append(UNNAMED)
    return paths


def _writes_plainly(command: Command, before: Command) -> bool:
    """Where any other program's output is sent is a log of it."""
    if command.program == "tee":
        return before is command or before.joint != "|" or before.program in _PRINTERS
    if command.program in _PRINTERS:
        return bool(command.outputs)
    if command.program in _STREAM_EDITORS:
        return len(command.operands) > 1
    return command.program in ("cp", "mv")


def _changes_unnamed_files(command: Command, *, is_script: bool) -> bool:
    name = command.program
    if name == "git":
        return "".join(command.subcommand[:1]) in _GIT_CHANGES
    if name == "patch":
        return True
    if is_script:
        name = "".join(command.words[1:2]).rpartition("/")[2]
    if "." not in name or "test" in name or " " in name:
        return False
    return any(word in name for word in _EDITING_SCRIPTS)
