"""The data-quality gates, the confounder harness and numbers in prose."""

import math
import random
import statistics

import pytest
from scipy.stats.contingency import association

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.research.checks import failed, passes
from vibe_hooks.research.data.prose import read_prose
from vibe_hooks.research.data.quality import check_data
from vibe_hooks.research.data.stated_effects import read_effects
from vibe_hooks.research.data.summary import gate_of, summarize
from vibe_hooks.research.data.sync import mismatches, numbers_in
from vibe_hooks.research.data.verdict import Effect, judge
from vibe_hooks.research.schemas.domain import DomainConfig

AGE = {"name": "age", "variance": 2.0, "missing_frac": 0.5, "label_correlation": -0.95}
SOUND = {
    "DQ1": {"features": [AGE], "n_samples": 80, "expected_n_samples": 80},
    "DQ2": {
        "model_metric": 0.6,
        "baseline_metric": 0.5,
        "train_metric": 0.89,
        "fold_metrics": [0.58, 0.62],
        "feature_importances": [{"name": "age", "importance": 0.5}],
    },
    "DQ3": {"metric_value": 0.999, "sample_size": 30, "seed_results": [0.9, 0.91]},
    "DQ4": {
        "reported_numbers": {"auc": 0.801},
        "source_numbers": {"AUC": "0.8"},
        "sample_size_reported": True,
        "alternative_explanations": ["age"],
    },
}


def check(gate, summary):
    return check_data(gate, summary, "summary.json", DomainConfig())


@pytest.mark.parametrize("gate", SOUND)
def test_a_summary_at_the_limits_passes_and_an_empty_one_fails(gate):
    assert passes(check(gate, SOUND[gate]))
    for empty in ({}, [], None, {"features": []}, {"features": [{"name": "age"}]}):
        assert not passes(check(gate, empty))


@pytest.mark.parametrize(
    ("gate", "change", "fault"),
    [
        ("DQ1", {"features": [AGE | {"variance": 0}]}, "zero_variance"),
        ("DQ1", {"features": [AGE | {"variance": math.nan}]}, "zero_variance"),
        ("DQ1", {"features": {"age": AGE | {"missing_frac": "51%"}}}, "high_missing"),
        ("DQ1", {"features": [AGE | {"label_correlation": -0.96}]}, "label_leakage"),
        ("DQ1", {"n_samples": 0, "expected_n_samples": None}, "has_data"),
        ("DQ1", {"expected_n_features": 2}, "count_match"),
        ("DQ1", {"cross_checks": [{"field": "rows", "match": "false"}]}, "cross_check"),
        ("DQ2", {"baseline_metric": 0.6}, "beats_baseline"),
        ("DQ2", {"baseline_metric": None}, "beats_baseline"),
        ("DQ2", {"metric_name": "RMSE"}, "beats_baseline"),
        ("DQ2", {"feature_importances": {"age": 51, "dose": 49}}, "no_dominance"),
        ("DQ2", {"fold_metrics": [-0.1, -0.9]}, "fold_stability"),
        ("DQ2", {"fold_metrics": [0.6, math.nan]}, "fold_stability"),
        ("DQ2", {"fold_metrics": [0.6]}, "fold_stability"),
        ("DQ2", {"train_metric": 0.9}, "no_leakage"),
        ("DQ3", {"plausible_max": 0.95}, "plausible_range"),
        ("DQ3", {"metric_value": 0.9995}, "not_perfect"),
        ("DQ3", {"sample_size": 29}, "adequate_sample"),
        ("DQ3", {"seed_results": [0.9, None]}, "reproducible"),
        ("DQ4", {"reported_numbers": {"auc": 0.802}}, "numbers_match"),
        ("DQ4", {"reported_numbers": {"f1": 0.8}}, "numbers_match"),
        ("DQ4", {"sample_size_reported": "no"}, "sample_size"),
        ("DQ4", {"alternative_explanations": ["none"]}, "alternatives"),
        ("DQ4", {"terminology_issues": ["F6 is F7"]}, "terminology"),
    ],
)
def test_each_check_can_fail(gate, change, fault):
    assert [each.name for each in failed(check(gate, SOUND[gate] | change))] == [fault]


def summary_of(text):
    table = parse_table(text, "data.csv")
    return gate_of(table), summarize(table, gate_of(table), None, ())


def test_association_agrees_with_the_libraries():
    sites, labels = "aaaabbbbcccc", "xxxyyyyzzzzx"
    doses = [1, 2, 2, 4, 5, 4, 6, 8, 9, 7, 9, 3]
    rows = "".join(f"{s},{d} mg,{y}\n" for s, d, y in zip(sites, doses, labels, strict=True))
    site, dose = summary_of("site,dose,label\n" + rows)[1]["features"]
    assert site["label_correlation"] == pytest.approx(
        association([[3, 1, 0], [0, 3, 1], [1, 0, 3]])
    )
    means = {
        y: statistics.mean(d for d, z in zip(doses, labels, strict=True) if z == y) for y in "xyz"
    }
    eta = statistics.correlation(doses, [means[label] for label in labels])
    assert dose["label_correlation"] == pytest.approx(eta)


@pytest.mark.parametrize(
    ("text", "gate", "faults"),
    [
        ("x,label\n1,yes\n5,no\n4,yes\n", "DQ1", []),
        ("x,label\n0.1,yes\n0.1,no\n0.1,yes\n", "DQ1", ["zero_variance"]),
        ("x,label\n1,yes\n2,yes\n3,yes\n", "DQ1", ["zero_variance"]),
        ("x,label\n1,yes\n0,no\n1,yes\n", "DQ1", ["label_leakage"]),
        ("x,z\n1,1\n2,2\nNA,3\n,4\n#N/A,5\n", "DQ1", ["high_missing"]),
        ("x,drug\n1,none\n2,none\n3,aspirin\n", "DQ1", []),
        ("x,label\n", "DQ1", ["has_data"]),
        ("name,variance\nage,0\ndose,2\n", "DQ1", ["zero_variance"]),
        ("test_metric,baseline_metric\n0.4,0.5\n0.5,0.5\n", "DQ2", ["beats_baseline"]),
        ("seed,metric_value,n\n1,0.9,20\n2,0.8,40\n", "DQ3", ["adequate_sample"]),
        ("name,reported,source,n,alternative\nauc,0.9,0.8,40,age\n", "DQ4", ["numbers_match"]),
    ],
)
def test_tables(text, gate, faults):
    found, summary = summary_of(text)
    assert (found, [each.name for each in failed(check(found, summary))]) == (gate, faults)


def test_a_first_row_of_data_is_no_header():
    with pytest.raises(InputError, match="no header"):
        summary_of("1.5,2\n2.5,3\n")


def test_one_slip_does_not_turn_numbers_into_text():
    with pytest.raises(InputError, match=r"data\.csv:4: in column x, '3o'"):
        summary_of("x,z\n1,1\n2,2\n3o,3\n")


@pytest.mark.parametrize(
    ("values", "is_ratio", "verdict"),
    [
        ((0.3, 0.2, 0.15), False, "ROBUST"),
        ((-0.3, -0.5, -0.2), False, "ROBUST"),
        ((0.3, 0.149, 0.3), False, "CONFOUNDED"),
        ((0.3, 0.3, 0), False, "CONFOUNDED"),
        ((0.3, -0.01, 0.3), False, "ARTIFACT"),
        ((2.3, 1.9, 1.4), True, "CONFOUNDED"),
        ((1.2, 1.1, 0.9), True, "ARTIFACT"),
        ((0.5, 0.6, 0.7), True, "ROBUST"),
    ],
)
def test_verdicts(values, is_ratio, verdict):
    assert judge([Effect(value, is_ratio) for value in values]).verdict == verdict


@pytest.mark.parametrize("values", [(0, 1, 1), (1, math.nan, 1), (1e-320, 1e300, 1)])
def test_effects_that_allow_no_verdict(values):
    with pytest.raises(ValueError, match="effect"):
        judge([Effect(value) for value in values])


@pytest.mark.parametrize(
    "text",
    [
        '{"confounder_harness": {"level1_raw": {"effect_size": 0.4}, "level2_conditioned": 0.3,'
        ' "level3_matched": {"effect_size": 0.1, "sign": "negative"}}}',
        "- Raw: n=80, +0.4 (p < 0.01)\n- Conditioned: 0,3\n- Matched: 0.1, negative",
        "## Raw\n- Effect: 0.4\n## Conditioned\n- Effect: 0.3\n## Matched\n- Effect: \u22120.1",
        "| Claim | Raw | Conditioned | Matched |\n|-|-|-|-|\n| C-001 | 0.4 | 0.3 | -0.1 |",
        "| Level | Effect |\n|-|-|\n| Raw | 0.4 |\n| Conditioned | 0.3 |\n| Matched | -0.1 |",
    ],
)
def test_forms_of_harness(text):
    assert [effect.value for effect in read_effects(text, "harness")] == [0.4, 0.3, -0.1]


@pytest.mark.parametrize(
    ("prose", "numbers"),
    [
        ("On 2025-01-03 at 10:30, C-001 passed DQ1 with 0.84.", ["0.84"]),
        ("# Run 7\n1. See Figure 2 and run_3.csv (v1.2.3; Doe et al., 2019) [4]", []),
        ("As Doe et al. (2019) found, it is 0.5", ["0.5"]),
        ("| IL6 | 0.81\u20130.89 | \u22120.12 |", ["0.81", "0.89", "-0.12"]),
        ("fold 2 gave 0.8, the worst fold 0.7", ["0.8", "0.7"]),
        ("a 2.5-fold rise in 5-fold CV, in 2000 patients", ["2.5", "2000"]),
        ("95% CI [1,2,3], 12ms, 91.2 %, n = 1,234", ["1", "2", "3", "12", "91.2 %", "1,234"]),
        ("```\n7\n```\n<!-- 8 --> https://example.com/9 10.1000/xyz5", []),
    ],
)
def test_which_numbers_are_results(prose, numbers):
    assert [figure.text for figure in read_prose(prose, "f.md").figures] == numbers


@pytest.mark.parametrize(
    ("prose", "rounded", "fits"),
    [
        ("0.848", False, True),
        ("0.849", False, False),
        ("-0.847", False, False),
        ("84.7% and 0,847 of 1,234", False, True),
        ("0.85", False, False),
        ("0.85, or 85%", True, True),
        ("0.84", True, False),
        ("p = 3.1 \u00d7 10\u207b\u2075", False, True),
        ("p = 4e-8", False, False),
        ("p < 0.05", False, True),
        ("p < 1e-9", False, False),
        ("1", False, False),
    ],
)
def test_matching(prose, rounded, fits):
    source = numbers_in({"fit": {"auc": [0.847], "p_value": 3.12e-5}, "n": "1234", "ok": True})
    figures = read_prose(prose, "f.md").figures
    assert (not list(mismatches(figures, source, 0.001, rounded))) == fits


def test_a_large_table_bears_out_few_random_numbers():
    chance = random.Random(1)
    source = [("x", chance.gauss(50, 10)) for _ in range(2000)]
    prose = ", ".join(f"{chance.uniform(20, 80):.2f}" for _ in range(300))
    assert len(list(mismatches(read_prose(prose, "f.md").figures, source, 0.001, True))) > 285
