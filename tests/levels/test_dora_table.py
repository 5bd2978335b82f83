import os
import random

import pytest

from tests.levels.made_up import MONDAY
from vibe_hooks.clock import DAY, HOUR
from vibe_hooks.errors import InputError
from vibe_hooks.inputs.table import parse_table
from vibe_hooks.instruments.dora import Deployment
from vibe_hooks.instruments.dora_table import deployments_in

CLEAN = """deployed_at,committed_at,failed,restored_at
2024-01-01T12:00Z,2024-01-01T10:30Z,false,
2024-01-14T00:00Z,2024-01-13T00:00Z,true,2024-01-14T03:00Z
"""


def read(text):
    return deployments_in(parse_table(text, "d.csv"), MONDAY)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Deployments\n\n" + CLEAN.replace(",", ";").upper(),
        CLEAN.replace("failed", "Status").replace("false", "success").replace("true", "failure"),
        CLEAN.replace("failed,", "").replace("false,", "").replace("true,", ""),
        "Date;Lead time (hours);Failed;Time to restore (hours)\n"
        "14.01.2024 00:00 UTC;24;yes;3\n01.01.2024 12:00 UTC;1,5;no;0\n",
    ],
)
def test_spellings_read_the_same(text):
    assert read(text) == [
        Deployment(MONDAY + 12 * HOUR, (1.5 * HOUR,), False, None),
        Deployment(MONDAY + 13 * DAY, (DAY,), True, 3 * HOUR),
    ]


@pytest.mark.parametrize(
    "dates",
    [
        ("02/01/2024 12:00", "14/01/2024"),
        ("1/2/2024 12:00 PM", "1/14/2024"),
        ("45293.5", "45305"),
    ],
)
def test_dates_as_spreadsheets_write_them(dates):
    assert read("\n".join(["date", *dates])) == read("date\n2024-01-02 12:00\n2024-01-14")


def test_what_the_table_does_not_track_is_unknown():
    assert read("date\n2024-01-01T00:00Z\n") == [Deployment(MONDAY, (), None, None)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("deployed_at", "when", "d.csv:1: no column deployed_at"),
        ("committed_at", "Failed", "d.csv:1: two columns"),
        ("2024-01-01T12:00Z", "01/02/2024", "d.csv:2: .*day first or month first"),
        ("2024-01-01T12:00Z", "", "d.csv:2: deployed_at is empty"),
        ("2024-01-13", "2024-01-15", "d.csv:3: committed after"),
        ("true", "perhaps", "d.csv:3: failed is 'perhaps'"),
        ("true", "false", "d.csv:3: restored, but not marked as failed"),
    ],
)
def test_a_bad_line_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN.replace(old, new))


def test_fuzz_deployments():
    rng = random.Random(4)
    pieces = [",", "\n", '"', "", "9999", "-", ";", "n/a", "1e999", "@1"]
    for _ in range(300 * int(os.environ.get("FUZZ_FACTOR", 1))):
        at = rng.randrange(len(CLEAN))
        try:
            found = read(CLEAN[:at] + rng.choice(pieces) + CLEAN[at + rng.randrange(20) :])
        except InputError:
            continue
        assert all(lead >= 0 for each in found for lead in each.lead_times)
