from collections import Counter

import pytest

from vibe_hooks.clock import DAY
from vibe_hooks.signals.score import band
from vibe_hooks.signals.smoothness import Course, lines_kept, spiral_share
from vibe_hooks.signals.survival import Writing


def test_each_kind_of_trouble_costs_and_they_multiply():
    assert Course().smoothness == Course(0, 1, False).smoothness == 1
    assert Course(spiral_share=0.25).smoothness == pytest.approx(0.7)
    assert Course(lines_kept=0.5).smoothness == pytest.approx(0.7)
    assert Course(left_failing=True).smoothness == pytest.approx(0.6)
    assert Course(1, 0, True).smoothness == pytest.approx(0.4 * 0.4 * 0.6)


@pytest.mark.parametrize("gap", [0, 0.1, 5, 60])
def test_a_spiral_costs_the_same_at_any_even_pace(gap):
    assert spiral_share(3, 12, 2 * gap, 11 * gap + 15) == 0.25


def test_a_slow_spiral_among_quick_commits_counts_by_the_clock():
    assert spiral_share(3, 30, 60, 100) == 0.6


def test_only_lines_that_were_left_and_then_replaced_within_a_day_are_lost():
    lost = Counter({900: 10, 1000: 10, 1001: 20, 1001 + DAY: 40})
    writing = Writing(None, "a.py", "code", 100, lost=lost, moved=Counter({1002: 5}))
    assert lines_kept([writing], 1000) == 0.75
    assert lines_kept([], 1000) is None


def test_a_score_lies_in_the_band_of_the_figure_shown():
    for value in (n / 10_000 for n in range(10_001)):
        assert band(value) == band(float(f"{value:.2f}"))
