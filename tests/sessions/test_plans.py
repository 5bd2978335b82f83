import os
import random

import pytest

from vibe_hooks.sessions.plans.paths import PlanScope
from vibe_hooks.sessions.plans.reader import parse_plan

TREE = PlanScope("/home/dev/shop", {"README.md", "shop/cart.py", "shop/tax.py", "bin/deploy"})
LETTERS = {"+": "create", "~": "modify", "-": "delete"}

CASES = [
    # labels
    (
        "- Create: `a/b.py`\n- **Modify:** `shop/cart.py:10-20`, `x.py`",
        "+a/b.py ~shop/cart.py ~x.py",
    ),
    ("- **Delete:** `vendor/` (40 files) - and `x.py` stays", "-vendor/"),
    ("**File**: `a/b.md` (NEW)\n**Location**: after `a/c.md`", "+a/b.md"),
    ("**File:** /home/dev/shop/shop/cart.py#L3", "~shop/cart.py"),
    ("- Test: `t/new_test.py`\n- Test: `t/old_test.py` (already exists)", "+t/new_test.py"),
    ("- Rename: `shop/tax.py` → `shop/vat.py`", "-shop/tax.py +shop/vat.py"),
    ("Create: `app/(shop)/[id]/page.tsx`", "+app/(shop)/[id]/page.tsx"),
    ("Modify: `ui\\{a,b}.ts`", "~ui/a.ts ~ui/b.ts"),
    ("**Spec:** `docs/spec.md`\n**No changes:** `shop/tax.py`", ""),
    ("F1. FIX — shop/tax.py:71: it rounds twice\n\n**File**: new `a/b.py`", "~shop/tax.py +a/b.py"),
    # lists, tables and headings
    (
        "### New files\n- `a/b.py` - uses `a/c.py`\n### Changed files\n• bin/deploy",
        "+a/b.py ~bin/deploy",
    ),
    ("Files to delete:\n\n1. `shop/tax.py`\n2. ~~`shop/cart.py`~~", "-shop/tax.py"),
    ("## Files not to change (yet)\n- `shop/tax.py`\n## Files to read\n- `shop/cart.py`", ""),
    ("| File | Action |\n|-|-|\n| `a/b.py` | Delete |\n| `shop/tax.py` | No change |", "-a/b.py"),
    ("## Overview\n| File | Role |\n|-|-|\n| `shop/tax.py` | Rates |", ""),
    ("### 2.1 `a/b.ts` (MODIFY - types)\n### 2.2 Enhance `/plan`", "~a/b.ts"),
    ("### [DELETE] shop/tax.py\n### [NEW] a/b.py", "-shop/tax.py +a/b.py"),
    ("## Files to update\n### Examples (rewrite)\n- `a/b.md`", "~a/b.md"),
    # sentences
    (
        "- [x] `shop/tax.py`: Deleted\n- [ ] `shop/cart.py`: Remove the cache",
        "-shop/tax.py ~shop/cart.py",
    ),
    ("- `a/b.py` - add the route\n- `shop/tax.py` - holds the rates", "+a/b.py"),
    ("- [x] `shop/tax.py`: checked, no changes needed", ""),
    (
        "Create test file `t/a.py`. Add a class in `/shop/vat.py`. Add `/shop/checkout`",
        "+t/a.py +shop/vat.py",
    ),
    ("Move the rates from `shop/tax.py` to `shop/vat.py`", "~shop/tax.py +shop/vat.py"),
    ("Import `a/vat.ts` in `a/cart.ts`", "~a/cart.ts"),
    ("Add `{rate: 2. - 1}` to `RATES` in `shop/tax.py`", "~shop/tax.py"),
    ("Export `vat` from `a/index.ts`. Import `vat` from `a/vat.ts`", "~a/index.ts"),
    ("Write tests for totals (`t/a.py`). Add a rate like the old one (`shop/tax.py`)", "+t/a.py"),
    ("Add `pkg.example.org/ini.v1` as a dependency", ""),
    ("- [x] T012 [P] [US1] Add .gitignore handling in src/git.rs", "+src/git.rs"),
    ("- [ ] T013 Set up the project per plan.md", ""),
    ("1. Update the main README.md, then remove `shop/tax.py`.", "~README.md -shop/tax.py"),
    ("Update `shop/cart.py` to use the rates in `shop/tax.py`", "~shop/cart.py"),
    ("Add a discount like the one in `shop/tax.py`", ""),
    ("Remove `old.js` from `web/index.html`", "~web/index.html"),
    ("In `cart.py`, add the total", "~shop/cart.py"),
    ("Create `vat.py` in `shop/`", "+shop/vat.py"),
    ("Create pkg/__init__.py and\npkg/core.py", "+pkg/__init__.py +pkg/core.py"),
    ("Move `shop/tax.py` to `lib/`", "-shop/tax.py +lib/tax.py"),
    (
        "Verify the totals in tests/test_cart.py. Verify the rates in shop/tax.py",
        "+tests/test_cart.py",
    ),
    (
        "Update Node.js. Add `fs.watch` to and/or. Write it to ~/x/y.json or https://a.example/b.js",
        "",
    ),
    ("Create `../outside.py`. Edit `/etc/hosts.txt`. Update to 1.2.3", ""),
    # parts that are not the work
    (
        "## Current State\nUpdate `shop/tax.py` by hand\n## What we're NOT doing\n- Edit `a/b.py`",
        "",
    ),
    ("```\nCreate `a/b.py`\n```\n<!-- Create `a/c.py` -->", ""),
    ("```markdown\n```sh\nx\n```\nCreate `a/b.py`\n```\nCreate `a/c.py`", "+a/c.py"),
    ("---\ntitle: Create a/b.py\n---\nCreate a/c.py", "+a/c.py"),
    ("@@ -0,0 +1,2 @@\n+# Plan\n+Create `a/b.py`\n", "+a/b.py"),
    # and work that only sounds like them
    (
        "# Research dashboard\n## Add a read-only mode\n### Task 2: Rollback\nEdit `a/b.py`",
        "~a/b.py",
    ),
    ("## Files\n- `a/b.py` - a read-only client\n- `shop/tax.py` - no changes needed", "+a/b.py"),
    ("Modify: `shop/tax.py` (no changes to its API)", "~shop/tax.py"),
    # one file under two names
    ("Create: `a/b/server.js`\n\nUpdate server.js and index.js", "+a/b/server.js"),
]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_planned_files(text, expected):
    files = [(file.action, file.path) for file in parse_plan(text, "plan.md", TREE).files]
    assert files == [(LETTERS[word[0]], word[1:]) for word in expected.split()]


@pytest.mark.parametrize(
    ("text", "steps", "done"),
    [
        ("# P\n- [x] a\n- [ ] b\n## Success criteria\n- [x] c", 2, 1),
        ("## Implementation order\n| # | What |\n|-|-|\n| 1 | a |\n| 2 | b |", 2, None),
        ("## Phase 1\n### Task 1\n### Task 2\n## Phase 2\n### Task 3", 3, None),
        ("1. a\n   1. aa\n2. b", 2, None),
        ("", 0, None),
    ],
)
def test_steps(text, steps, done):
    plan = parse_plan(text, "plan.md", TREE)
    assert (plan.steps, plan.steps_done) == (steps, done)


def test_the_close_compares_the_plan_with_the_commits(user):
    plan = (
        "# Discounts\n- [ ] Create `shop/discount.py`\n- [ ] Create `shop/coupon.py`\n"
        "- [ ] Delete `app.py`\n- [ ] Modify: `docs/`\n"
    )
    user.repo.write({"plans/p.md": plan.replace("\n", "\r\n").encode("utf-16")})
    opened = user.session("start", "--plan", "p.md", cwd="plans")
    assert opened["feature"] == "Discounts"
    assert opened["planned_files"] == ["shop/discount.py", "shop/coupon.py", "app.py", "docs/"]
    user.commit({"shop/discount.py": "x = 1\n", "docs/a.md": "A\n", "scratch.py": "y = 2\n"})
    ticked = plan.replace("[ ]", "[x]", 1) + "Create `extra.py`\n"
    user.commit({"extra.py": "z\n", "app.py": "a\n", "scratch.py": None, "plans/p.md": ticked})
    closed = user.session("end")
    assert [(each["type"], each["path"]) for each in closed["deviations"]] == [
        ("added_file", "extra.py"),
        ("skipped_step", "shop/coupon.py"),
        ("changed_approach", "app.py"),
    ]
    assert (closed["plan"]["accuracy"], closed["plan"]["steps_done"]) == (0.75, 1)
    assert user.json("session", "metrics")["totals"]["plan_accuracy"] == 0.75


def test_a_plan_without_files_says_so_and_a_huge_one_is_refused(user):
    user.repo.write({"vague.md": "Make it better.\n", "huge.md": "x" * 2_000_000})
    assert "larger than" in user.run("session", "start", "--plan", "huge.md", status=2).stderr
    assert "names no file" in user.run("session", "start", "--plan", "vague.md").stderr


def test_fuzz_plans():
    chance = random.Random(3)
    pieces = [piece for text, _ in CASES for piece in (text + "\n", *text.split(" "))]
    for _ in range(300 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = " ".join(chance.choices(pieces, k=chance.randrange(40)))
        paths = [file.path for file in parse_plan(text, "plan.md", TREE).files]
        assert len(paths) == len(set(paths))
        assert not any(path.startswith("/") or ".." in path.split("/") for path in paths)
