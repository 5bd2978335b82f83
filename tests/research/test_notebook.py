"""Each form of STATE.md, the tree, SERENDIPITY.md and SPINE.md."""

import json
import os
import random
from contextlib import suppress

import pytest

from tests.research.notes import node, notebook, state, tree
from vibe_hooks.errors import InputError
from vibe_hooks.research.data.prose import read_prose
from vibe_hooks.research.data.stated_effects import read_effects
from vibe_hooks.research.files.question import read_question
from vibe_hooks.research.files.seeds import read_seeds
from vibe_hooks.research.files.spine import read_spine
from vibe_hooks.research.files.state import read_state
from vibe_hooks.research.files.tree import health
from vibe_hooks.research.files.tree_forms import read_tree, tree_in_state

STATES = {
    "front matter": "---\nrq: RQ-001\nstage: 2\ncycle: 7\n---\n## Next Action\nMatch by age.\n",
    "spelt out": "---\nRQ: RQ-001\nStage: S2 (tuning)\nCycle: '7'\n---\n"
    "## NEXT ACTION\n- Match by age.",
    "fenced": "# State\n```yaml\n---\nrq: RQ-001\nstage: 2\ncycle: 7\n---\n```\n## Next steps\n"
    "1. Match\n   by age.\n",
    "bullets": "# State\n- **RQ:** RQ-001\n- **Stage**: 2\n- Cycle: 7\n\n"
    "Next action\n---\nMatch by age.",
    "pasted": "---\nrq: RQ-001\nstage: 2\ncycle: 7\n---\n##\u00a0Next Action\nMatch\u00a0by age.\n",
}
BY_ID = tree(
    {
        "node-001": node(metrics={"auc": 0.7}, children_ids=["node-002"]),
        "node-002": {"node_type": "improve", "status": "buggy", "metrics": {"auc": 0.75}},
    }
)
AS_LIST = json.dumps(
    {
        "nodes": [
            {
                "id": "node-002",
                "parent": "node-001",
                "type": "Improve",
                "status": "BUGGY",
                "metrics": {"auc": "0.75"},
            },
            {
                "id": "node-001",
                "parent": None,
                "type": "draft",
                "status": "good",
                "metrics": {"auc": 0.7},
            },
        ]
    }
)
TREES = {
    "by id": {"TREE-STATE.json": BY_ID},
    "list": {"tree_state.json": AS_LIST},
    "fence": {"STATE.md": f"## Tree\n```json\n{BY_ID}\n```\n", "TREE-STATE.json": tree({})},
    "front matter": {"STATE.md": state(tree=AS_LIST)},
    "table": {
        "STATE.md": "## Current Tree State\n| Node | Parent | Type | Status | Metrics |\n"
        "|-|-|-|-|-|\n"
        "| node-001 | root | draft | good | auc=0.7 |\n"
        "| `node-002` | node-001 | improve | **buggy** | auc=0.75 |"
    },
    "drawing": {
        "STATE.md": "## Tree\n```\nroot\n └── [S1][draft] node-001 good (auc=0.7)\n"
        "     └── [S2][improve] node-002 buggy (auc=0.75)\n```\n"
    },
}
SEEDS = """# Seeds
<!-- ## S-000 is only an example -->
## S-001: Owls
- **Cycle:** 2
- **Score:** 12/20 (Data: 2)
- **Follow-up status:** NONE

```vibe-seed
id: S-002
source_claim_id: C-004
causal_question: Unquoted: does it hold?
score: 16
```

## Later
```yaml
- seed_id: SEED-20250101-001
  status: QUEUED
  created_cycle: 3
  triage_deadline_cycle: 6
```

| Seed | Score | Cycle | Status |
|---|---|---|---|
| S-004 | 4 | 1 | none |
| S-005 | 17 | 1 | Dismissed |
"""
SPINE = """# Spine
### 2025-01-02 10:30 UTC | DATA_LOAD
- **Action**: Loaded wave 2
- **Input**: wave2.csv
- **Errors**: none

### 2025-01-02T11:30:00+01:00 | finding
- **Action:** Wrote it
  up
- **Outputs:** F-1
"""


@pytest.mark.parametrize("text", STATES.values(), ids=STATES)
def test_forms_of_state(text):
    read = read_state(text)
    assert (read.rq, read.stage, read.cycle) == ("RQ-001", 2, 7)
    assert read.next_actions == ["Match by age."]


def test_the_plugins_summary_has_gates_and_no_stage():
    read = read_state(
        "# State\n## Pending Gates\n- **DQ4** [FAIL] (claim: C-001)\n- **L-1** [WARN]"
    )
    assert (read.stage, read.gates) == (None, {"DQ4": "fail", "L-1": "warn"})


def test_a_template_that_is_not_filled_in_states_nothing():
    read = read_state(
        state("## Blockers\n- [If any]\n- None\n", stage="1|2|3", minor_findings_pending="few")
    )
    assert (read.stage, read.blockers) == (None, [])


@pytest.mark.parametrize("stage", ["late", "9"])
def test_a_stage_that_cannot_be_read_is_no_missing_stage(stage):
    with pytest.raises(InputError, match=stage):
        read_state(state(stage=stage))


@pytest.mark.parametrize("files", TREES.values(), ids=TREES)
def test_forms_of_tree(tmp_path, files):
    read = notebook(tmp_path, files).tree
    assert [(n.id, n.parent, n.type, n.status) for n in read.nodes.values()] == [
        ("node-001", None, "draft", "good"),
        ("node-002", "node-001", "improve", "buggy"),
    ]
    assert read.gain(read.nodes["node-002"]) == pytest.approx(0.05)


def test_totals_allow_one_check_of_health():
    totals = tree_in_state(read_state(state(tree_nodes_total=10, tree_nodes_good=1)))
    assert [check.passed for check in health(totals)] == [False, None, None, None]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("{}", "no `nodes`"),
        (tree({"a": node("b"), "b": node("a")}), "loop"),
        (tree({"a": node(status="fine")}), "in a, 'fine' is no status"),
        ('{"nodes": [{"id": "a"}, {"id": "a"}]}', "twice"),
    ],
)
def test_broken_trees(text, problem):
    with pytest.raises(InputError, match=problem):
        read_tree(text)


def test_forms_of_seeds():
    log = read_seeds(SEEDS)
    assert not log.problems
    assert [(s.id, s.line, s.status, s.score, s.deadline_cycle) for s in log.seeds] == [
        ("S-001", 3, "PENDING_TRIAGE", 12, 7),
        ("S-002", 9, "PENDING_TRIAGE", 16, None),
        ("SEED-20250101-001", 17, "QUEUED", None, 6),
        ("S-004", 25, "PENDING_TRIAGE", 4, None),
        ("S-005", 26, "KILLED", 17, 6),
    ]
    assert log.seeds[1].source_claim == "C-004"
    assert [s.id for s in log.seeds if s.is_due(6)] == ["S-002"]
    assert [s.id for s in log.seeds if s.is_due(7)] == ["S-001", "S-002"]


def test_seeds_as_bare_yaml():
    log = read_seeds("# Seeds\nSome prose.\n\nseed_id: S-1\nscore: 3\n\nseed_id: S-2\nscore: 4\n")
    assert [(seed.id, seed.score) for seed in log.seeds] == [("S-1", 3), ("S-2", 4)]


def test_a_seed_that_cannot_be_read_is_reported_and_loses_no_other():
    log = read_seeds(
        "## S-001\n- Score: high\n## S-002\n- Score: 3\n# More\n```seed\nscore: 3\n```"
    )
    assert [seed.id for seed in log.seeds] == ["S-002"]
    assert sorted(problem.line for problem in log.problems) == [1, 7]


def test_forms_of_spine():
    first, second = read_spine(SPINE).entries
    assert first.time == second.time == 1735813800
    assert (first.inputs, first.errors) == ("wave2.csv", "")
    assert (second.line, second.type, second.action) == (7, "FINDING", "Wrote it up")


def test_spine_problems():
    problems = read_spine("### soon | NAP\n- **Next:** wake\n").problems
    assert [problem.problem for problem in problems] == [
        "'soon' is not a date or time",
        "'NAP' is no type of action",
        "an entry without an action",
    ]


def _tree_health(text, _name):
    found = read_tree(text) if text.startswith("{") else tree_in_state(read_state(text))
    return found and health(found)


@pytest.mark.parametrize(
    ("read", "samples"),
    [
        (read_state, list(STATES.values())),
        (_tree_health, [text for files in TREES.values() for text in files.values()]),
        (read_seeds, [SEEDS]),
        (read_spine, [SPINE]),
        (read_question, ["## Success\n- [x] AUC\n## Data\n- Data available: 0.4\n"]),
        (read_effects, ["- Raw: OR=2.3 (p<0.01)\n- Conditioned: 1,9\n- Matched: -0.1e2\n"]),
        (read_prose, ["AUC 0.84 (0.8-0.9), n = 1,234, 3.1 x 10^-5, 12% in 2019, 1.000.000"]),
    ],
)
def test_fuzz_notes(read, samples):
    rng = random.Random(3)
    pieces = [*'\n:|-#*[]{}",.09e ', "", "```", "<!--", "---\n", "null", "1e999", "²", "٣"]
    readable = 0
    for _ in range(150 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = list(rng.choice(samples))
        for _ in range(rng.randrange(1, 5)):
            text[rng.randrange(len(text))] = rng.choice(pieces)
        with suppress(InputError):
            read("".join(text), "note.md")
            readable += 1
    assert readable


@pytest.mark.parametrize(("typed", "count"), [("1,200", 1200), ("12,0", 12), ("7 so far", 7)])
def test_a_count_keeps_its_thousands(typed, count):
    assert read_state(state(claims_total=typed)).claims_total == count
