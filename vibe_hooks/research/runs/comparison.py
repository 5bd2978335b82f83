"""Compares what a repeat gave with what a run recorded."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

from vibe_hooks.research.data.sync import leaves_of
from vibe_hooks.research.runs.metrics import printed_figures

# Names that can only mean the clock. A `duration` or a `time` may well be what was measured.
_CLOCK = re.compile(
    r"(?:^|\.)(?:(?:total_)?(?:elapsed|(?:run|wall|cpu|fit|train|training)_?time)"
    r"(?:_?(?:time|s|sec|secs|seconds|ms))?|timestamp"
    r"|(?:created|generated|started|finished|completed|ended|run)_at)$",
    re.IGNORECASE,
)
# Where figures carry the time at which they were drawn, and ids that are drawn at random.
_FIGURE_NOISE = re.compile(
    rb"/(?:Creation|Mod)Date ?\([^)]*\)|/ID ?\[[^\]]*\]|%%CreationDate:[^\n]*"
    rb"|<(?:dc:date|xmp:\w+Date)>[^<]*|tIME.{11}|(?:id=\"|#)(?:[pmh]|image)[0-9a-f]{10}\b",
    re.DOTALL,
)


@dataclass
class Repetition:
    """How a repeat went, in sentences. It reproduces if there are no `differences`."""

    differences: list[str] = field(default_factory=list)
    #: What was not compared.
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def compare_values(self, recorded: Any, repeated: Any) -> None:
        before, after = dict(leaves_of(recorded)), dict(leaves_of(repeated))
        for key in before | after:
            self._compare(key, before.get(key, "missing"), after.get(key, "missing"))

    def compare_logs(self, recorded: str, repeated: str, *, is_the_result: bool) -> None:
        """Their figures count. The rest does only if the run has no other result."""
        if sorted(recorded.splitlines()) == sorted(repeated.splitlines()):
            return  # sorted, as the two streams interleave by chance
        before, after = _figures_by_name(recorded), _figures_by_name(repeated)
        for key in before | after:
            old, new = before.get(key, []), after.get(key, [])
            if len(old) != len(new):
                self._compare(key, f"printed {len(old)} times", f"printed {len(new)} times")
            for one, other in zip(old, new, strict=False):
                self._compare(key, one, other)
        if _other_lines(recorded) == _other_lines(repeated):
            return
        if is_the_result:
            self.differences.append("It printed something else.")
        else:
            self.left_out.append("The rest of what it printed, which differs.")

    def _compare(self, key: str, old: object, new: object) -> None:
        if isinstance(old, float) and isinstance(new, float) and math.isclose(old, new):
            return
        if repr(old) == repr(new):
            return
        sentences, sentence = self.differences, f"{key} was {old}, and is now {new}."
        if _CLOCK.search(key):
            sentences, sentence = self.left_out, f"{key}, a timing: it was {old}, and is now {new}."
        if sentence not in sentences:
            sentences.append(sentence)


def is_same_figure(one: bytes, other: bytes) -> bool:
    return _FIGURE_NOISE.sub(b"", one) == _FIGURE_NOISE.sub(b"", other)


def _figures_by_name(log: str) -> dict[str, list[float]]:
    figures: dict[str, list[float]] = {}
    for name, value in printed_figures(log):
        figures.setdefault(name, []).append(float(value))
    return figures


def _other_lines(log: str) -> list[str]:
    return sorted(line for line in log.splitlines() if not printed_figures(line))
