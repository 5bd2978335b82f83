import json
import socket

import pytest
from jsonschema import Draft202012Validator

from tests.sandbox import PROJECT
from vibe_hooks.errors import InputError
from vibe_hooks.research.schemas import budget, validation
from vibe_hooks.research.schemas.domain import parse_domain_config
from vibe_hooks.research.schemas.validation import Schemas

SEED = {
    "seed_id": "SEED-20260310-001",
    "status": "QUEUED",
    "source": "SCANNER",
    "score": 12,
    "causal_question": "Does rye need less cold?",
    "falsifiers": ["Shuffle", "Hold out", "Stratify"],
    "discriminating_test": "Bake both at two temperatures",
    "expected_value": "Saves a night",
    "source_run_id": "run-1",
    "pointers": ["loaves.csv"],
    "created_cycle": 2,
    "triage_deadline_cycle": 7,
}
DOUBLING = {
    "$ref": "#/$defs/0",
    "$defs": {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)}
    | {"40": {}},
}


def own(**schemas):
    files = {f"{name}.schema.json": json.dumps(schema) for name, schema in schemas.items()}
    return Schemas(lambda file: (file, files[file]) if file in files else None)


def test_the_shipped_schemas_are_valid():
    paths = list((PROJECT / "vibe_hooks/research/schemas").glob("*.schema.json"))
    assert len(paths) >= 10
    for path in paths:
        Draft202012Validator.check_schema(json.loads(path.read_text()))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, []),
        ({"score": 21}, ["score must be at most 20, not 21"]),
        ({"falsifiers": ["One"]}, ["falsifiers needs 3 entries, and has 1"]),
        ({"source": "SALVAGED_FROM_R2"}, ["source_claim_id is missing"]),
        ({"status": "KILLED"}, ["resolution is missing"]),
    ],
)
def test_the_seed_schema(change, said):
    assert [str(found) for found in Schemas().validate("serendipity-seed", SEED | change)] == said


def test_a_projects_schema_can_refer_to_its_others_and_to_ours():
    schemas = own(
        a={"items": {"$ref": "b.schema.json"}}, b={"$ref": "common.schema.json#/$defs/share"}
    )
    assert [found.path for found in schemas.validate("a", [0.5, 2, float("nan")])] == [(1,), (2,)]


@pytest.mark.parametrize("has_timer", [True, False])
@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"pattern": "^(a+)+$"}, "takes too long|cannot be timed"),
        ({"pattern": "((?:){9999}){9999}x"}, "repeats a group more than"),
        (DOUBLING, "takes too long"),
        ({"$ref": "#"}, "refers to itself"),
        ({"$ref": "https://schemas.invalid/b.json"}, "Nothing is fetched"),
        ({"type": 3}, "not a usable JSON Schema"),
    ],
)
def test_a_hostile_schema_is_refused_without_the_network(monkeypatch, schema, cause, has_timer):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args: attempts.append(args) or [])
    # The others must not race the clock: one garbage collection can take longer than this.
    monkeypatch.setattr(budget, "_START_SECONDS", 0.4 if "takes too long" in cause else 60)
    for module in () if has_timer else (budget, validation):
        monkeypatch.setattr(module, "can_interrupt", lambda: False)
    with pytest.raises(InputError, match=f"a.schema.json: .*({cause})"):
        own(a=schema).validate("a", "a" * 60 + "b")
    assert attempts == []


def test_domain_thresholds_are_read_at_any_depth_and_a_slip_is_named():
    text = "thresholds:\n  dq_gates:\n    dq1_max_label_corr: 0.9\nobserver: {custom_checks: []}\n"
    thresholds = parse_domain_config(text, "c.yaml").thresholds
    assert (thresholds["dq1_max_label_corr"], thresholds["dq1_max_missing_frac"]) == (0.9, 0.5)
    with pytest.raises(InputError, match=r"c.yaml:3: .*Did you mean dq1_max_label_corr"):
        parse_domain_config(text.replace("label", "lable"), "c.yaml")
    with pytest.raises(InputError, match=r"c.yaml:3: .*from 0 to 1"):
        parse_domain_config(text.replace("0.9", "90"), "c.yaml")
