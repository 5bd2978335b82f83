import os
import random

import pytest

from vibe_hooks.errors import VibeError
from vibe_hooks.levels.experiment import assign_arm
from vibe_hooks.levels.formula import Answers, ceiling, formula_level, label, outcome, parse_answers


@pytest.mark.parametrize(
    "text", ["1,0,-1,-2,1", " +1, 0, -1, -2, +1 ", "1 0 -1 -2 1", "[1;0;\u22121;-2;1]"]
)
def test_answers_in_any_natural_spelling(text):
    assert parse_answers(text) == (1, 0, -1, -2, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "five numbers, not 0"),
        ("1,1,1,1,1,1", "five numbers, not 6"),
        ("0,2,0,0,0", "blast radius is 2"),
        ("0,0,0.5,0,0", "verification cost is '0.5'"),
    ],
)
def test_wrong_answers_are_named(text, cause):
    with pytest.raises(VibeError, match=cause):
        parse_answers(text)


def test_fuzz_answers():
    rng = random.Random(1)
    pieces = ["-2", "-1", "0", "1", "+1", "0", "1", "-", "", "\u00b2", "9" * 5000, "nan"]
    for _ in range(500 * int(os.environ.get("FUZZ_FACTOR", 1))):
        try:
            answers = parse_answers(",".join(rng.choices(pieces, k=rng.randint(4, 6))))
        except VibeError:
            continue
        assert set(answers) <= {-2, -1, 0, 1}


@pytest.mark.parametrize(
    ("answers", "level", "highest"),
    [
        ((0, 0, 0, 0, 0), 3, 4),
        ((1, 1, 1, 1, 1), 5, 5),
        ((-1, -1, -2, -2, -2), 0, 1),
        ((-2, 1, 0, 0, 0), 2, 2),
        ((1, -2, 1, 1, 0), 4, 2),
    ],
)
def test_formula_and_ceiling(answers, level, highest):
    assert (formula_level(Answers(*answers)), ceiling(Answers(*answers))) == (level, highest)


@pytest.mark.parametrize(
    ("level", "score", "verdict", "right"),
    [
        (3, 0.65, "correct", 3),
        (3, 0.82, "correct", 3),
        (3, 0.7 + 0.12, "correct", 3),
        (3, 0.64, "too_high", 2),
        (3, 0.35, "too_high", 1),
        (0, 0.35, "correct", 0),
        (1, 0.91, "too_low", 4),
        (5, 0.0, "too_high", 0),
    ],
)
def test_outcome_and_label(level, score, verdict, right):
    assert (outcome(level, score), label(level, score)) == (verdict, right)


def test_arms_are_balanced_shuffled_and_personal():
    arms = [assign_arm("dev@example.com", number) for number in range(128)]
    blocks = {tuple(arms[at : at + 4]) for at in range(0, 128, 4)}
    assert len(blocks) == 6
    assert all(block.count("formula") == block.count("learned") == 2 for block in blocks)
    assert arms != [assign_arm("other@example.com", number) for number in range(128)]
