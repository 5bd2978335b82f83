"""Regular expressions that are compiled at their first use.

The ledger's readers have some seventy. A commit needs half, and would wait for all of them.
"""

import re
from typing import Any, cast


class _LazyPattern:
    """Stands in for a compiled pattern."""

    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        method = getattr(re.compile(*self._arguments), name)
        setattr(self, name, method)
        return method


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _LazyPattern(source, flags))
