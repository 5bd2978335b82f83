import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import learning
from benchmarks.paced_work import PacedWork
from benchmarks.simulated_users import FITS, USERS, WORLDS
from tests.levels.made_up import EVERY_TASK, PLAIN, sample, shifted
from vibe_hooks.levels.advice import capped, caps, forecast, recommend
from vibe_hooks.levels.formula import LEVELS, Answers, first_advice, formula_level
from vibe_hooks.levels.model import learn
from vibe_hooks.levels.samples import METRICS


def advice_on_every_task(samples, metrics=None):
    rows = learn(samples).probabilities(EVERY_TASK, [metrics or {}] * len(EVERY_TASK))
    held = map(capped, rows, caps(EVERY_TASK, rows))
    return dict(zip(EVERY_TASK, map(forecast, held), strict=True))


def all_scoring(score):
    tasks = random.Random(0).sample(EVERY_TASK, 100)
    return [sample(n, task, formula_level(task), score) for n, task in enumerate(tasks)]


@pytest.mark.parametrize("metrics", [None, dict.fromkeys(METRICS, 0.0)])
def test_session_zero_gives_the_formula_on_all_1024_tasks(metrics):
    levels = [advice.level for advice in advice_on_every_task([], metrics).values()]
    assert levels == [max(0, min(2 if -2 in task[:2] else 5, 3 + sum(task))) for task in EVERY_TASK]


def test_smooth_sessions_add_one_level_at_most_and_none_on_risky_tasks():
    for task, advice in advice_on_every_task(all_scoring(0.97)).items():
        highest = min(2, formula_level(task)) if -2 in task[:2] else min(5, formula_level(task) + 1)
        assert advice.level == advice.interval[1] == highest
        assert not any(advice.probabilities[highest + 1 :])


def test_rough_sessions_lower_the_advice_freely():
    assert recommend(Answers(1, 1, 0, 0, 0), all_scoring(0.1)).level == 0


def contrary(seed):
    """Sessions that follow any rule at all, backwards ones included, from any source."""
    rng = random.Random(seed)
    weights, base = [rng.uniform(-0.3, 0.2) for _ in range(5)], rng.uniform(0, 1)
    noise, samples = rng.choice([0.01, 0.1, 0.5]), []
    for number, task in enumerate(rng.choices(EVERY_TASK, k=rng.choice([1, 4, 10, 40, 90]))):
        smoothness = min(max(rng.gauss(base + np.dot(weights, task), noise), 0), 1)
        source = rng.choice([{}, {}, {"developer": "a1"}, {"elsewhere": True}]) if seed % 2 else {}
        before = {name: rng.random() for name in METRICS}
        samples.append(sample(number, task, rng.randrange(6), smoothness, before=before, **source))
    return samples


STATES = [[], shifted(5, 2), shifted(60, -1), all_scoring(1.0), *map(contrary, range(30))]


@pytest.mark.parametrize("samples", STATES, ids=range(len(STATES)))
def test_whatever_was_learned_no_advice_is_absurd(samples):
    metrics = dict.fromkeys(METRICS, len(samples) % 3 / 2)
    advice = advice_on_every_task(samples, metrics)
    for task, (level, confidence, shares, (low, high)) in advice.items():
        formula = formula_level(task)
        assert level <= high <= (min(formula, 2) if -2 in task[:2] else formula + 1)
        for name, answer in task._asdict().items():
            assert advice[task._replace(**{name: min(answer + 1, 1)})].level >= level
        assert abs(sum(shares) - 1) < 1e-9
        assert min(shares) >= 0
        assert confidence == shares[level] == max(shares)
        assert low <= level
        assert sum(shares[low : high + 1]) >= 0.95
        assert (low == high) == (confidence >= 0.95)
    task = random.Random(len(samples)).choice(EVERY_TASK)
    asked = recommend(task, samples, metrics)
    assert (asked.level, asked.interval) == (advice[task].level, advice[task].interval)
    assert min(asked.weights[:5]) >= 0


def test_other_repositories_are_a_prior_that_this_one_overrules():
    others = shifted(60, -2, elsewhere=True)
    newcomer = recommend(PLAIN, others)
    assert (newcomer.level, newcomer.sessions_elsewhere, newcomer.team_sessions) == (1, 60, 0)
    assert recommend(PLAIN, others + shifted(10, 0, start=60)).level == 3


def test_one_fluke_does_not_move_the_advice():
    flukes = [sample(5, Answers(1, 1, 0, 0, 0), 5, 0.05)]
    for task, advice in advice_on_every_task(shifted(5, 0) + flukes).items():
        assert advice.level == first_advice(task)


def test_a_metric_that_matters_is_learned_and_named_and_harmless_when_missing():
    churn = [(0.3, 1), (0.6, 2), (0.9, 3)] * 30
    samples = [
        sample(n, score=LEVELS[level].centre, before={"file_churn": value})
        for n, (value, level) in enumerate(churn)
    ]
    low, high = (recommend(PLAIN, samples, {"file_churn": value}) for value in (0.3, 0.9))
    assert (low.level, high.level) == (1, 3)
    assert min(low.effects, key=lambda effect: effect.learned).feature == "file_churn"
    usual = recommend(PLAIN, samples, {"file_churn": 0.6})
    for unknown in ({}, dict.fromkeys(METRICS), dict.fromkeys(METRICS, float("nan"))):
        assert recommend(PLAIN, samples, unknown).probabilities == pytest.approx(
            usual.probabilities
        )


def test_a_sessions_own_metrics_are_no_features():
    samples = shifted(30, -1)
    leaky = [replace(each, metrics={"file_churn": each.smoothness}) for each in samples]
    assert recommend(PLAIN, leaky) == recommend(PLAIN, samples)


def test_the_team_is_a_prior_that_own_sessions_overrule():
    team = shifted(600, -2, developer="a1")
    newcomer = recommend(PLAIN, team)
    assert (newcomer.level, newcomer.sessions_used, newcomer.team_sessions) == (1, 600, 600)
    assert recommend(PLAIN, team + shifted(1, -2, start=600)).level == 1
    assert recommend(PLAIN, team + shifted(8, 0, start=600)).level == 3


def test_the_advice_follows_a_user_who_changes():
    assert recommend(PLAIN, shifted(100, 0) + shifted(12, -1, start=100, seed=1)).level == 2


def test_the_formula_arm_and_sessions_without_answers_teach_nothing():
    assert recommend(PLAIN, shifted(30, -2), arm="formula").level == 3
    assert recommend(PLAIN, [sample(n, None, score=0.1) for n in range(30)]) == recommend(PLAIN)


def test_a_small_simulation_meets_the_targets():
    work = PacedWork(20)

    def figures(kind):
        randoms = map(np.random.default_rng, range(4))
        world = WORLDS["noisy sessions"]
        rows = [learning.simulate(world, USERS[kind](r), work, r) for r in randoms]
        return learning.mean_of(rows)

    differs, fits = figures("one question dominates"), figures(FITS)
    assert learning.closed(differs, 30) >= 0.5
    assert learning.closed(differs, 100) >= 0.75
    assert differs["formula"] < differs["step"] < differs["refit 100"]
    assert fits["formula"] - fits["refit 30"] <= 0.05
    assert learning.coverage(differs) >= 0.9


def test_what_lies_above_the_cap_is_told_apart():
    advice = recommend(Answers(-2, 0, 0, 0, 0), all_scoring(0.97))
    assert (advice.level, advice.interval, advice.uncapped.level) == (1, (1, 1), 5)
