import os
from importlib.util import find_spec

import pytest

LEDGER = """\
## C-001
- **Text:** Smoking is associated with lower birth weight
- **Status:** KILLED
- **Kill reason:** CONFOUNDED

## C-002
- **Text:** Dough rises faster with warmer water
- **Status:** UNVERIFIED
"""
SPINE = "### 2025-01-02T10:00:00Z | EXTRACT\n- **Action:** Imputed missing income\n"
# Looked up before the tests seal HOME off.
HUB = os.environ.get("HF_HOME") or os.path.expanduser("~/.cache/huggingface")
needs_extra = pytest.mark.skipif(not find_spec("onnxruntime"), reason="needs the extra `recall`")


@pytest.fixture
def study(repo, monkeypatch):
    for name in ("HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.delenv(name, raising=False)
    repo.write({".vibe-science/CLAIM-LEDGER.md": LEDGER, ".vibe-science/SPINE.md": SPINE})
    return repo


def labels(repo, text):
    return [found["label"] for found in repo.json("research", "recall", text)["found"]]


def test_without_the_model_it_matches_words(study):
    assert labels(study, "what about birth weights?") == ["C-001 KILLED"]
    assert labels(study, "income") == ["EXTRACT"]
    assert labels(study, "tobacco during pregnancy") == []


@needs_extra
def test_a_search_never_downloads_and_says_how_to(study, home):
    assert "learnings --download-model" in study.vibe("research", "recall", "income").stderr
    assert not list(home.rglob("*.onnx"))
    done = study.vibe("research", "recall", "x", env={"VIBE_HOOKS_MODEL": "nowhere"}, check=False)
    assert (done.returncode, "cannot load the model in nowhere" in done.stderr) == (2, True)


@needs_extra
def test_with_the_model_a_paraphrase_finds_claims_entries_and_learnings(study, monkeypatch):
    monkeypatch.setenv("HF_HOME", HUB)
    if not study.json("research", "recall", "income")["by_meaning"]:
        pytest.skip("needs the model: vibe-hooks learnings --download-model")
    assert labels(study, "tobacco during pregnancy") == ["C-001 KILLED"]
    assert labels(study, "fill in gaps in earnings") == ["EXTRACT"]
    study.vibe("session", "start")
    lessons = '{"lessons": ["Floats lose cents; keep money in integers", "Pin the compiler"]}'
    study.vibe("session", "end", "--retro", lessons)
    [found] = study.json("learnings", "--relevant", "rounding errors in prices")["learnings"]
    assert "Floats" in found["description"]
