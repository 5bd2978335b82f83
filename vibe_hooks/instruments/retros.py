"""What build retrospectives say about the threshold of a spec-quality gate."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.markdown import unfenced
from vibe_hooks.inputs.record import column_key
from vibe_hooks.inputs.structured import front_matter
from vibe_hooks.text import shortened

SCORING_FILE = "shared/spec-quality-scoring.md"
DEFAULT_THRESHOLD = 4
DIMENSIONS = 6
MATCHED, OPTIMISTIC, PESSIMISTIC = "matched", "too-optimistic", "too-pessimistic"
INSUFFICIENT = "insufficient-data"
_WRONG_CALL = "should-have-refined"
_NO_VALUE = ("", "na", "none", "null")
_TITLE = re.compile(r"\s*+(?:(?!```).*+\n){0,8}?(?=---)")  # above the front matter
_BUILD_LINE = re.compile(r"^[^\w\n]*+profile[^\w\n]++build\b", re.I | re.M)
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class BuildRetro:
    """What a build's retrospective records; None where it does not."""

    path: str
    score: str | None
    score_accuracy: str | None
    gate_bypassed: bool | None
    bypass_verdict: str | None


@dataclass(frozen=True)
class Bypasses:
    """How often the gate was bypassed, how that went, and the advice that follows."""

    recorded: int
    bypassed: int
    judged: int
    wrong: int
    rate: float
    wrong_rate: float | None
    recommendation: str


@dataclass(frozen=True)
class Summary:
    """What the retrospectives say, and the advice that follows."""

    samples: int  # build retrospectives
    scored: int  # those that say how accurate the score was
    min_samples: int
    recommendation: str
    threshold: int
    suggested_threshold: int
    score_accuracy: Mapping[str, int]
    bypasses: Bypasses | None


def parse_build_retro(text: str, name: str) -> BuildRetro | None:
    """None for any profile but `build`."""
    fields = _FrontMatter(text, name)
    if column_key(str(fields.get("profile"))) != "build":
        return None
    accuracies = {word: word for word in (MATCHED, OPTIMISTIC, PESSIMISTIC)}
    truths = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}
    verdict = fields.choice("bypass-verdict", {"correct": "correct", _WRONG_CALL: _WRONG_CALL})
    bypassed = fields.choice("gate-bypassed", truths)
    scores = map(fields.get, ("spec-quality-score", "spec-score", "score"))
    return BuildRetro(
        name,
        next((str(score) for score in scores if score is not None), None),
        fields.choice("score-accuracy", {**accuracies, "not-scored": None}),
        bypassed,
        verdict if bypassed else None,
    )


def build_line(text: str) -> int | None:
    """The first line that opens with `profile: build`, in the front matter or not."""
    found = _BUILD_LINE.search(text)
    if not found:
        return None
    return text.count("\n", 0, found.start()) + 1


class _FrontMatter:
    """The front matter, with keys and words in any case and with any separator."""

    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        self._fields = self._read().items()

    def _read(self) -> dict[str, Any]:
        """Flaws count only in a file that calls itself a build, which must not vanish unseen."""
        text = unfenced(self._text.replace("\xa0", " "), ("", "markdown", "md", "yaml"))
        above = _TITLE.match(text)
        if not above:
            return {}
        claim = build_line(text)
        try:
            fields, _ = front_matter("\n" * above[0].count("\n") + text[above.end() :], self._name)
        except InputError:
            if claim:
                raise
            return {}
        if claim and not above[0].strip() and not re.search(r"\n(---|\.\.\.)", text.lstrip()):
            problem = "the front matter is never closed"
            raise InputError(self._name, claim, problem, "End it with a line of ---.")
        return fields

    def get(self, key: str) -> Any:
        values = [value for name, value in self._fields if column_key(name) == column_key(key)]
        if len(values) > 1:
            raise InputError(self._name, self._line(key), f"{key} stands twice", "Keep one.")
        if not values:
            return None
        return values[0]

    def choice(self, key: str, meanings: Mapping[str, _Value]) -> _Value | None:
        value = self.get(key)
        word = column_key(str(value))
        for known, meaning in meanings.items():
            if word == column_key(known):
                return meaning
        if word in _NO_VALUE:
            return None
        problem = f"{key} is {shortened(str(value), 40)!r}"
        raise InputError(self._name, self._line(key), problem, f"Use {', '.join(meanings)}.")

    def _line(self, key: str) -> int | None:
        names = (column_key(line.partition(":")[0]) for line in self._text.split("\n"))
        return next((at for at, name in enumerate(names, 1) if name == column_key(key)), None)


def stated_threshold(scoring: str) -> int:
    """The `Default threshold: N` of the scoring file's text."""
    found = re.search(r"default threshold[ *_:`]{1,9}([0-6])\b", scoring, re.IGNORECASE)
    if found:
        return int(found[1])
    return DEFAULT_THRESHOLD


def summarise(retros: Sequence[BuildRetro], min_samples: int, threshold: int) -> Summary:
    counts = Counter(retro.score_accuracy for retro in retros if retro.score_accuracy)
    scored = counts.total()
    lean = counts[OPTIMISTIC] - counts[PESSIMISTIC]
    recommendation, step = "no-change", 0
    if scored < min_samples:
        recommendation = INSUFFICIENT
    elif lean and 2 * max(counts[OPTIMISTIC], counts[PESSIMISTIC]) >= scored:
        if lean > 0:
            recommendation, step = ("raise", 1)
        else:
            recommendation, step = ("lower", -1)
    return Summary(
        samples=len(retros),
        scored=scored,
        min_samples=min_samples,
        recommendation=recommendation,
        threshold=threshold,
        suggested_threshold=min(max(threshold + step, 0), DIMENSIONS),
        score_accuracy={
            word.replace("-", "_"): counts[word] for word in (MATCHED, OPTIMISTIC, PESSIMISTIC)
        },
        bypasses=_bypasses(retros, min_samples),
    )


def _bypasses(retros: Sequence[BuildRetro], min_samples: int) -> Bypasses | None:
    recorded = [retro.gate_bypassed for retro in retros if retro.gate_bypassed is not None]
    if not recorded:
        return None
    verdicts = [retro.bypass_verdict for retro in retros if retro.bypass_verdict]
    wrong, rate = verdicts.count(_WRONG_CALL), sum(recorded) / len(recorded)
    wrong_rate = None
    if verdicts:
        wrong_rate = wrong / len(verdicts)
    recommendation = "no-change"
    if len(recorded) < min_samples:
        recommendation = INSUFFICIENT
    elif rate > 0.3 and wrong_rate is not None and not 0.3 <= wrong_rate <= 0.5:
        if wrong_rate > 0.5:
            recommendation = "add-friction"
        else:
            recommendation = "well-calibrated"
    counts = len(recorded), sum(recorded), len(verdicts), wrong
    return Bypasses(*counts, rate, wrong_rate, recommendation)
