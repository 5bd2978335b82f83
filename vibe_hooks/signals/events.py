"""What a coding agent does and what we answer, in no client's terms.

An adapter builds the same events from a hook's payload and from the client's log.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

START = "start"  # a session starts or is resumed
PROMPT = "prompt"  # the user's own words: never a notice that the client puts in their place
INTENT = "intent"  # a tool is about to edit, run or read, and can still be refused
EDIT = "edit"  # an editing tool has changed files
RUN = "run"  # a command has ended, or has been given up on
STOP = "stop"  # the agent has finished its answer
TASK_DONE = "task-done"  # a teammate is about to mark a task as completed
COMPACTING = "compacting"  # the context is about to be summarised
COMPACTED = "compacted"  # the session goes on from that summary
END = "end"  # the session is over, and nothing more reaches the model


class Replacement:
    """A text that a tool puts in the place of another. With `old` None, of the whole file."""

    __slots__ = ("everywhere", "new", "old", "path")

    def __init__(self, path: str, old: str | None, new: str, everywhere: bool = False) -> None:
        self.path = path  # as the tool spells it: absolute, or from the event's `cwd`
        self.old = old
        self.new = new
        self.everywhere = everywhere


class AgentEvent:
    """One step of an agent's session. A field that its kind does not use keeps its default."""

    def __init__(
        self,
        kind: str,
        session: str = "",
        *,
        time: float = 0.0,
        cwd: str = "",
        subagent: str = "",
        role: str = "",
        text: str = "",
        edits: Sequence[Replacement] = (),
        reads: Sequence[str] = (),
        command: str = "",
        powershell: bool = False,
        output: str = "",
        exit_status: int | None = None,
        timed_out: bool = False,
    ) -> None:
        self.kind = kind
        self.session = session
        self.time = time  # seconds since the epoch
        self.cwd = cwd
        self.subagent = subagent  # its id; empty for the main agent
        self.role = role  # the subagent's type
        self.text = text  # of a prompt
        self.edits = edits
        self.reads = reads  # the paths and patterns that a reading tool names
        self.command = command
        self.powershell = powershell
        self.output = output  # stdout and stderr, without the client's own framing
        self.exit_status = exit_status  # None if the client does not say, or it has not ended
        self.timed_out = timed_out
        # What only a live hook needs to know of its client:
        self.client = ""
        self.other_folders: Sequence[str] = ()  # more roots of its workspace, also concerned
        self.git_hooks_are_off = False  # for this command
        self.takes_reply = True  # or a reply must wait for the next command

    @property
    def paths(self) -> list[str]:
        """The files that the edits are in, each once."""
        return list(dict.fromkeys(edit.path for edit in self.edits))


class Reply:
    """Our answer to an event: a text for the model, and whether it refuses the step.

    Only an `INTENT` or a `TASK_DONE` is ever refused. Nothing is ever allowed in so many words,
    which would skip the user's own permission prompt.
    """

    __slots__ = ("notice", "refuses", "text")

    def __init__(self, text: str, *, refuses: bool = False, notice: str = "") -> None:
        self.text = text
        self.notice = notice  # for the person, through the client's own channel
        self.refuses = refuses
