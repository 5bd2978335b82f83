"""What a test runner, a compiler or a linter says has failed."""

from __future__ import annotations

import re

_FAILURE = r"(?m)^(?:FAILED|--- FAIL:|FAIL) +(\S+)|^(error(?:\[E\d+\])?: .*)"


def failures_in(output: str) -> list[str]:
    """The names of failing tests, or else error lines."""
    return ["".join(groups) for groups in re.findall(_FAILURE, output[-20_000:])]
