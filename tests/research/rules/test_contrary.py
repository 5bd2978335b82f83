"""All that was tried is on the table, and what speaks against a claim stops it."""

import json

import pytest

from tests.research.commands import LEDGER, TOP, Lab, table
from vibe_hooks.research.claims.direction import coding_of, direction_of

RQ = f"{TOP}/RQ-001-q"
SEED = 30  # gives a p-value between 0.0125 and 0.05
FAILED = "harness-d-y-by-x-given-w-z.json"


@pytest.fixture
def lab(repo, capsys, monkeypatch):
    monkeypatch.chdir(repo.path)
    repo.git("config", "user.name", "Ann Lee")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Ann Lee")
    lab = Lab(repo, capsys)
    lab.ok("research init 'Does x raise y?' --slug q")
    repo.commit({f"{RQ}/RQ.md": "## Hypothesis\nx raises y.\n", "d.csv": table(1)})
    return lab


def by_hand(lab):
    lab.ok("claims set C-001 VERIFIED --confidence .5")
    lab.repo.commit()


def test_a_contrary_result_needs_a_reason_which_the_draft_repeats(lab):
    lab.repo.commit({"d.csv": table(-1, 4)})
    assert "ARTIFACT" in lab.harness("--outcome y --adjust z w")[1]
    lab.harness("--outcome y --adjust w --claim 'x raises y'")
    assert FAILED in lab.review()
    assert "C-001 is contradicted" in lab.promote()[1]
    by_hand(lab)
    assert lab.stops() == {"promotion-contradicted"}
    assert lab.promote(more="--despite 'other.json: No'")[0] == 2
    assert lab.promote(more=f"--despite '{FAILED}: z is measured after x'")[0] == 0
    lab.ok("research conclude --draft")
    lab.repo.commit()
    assert lab.stops("HEAD~2") == set()
    draft = lab.read(f"{RQ}/09-writeup/paper.md")
    assert "z is measured after x" in draft
    assert "confidence interval" in draft
    assert "n = 120" in draft
    lab.repo.commit({f"{RQ}/02-analysis/{FAILED}": None, f"{RQ}/09-writeup/paper.md": None})
    assert lab.stops() == {"result-deleted"}


def test_a_logged_decision_is_a_reason_and_other_data_needs_none(lab):
    lab.repo.write({"d.csv": table(-1, 4), "other.csv": table(0, seed=2)})
    lab.harness("--outcome y --adjust z w")
    assert lab.harness("--outcome y --adjust z", "other.csv")[0] == 1
    lab.harness("--outcome y --adjust w --claim 'x raises y'")
    decision = f"## DEC-20260101-001\n**Decision:** Keep C-001 in spite of {FAILED}.\n"
    lab.repo.write({f"{RQ}/07-audit/decision-log.md": decision})
    said = lab.verify()
    assert "see DEC-20260101-001" in said
    assert "harness-other" not in said


def test_a_weak_effect_among_several_outcomes_may_be_chance(lab):
    lab.repo.write({"d.csv": table(0.2, seed=SEED)})
    for outcome in "abc":
        lab.harness(f"--outcome {outcome} --adjust z")
    assert lab.harness("--outcome y --adjust z --claim 'x raises y'")[0] == 0
    lab.review()
    status, said = lab.promote()
    assert status == 1
    assert "4 pairs of exposure and outcome" in said
    assert lab.promote(more="--despite 'other-outcomes: y was registered as primary'")[0] == 0


def test_outcomes_that_are_tried_after_the_review_do_not_count(lab):
    lab.repo.write({"d.csv": table(0.2, seed=SEED)})
    lab.harness("--outcome y --adjust z --claim 'x raises y'")
    lab.verify()
    for outcome in "abc":
        lab.harness(f"--outcome {outcome} --adjust z")
    lab.repo.commit()
    assert lab.stops() == set()


def test_a_killed_claim_cannot_come_back_under_a_new_id(lab):
    lab.ok("claims add 'X increases y.' --confidence .2", "claims set C-001 REJECTED")
    lab.ok("claims add 'x lowers y' --confidence .2", "claims set C-002 REJECTED")
    lab.harness("--outcome y --adjust z --claim 'x raises y in adults'")
    lab.review("C-003")
    status, said = lab.promote("C-003")
    assert status == 1
    assert "C-001 said the same" in said
    assert "C-002" not in said
    assert lab.promote("C-003", "--despite 'c-1: That was judged on a pilot'")[0] == 0


@pytest.mark.parametrize("text", ["x lowers y", "x has no effect on y"])
def test_a_claim_must_go_the_way_of_its_result(lab, text):
    lab.harness(f"--outcome y --adjust z --claim '{text}'")
    lab.review()
    assert lab.promote()[0] == 1
    by_hand(lab)
    assert lab.stops() == {"promotion-contradicted"}


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("Mulch increased soil moisture by more than 5%", 1),
        ("Longer petals go with narrower sepals", -1),
        ("Within species, bill depth rises with bill length", 1),
        ("Pain falls as the dose rises", -1),
        ("Exercise reduces lower back pain", -1),
        ("Exercise reduces falls in the elderly", -1),
        ("Smokers have lighter babies than others do", -1),
        ("x is negatively associated with y", -1),
        ("A low dose raises pain", None),
        ("x does not lower y", None),
        ("x raises y but lowers z", None),
        ("The drug improves pain", None),
        ("x changes y", None),
    ],
)
def test_the_direction_is_read_only_where_it_is_plain(text, direction):
    assert direction_of(text) == direction


@pytest.mark.parametrize(
    ("text", "categories", "coding"),
    [
        ("Gentoo are heavier than Adelie", ("Adelie", "Gentoo"), 1),
        ("Adelie are lighter than Gentoo", ("Adelie", "Gentoo"), -1),
        ("The drug lowers pain compared with placebo", ("placebo", "aspirin"), 1),
        ("The new method raises yield", ("A", "B"), None),
    ],
)
def test_a_claim_about_the_baseline_turns_the_sign(text, categories, coding):
    assert coding_of(text, {"exposure": categories}) == coding


@pytest.mark.parametrize(
    ("beside", "status"),
    [
        ({"ci_lower": -1, "ci_upper": 2}, 1),
        ({"conf.low": -1, "conf.high": 2}, 1),
        ({"ci95": [-1, 2]}, 1),
        ({"p.value": 0.6}, 1),
        ({"std_err": 0.4}, 1),
        ({"ci": [0.1, 0.9], "p": 0.01, "n": 40}, 0),
    ],
)
def test_the_interval_beside_a_figure_counts(lab, beside, status):
    effects = {"raw": 0.5, "conditioned": 0.45, "matched": 0.4}
    fit = {level: {"effect": effect, **beside} for level, effect in effects.items()}
    lab.repo.write({"fit.json": json.dumps(fit)})
    figures = "raw=fit.json#raw.effect conditioned=0.45 matched=0.4"
    lab.ok(f"claims add 'x raises y' --type causal --evidence fit.json {figures}")
    lab.review()
    assert lab.promote()[0] == status


def test_only_a_colleague_lifts_a_colleagues_fail(lab):
    lab.harness("--outcome y --adjust z --claim 'x raises y'")
    lab.review(outcome="fail")
    lab.repo.commit(env={"GIT_AUTHOR_NAME": "Ann Lee"})
    lab.review(by="ann")
    assert "by its own author" in lab.promote()[1]
    by_hand(lab)
    assert lab.stops() == {"review-overruled"}
    lab.review(by="Cy")
    assert lab.promote()[0] == 0


def test_a_claim_that_an_earlier_release_promoted_answers_only_for_what_is_new(lab):
    lab.repo.write({"d.csv": table(-1, 4)})
    lab.harness("--outcome y --adjust w --claim 'x raises y'")
    lab.verify()
    (pins,) = (lab.repo.path / RQ / "05-reviewer2/pins").iterdir()
    stored = json.loads(pins.read_text())
    pins.write_text(json.dumps({key: stored[key] for key in ("outcome", "values", "files")}))
    lab.harness("--outcome y --adjust z w")
    lab.repo.commit()
    assert lab.stops("") == set()
    assert lab.vibe("claims check")[0] == 0
    lab.harness("--outcome y --adjust z")
    lab.repo.commit()
    assert lab.stops() == {"promotion-contradicted"}


def test_the_figures_that_we_wrote_follow_a_corrected_table(lab):
    lab.harness("--outcome y --adjust z --claim 'x raises y'")
    lab.verify()
    lab.ok("research conclude --draft")
    lab.repo.commit()
    lab.repo.write({"d.csv": table(2)})
    lab.harness("--outcome y --adjust z")
    lab.verify()
    lab.repo.commit()
    assert lab.stops() == set()
    raw = lab.json("claims show C-001")["claim"]["fields"]["raw"].split()[0]
    assert float(raw) == pytest.approx(2, abs=0.2)
    assert f"effect is {raw} " in lab.read(f"{RQ}/09-writeup/paper.md")
    conclude = "research conclude --left-out 'B0,L-1,L1: none' --accepted-by Bo --reason Read"
    assert "the figure 75.3" in lab.vibe(f"{conclude} --answer 'Yes, by 75.3 units.'")[1]
    lab.ok(f"{conclude} --answer 'Yes, in 2024 by {float(raw):.1f} (95% CI, p < 0.05).'")


def test_an_ignored_file_that_a_claim_cites_is_checked_on_disk_at_the_push(lab):
    lab.repo.write({".gitignore": "notes.csv\n", "notes.csv": "n\n1\n"})
    lab.ok("claims add 'There is one note' --type descriptive --evidence notes.csv")
    lab.verify()
    lab.repo.commit()
    assert lab.stops() == set()
    lab.repo.write({"notes.csv": "n\n22\n"})
    assert lab.stops() == {"promotion-stale"}


def test_a_push_names_a_waiting_gate_once_and_says_what_it_turns_off(lab, tmp_path):
    repo = lab.repo
    repo.git("init", "-q", "--bare", str(tmp_path / "server.git"))
    repo.git("remote", "add", "origin", str(tmp_path / "server.git"))
    repo.vibe("install")

    def push(files):
        repo.commit(files)
        return repo.run("git", "push", "-q", "-u", "origin", "HEAD").stderr

    assert "needs-review: G0" in push({f"{RQ}/03-data/a.csv": "n\n1\n"})
    settings = '[tool.vibe-hooks.claims]\nskip_rules = ["promotion-stale"]\n'
    assert "skip promotion-stale" in push({"pyproject.toml": settings})
    assert push({LEDGER: "# Claims\n"}) == ""


def test_a_failed_harness_counts_against_ones_own_figures_and_cannot_be_edited_away(lab):
    fit = json.dumps({"raw": 0.5, "conditioned": 0.45, "matched": 0.4})
    lab.repo.write({"d.csv": table(-1, 4), "fit.json": fit})
    lab.harness("--outcome y --adjust z w")
    figures = "raw=0.5 conditioned=0.45 matched=0.4"
    lab.ok(f"claims add 'x raises y' --type causal --evidence 'd.csv, fit.json' {figures}")
    lab.review()
    assert "is contradicted" in lab.promote()[1]
    lab.repo.commit()
    lab.repo.commit({f"{RQ}/02-analysis/{FAILED}": "{}"})
    assert lab.stops() == {"result-deleted"}


def test_nothing_private_is_copied_and_nothing_written_by_hand_is_lost(lab):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    lab.repo.write({".gitignore": "people.json\n", "people.json": '{"first": "Jo Doe"}'})
    lab.ok("claims add 'One person came' --type descriptive --evidence people.json#first")
    lab.ok("claims set C-001 'counter_evidence_search=DONE, in the archive'")
    lab.ok(f"research review verdict C-001 pass --by Bo --reason 'Fetched with {token}'")
    kept = lab.promote()[1].partition("vibe-hooks restore ")[2].split()[0]
    lab.ok("research conclude --draft", "research review C-001")
    lab.repo.commit()
    for private in (token, "Jo Doe"):
        assert lab.repo.run("git", "grep", "-q", private, check=False).returncode == 1
    assert (lab.repo.path / ".vibe-check/reviews").stat().st_mode & 0o077 == 0
    assert lab.vibe("claims check")[0] == 0
    lab.repo.write({"people.json": '{"first": "Al Roe"}'})
    assert "people.json#first has changed" in lab.vibe("claims check")[1]
    lab.ok(f"restore {kept} --yes")
    assert "in the archive" in lab.read(LEDGER)


def test_a_figure_in_the_text_that_no_result_has_gets_a_warning(lab):
    lab.harness("--outcome y --adjust z --claim 'x raises y by 47.6'")
    assert "the figure 47.6 in its text" in lab.verify()
