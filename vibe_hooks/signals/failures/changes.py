"""The files that a step changed: by an editing tool, by the shell, or by a script."""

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
_INTERPRETERS = "python py node bun deno tsx ruby perl php rscript julia bash sh".split()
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


def changed_paths(
    event: AgentEvent,
    commands: list[Command],
    top: str,
    exclude: Sequence[str] = (),
    *,
    real: bool = False,
) -> list[str]:
    """From `top` where they lie below it, without scratch files. `real` follows links on disk."""
    paths = [edit.path for edit in event.edits if not _only_prints(edit)]
    resolve = real_path if real else os.path.normpath
    found = [
        _from_top(resolve(os.path.join(event.cwd, path)), top) if path else UNNAMED
        for path in dict.fromkeys(paths + _written(event, commands))
    ]
    kept = [path for path in found if path is not None]
    if kept and exclude:
        from vibe_hooks.signals.files import matcher

        is_excluded = matcher(exclude)
        return [path for path in kept if not is_excluded(path)]
    return kept


def script_of(command: Command) -> str:
    """The name of what an interpreter is given first; empty for any other program."""
    if command.program.rstrip("0123456789.") not in _INTERPRETERS:
        return ""
    return "".join(command.words[1:2]).rpartition("/")[2] or "-"


def _only_prints(edit: Replacement) -> bool:
    """Whether it puts debugging output in or takes it out, which is no try at a fix."""
    if edit.old is None:
        return False
    old, new = (set(map(str.strip, text.split("\n"))) - {""} for text in (edit.old, edit.new))
    return (old < new or new < old) and all(line.startswith(_PRINTS) for line in old ^ new)


def _from_top(path: str, top: str) -> str | None:
    path, top = path.replace("\\", "/"), top.replace("\\", "/").rstrip("/")
    if path.endswith(_SCRATCH_ENDINGS) or any(part in path for part in _SCRATCH_PARTS):
        return None
    if not top:  # the log does not name its folder
        return path
    if path.startswith(top + "/"):
        return path[len(top) + 1 :]
    return None if path.startswith(_SCRATCH_FOLDERS) else path


def _written(event: AgentEvent, commands: list[Command]) -> list[str]:
    paths = []
    pairs = zip(commands, [*commands[:1], *commands], strict=False)
    writers = [
        each for each, before in pairs if each.program == "cd" or _writes_plainly(each, before)
    ]
    if any(command.program != "cd" for command in writers):
        from vibe_hooks.signals.shell_writes import written_paths

        paths += [path for path in written_paths(writers, event.cwd) if "$" not in path]
    if any(map(script_of, commands)) and any(call in event.command for call in _WRITING_CALLS):
        import re

        paths += re.findall(_QUOTED_PATH, event.command) or [UNNAMED]
    if any(map(_changes_unnamed_files, commands)):
        paths.append(UNNAMED)
    return paths


def _writes_plainly(command: Command, before: Command) -> bool:
    """Where any other program's output is sent is a log of it."""
    if command.program == "tee":
        return before is command or before.joint != "|" or before.program in _PRINTERS
    if command.program in _PRINTERS:
        return bool(command.outputs)
    return command.program in ("cp", "mv") or (
        command.program in _STREAM_EDITORS and len(command.operands) > 1
    )


def _changes_unnamed_files(command: Command) -> bool:
    program = command.program
    if program == "git":
        return "".join(command.subcommand[:1]) in _GIT_CHANGES
    program = script_of(command) or program
    is_script = "." in program and "test" not in program and " " not in program
    return program == "patch" or (is_script and any(word in program for word in _EDITING_SCRIPTS))
