"""Checkpoints, kept copies and a concluded study still work as a release stored them.

They are frozen from 0.3.0 on, each as one file that maps paths to their text.
"""

import json
import os

import pytest

from tests.frozen.test_releases import HERE, JOURNAL, SCRATCH
from tests.frozen.tour import paperwork
from tests.history.stuck import BROKEN, begin, cart, read
from tests.history.test_agent_way_out import get_stuck
from tests.sandbox import Repo
from tests.sessions.user import User
from vibe_hooks import __version__, clock


def stuck_agent(repo):
    """Its spiral was rewound to the best attempt."""
    get_stuck(repo)
    repo.vibe("rewind", "--to", "best", "--yes")
    kept = (repo.path / ".git/vibe-hooks/kept").rglob("*")
    copies = [path.relative_to(repo.path).as_posix() for path in kept if path.is_file()]
    return ["cart.py", "other.py", "test_cart.py", JOURNAL, *copies]


def concluded_study(repo):
    paperwork(repo)
    repo.git("checkout", "-qf", "main")
    return repo.git("ls-files").stdout.splitlines()


def frozen(name):
    """The files of that name in every release. With FREEZE, this release's may not exist yet."""
    paths = {*HERE.glob(f"*/{name}"), HERE / __version__ / name}
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda path: path.parent.name)


def thaw(path, make, repo):
    if os.environ.get("FREEZE") and not path.exists():
        source = Repo.create(repo.path.with_name("source"))
        names = sorted(make(source))
        texts = {name: read(source, name).replace(str(source.path), SCRATCH) for name in names}
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(texts, indent=1) + "\n")
    texts = json.loads(path.read_text())
    repo.write({name: text.replace(SCRATCH, str(repo.path)) for name, text in texts.items()})


@frozen("stuck-agent.json")
def test_a_rewind_can_be_undone_and_an_agents_attempts_taken_back(path, repo):
    begin(repo, {"other.py": "x = 1\n"})
    thaw(path, stuck_agent, repo)
    user = User(repo)
    last = json.loads(read(repo, JOURNAL).splitlines()[-1])
    user.calendar.now = clock.from_iso(last["at"]) + clock.MINUTE

    assert [each["paths"] for each in user.json("restore")["kept"]] == [["cart.py"]]
    user.run("rewind", "--undo")
    assert read(repo) == cart(BROKEN[3], "LIMIT = 20")
    attempts = user.json("status")["spiral"]["attempts"]
    assert [each["failures"] for each in attempts] == [3, 2, 1, 2]
    user.run("rewind", "--yes")
    assert read(repo) == cart(BROKEN[0], "LIMIT = 20")


@frozen("study.json")
def test_a_promoted_claim_stays_good_until_its_data_change(path, repo):
    thaw(path, concluded_study, repo)
    repo.commit()
    assert repo.json("claims", "show", "C-001")["claim"]["status"] == "VERIFIED"
    repo.vibe("gates", "--base", "")
    repo.vibe("research", "rerun")

    repo.commit({"loaves.csv": read(repo, "loaves.csv") + "1,9,0\n"})
    refused = repo.vibe("gates", "--base", "HEAD~", check=False)
    assert refused.returncode == 1
    assert "loaves.csv" in refused.stdout
