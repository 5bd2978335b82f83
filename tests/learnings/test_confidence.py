import pytest

from vibe_hooks.clock import DAY, MINUTE
from vibe_hooks.learnings.model import Occurrence, Topic, synthesise

TOPIC = Topic("spiral", "a.py", "implement", "Spirals recur in a.py", ("Step back.",))


@pytest.mark.parametrize(
    ("days", "weeks_since", "step", "confidence", "archived"),
    [
        ("x", 0, "observation", 0.3, False),
        ("xx", 5, "observation", 0.2, False),
        ("xx", 6, "observation", 0.18, True),
        ("xxx", 0, "pattern", 0.5, False),
        ("xxxx", 1, "pattern", 0.48, False),
        ("xxxF", 0, "instinct", 0.7, False),
        ("xxxxx", 0, "instinct", 0.7, False),
        ("..xxxxxxxx", 0, "strong-instinct", 0.9, False),
        ("xxxx.xxxx", 0, "instinct", 0.7, False),
        ("xxx......", 0, "pattern", 0.2, False),
        ("xxx.......", 0, "pattern", 0.13, True),
    ],
)
def test_steps_decay_and_archive(days, weeks_since, step, confidence, archived):
    """A letter a day: x the fault, F the fault with its fix, and . a chance without it."""
    evidence = [
        Occurrence(TOPIC, day * DAY, against=mark == ".", remedy="fix" if mark == "F" else None)
        for day, mark in enumerate(days)
    ]
    [learning] = synthesise(evidence, (len(days) - 1 + 7 * weeks_since) * DAY)
    assert (learning.step, learning.confidence, learning.archived) == (step, confidence, archived)


def test_sightings_in_one_stretch_of_work_are_one_occasion():
    evidence = [Occurrence(TOPIC, minute * MINUTE) for minute in (0, 100, 200, 400)]
    assert synthesise(evidence, DAY)[0].occasions == 2
