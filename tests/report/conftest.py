"""The page opens in a real browser: the one that CHROMIUM names, one on PATH, or Playwright's."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.sessions.user import User
from vibe_hooks import clock

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


@pytest.fixture
def user(repo):
    """Someone in an empty repository, on a Monday morning."""
    user = User(repo)
    user.calendar.now = int(clock.from_iso("2025-03-03T09:00:00+00:00"))
    return user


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
