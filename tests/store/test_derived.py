import stat

from vibe_hooks.git.repository import Repository
from vibe_hooks.store.derived import DerivedTable, derived


def test_values_come_back_only_under_the_same_stamp(tmp_path):
    DerivedTable(str(tmp_path), "t", stamp=1).put("a", {"b": (1, None)})
    assert DerivedTable(str(tmp_path), "t", stamp=1).get("a") == {"b": (1, None)}
    assert DerivedTable(str(tmp_path), "t", stamp=2).get("a") is None


def test_it_keeps_the_newest_and_stays_bounded(tmp_path):
    table = DerivedTable(str(tmp_path), "t", most=200)
    table.put_many({str(number): number for number in range(2000)})
    kept = table.get_many(map(str, range(2000)))
    assert set(range(1800, 2000)) <= set(kept.values())
    assert len(kept) <= 400


def test_reading_creates_nothing_and_writing_leaves_the_status_clean(repo):
    table = derived(Repository.at(str(repo.path)), "t")
    assert table.get("a") is None
    assert not (repo.path / ".vibe-check").exists()
    table.put("a", 1)
    assert derived(Repository.at(str(repo.path)), "t").get("a") == 1
    assert repo.status() == ""


def test_state_that_an_earlier_release_left_open_is_closed_on_first_use(repo, home):
    repo.write({".git/vibe-hooks/journal.jsonl": "", ".vibe-check/cache/v2-0.sqlite": ""})
    shared = home / ".vibe-check/vibe-hooks"
    shared.mkdir(parents=True)
    opened = [repo.path / ".git/vibe-hooks", repo.path / ".vibe-check/cache/v2-0.sqlite", shared]
    for path in opened:
        path.chmod(0o755)
    repo.commit({"a.py": "a = 1\n"})
    repo.vibe("hook", "post-commit")
    assert [stat.S_IMODE(path.stat().st_mode) for path in opened] == [0o700] * 3
