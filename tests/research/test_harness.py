"""The harness on tables. All data here are simulated."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.research.data.estimation import estimate
from vibe_hooks.research.data.harness import judge, parse_effect


def study(seed, n=200, effect=0.0, confounding=1.0):
    chance = np.random.default_rng(seed)
    age, site = chance.normal(size=n), chance.integers(3, size=n)
    shared = confounding * (age + site)
    dose = shared + chance.normal(size=n)
    return pd.DataFrame(
        {
            "age": age,
            "site": np.array(["north", "south", "west"])[site],
            "sex": chance.choice(["f", "m"], n),
            "dose": dose,
            "arm": np.where(dose > np.median(dose), "treated", "control"),
            "pain": effect * dose + shared + chance.normal(size=n) * (1 + site),
        }
    )


def harness(frame, exposure, *adjust, outcome="pain"):
    return estimate(parse_table(frame.to_csv(index=False), "t.csv"), exposure, outcome, adjust)


def assert_same(slope, formula, frame):
    fit = smf.ols(formula, frame).fit(cov_type="HC3", use_t=True)
    [term] = [name for name in fit.params.index if name.startswith(formula.split()[2])]
    expected = (fit.params[term], *fit.conf_int().loc[term], fit.pvalues[term], fit.nobs)
    assert slope == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("exposure", ["dose", "arm"])
def test_the_estimates_are_those_of_statsmodels(exposure):
    frame = study(1, effect=0.5)
    frame.loc[:4, "age"] = np.nan
    slopes = harness(frame, exposure, "age", "site", "sex").slopes
    frame = frame.dropna()
    assert_same(slopes["raw"], f"pain ~ {exposure}", frame)
    assert_same(slopes["conditioned"], f"pain ~ {exposure} + age + site + sex", frame)
    # 195 rows in six cells leave room for three bins of age.
    frame["stratum"] = frame.site + frame.sex + pd.qcut(frame.age, 3, labels=False).astype(str)
    matched = frame[frame.groupby("stratum")[exposure].transform("nunique") > 1]
    assert_same(
        slopes["matched"], f"pain ~ {exposure} + age + I(age**2) + I(age**3) + stratum", matched
    )


def test_a_slope_that_turns_within_each_group_is_an_artifact():
    frame = study(2, effect=0.5, confounding=0)
    shift = frame.site.map({"north": 0, "south": 4, "west": 8})
    found = harness(frame.assign(dose=frame.dose + shift, pain=frame.pain - shift), "dose", "site")
    assert found.slopes["raw"].ci_upper < 0 < found.slopes["matched"].ci_lower
    assert found.verdict.verdict == "ARTIFACT"


@pytest.mark.parametrize(("exposure", "n", "confounding"), [("dose", 60, 0), ("arm", 120, 0.4)])
def test_few_null_effects_are_robust(exposure, n, confounding):
    tables = (study(seed, n, 0, confounding) for seed in range(100))
    verdicts = [harness(table, exposure, "age", "site").verdict.verdict for table in tables]
    assert verdicts.count("ROBUST") <= 7


def test_a_real_effect_is_robust_in_any_unit():
    frame = study(3, effect=1.5, confounding=0.3)
    for unit in (1, 1e-7, 1e200):
        found = harness(frame.assign(pain=frame.pain * unit), "dose", "age", "site")
        assert (found.verdict.verdict, found.placebo_p_value) == ("ROBUST", 0.001)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (("site", "age"), "site has 3 categories"),
        (("dose", "dose"), "named twice"),
        (("dose", "twice"), "determine the exposure"),
        (("same", "age"), "only one value"),
        (("dose", "weight"), "no column weight"),
    ],
)
def test_what_cannot_be_estimated_is_refused(columns, cause):
    frame = study(4)
    with pytest.raises(InputError, match=cause):
        harness(frame.assign(twice=2 * frame.dose, same=1), *columns)


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        (["0.01", "5", "9"], "INCONCLUSIVE"),
        (["0.0001"] * 3, "INCONCLUSIVE"),
        (["0.0001 (p < 0.001)"] * 3, "ROBUST"),
        (["0.4", "0.4", "0.4 (95% CI -0.1 to 0.9)"], "INCONCLUSIVE"),
        (["0.4 ± 0.3", "0.4", "0.4"], "INCONCLUSIVE"),
        (["OR 2 [1.2-3.1]", "OR 2 (p = 0.2)", "OR 2"], "INCONCLUSIVE"),
        (["OR 2 [1.2-3.1]"] * 3, "ROBUST"),
    ],
)
def test_typed_effects_are_judged_with_their_uncertainty(typed, verdict):
    assert judge([parse_effect(text) for text in typed]).verdict == verdict


def test_the_result_is_saved_and_can_be_judged_again(repo):
    repo.vibe("research", "init", "Does it help?", "--slug", "help")
    repo.write({"data/trial.csv": study(5, effect=2, confounding=0.2).to_csv(index=False)})
    words = ["--data", "trial.csv", "--exposure", "Arm", "--outcome", "pain"]
    result = repo.json("research", "harness", *words, "--adjust", "site", "age", cwd="data")
    saved = ".vibe-science/RQ-001-help/02-analysis/harness-trial-pain-by-arm-given-age-site.json"
    assert result.pop("saved") == saved
    assert json.loads((repo.path / saved).read_text()) == result
    assert list(result["inputs"]) == ["data/trial.csv"]
    assert result["meaning"] == "change in pain for arm treated against control"
    assert repo.json("research", "harness", saved)["matched"] == result["matched"]
    assert "fail" not in {gate["status"] for gate in repo.json("gates")["gates"]}
