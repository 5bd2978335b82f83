import json
from dataclasses import replace

import pytest

from tests.levels.made_up import MONDAY, fits_a_terminal, import_into, sample, shifted
from tests.sandbox import dated
from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.signals.score import WEIGHTS


def test_without_sessions_nothing_is_claimed(repo):
    found = repo.json("calibrate")
    assert (found["sessions"], found["ece"], found["weights"]) == (0, None, WEIGHTS)
    assert (found["backtest"]["commits"], found["backtest"]["ece"]) == (0, None)
    assert repo.vibe("calibrate").stdout.count("cannot be tested yet") == 2
    assert "Too few sessions" in repo.vibe("calibrate", "validate").stdout
    found = json.loads(repo.vibe("calibrate", "--format", "json", "validate").stdout)
    assert found["metrics"]["accuracy"]["value"] is None


def test_the_diagram_and_the_adjusted_weights(repo):
    metrics = dict(zip(WEIGHTS, (0.1, 0.7, 0.7, 0.7), strict=True))
    import_into(repo, [sample(n, score=0.52, metrics=metrics) for n in range(20)])
    found = repo.json("calibrate")
    assert found["ece"] == pytest.approx(0.215)
    assert found["levels"][3]["actual"] == pytest.approx(0.52)
    assert found["weights"]["file_churn"] < WEIGHTS["file_churn"]
    text = repo.vibe("calibrate").stdout
    assert "." * 21 + "*....[------]......." in text
    assert "off target" in text
    assert fits_a_terminal(text)


def test_a_full_validation(repo):
    samples = [
        replace(
            each,
            arm=("formula", "learned")[n % 2],
            domain=("web", "\x1b[31mred", "data")[n % 3],
            survey={"frustration": 10 - round(9 * each.smoothness)},
            ratings={"a": {"level": each.label}, "b": {"level": each.level}},
        )
        for n, each in enumerate(shifted(130, -1))
    ]
    import_into(repo, samples)
    found = repo.json("calibrate", "validate")
    assert all(each["standard_error"] > 0 for each in found["metrics"].values())
    assert found["against"]["formula"]["verdict"] == "better"
    assert found["reviewer_kappa"]["verdict"] == "met"
    text = repo.vibe("calibrate", "validate").stdout
    for part in ("clustered by week", "gradient step", "learned less formula", "agrees", "Drift"):
        assert part in text
    assert "\x1b" not in text
    assert fits_a_terminal(text)


def test_dora_from_tags_and_reverts(repo):
    def release(tag, day):
        repo.git("tag", "-a", "-m", tag, tag, env=dated(MONDAY + day * DAY))

    repo.commit({"a": "1"}, at=MONDAY - 2 * HOUR)
    release("v1.0.0", 0)
    release("v1", 0)
    repo.commit({"b": "caught before the release"}, at=MONDAY + 6 * DAY)
    repo.git("revert", "--no-edit", "HEAD", env=dated(MONDAY + 6 * DAY))
    release("v1.1.0-rc.1", 6)
    repo.commit({"a": "broken"}, at=MONDAY + 7 * DAY - HOUR)
    release("v1.1.0", 7)
    repo.git("revert", "--no-edit", "HEAD", env=dated(MONDAY + 8 * DAY - 3 * HOUR))
    release("v1.1.1", 8)
    repo.commit({"c": "1"}, at=MONDAY + 9 * DAY)
    repo.git("tag", "backup")
    repo.git("tag", "v9.9", "HEAD^{tree}")

    found = repo.json("calibrate", "dora", "--until", "2024-01-15")
    assert (found["deployments"], found["deployments_per_week"]) == (3, 1.5)
    assert (found["lead_time_hours"], found["time_to_restore_hours"]) == (3, 24)
    assert found["change_failure_rate"] == pytest.approx(1 / 3)
    assert repo.json("calibrate", "dora", "--tags", "back*")["deployments"] == 1
    assert "No release tags" in repo.vibe("calibrate", "dora", "--tags", "none").stdout


def test_dora_from_a_spreadsheet(repo):
    table = "Date\tFailed\r\n2024-01-01\tno\r\n2024-01-15\tyes\r\n"
    repo.write({"d.csv": table.encode("utf-16"), "bad.csv": "date\n2024-01-01\nsoon\n"})
    text = " ".join(repo.vibe("calibrate", "dora", "--csv", "d.csv").stdout.split())
    assert "1.00 a week Lead time (median) unknown Change failure rate 50%" in text
    done = repo.vibe("calibrate", "validate", "--csv", "bad.csv", check=False)
    assert done.returncode == 2
    assert "bad.csv:3" in done.stderr


def retro(accuracy, profile="build"):
    return (
        f"---\nprofile: {profile}\nscore: 4\nscore-accuracy: {accuracy}\n"
        "gate-bypassed: true\nbypass-verdict: should-have-refined\n---\n"
    )


def test_retros_recommend_and_write_nothing(repo):
    files = {f"{n}.md": retro("too-optimistic" if n < 6 else "matched") for n in range(9)}
    files["windows.MD"] = retro("matched").replace("\n", "\r\n").encode("utf-16")
    files |= {"old.md": retro("not-scored"), "idea.md": retro("matched", "think")}
    repo.commit({f"docs/retrospectives/{name}": text for name, text in files.items()})
    found = repo.json("calibrate", "retros", cwd="docs")
    assert (found["samples"], found["scored"], found["recommendation"]) == (11, 10, "raise")
    assert repo.json("calibrate", "retros", "--min-samples", 11)["recommendation"] == (
        "insufficient-data"
    )
    text = repo.vibe("calibrate", "retros", "retrospectives", "--verbose", cwd="docs").stdout
    parts = ("windows.MD", "60% too optimistic", "raise threshold to 5", "friction", "How to Apply")
    assert sorted(parts, key=text.index) == list(parts)
    assert fits_a_terminal(text)
    assert repo.git("status", "--porcelain", "--ignored").stdout == ""


def test_retros_start_from_the_stated_threshold(repo):
    scoring = "**Default threshold:** 5 (see below)\n"
    repo.write({"r/a.md": retro("too-pessimistic"), "shared/spec-quality-scoring.md": scoring})
    found = repo.json("calibrate", "retros", "r", "--min-samples", 1)
    assert (found["threshold"], found["suggested_threshold"]) == (5, 4)


def test_retros_without_a_folder(repo):
    text = repo.vibe("calibrate", "retros").stdout
    assert "insufficient data" in text
    assert "How to Apply" in text
    assert repo.vibe("calibrate", "retros", "nowhere", check=False).returncode == 2


def test_a_build_outside_front_matter_is_left_out_aloud(repo):
    repo.write({"r/a.md": "# Search\n\n**Profile:** build\n"})
    done = repo.vibe("calibrate", "retros", "r")
    assert "Found 0" in done.stdout
    assert "r/a.md:3: left out" in done.stderr
