"""Follows each stumble through the next few commands, to see what worked in its place.

Pure. What it keeps between commands holds names and checksums, and never a value.
"""

from __future__ import annotations

from zlib import crc32

from vibe_hooks.learnings.stumbles import names, reading
from vibe_hooks.learnings.stumbles.reading import Stumble

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TypedDict

    from vibe_hooks.signals.events import AgentEvent
    from vibe_hooks.signals.shell import Command

    class Unsolved(TypedDict):
        """A stumble for which nothing has worked yet."""

        stumble: tuple[str, str, str]  # its kind, command and name
        subagent: str
        commands_left: int
        options: list[str]
        operands: int  # their checksum; 0 if there were none
        words: list[int]  # the checksums of those that zsh may have taken for patterns


QUOTES = "quotes"  # the remedy for a pattern

_COMMANDS_FOLLOWED = 4
_MAX_UNSOLVED = 8


class StumbleWatch:
    """One session's stumbles. `unsolved` is plain, so that a hook can keep it."""

    def __init__(self, unsolved: Sequence[Unsolved] = ()) -> None:
        self.unsolved = list(unsolved)

    def see(self, event: AgentEvent, commands: Sequence[Command]) -> list[tuple[Stumble, str]]:
        """The stumbles that this command met, with no remedy, or those that it was a remedy for."""
        met = reading.stumbles_in(event, commands)
        found = [(stumble, "") for stumble, _ in met]
        could_be_remedy = not met and event.exit_status not in (126, 127)
        still_unsolved = []
        for earlier in self.unsolved:
            if earlier["subagent"] != event.subagent:
                still_unsolved.append(earlier)
            elif could_be_remedy and (remedy := _remedy(earlier, event, commands)):
                found.append((Stumble(*earlier["stumble"]), remedy))
            elif earlier["commands_left"] > 1:
                still_unsolved.append({**earlier, "commands_left": earlier["commands_left"] - 1})
        still_unsolved += [_unsolved(stumble, command, event) for stumble, command in met]
        self.unsolved = still_unsolved[-_MAX_UNSOLVED:]
        return found


def _checksum(words: Sequence[str]) -> int:
    return crc32("\0".join(words).encode(errors="replace"))


def _unsolved(stumble: Stumble, command: Command, event: AgentEvent) -> Unsolved:
    patterns = [word for word in command.typed if not set(word).isdisjoint("*?[")]
    return {
        "stumble": (stumble.kind, stumble.command, stumble.name),
        "subagent": event.subagent,
        "commands_left": _COMMANDS_FOLLOWED,
        "options": names.options_of(command),
        "operands": _checksum(command.operands),
        "words": [_checksum([word]) for word in patterns[:20]],
    }


def _remedy(earlier: Unsolved, event: AgentEvent, commands: Sequence[Command]) -> str:
    """Empty unless one of these commands plainly does what the one that stumbled was meant to."""
    stumble = Stumble(*earlier["stumble"])
    for command in commands:
        remedy = ""
        if stumble.kind in (reading.PROGRAM, reading.SUBCOMMAND):
            remedy = _other_start(stumble, command)
        elif event.exit_status:
            return ""  # a failing test shows that its program is there, but no more than that
        elif stumble.kind == reading.MODULE and stumble.name in event.command:
            remedy = _other_interpreter(stumble, command)
        elif stumble.kind == reading.OPTION:
            remedy = _other_option(stumble, earlier, command)
        elif stumble.kind == reading.PATTERN and _has_a_pattern_of(earlier, stumble, command):
            remedy = QUOTES
        if remedy:
            return remedy
    return ""


def _other_start(stumble: Stumble, command: Command) -> str:
    """`python3` or `uv run python` for `python`, `gtimeout` for `timeout`, `bun` for `rtk bun`."""
    failed = stumble.key.strip()
    for name, start in names.starts_of(command).items():
        is_twin = name.rstrip("0123456789.") == stumble.name or name == f"g{stumble.name}"
        if (name == stumble.name or is_twin) and start != failed:
            return start
    return ""


def _other_interpreter(stumble: Stumble, command: Command) -> str:
    family = stumble.command.rstrip("0123456789.")
    for name, start in names.starts_of(command).items():
        if name.rstrip("0123456789.") == family and start != stumble.command:
            return start
    return ""


def _other_option(stumble: Stumble, earlier: Unsolved, command: Command) -> str:
    """The one option by which the same command, on the same things, now differs."""
    options = names.options_of(command)
    if stumble.command not in names.labels_of(command) or stumble.name in options:
        return ""
    new = [option for option in options if option not in earlier["options"]]
    if len(new) != 1 or _checksum(command.operands) != earlier["operands"]:
        return ""
    if new[0] in ("--help", "-h") or (not new[0].startswith("--") and len(new[0]) > 4):
        return ""  # a long cluster may be a letter and its value
    return new[0]


def _has_a_pattern_of(earlier: Unsolved, stumble: Stumble, command: Command) -> bool:
    """The same word got past zsh, so now it was quoted."""
    return any(
        stumble.name in word and _checksum([word]) in earlier["words"] for word in command.typed
    )
