"""The harness on tables. The data are simulated, except those from `causaldata`."""

import io
import json
from pathlib import Path

import causaldata
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.research.data.estimation import estimate, prepare
from vibe_hooks.research.data.saved import Analysis, read_result
from vibe_hooks.research.data.stated_effects import parse_effect
from vibe_hooks.research.data.verdict import judge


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


def harness(frame, exposure, *adjust, outcome="pain", **options):
    table = parse_table(frame.to_csv(index=False), "t.csv")
    return estimate(prepare(table, Analysis(exposure, outcome, adjust, **options)))


def assert_same(estimate, formula, frame, cluster=None):
    errors = {"cov_type": "HC3"}
    if cluster:
        errors = {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(frame[cluster])[0]}}
    fit = smf.ols(formula, frame).fit(use_t=True, **errors)
    [term] = [name for name in fit.params.index if name.startswith(formula.split()[2])]
    expected = (fit.params[term], *fit.conf_int().loc[term], fit.pvalues[term], fit.nobs)
    assert estimate == pytest.approx(expected, rel=1e-6)


def grouped(seed, groups, rows, *, effect=0.0, varies_within=1.0):
    """Groups that differ in both the dose and the pain, by chance."""
    chance = np.random.default_rng(seed)
    unit = chance.permutation(np.repeat(np.arange(groups), rows))
    dose = chance.normal(size=groups)[unit] + varies_within * chance.normal(size=len(unit))
    pain = effect * dose + chance.normal(size=groups)[unit] + chance.normal(size=len(unit))
    age = chance.normal(size=len(unit))
    return pd.DataFrame({"unit": unit, "dose": dose, "pain": pain, "age": age})


@pytest.mark.parametrize("exposure", ["dose", "arm"])
def test_the_estimates_are_those_of_statsmodels(exposure):
    frame = study(1, effect=0.5)
    frame.loc[:4, "age"] = np.nan
    slopes = harness(frame, exposure, "age", "site", "sex").fitted.estimates
    frame = frame.dropna()
    assert_same(slopes["raw"], f"pain ~ {exposure}", frame)
    assert_same(slopes["conditioned"], f"pain ~ {exposure} + age + site + sex", frame)
    # 195 rows in six cells leave room for three bins of age.
    frame["stratum"] = frame.site + frame.sex + pd.qcut(frame.age, 3, labels=False).astype(str)
    matched = frame[frame.groupby("stratum")[exposure].transform("nunique") > 1]
    assert_same(
        slopes["matched"], f"pain ~ {exposure} + age + I(age**2) + I(age**3) + stratum", matched
    )


@pytest.mark.parametrize("cluster", [None, "unit"])
def test_several_fine_confounders_give_the_estimates_of_statsmodels(cluster):
    frame = grouped(1, 40, 10, effect=1)
    frame = frame.assign(day=np.arange(400) % 31, ward=np.arange(400) % 7)
    names = ("unit", "day", "ward")
    options = {"categorical": names, "cluster": cluster, "independent": not cluster}
    found = harness(frame, "dose", *names, "age", **options).fitted.estimates
    assert_same(found["raw"], "pain ~ dose", frame, cluster)
    formula = "pain ~ dose + age + C(unit) + C(day) + C(ward)"
    assert_same(found["conditioned"], formula, frame, cluster)


def test_lalondes_experiment_and_its_observational_twin():
    trial = causaldata.nsw_mixtape.load_pandas().data.astype({"re78": float})
    found = harness(trial, "treat", outcome="re78", randomised=True)
    assert (found.verdict.verdict, round(found.fitted.estimates["raw"].effect)) == ("ROBUST", 1794)
    assert_same(found.fitted.estimates["raw"], "re78 ~ treat", trial)
    survey = causaldata.cps_mixtape.load_pandas().data
    both = pd.concat([trial[trial.treat == 1], survey])
    adjust = "age educ black hisp marr nodegree re74 re75".split()
    found = harness(both, "treat", *adjust, outcome="re78", independent=True)
    effects = [round(found.fitted.estimates[level].effect) for level in ("raw", "conditioned")]
    assert (found.verdict.verdict, effects) == ("ARTIFACT", [-8498, 699])


def test_the_castle_doctrine_panel_is_clustered_by_state_unasked():
    panel = pd.read_csv(io.StringIO(causaldata.castle.load_pandas().data.to_csv(index=False)))
    found = harness(panel, "post", "sid", "year", outcome="l_homicide", about="adjusted")
    estimate = found.fitted.estimates["conditioned"]
    assert_same(estimate, "l_homicide ~ post + C(sid) + C(year)", panel, "sid")
    assert (found.verdict.verdict, round(estimate.effect, 3)) == ("INCONCLUSIVE", 0.069)


@pytest.mark.parametrize("rows", [2, 20])
def test_whole_numbers_must_survive_as_codes_unless_they_are_declared_quantities(rows):
    frame = grouped(2, 1200 // rows, rows)
    shift = 2 * np.random.default_rng(0).normal(size=1200)[frame.unit]
    frame = frame.assign(dose=frame.dose + shift, pain=frame.pain + shift)
    found = harness(frame, "dose", "unit")
    assert found.verdict.verdict in ("CONFOUNDED", "ARTIFACT")
    assert found.verdict.reason.endswith("with unit read as categories")
    assert harness(frame, "dose", "unit", numeric=("unit",)).verdict.verdict == "ROBUST"


def test_a_code_that_fixes_the_exposure_leaves_no_effect_to_find():
    found = harness(grouped(3, 60, 10, effect=1, varies_within=0), "dose", "unit")
    assert (found.verdict.verdict, found.doubted_codes) == ("INCONCLUSIVE", ("unit",))


def test_whole_numbers_that_seldom_repeat_do_not_hide_a_real_effect():
    frame = study(4, effect=0.8, confounding=0)
    frame = frame.assign(income=(frame.age * 300).round(), years=(frame.age * 10).round())
    assert harness(frame, "dose", "income", "years", "site").verdict.verdict == "ROBUST"


def test_the_subjects_ages_do_not_hide_a_real_effect_between_them():
    frame = grouped(4, 20, 10, effect=2, varies_within=0)
    found = harness(frame.assign(age=20 + frame.unit * 2), "dose", "age", cluster="unit")
    assert found.verdict.verdict == "ROBUST"


@pytest.mark.parametrize("varies_within", [0, 1])
@pytest.mark.parametrize("spelling", ["{}", "k{}"])
def test_repeated_rows_are_clustered_whatever_their_column_is_called(varies_within, spelling):
    frame = grouped(5, 24, 20, varies_within=varies_within)
    frame["unit"] = frame.unit.map(spelling.format)
    found = harness(frame, "dose", "age")
    assert_same(found.fitted.estimates["conditioned"], "pain ~ dose + age", frame, "unit")
    assert harness(frame, "dose", "age", independent=True).fitted.reading.clustering is None


def test_a_rating_or_a_label_of_the_dose_is_no_cluster():
    frame = study(6, effect=1)
    frame["dose"] = np.arange(200) % 5
    frame["pain"] += frame.dose**2
    frame = frame.assign(label=frame.dose.map("d{}".format), rating=frame.pain.round())
    assert harness(frame, "dose", "age").fitted.reading.clustering is None


def test_two_mice_an_arm_prove_nothing_however_many_cells_are_counted():
    frame = grouped(7, 4, 50).assign(arm=lambda f: f.unit % 2).rename(columns={"unit": "mouse"})
    assert harness(frame, "arm", randomised=True).verdict.verdict == "INCONCLUSIVE"
    with pytest.raises(InputError, match="only between the 2 values of mouse"):
        harness(frame[frame.mouse < 2], "arm", randomised=True)


def test_a_claim_may_be_about_the_adjusted_effect():
    frame = study(2, effect=0.5, confounding=0)
    frame = frame.assign(dose=frame.dose + 2 * frame.age, pain=frame.pain - 4 * frame.age)
    assert harness(frame, "dose", "age").verdict.verdict == "ARTIFACT"
    assert harness(frame, "dose", "age", about="adjusted").verdict.verdict == "ROBUST"


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["aa", "Aa", "AA", "NA"], ("AA", "Aa", "aa")),
        (["+", "-", ""], ("-", "+")),
        (["CD4+", "CD4-", "-"], ("CD4-", "CD4+")),
        (["EU", "NA", "AS", ""], ("AS", "EU", "NA")),
        (["Na", "K", "None", "n/a"], ("K", "Na", "None")),
    ],
)
def test_categories_are_told_apart_as_written(cells, levels):
    frame = study(8).assign(kind=np.resize(cells, 200))
    assert harness(frame, "dose", "kind").sample.confounders[0].levels == levels


def test_the_placebo_of_a_large_table_is_close_to_the_t_test():
    frame = study(9, 20_000, effect=0.02, confounding=0)
    found = harness(frame[["dose", "pain", "sex"]], "dose", "sex").fitted
    assert found.placebo.shuffles == 0
    assert found.placebo.p_value == pytest.approx(found.estimates["matched"].p_value, rel=0.15)


def test_a_slope_that_turns_within_each_group_is_an_artifact():
    frame = study(2, effect=0.5, confounding=0)
    shift = frame.site.map({"north": 0, "south": 4, "west": 8})
    found = harness(frame.assign(dose=frame.dose + shift, pain=frame.pain - shift), "dose", "site")
    assert found.fitted.estimates["raw"].ci_upper < 0 < found.fitted.estimates["matched"].ci_lower
    assert found.verdict.verdict == "ARTIFACT"


@pytest.mark.parametrize(("exposure", "n", "confounding"), [("dose", 60, 0), ("arm", 120, 0.4)])
def test_few_null_effects_are_robust(exposure, n, confounding):
    tables = (study(seed, n, 0, confounding) for seed in range(60))
    verdicts = [harness(table, exposure, "age", "site").verdict.verdict for table in tables]
    assert verdicts.count("ROBUST") <= 4


def test_a_real_effect_is_robust_in_any_unit():
    frame = study(3, effect=1.5, confounding=0.3)
    for unit in (1, 1e-7, 1e200):
        found = harness(frame.assign(pain=frame.pain * unit), "dose", "age", "site")
        assert (found.verdict.verdict, found.fitted.placebo.p_value) == ("ROBUST", 0.001)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (("site", "age"), "site has 3 categories"),
        (("dose", "dose"), "named twice"),
        (("dose", "twice"), "determine the exposure"),
        (("same", "age"), "only one value"),
        (("dose", "weight"), "no column weight"),
        (("dose", "blank"), "blank is empty"),
        (("dose", "asked"), "-99 looks like a code for a missing value"),
    ],
)
def test_what_cannot_be_estimated_is_refused(columns, cause):
    frame = study(4).assign(blank=None, asked=np.resize([20, 35, 70, -99], 200))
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
        (["1.40 (CI 0.8 to 2.4)"] * 3, "INCONCLUSIVE"),
        (["1.40 (0.82-2.40)"] * 3, "INCONCLUSIVE"),
        (["1.40 (CI 0.8 to 2.0)"] * 3, "ROBUST"),
        (["HR 1.4 (1.2, 1.7)", "1.3 (1.0, 1.6)", "1.3 (1.1, 1.5)"], "INCONCLUSIVE"),
        (["relative risk 1.4", "1.1", "1.1"], "CONFOUNDED"),
        (["log odds ratio 0.9 (CI 0.4 to 1.4)"] * 3, "ROBUST"),
        (["12% (CI -1 to 25%)"] * 3, "INCONCLUSIVE"),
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


COLUMNS = ["research", "harness", "--exposure=arm", "--outcome=pain", "--adjust=site"]


def saved_study(repo):
    repo.vibe("research", "init", "Does it help?", "--slug", "help")
    repo.write({"a/d.csv": study(5, effect=2, confounding=0.2).to_csv(index=False)})
    path = repo.json(*COLUMNS, "--data=a/d.csv", "--claim=It helps")["saved"]
    return path, (repo.path / path).read_text()


def test_cited_evidence_is_not_replaced_by_another_result(repo):
    path, content = saved_study(repo)
    opposite = study(5, effect=-2, confounding=0.2).to_csv(index=False)
    repo.write({"b/d.csv": opposite, "a/d.csv": opposite})
    others = {repo.json(*COLUMNS, f"--data={folder}/d.csv")["saved"] for folder in "ab"}
    assert len(others - {path}) == 2
    assert (repo.path / path).read_text() == content
    said = repo.vibe("research", "harness", "--repeat", "C-001", cwd="b").stdout
    assert json.loads((repo.path / path).read_text())["raw"] < 0
    repo.vibe("restore", said.partition("vibe-hooks restore ")[2].split()[0], "--yes")
    assert (repo.path / path).read_text() == content


def test_the_same_analysis_follows_a_corrected_table_and_an_edit_is_seen(repo):
    path, content = saved_study(repo)
    repo.write({"a/d.csv": study(5, effect=3, confounding=0.2).to_csv(index=False)})
    assert repo.json(*COLUMNS, "--data=a/d.csv")["saved"] == path
    values = json.loads((repo.path / path).read_text())
    assert values["raw"] > json.loads(content)["raw"]
    assert not read_result(dict(reversed(values.items()))).edited
    assert read_result(values | {"matched": 1.0}).edited
    assert read_result({key: values[key] for key in values if key != "digest"}).edited


def test_effects_that_may_be_ratios_are_asked_about(repo):
    typed = ["1.40 (CI 1.35 to 1.45)", "1.05 (CI 1.01 to 1.09)", "1.01 (CI 0.98 to 1.04)"]
    asked = repo.vibe("research", "harness", *typed, check=False)
    assert (asked.returncode, "--ratio or --difference" in asked.stderr) == (2, True)
    assert repo.json("research", "harness", *typed, "--difference")["verdict"] == "ROBUST"


def test_a_result_of_release_0_2_0_opens_and_an_edit_to_it_is_seen():
    values = json.loads(Path(__file__).with_name("harness-0.2.0.json").read_text())
    result = read_result(values)
    assert (result.analysis, result.edited) == (Analysis("x", "y", ("z",)), False)
    assert read_result(values | {"raw": 2.0}).edited
