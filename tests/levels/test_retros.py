import os
import random

import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.instruments.retros import BuildRetro, parse_build_retro, summarise

CLEAN = """---
profile: build
score: 4/6
score-accuracy: too-optimistic
gate-bypassed: true
bypass-verdict: should-have-refined
---

# Search page
"""


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\n\n" + CLEAN,
        "# Search page\n\n" + CLEAN,
        f"```markdown\n{CLEAN}```\n",
        CLEAN.upper(),
        CLEAN.replace("e-a", "e_a").replace("too-", "Too ").replace("true", "yes"),
        CLEAN.replace("build", '"Build"  # not think').replace("true", "'True'"),
        CLEAN.replace(": ", ":\u00a0"),
        CLEAN + "\n---\nscore-accuracy: matched\n---\n",
    ],
)
def test_spellings_read_the_same(text):
    expected = BuildRetro("a.md", "4/6", "too-optimistic", True, "should-have-refined")
    assert parse_build_retro(text, "a.md") == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Notes\n",
        CLEAN.replace("build", "think"),
        CLEAN.replace("profile: build\n", ""),
        "---\nprofile: create\ntitle: a: b\n---\n",
        "---\nprofile: think\n---\nprofile: build\n",
        "# How to write one\n\n```yaml\n---\nprofile: build\n---\n```\n",
        "# Notes\n\nprofile: build is what this should have had.\n",
    ],
)
def test_other_files_are_left_out(text):
    assert parse_build_retro(text, "a.md") is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("too-optimistic", "optimal", "a.md:4: score-accuracy is 'optimal'. Use matched"),
        ("true", "maybe", "a.md:5: gate-bypassed is 'maybe'"),
        ("4/6", "a: b", "a.md:3: not valid YAML"),
        ("refined\n---", "refined", "a.md:2: the front matter is never closed"),
        ("score: 4/6", "score_accuracy: matched", "a.md:3: score-accuracy stands twice"),
    ],
)
def test_a_bad_line_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_build_retro(CLEAN.replace(old, new), "a.md")


def test_fuzz_retros():
    rng = random.Random(2)
    pieces = ["---\n", "\n", ": ", "[", "{a: 1}", "*x", "\t", "'", "- ", "\u2028", "1e999", "```"]
    for _ in range(200 * int(os.environ.get("FUZZ_FACTOR", 1))):
        at = rng.randrange(len(CLEAN))
        text = CLEAN[:at] + rng.choice(pieces) + CLEAN[at + rng.randrange(12) :]
        try:
            retro = parse_build_retro(text, "a.md")
        except InputError:
            continue
        assert retro is None or retro.score_accuracy in (None, "too-optimistic")


@pytest.mark.parametrize(
    ("optimistic", "pessimistic", "matched", "unscored", "advice", "threshold"),
    [
        (5, 0, 5, 0, "raise", 5),
        (5, 0, 6, 0, "no-change", 4),
        (4, 5, 1, 0, "lower", 3),
        (5, 5, 0, 0, "no-change", 4),
        (6, 0, 4, 10, "raise", 5),
        (9, 0, 0, 0, "insufficient-data", 4),
        (9, 0, 0, 5, "insufficient-data", 4),
    ],
)
def test_the_threshold_moves_at_half(optimistic, pessimistic, matched, unscored, advice, threshold):
    words = ["too-optimistic"] * optimistic + ["too-pessimistic"] * pessimistic
    words += ["matched"] * matched + [None] * unscored
    summary = summarise([BuildRetro("a.md", None, word, None, None) for word in words], 10, 4)
    assert (summary.recommendation, summary.suggested_threshold) == (advice, threshold)
    assert summary.bypasses is None


@pytest.mark.parametrize(
    ("wrong", "right", "kept", "advice"),
    [
        (3, 1, 6, "add-friction"),
        (3, 0, 7, "no-change"),
        (2, 2, 6, "no-change"),
        (3, 7, 0, "no-change"),
        (1, 3, 6, "well-calibrated"),
        (3, 0, 0, "insufficient-data"),
    ],
)
def test_bypass_advice(wrong, right, kept, advice):
    verdicts = ["should-have-refined"] * wrong + ["correct"] * right + [None] * kept
    retros = [BuildRetro("a.md", None, "matched", bool(verdict), verdict) for verdict in verdicts]
    assert summarise(retros, 10, 4).bypasses.recommendation == advice
