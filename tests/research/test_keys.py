"""Numbers that name their key in a result file."""

import json

import pytest

from tests.research.notes import in_folder, notebook
from vibe_hooks.errors import InputError
from vibe_hooks.research.data.prose import read_prose
from vibe_hooks.research.data.sync import keyed_mismatches
from vibe_hooks.research.files.keys import agrees, key_in, look_up

METRICS = json.dumps({"n": 333, "fit": {"slope": -0.0824, "p.value": 2e-5, "ci": [-0.12, -0.04]}})


@pytest.fixture
def value_of(tmp_path):
    files = {"RQ-001/06-runs/run-001/m.json": METRICS, "a/twice.json": "1", "b/twice.json": "2"}
    project = notebook(tmp_path, files).project
    return lambda key: look_up(project, key, "RQ-001/FINDINGS.md").value


def test_a_key_leads_through_lists_and_dotted_names(value_of):
    assert value_of(key_in("see `run-001/m.json#fit.ci[1]`.")) == -0.04
    assert value_of(key_in("m.json#fit.p.value")) == 2e-5
    with pytest.raises(InputError, match=r"no key fit\.slop\. At that point it has slope"):
        value_of(key_in("m.json#fit.slop"))
    with pytest.raises(InputError, match="Name its folder"):
        value_of(key_in("twice.json#a"))


def test_a_typed_number_agrees_to_its_digits():
    assert agrees("-0.08", -0.0824)
    assert agrees("8.2%", 0.0824)
    assert not agrees("-0.083", -0.0824)


@pytest.mark.parametrize(
    ("prose", "wrong"),
    [
        ("Among 333 (m.json#n) birds it is -0.082 mm (`m.json#fit.slope`).", []),
        ("Among -0.082 (m.json#n) birds it is 333 (m.json#fit.slope).", ["-0.082", "333"]),
        ("It is [\u22120.08](m.json#fit.slope), or 0.08 <!-- m.json#fit.slope -->", ["0.08"]),
        ("It is -0.08 (95% CI -0.12 to\n-0.04) (m.json#fit.slope)", []),
        ("p < 0.001 (m.json#fit.p.value), and m.json#n = 334", ["334"]),
        ("There are 3 kinds. The slope is in m.json#fit.slope.", []),
        ("It is 5 (m.json#gone)", ["m.json#gone"]),
    ],
)
def test_a_number_is_checked_by_its_key(value_of, prose, wrong):
    found = keyed_mismatches(read_prose(prose, "f.md").keyed, value_of)
    assert [each.text for each in found] == wrong


@pytest.mark.parametrize("name", ["FINDINGS.md", "06-runs/run-001/report.md", "09-writeup/a.md"])
def test_the_gate_and_sync_follow_a_key_out_of_the_folder(repo, name):
    repo.write(in_folder({f"RQ-001/{name}": "# It\n\nOf 333 (results/m.json#n) birds.\n"}))
    repo.write({"results/m.json": METRICS})
    assert repo.json("gates", "DQ4")["gates"][0]["status"] == "pass"
    repo.write({"results/m.json": '{"n": 340}'})
    for command in (["gates", "DQ4"], ["research", "sync", f".vibe-science/RQ-001/{name}"]):
        done = repo.vibe(*command, check=False)
        assert done.returncode == 1
        assert f"{name}:3" in done.stdout
        assert "333 is not results/m.json#n, which is 340" in done.stdout
