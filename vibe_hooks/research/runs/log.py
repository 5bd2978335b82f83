"""A run's log: what the command prints goes to a private file, and leaves it without secrets."""

import os
from collections.abc import Sequence
from contextlib import suppress

from vibe_hooks.inputs.secrets import redact_output
from vibe_hooks.inputs.text import MEGABYTE


class RunLog:
    """`so_far` names a file that follows the log while the command runs, and outlives a kill."""

    def __init__(self, private: str, argv: Sequence[str], so_far: str | None) -> None:
        self._private = private
        self._argv = argv
        self._so_far = so_far
        self._passed_on = 0

    def pass_on(self) -> None:
        """Add the new lines to `so_far`. A private key is recognised only as a whole."""
        if self._so_far is None:
            return
        with suppress(OSError), open(self._private, "rb") as file:
            file.seek(self._passed_on)
            new = file.read()
            new = new[: new.rfind(b"\n") + 1]
            if new and new.rfind(b"-----BEGIN") <= new.rfind(b"-----END"):
                os.makedirs(os.path.dirname(self._so_far), exist_ok=True)
                with open(self._so_far, "ab") as shown:
                    shown.write(self._redacted(new))
                self._passed_on += len(new)

    def finish(self) -> bytes:
        """The whole log. Both files are deleted."""
        pieces = []
        with open(self._private, "rb") as file:
            while lines := file.readlines(8 * MEGABYTE):
                pieces.append(self._redacted(b"".join(lines)))
        os.unlink(self._private)
        if self._so_far:
            with suppress(OSError):
                os.unlink(self._so_far)
        return b"".join(pieces)

    def _redacted(self, content: bytes) -> bytes:
        text = content.decode(errors="surrogateescape")
        return redact_output(text, self._argv).encode(errors="surrogateescape")
