"""The page in a real browser."""

from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

from tests.report.work import a_week, code, retry, spiral, steady_days
from tests.research.notes import claim, in_folder, node, tree
from tests.sessions.user import json_lines, record
from vibe_hooks.report.excerpts import diff_lines, excerpt

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)<\\script>\"'&amp;{{7*7}}"
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def is_drawn(page, selector):
    """Some mark of data takes up room, has a colour, and no coordinate is broken."""
    return page.locator(f"{selector} svg:visible").evaluate(
        """svg => !/nan|inf/i.test(svg.innerHTML.replace(/>[^<]*</g, '><'))
            && [...svg.querySelectorAll('.series :is(rect, circle, path)')].some(mark => {
                const box = mark.getBoundingClientRect();
                return box.width > 0 && (box.height > 0 || mark.tagName === 'path')
                    && getComputedStyle(mark).color !== getComputedStyle(svg).color;
            })"""
    )


def overflows(page):
    return page.evaluate(
        "document.documentElement.scrollWidth > document.documentElement.clientWidth"
    )


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def test_charts_are_drawn_on_a_desk_and_on_a_phone(user, open_report):
    a_week(user)
    for page in (open_report(), open_report(**PHONE)):
        assert all(is_drawn(page, f"#{id}") for id in ("score", "survival", "hours"))
        assert page.locator("#timeline rect:visible").count() == 6 + 1
        assert not overflows(page)


def test_a_long_history_has_bars_and_one_commit_is_enough(user, open_report):
    user.commit({"a.py": "a = 1\n"})
    expect(open_report().locator("#timeline rect")).to_be_visible()
    user.wait(days=400)
    steady_days(user, 1)
    page = open_report("HEAD")
    assert page.locator("#timeline rect:visible").count() == 2
    expect(page.locator("#timeline")).to_contain_text("a bar for each 4 weeks")


@pytest.mark.parametrize("days_before", [0, 200])
def test_each_link_on_the_timeline_opens_its_own_spiral_by_touch(user, open_report, days_before):
    user.commit({"start.py": "a = 1\n"})
    user.wait(days=days_before)
    names = ("costly", "cheap", "cheaper", "cheapest")
    for name, gap in zip(names, (12, 3, 2, 1), strict=True):
        spiral(user, f"{name}.py", subject=f"fix({name}): {name} breaks", gap=gap)
        user.wait(61)
    page = open_report("HEAD", **PHONE)
    links = page.locator("#timeline a").all()
    assert [link.locator("span").inner_text() for link in links] == [f"{n}.py" for n in names]
    for link, name in zip(links, names, strict=True):
        link.scroll_into_view_if_needed()
        box = link.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        page.touchscreen.tap(box["x"] + 3, box["y"] + box["height"] - 3)
        opened = page.locator(".opened:visible")
        expect(opened).to_contain_text([f"{name}.py"])
        expect(opened).to_be_in_viewport()
        opened.locator(".close").tap()
        expect(opened).to_have_count(0)


def test_no_columns_run_together_on_a_phone(user, open_report):
    marked = "feat: add\n\nCo-authored-by: Claude Opus 4.6 (1M context) <noreply@anthropic.com>"
    user.commit({"big.py": code("big", 12_000)}, marked)
    user.wait(days=15)
    spiral(user, "a/long/way/down/to/the_file_in_question.py", attempts=12)
    page = open_report(**PHONE | {"viewport": {"width": 320, "height": 640}})
    boxes = """row => [...row.children].map(cell => {
        const range = document.createRange();
        range.selectNodeContents(cell);
        return range.getBoundingClientRect().toJSON();
    })"""
    for row in page.locator("tbody tr, .facts, .day").all():
        for a, b in combinations(row.evaluate(boxes), 2):
            is_beside = a["top"] < b["bottom"] - 2 and b["top"] < a["bottom"] - 2
            assert not (a["width"] and b["width"] and is_beside) or b["left"] - a["right"] >= 6
    assert page.evaluate(
        "[...document.querySelectorAll('.scroll')].every(box => box.scrollWidth <= box.clientWidth)"
    )
    assert not overflows(page)


def test_a_diff_keeps_the_lines_in_question_and_says_what_it_leaves_out(user, open_report):
    user.commit({"a.py": "x = 0\n"})
    user.wait(days=1)
    wide = "ok = check(" + "argument, " * 60
    for attempt in range(30):
        body = "total = None\n" * 3 + f"{wide}{attempt})\n"
        user.commit({"a.py": "x = 0\n" + body}, retry(attempt), after=2)
    page = open_report()
    page.locator(".spiral summary").click()
    text = page.locator("#spiral-1").inner_text()
    shown = page.locator("#spiral-1 .count").count()
    (found,) = user.json("report")["spirals"]
    assert f"{found['attempts'] - shown} attempts not shown" in text
    assert f"+ {wide}29)" in text


def test_an_excerpt_finds_the_line_that_the_next_attempt_changes_among_its_like():
    first = diff_lines(b"\n@@ -0,0 +1,500 @@" + b"\n+return None" * 500)
    second = diff_lines(b"\n@@ -400 +400 @@\n-return None\n+return 0")
    shown = list(excerpt([], first, second))
    assert 400 in [line.new_number for line in shown]
    left_out = [int(line.text.split()[0]) for line in shown if not line.sign]
    assert sum(left_out) + len(shown) - len(left_out) == 500


def test_the_keyboard_changes_the_colours_and_opens_a_spiral(user, open_report):
    user.commit({"a.py": code("top", 60) + "ok = check(0)\n" + code("end", 60)})
    user.wait(days=1)
    for attempt in range(3):
        middle = f"ok = check({attempt + 1})\n"
        user.commit({"a.py": code("top", 60) + middle + code("end", 60)}, retry(attempt))
    page, dark = open_report(), background(open_report(color_scheme="dark"))
    assert background(page) != dark
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert background(page) == dark
    attempts = page.locator("#spiral-1 li")
    expect(attempts.first).to_be_hidden()
    for key in ("Tab", "Enter"):  # the spiral's link on the timeline
        page.keyboard.press(key)
    expect(attempts.first).to_be_visible()
    expect(attempts).to_contain_text(["61+ ok = check(1)", "- ok = check(1)", "61+ ok = check(3)"])
    page.locator(".close").press("Enter")
    expect(attempts.first).to_be_hidden()
    page.locator(".spiral summary").press("Enter")
    expect(attempts.first).to_be_visible()


def test_nothing_of_a_commit_that_was_amended_away_is_shown(user, open_report):
    repo = user.repo
    repo.vibe("install")
    repo.commit({"a.py": "ok = check('hunter2')\n"}, f"{retry(0)} with hunter2")
    for attempt in (2, 3):
        repo.commit({"a.py": f"ok = check('hunter{2 * attempt}')\n"}, retry(attempt - 1), "--amend")
    user.wait(days=10_000)
    for _ in ("while git has them", "after git has dropped them"):
        page = open_report("HEAD")
        assert page.locator(".diff :is(ins, del)").all_text_contents() == [
            "1+ ok = check('hunter6')"
        ]
        assert "hunter2" not in page.content()
        repo.git("reflog", "expire", "--expire=now", "--all")
        repo.git("gc", "-q", "--prune=now")


def test_a_rename_is_no_new_file(user, open_report):
    others = {f"{name}.py": "x = 0\n" for name in "bcd"}
    user.commit({"a.py": code("top", 20) + "ok = 0\n", **others})
    user.wait(days=1)
    for attempt, path in enumerate(("a.py", "a.py", "new.py")):
        files = {"a.py": None, path: code("top", 20) + f"ok = {attempt + 1}\n"}
        user.commit(files | dict.fromkeys(list(others)[1:], f"x = {attempt + 1}\n"), retry(attempt))
    last = open_report().locator(".attempts li").last
    expect(last).to_contain_text("new.py (renamed from a.py)")
    assert last.locator("ins").count() == 3


def test_an_excerpt_fills_its_room_with_changed_lines():
    first = diff_lines(b"\n@@ -1 +1 @@\n-old()\n+new()")
    hunks = [b"\n@@ -%d,3 +%d,4 @@\n a\n b\n+add(%d)\n c" % (n, n, n) for n in range(10, 290, 10)]
    second = diff_lines(b"\n@@ -1 +0,0 @@\n-new()" + b"".join(hunks))
    assert sum(line.is_change for line in excerpt(first, second, [])) == 29


def test_a_spiral_that_the_period_cuts_is_marked(user, open_report):
    spiral(user, attempts=5)
    now = user.calendar.now
    user.wait(days=1)
    page = open_report("--since", f"@{now - 35 * 60}", "--until", f"@{now - 5 * 60}")
    expect(page.locator(".spiral summary")).to_contain_text("It began before the period")
    expect(page.locator(".spiral .badge")).to_have_text("cut by the period")


def test_claims_of_equal_confidence_are_all_in_sight(user, open_report):
    ledger = "".join(claim(f"C-00{number}", confidence=0.5) for number in (1, 2, 3))
    user.commit(in_folder({"CLAIM-LEDGER.md": ledger}))
    lines = open_report().locator("#claims-1 .series path").all()
    heights = sorted(line.bounding_box()["y"] for line in lines)
    assert [lower - upper >= 3 for upper, lower in pairwise(heights)] == [True, True]


def test_markup_stays_text(user, open_report):
    path = MARKUP + ".py"
    for attempt in range(3):
        message = f"{retry(attempt)} {MARKUP}\n\nAssisted-by: <b>bot"
        user.commit({path: f"x{attempt} = '</pre>{MARKUP}'\n"}, message)
    ledger = claim("C-001").replace("It is so", "a " + MARKUP)
    nodes = tree({"n1": node(plan=MARKUP, metrics={MARKUP: 1})})
    user.repo.write(in_folder({"CLAIM-LEDGER.md": ledger, "TREE-STATE.json": nodes}))
    page = open_report(**PHONE)
    page.locator(".spiral summary").click()
    assert page.locator("script, img, [onerror], td b:text('bot')").count() == 0
    for place in (
        "#findings",
        "#files",
        "#timeline a",
        ".spiral summary",
        ".attempts .fact",
        ".diff",
        "#claims-1",
        ".tree",
    ):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert not overflows(page)


def test_the_reliability_diagram(user, open_report):
    sessions = [record(n, actualLevelUsed=2 + n % 2, vibeScore=0.5 + n / 20) for n in range(6)]
    user.repo.write({"../in.jsonl": json_lines(*sessions)})
    user.run("session", "import", "../in.jsonl")
    user.calendar.now = 1_760_000_000
    spiral(user)
    page = open_report()
    assert is_drawn(page, "#reliability")
    assert page.locator("#reliability circle").count() == 2
    expect(page.locator("#reliability")).to_contain_text(f"{user.json('calibrate')['ece']:.2f}")


def test_a_research_project(user, open_report):
    nodes = tree({"n1": node(), "n2": node(status="buggy"), "n3": node("n1", kind="improve")})
    for confidence in (0.3, 0.3, 0.55):
        ledger = claim("C-001", confidence=confidence) + claim("C-002", "VERIFIED", 0.9)
        user.commit(in_folder({"CLAIM-LEDGER.md": ledger, "TREE-STATE.json": nodes}))
        user.wait(days=1)
    user.repo.write(in_folder({"CLAIM-LEDGER.md": ledger.replace("0.55", "0.7")}))
    page = open_report()
    assert is_drawn(page, "#claims-1")
    assert page.locator("#claims-1 .serie-0 title").all_text_contents() == [
        "C-001: 0.30 on 2025-03-03",
        "C-001: 0.55 on 2025-03-05",
        "C-001: 0.70 on 2025-03-06",
    ]
    assert page.locator(".tree b").all_text_contents() == ["n1", "n3", "n2"]
    failed = [g["id"] for g in user.json("gates", status=1)["gates"] if g["status"] == "fail"]
    assert page.locator(".gates [data-word=fail] + b").all_text_contents() == failed
    past = open_report("--until", "2025-03-05T00:00")
    assert past.locator("#claims-1 td.number").first.inner_text() == "0.30"


def test_a_confidence_out_of_range_is_not_drawn_over_the_page(user, open_report):
    for values in ((7, 0.2), (0.5, 7)):
        ledger = claim("C-001", confidence=values[0]) + claim("C-002", confidence=values[1])
        user.commit(in_folder({"CLAIM-LEDGER.md": ledger}))
    page = open_report()
    assert page.locator("#claims-1 td.number").all_inner_texts() == ["0.50", "-"]
    assert page.locator("#tree-1").count() == 0


def test_a_broken_tree_is_named_and_the_rest_is_shown(user, open_report):
    user.commit(in_folder({"CLAIM-LEDGER.md": claim("C-001"), "TREE-STATE.json": "{"}))
    page = open_report()
    expect(page.locator(".notice")).to_contain_text("TREE-STATE.json")
    assert is_drawn(page, "#claims-1")


def test_a_research_folder_that_leads_outside_is_not_read(user, open_report, tmp_path):
    user.repo.write({"../elsewhere/CLAIM-LEDGER.md": claim("C-777")})
    (user.repo.path / ".vibe-science").symlink_to(tmp_path / "elsewhere")
    user.commit({"a.py": "a = 1\n"})
    page = open_report()
    expect(page.locator("#timeline")).to_be_visible()
    assert "C-777" not in page.content()


def test_diffs_lose_the_indentation_that_all_their_lines_share(user, open_report):
    for attempt in range(3):
        user.commit({"a.py": f"        if ok:\n            check({attempt})\n"}, retry(attempt))
    lines = open_report().locator(".diff").first.locator("ins").all_text_contents()
    assert lines == ["1+ if ok:", "2+     check(0)"]
