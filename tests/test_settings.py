import os
import random

import pytest

from vibe_hooks.errors import VibeError
from vibe_hooks.settings import read_settings

TWO_ATTEMPTS = "[spiral]\nattempts = 2\n"


@pytest.fixture
def two_attempts(repo):
    for value in (1, 2):
        repo.commit({"a.py": f"x = {value}\n"})
    return repo


@pytest.mark.parametrize(
    "files",
    [
        {".vibe-check/config.toml": TWO_ATTEMPTS.replace("\n", "\r\n").encode("utf-8-sig")},
        {".vibe-check/config.toml": TWO_ATTEMPTS.title().encode("utf-16")},
        {".vibe-check/config.toml": "[tool.vibe-hooks.spiral]\nattempts = 2\n"},
        {"pyproject.toml": '[tool."vibe-hooks"]\nspiral.attempts = 2\nspiral.min-share = 1\n'},
        {"pyproject.toml": "[tool]\nvibe_hooks = { spiral = { attempts = 2 } }\n"},
        {".vibe-check/config.toml": TWO_ATTEMPTS, "pyproject.toml": "[tool.vibe-hooks]\nx = 1\n"},
    ],
)
def test_settings_as_people_save_them(two_attempts, files):
    assert two_attempts.json("replay")["warnings"] == []
    two_attempts.write(files)
    assert len(two_attempts.json("replay")["warnings"]) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attempts = 2", ":1: unknown setting attempts. Did you mean spiral.attempts?"),
        ("[spiral]\nattempts = 1", ":2: spiral.attempts has an unusable value. Give it a whole"),
        ("[spiral]\nmin_share = true", "Give it a number from 0 to 1."),
        ("[spiral]\nexclude = [1]", "Give it a list of strings."),
        ("[push]\nstrict = 'yes'", "Give it true or false, without quotes."),
        ("\n[spiral\n", ":2: not valid TOML"),
        pytest.param("x = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * (2 << 20), "larger than 1 MB", id="large"),
    ],
)
def test_bad_settings_name_the_file_the_line_and_the_fix(repo, text, message):
    repo.write({".vibe-check/config.toml": text})
    done = repo.vibe("replay", check=False)
    assert done.returncode == 2
    assert done.stderr.startswith("vibe-hooks: .vibe-check/config.toml")
    assert message in done.stderr


def test_fuzz_settings_give_values_or_problems(repo):
    chance = random.Random(0)
    pieces = ["[spiral]\n", "[push]\n", "[[spiral]]\n", "attempts", "include", "min_score", "tool"]
    pieces += [" = ", "2\n", "nan\n", "'a'\n", "[]\n", "{}\n", "1979-05-27\n", ".", '"', "\0", "é"]
    for _ in range(500 * int(os.environ.get("FUZZ_FACTOR", 1))):
        repo.write(
            {".vibe-check/config.toml": "".join(chance.choices(pieces, k=chance.randrange(8)))}
        )
        settings, problems = read_settings(str(repo.path))
        assert all(isinstance(problem, VibeError) for problem in problems)
        assert 2 <= settings.spiral.attempts <= 100
        assert 0 <= settings.push.min_score <= 1
