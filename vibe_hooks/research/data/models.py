"""Two ways in which a model's score misleads: it is under its baseline, or the test set leaked."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from vibe_hooks.inputs.record import column_key
from vibe_hooks.inputs.table import Row, Table
from vibe_hooks.research.files.tree import lower_is_better
from vibe_hooks.research.schemas.domain import DomainConfig

_SCORES = set(
    "acc accuracy auc auroc auprc f1 r2 precision recall mcc kappa bleu rouge ndcg dice iou "
    "loss mse rmse mae mape logloss brier perplexity wer".split()
)
_OF_THE_MODEL = {"model", "test", "val", "valid", "validation", "eval", "metrics", "mean", "score"}
_OF_A_BASELINE = {"baseline", "baselines", "chance", "majority", "dummy"}
_IDS = ("", "id", "index", "row", "split", "set", "subset", "partition")


class ModelScore(NamedTuple):
    """A model's figure, by its key in a run's metrics."""

    key: str
    value: float


def _words(key: str) -> set[str]:
    return set(re.findall(r"[a-z]+\d*", re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower()))


def model_scores(metrics: Iterable[tuple[str, float]], config: DomainConfig) -> list[ModelScore]:
    """The figures that say how well a model does on held-out data."""
    names = _SCORES.union(config.minimised, config.maximised, ["metric"])
    return [
        ModelScore(key, value)
        for key, value in metrics
        if (_words(key) & names or key.lower() in names)
        and not _words(key) & {*_OF_A_BASELINE, "train", "training"}
    ]


def under_baseline(
    metrics: list[tuple[str, float]], config: DomainConfig
) -> Iterator[tuple[ModelScore, ModelScore]]:
    """Each score that is worse than its baseline, with that baseline.

    `baseline_auc` belongs to `test_auc`. A bare `baseline` belongs to the first score.
    """
    scores = model_scores(metrics, config)
    for key, value in metrics:
        if not _words(key) & _OF_A_BASELINE:
            continue
        named = _words(key) - _OF_A_BASELINE - _OF_THE_MODEL
        compared = [score for score in scores if _words(score.key) - _OF_THE_MODEL == named]
        if not named:
            compared = sorted(scores, key=lambda score: "loss" in score.key)[:1]
        for score in compared:
            is_worse = score.value < value
            if lower_is_better(score.key, config):
                is_worse = score.value > value
            if is_worse:
                yield score, ModelScore(key, value)


def leaked_rows(train: Table, test: Table) -> list[Row]:
    """The test rows that stand in the training table too, if they are more than chance gives.

    Ids are not compared, as a copy may have got a new one. Where rows have few possible values
    they also repeat within the training table, and that tells how many are to be expected.
    """
    shared = [name for name in test.header.cells if train.find(name) is not None]
    columns = [name for name in shared if column_key(name) not in _IDS]
    if len(columns) < 2 or not train.rows:
        return []
    seen = _contents(train, columns)
    distinct = set(seen)
    rows = zip(test.rows, _contents(test, columns), strict=True)
    leaked = [row for row, content in rows if content in distinct]
    repeats = len(seen) - len(distinct)
    expected = len(test.rows) * min(1, 2 * repeats / len(seen))
    if len(leaked) <= expected + 3 * math.sqrt(expected):
        return []
    return leaked


def _contents(table: Table, columns: list[str]) -> list[tuple[object, ...]]:
    def content(cell: str) -> object:
        with suppress(ValueError):
            return repr(float(cell))  # `1` is `1.0` once pandas has saved it
        return cell.casefold()

    positions = [at for at in map(table.find, columns) if at is not None]
    return [tuple(content(row.cells[at]) for at in positions) for row in table.rows]
