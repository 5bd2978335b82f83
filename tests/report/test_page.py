"""The page in a real browser: the one that CHROMIUM names, one on PATH, or Playwright's."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.report.work import a_week, code, spiral, steady_days
from tests.research.notes import claim, in_folder, node, tree
from tests.sessions.user import json_lines, record

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)<\\script>\"'&amp;{{7*7}}"
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    with sync_playwright() as driver:
        if path is None and not os.path.exists(driver.chromium.executable_path):
            pytest.fail("No browser: run scripts/test, or set CHROMIUM to Chromium or Chrome.")
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def open_report(browser, user, tmp_path):
    """Whatever a test does, the page must log nothing, ask for nothing and raise no dialog."""
    file, events, pages = tmp_path / "report.html", [], []

    def open_it(*arguments, **options):
        user.run("report", *arguments, "--format=html", "--output", file)
        pages.append(page := browser.new_page(offline=True, **options))
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(event))
        page.on("request", lambda asked: asked.url == file.as_uri() or events.append(asked))
        page.goto(file.as_uri())
        return page

    yield open_it
    for page in pages:
        page.close()
    assert events == []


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
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def test_charts_are_drawn_on_a_desk_and_on_a_phone(user, open_report):
    a_week(user)
    for page in (open_report(), open_report(viewport=PHONE)):
        assert all(is_drawn(page, f"#{id}") for id in ("score", "timeline", "survival", "hours"))
        assert page.locator("#timeline svg:visible .serie-2 circle").count() == 19
        assert not overflows(page)


def test_a_long_history_has_bars_and_one_commit_is_enough(user, open_report):
    user.commit({"a.py": "a = 1\n"})
    assert is_drawn(open_report(), "#timeline")
    user.wait(days=400)
    steady_days(user, 1)
    page = open_report("HEAD")
    assert is_drawn(page, "#timeline")
    expect(page.locator("#timeline")).to_contain_text("a bar for each week")


def test_the_keyboard_changes_the_colours_and_opens_a_spiral(user, open_report):
    user.commit({"a.py": code("top", 60) + "ok = check(1)\n" + code("end", 60)}, "first go")
    for attempt in (2, 3):
        user.commit({"a.py": code("top", 60) + f"ok = check({attempt})\n" + code("end", 60)})
    page, dark = open_report(), background(open_report(color_scheme="dark"))
    assert background(page) != dark
    for key in ("Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert background(page) == dark
    attempts = page.locator("#spiral-1 > li")
    expect(attempts.first).to_be_hidden()
    for key in ("Tab", "Enter"):  # the spiral's mark on the timeline
        page.keyboard.press(key)
    expect(attempts.first).to_be_visible()
    expect(attempts).to_contain_text(["61+ ok = check(1)", "- ok = check(1)", "61+ ok = check(3)"])
    assert attempts.first.locator("ins").count() < 12
    page.locator(".spiral summary").press("Enter")
    expect(attempts.first).to_be_hidden()


def test_an_attempt_that_git_has_lost_is_named(user, open_report):
    repo = user.repo
    repo.vibe("install")
    repo.commit({"a.py": "ok = check(1)\n"})
    for attempt in (2, 3):
        repo.commit({"a.py": f"ok = check({attempt})\n"}, "again", "--amend")
    user.wait(days=10_000)
    assert open_report("HEAD").locator(".diff").count() == 3
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    expect(open_report("HEAD").locator("#spiral-1")).to_contain_text("no longer has")


def test_markup_stays_text(user, open_report):
    path = MARKUP + ".py"
    for attempt in range(3):
        message = f"{MARKUP}\n\nAssisted-by: <b>bot"
        user.commit({path: f"x{attempt} = '</pre>{MARKUP}'\n"}, message)
    ledger = claim("C-001").replace("It is so", "a " + MARKUP)
    nodes = tree({"n1": node(plan=MARKUP, metrics={MARKUP: 1})})
    user.repo.write(in_folder({"CLAIM-LEDGER.md": ledger, "TREE-STATE.json": nodes}))
    page = open_report(viewport=PHONE)
    page.locator(".spiral summary").click()
    assert page.locator("script, img, [onerror], td b:text('bot')").count() == 0
    for place in (
        "#findings",
        "#files",
        "summary",
        ".attempts .fact",
        ".diff",
        "#claims-1",
        ".tree",
    ):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert any(MARKUP in text for text in page.locator("svg title").all_text_contents())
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
    assert is_drawn(page, "#timeline")
    assert "C-777" not in page.content()


def test_diffs_lose_the_indentation_that_all_their_lines_share(user, open_report):
    for attempt in range(3):
        user.commit({"a.py": f"        if ok:\n            check({attempt})\n"})
    lines = open_report().locator(".diff").first.locator("ins").all_text_contents()
    assert lines == ["1+ if ok:", "2+     check(0)"]
