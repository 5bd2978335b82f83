"""The page in Firefox. Its other tests, in Chromium, are in `test_page.py`."""

import shutil
import struct

import pytest

from tests.report.work import spiral

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox, such as Debian's firefox-esr")
def test_a_link_to_a_spiral_shows_its_attempts(user, tmp_path):
    spiral(user, attempts=6)
    page, picture = tmp_path / "report.html", tmp_path / "page.png"
    user.run("report", "--output", page)
    profile = tmp_path / "profile"
    profile.mkdir()
    # A new profile would call its maker's services.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')

    def height(address):
        options = ("--headless", "--no-remote", "--offline", "--profile", profile)
        user.repo.run(FIREFOX, *options, "--window-size=1200", "--screenshot", picture, address)
        return struct.unpack(">I", picture.read_bytes()[20:24])[0]

    assert height(f"{page.as_uri()}#spiral-1") > height(page.as_uri()) + 400
