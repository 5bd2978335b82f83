import os
import random
import time
from datetime import UTC, datetime

import pytest

from vibe_hooks.inputs.dates import parse_time

NOW = datetime(2025, 3, 14, 15, 0, tzinfo=UTC).timestamp()  # a Friday
SPELLINGS = {
    "2024-01-02T03:04:05Z": "2024-01-02T03:04:05",
    "2024-01-02T03:04:05.5-05:30": "2024-01-02T08:34:05.500000",
    "2024-01-02 14:30 UTC": "2024-01-02T14:30:00",
    "2024/01/02 14:30 +0100": "2024-01-02T13:30:00",
    "20240102T030405Z": "2024-01-02T03:04:05",
    "Tue Jan 2 10:30:05 2024 +0100": "2024-01-02T09:30:05",
    "Tue, 02 Jan 2024 10:30:05 GMT": "2024-01-02T10:30:05",
    "January 2nd, 2024 at 3:00 PM": "2024-01-02T15:00:00",
    "13/02/2024": "2024-02-13T00:00:00",
    "2/13/2024 12:05 am": "2024-02-13T00:05:00",
    "02.01.2024": "2024-01-02T00:00:00",
    "24 Dec": "2024-12-24T00:00:00",
    "@1700000000": "2023-11-14T22:13:20",
    "1700000000000": "2023-11-14T22:13:20",
    "now": "2025-03-14T15:00:00",
    "yesterday": "2025-03-13T00:00:00",
    "last friday": "2025-03-07T00:00:00",
    "2 days ago": "2025-03-12T15:00:00",
    "1.week": "2025-03-07T15:00:00",
    "six weeks ago": "2025-01-31T15:00:00",
    "2-weeks-ago": "2025-02-28T15:00:00",
    "6am": "2025-03-14T06:00:00",
    "midnight": "2025-03-14T00:00:00",
    "yesterday.noon": "2025-03-13T12:00:00",
    "last monday at 5 pm": "2025-03-10T17:00:00",
    "3 days ago 10:00": "2025-03-11T10:00:00",
    "this week": "2025-03-10T00:00:00",
    "this month": "2025-03-01T00:00:00",
    "tomorrow": "2025-03-15T00:00:00",
    "2024-01-02 +0200": "2024-01-01T22:00:00",
    "2024-01-02 UTC": "2024-01-02T00:00:00",
    "2024-01-02Z": "2024-01-02T00:00:00",
    "2024-01-02 14:30 UTC+2": "2024-01-02T12:30:00",
    "2024-01-02 +02:00": "2024-01-01T22:00:00",
    "2024-01-02T14-30-05": "2024-01-02T14:30:05",
    "2 Jan 2024 14:30 (UTC)": "2024-01-02T14:30:00",
    "March 2024": "2024-03-01T00:00:00",
    "7d": "2025-03-07T15:00:00",
    "an hour ago": "2025-03-14T14:00:00",
    "1h30min": "2025-03-14T13:30:00",
}


@pytest.fixture(autouse=True)
def _in_utc(home):
    if not hasattr(time, "tzset"):
        pytest.skip("the zone of a running process cannot be set")
    time.tzset()


@pytest.mark.parametrize(("text", "utc"), SPELLINGS.items())
def test_spellings(text, utc):
    assert datetime.fromtimestamp(parse_time(text, NOW), UTC).isoformat() == f"{utc}+00:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024", "Write 2024-01-02 or 2024-02-01"),
        ("1/2/24", "no year of four digits"),
        ("02-Jan-24", "two digits"),
        ("5", "not a date"),
        ("3m", "minutes or months"),
        ("2024-13-01", "not a date"),
        ("2024-01-02 10:00 CST", "not a date"),
        ("99999999999 years ago", "not a date"),
        ("", "not a date"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(text, NOW)


def test_fuzz_times():
    rng = random.Random(1)
    for _ in range(3000 * int(os.environ.get("FUZZ_FACTOR", 1))):
        first, second = rng.sample(list(SPELLINGS), 2)
        text = first[: rng.randrange(30)] + rng.choice("0:-+. 9T²") + second[rng.randrange(30) :]
        try:
            result = parse_time(text, NOW)
        except ValueError as error:
            result = str(error)
        assert isinstance(result, float) or "Write" in result
