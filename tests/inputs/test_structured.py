import json
import math
import os
import random

import pytest

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import front_matter, line_of, parse_json, parse_yaml

YAML = """\
id: C-001
at: 2026-01-05T10:00:00Z
base: &base {n: 12, p: 1e-5}
runs:
  - <<: *base
    n: 30
  - ok: True
    1: ~
    note: "0.5"
"""
VALUE = {
    "id": "C-001",
    "at": "2026-01-05T10:00:00Z",
    "base": {"n": 12, "p": 1e-5},
    "runs": [{"n": 30, "p": 1e-5}, {"ok": True, "1": None, "note": "0.5"}],
}
JSON = json.dumps(VALUE, indent="\t")
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))


def test_both_formats_give_the_same_value():
    assert parse_yaml(YAML, "a") == parse_json(JSON, "a") == VALUE
    assert math.isnan(parse_json('{"loss": NaN}', "a")["loss"])
    assert math.isnan(parse_yaml("loss: .NaN", "a")["loss"])


@pytest.mark.parametrize(
    ("parse", "text", "line", "cause"),
    [
        (parse_json, '{"a": 1,\n"\\u0061": 2}', 2, "stands twice"),
        (parse_json, '{"a": 1,\n}', None, "comma"),
        (parse_json, '{\n// why\n"a": 1}', 2, "no comments"),
        (parse_json, "\n```json\n{}\n```", 2, "Markdown fence"),
        (parse_yaml, "```yaml\na: 1\n```", 1, "Markdown fence"),
        (parse_json, "", 1, "empty"),
        (parse_json, "[" * 100_000, 1, "nested"),
        (parse_yaml, "a: 1\nb: 2\na: 3", 3, "stands twice"),
        (parse_yaml, "a: 1\nb: c: d", 2, "not valid YAML"),
        (parse_yaml, "a:\n  b:\u00a02", 2, "no-break space"),
        (parse_yaml, "a:\u00a01\nb: 2", 1, "no-break space"),
        (parse_yaml, "a: 1\n---\nb: 2", 3, "second"),
        (parse_yaml, "a: !!python/object/apply:os.getcwd []", 1, "tag"),
        (parse_yaml, "a: &a [*a]", 1, "nested"),
        (parse_yaml, "- " * 1000 + "a", 1, "nested"),
        (parse_yaml, BOMB, None, "expands"),
        (parse_yaml, TOWER, None, "nested"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_name_the_line_and_cause(parse, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        parse(text, "file")
    assert line in (None, caught.value.line)


def test_front_matter_keeps_line_numbers():
    assert front_matter("---\nstage: 2\n---\n# Title\n", "a") == ({"stage": 2}, "\n\n\n# Title\n")
    assert front_matter("---\nJust prose.\n---\n", "a")[0] == {}
    with pytest.raises(InputError, match="a:3"):
        front_matter("---\nstage: 2\nstage: 3\n---\n", "a")


def test_line_of():
    assert line_of(YAML, ["runs", 1, "note"]) == 9
    assert line_of(YAML, ["runs", 1, "absent"]) == 7
    assert '"note"' in JSON.split("\n")[line_of(JSON, ["runs", 1, "note"]) - 1]


def test_fuzz_structured():
    chance = random.Random(1)
    pieces = [
        *"[]{}:,\"'\\&*!|>#%@?-\n\t \x07\ud800",
        "---\n",
        "<<: ",
        "%YAML 3.1\n",
        '"\\Uffffffff',
    ]
    for _ in range(400 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = chance.choice([YAML, JSON, f"---\n{YAML}---\n"])
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randint(0, 3) :]
        assert line_of(text, ["runs", 1]) >= 1
        for parse in (parse_json, parse_yaml, front_matter):
            try:
                json.dumps(parse(text, "file"))
            except InputError as error:
                named = error.path
                assert named == "file"
