import random
import sys

import pytest

from tests.sandbox import PROJECT, Repo
from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.learnings.recall import recalled
from vibe_hooks.learnings.wording import signature
from vibe_hooks.settings import Settings
from vibe_hooks.store.journal import Journal


def faulty_session(user, number=0, message="src/pay{0}.ts:{0}: Type 'A{0}' is not assignable"):
    user.run("session", "start")
    user.run("session", "error", "--build", "--message", message.format(number))
    user.wait(6)
    user.run("session", "error", "--resolution", "Widened parseAmount")
    return user.json("session", "end")


def learnings(user, *options):
    return user.json("learnings", *options)["learnings"]


def note(user, kind, **fields):
    user.wait(180)
    at = clock.iso(user.calendar.now)
    Journal.of(Repository.discover(user.repo.path)).append(kind, {"at": at, **fields})


def test_three_sessions_with_the_same_fault_are_shown_to_the_fourth(user):
    assert faulty_session(user, 1)["learnings"] == []
    faulty_session(user, 2)
    [learning] = faulty_session(user, 3)["learnings"]
    assert (learning["occurrences"], learning["confidence"], learning["minutes_lost"]) == (
        3,
        0.5,
        6,
    )
    sessions = [each["id"] for each in reversed(user.history())]
    assert [each["occasion"] for each in learning["evidence"]] == sessions
    for command in (["session", "start"], ["brief"], ["learnings", "--phase", "implement"]):
        text = user.run(*command).stdout
        assert "is not assignable" in " ".join(text.split())
        assert "parseAmount" in text
        assert max(map(len, text.split("\n"))) <= 80
    assert learnings(user, "--phase", "plan") == []


def test_one_bad_session_is_no_pattern_but_unlike_errors_in_three_are(user):
    user.run("session", "start")
    for _ in range(3):
        user.run("session", "error", "--test", "test_login timed out")
    user.run("session", "end")
    assert learnings(user) == []
    for message in ("missing semicolon", "unknown import", "linker ran out of memory"):
        faulty_session(user, message=message)
    assert [each["description"] for each in learnings(user)] == [
        "Build errors come up in session after session"
    ]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("a/b.py:3: No module named 'x'", "c.py:71: no module named 'y'", True),
        ("\x1b[31mTimeout\x1b[0m after 31s at 0xff", "timeout after 60s at 0x1a", True),
        ("error TS2345 here", "error TS2304 here", False),
        ("FAILED t/a.py::test_login", "FAILED t/a.py::test_logout", False),
        ("FAILED t/login.py", "FAILED t/cart.py", False),
    ],
)
def test_which_errors_are_the_same(first, second, same):
    assert (signature(first) == signature(second)) == same


def test_a_learning_fades_is_archived_and_comes_back(user):
    for number in range(3):
        faulty_session(user, number)
    user.wait(days=70)
    assert learnings(user)[0]["confidence"] == 0.3
    user.wait(days=42)
    assert learnings(user) == []
    assert [each["archived"] for each in learnings(user, "--all")] == [True]
    assert faulty_session(user)["learnings"][0]["step"] == "instinct"


def test_clean_sessions_speak_against_it_and_it_can_be_dismissed(user):
    for number in range(3):
        faulty_session(user, number)
    user.run("session", "start")
    user.commit({"a.py": "a = 1\n"})
    user.run("session", "end")
    [learning] = learnings(user)
    assert (learning["confidence"], learning["contradictions"]) == (0.45, 1)
    assert learnings(user, "--dismiss", learning["id"]) == []
    user.run("learnings", "--dismiss", "nothing", status=2)
    user.wait(1)
    assert len(faulty_session(user)["learnings"]) == 1


def test_git_alone_tells_where_spirals_recur_and_what_ended_the_last(user):
    user.spiral("auth.py")
    user.spiral("once.py")
    user.wait(days=1)
    ending = user.spiral("auth.py", last="compare in UTC")
    user.wait(days=1)
    [learning] = learnings(user)
    assert learning["description"] == "Spirals recur in auth.py"
    assert "compare in UTC" in learning["evidence"][-1]["detail"]
    assert "compare in UTC" not in " ".join(learning["prevention"])
    assert learning["evidence"][-1]["commit"] == ending
    user.commit({"auth.py": "pass\n"})
    assert learnings(user)[0]["confidence"] == 0.25
    assert user.repo.status() == ""


def test_a_sessions_spiral_counts_once_and_outlives_its_commits(user):
    base = user.repo.head()
    for _ in range(2):
        user.run("session", "start")
        user.spiral("auth.py")
        user.run("session", "end")
        user.wait(days=1)
    assert len(learnings(user)[0]["evidence"]) == 2
    user.repo.git("reset", "-q", "--hard", base)
    assert learnings(user)[0]["occurrences"] == 2


def test_history_read_bit_by_bit_gives_what_it_gives_at_once(user):
    chance = random.Random(5)
    for step in range(12):
        user.wait(chance.choice([5, 200, 900]), days=chance.choice([0, 0, 2, 30]))
        path = chance.choice(["a.py", "b.py"])
        if step == 7:
            user.repo.git("reset", "-q", "--hard", "HEAD~5")
        elif chance.random() < 0.6:
            user.spiral(path)
        else:
            user.commit({path: f"calm = {step}\n"})
        stepwise = learnings(user, "--all")
        (derived,) = user.repo.path.glob(".vibe-check/cache/*/spiral-evidence-0")
        kept = derived.read_bytes()
        derived.unlink()
        assert learnings(user, "--all") == stepwise
        derived.write_bytes(kept)
    assert any(each["occurrences"] > 1 for each in stepwise)


def test_plans_that_keep_missing_a_file(user):
    user.repo.write({"../plan.md": "Update `app.py`\n"})
    for number in range(2):
        user.run("session", "start", "--plan", "../plan.md")
        user.commit({"app.py": f"a = {number}\n", "routes.py": f"r = {number}\n"}, after=200)
        user.run("session", "end")
    assert {each["description"] for each in learnings(user, "--phase", "plan")} == {
        "Plans keep leaving out routes.py",
        "Plans leave out files that then have to change",
    }
    assert "100% of planned files" in user.run("learnings", "--phase", "plan").stdout


def test_no_error_text_or_subject_crosses_repositories_unasked(user, tmp_path, home):
    other = user.at(Repo.create(tmp_path / "other"))
    for number in range(2):
        faulty_session(user, number, "cannot reach db.client-a as admin")
        user.spiral("auth.py", last="client-a needs UTC")
        user.wait(days=1)
    assert "client-a" in user.run("learnings").stdout
    shared = "".join(file.read_text() for file in home.glob(".vibe-check/vibe-hooks/*.json"))
    assert "auth.py" in shared
    assert "client" not in shared
    assert "parseAmount" not in shared

    user.repo.write({".vibe-check/config.toml": "learnings.share_errors = true\n"})
    user.run("learnings")
    assert "client" not in other.run("learnings", "--all").stdout + other.run("brief").stdout


def test_across_repositories(user, tmp_path, home):
    other = user.at(Repo.create(tmp_path / "other"))
    for each in (user, other):
        each.repo.write({".vibe-check/config.toml": "learnings.share_errors = true\n"})
    faulty_session(user, 1)
    faulty_session(user, 2)
    faulty_session(other, 3)
    [learning] = learnings(other)
    assert [each["repository"] for each in learning["evidence"]] == ["repo", "repo", None]

    user.repo.path = user.repo.path.rename(tmp_path / "moved")
    assert len(learnings(user)[0]["evidence"]) == 3
    assert len(learnings(other)[0]["evidence"]) == 3

    other.repo.write({".vibe-check/config.toml": "[learnings]\nacross_repositories = false\n"})
    assert learnings(other) == []
    (home / ".vibe-check/vibe-hooks/learnings-broken.json").write_text('{"v": 1, "topics": [3]}')
    assert learnings(user)[0]["occurrences"] == 2


@pytest.mark.parametrize("value", [None, "", "/dev/null"])
def test_without_a_usable_home(user, monkeypatch, value):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.delenv(name) if value is None else monkeypatch.setenv(name, value)
    faulty_session(user)
    assert len(faulty_session(user)["learnings"]) == 1
    assert user.repo.status() == ""


def test_relevance(user, monkeypatch):
    user.run("session", "start")
    lessons = '{"lessons": ["Migrations need a rollback", "Refresh tokens expire early"]}'
    user.run("session", "end", "--retro", lessons)
    user.spiral("billing/invoiceTotals.py")
    user.wait(days=1)
    user.spiral("billing/invoiceTotals.py")

    def kinds(text):
        return [each["description"][:14] for each in learnings(user, "--relevant", text)]

    assert kinds("why has my token expired?") == ["Lesson: Refres"]
    assert kinds('invoice" OR NOT (* NEAR -') == ["Spirals recur "]
    assert kinds("please fix the code in this file") == []
    user.run("session", "start", "--feature", "Write the migration")
    assert learnings(user, "--relevant")[0]["description"].startswith("Lesson: Migrations")

    repo = Repository.discover(user.repo.path)
    monkeypatch.setattr(clock, "now", lambda: user.calendar.now)
    monkeypatch.delattr(Repository, "start")
    [line] = recalled(repo, Settings(), "round the totals").values()
    assert line.startswith("Spirals recur in billing/invoiceTotals.py")


def test_failed_gates_and_commands(user):
    for number in range(3):
        note(user, "command-failure", command="npm test", agent_session=f"a{number}")
        note(user, "command-failure", command="cargo build", agent_session="a0")
        note(user, "gate-failure", gate="DQ1", reason="a constant column", commit=None)
    note(user, "gate-failure", reason="damaged: no gate")
    found = {each["description"]: each["occurrences"] for each in learnings(user)}
    assert found == {"Gate DQ1 keeps failing": 3, "`npm test` fails in session after session": 3}
    assert "[HARNESS HINTS]" in user.run("brief").stdout


def test_a_reviewers_weakness_fades_exponentially(user):
    note(user, "review-score", missed=["batch_effect"], caught=["leakage"])
    note(user, "review-score", missed=["batch_effect"], caught=[])
    user.wait(days=28)
    [learning] = learnings(user, "--phase", "research")
    assert learning["weight"] == pytest.approx(2 * 0.923, abs=0.01)
    assert (
        "[R2 CALIBRATION]\n- Reviews miss seeded faults: batch effect" in user.run("brief").stdout
    )


def test_claims_that_die_alike_and_actions_done_over(user):
    ledger = spine = ""
    for number in (1, 2, 3):
        user.wait(days=1)
        ledger += f"## C-00{number}\n- **Text:** Effect {number}\n- **Status:** KILLED\n"
        ledger += f"- **Kill reason:** {'PREMATURE' if number == 2 else 'CONFOUNDED'}\n\n"
        for kind in ("BUG_FIX", "TOOL_USE"):
            spine += (
                f"### {clock.iso(user.calendar.now)} | {kind}\n- **Action:** Patch the loader\n"
            )
        user.commit({".vibe-science/CLAIM-LEDGER.md": ledger, ".vibe-science/SPINE.md": spine})
    killed = clock.iso(user.calendar.now)
    user.wait(days=7)
    action, claims = learnings(user)
    assert (action["description"], action["occurrences"]) == (
        "Done over again: Patch the loader",
        3,
    )
    assert [each["detail"] for each in claims["evidence"]] == ["C-001: Effect 1", "C-003: Effect 3"]
    assert (claims["last_seen"], claims["confidence"]) == (killed, 0.28)
    assert claims["prevention"] == []


def test_a_files_fault_travels_once_several_repositories_have_it(user, tmp_path):
    def repository(name, fault=True):
        there = user.at(Repo.create(tmp_path / name / "app"))
        if fault:
            there.repo.write({"../plan.md": "Update `auth.py`\n"})
            there.run("session", "start", "--plan", "../plan.md")
            there.spiral("auth.py")
            there.commit({"routes.py": "r = 1\n"})
            there.run("session", "end")
            there.wait(days=1)
        return there

    def about_files(there):
        found = (each for each in learnings(there) if each["kind"] in ("spiral", "plan-gap"))
        return {each["description"]: each["occurrences"] for each in found}

    first, last = repository("first"), repository("last", fault=False)
    user.repo.git("clone", "-q", first.repo.path, tmp_path / "clone")
    assert about_files(user.at(Repo(tmp_path / "clone"))) == about_files(first) == {}
    both = ("Spirals recur in auth.py", "Plans keep leaving out routes.py")
    assert about_files(repository("second")) == dict.fromkeys(both, 2)
    assert about_files(last) == {}
    repository("third")
    assert about_files(last) == dict.fromkeys(both, 3)


def test_the_prevention_names_the_file_that_only_the_last_attempt_changed(user):
    for day in range(2):
        for number in range(3):
            files = {"auth.py": f"def check(value):\n    return judge(value, {day}{number})\n"}
            files |= {"zones.py": f"zone = {day}\n"} if number == 2 else {}
            user.commit(files, "fix login, still failing", after=2)
        user.wait(days=1)
    [learning] = [each for each in learnings(user) if each["description"].endswith("auth.py")]
    assert learning["prevention"][0].endswith("the only attempt that changed zones.py.")


def test_a_prompt_finds_what_was_learned_without_gathering_it_again(user):
    user.run("session", "start")
    user.run("session", "end", "--retro", '{"lessons": ["Migrations need a rollback"]}')
    script = (
        "import sys; sys.path.append(sys.argv[1]);"
        "from vibe_hooks.git.repository import Repository;"
        "from vibe_hooks.learnings.recall import recalled;"
        "print(*recalled(Repository.discover(), None, 'write a migration').values());"
        "assert not {'re', 'json', 'typing', 'dataclasses'} & set(sys.modules)"
    )
    said = user.repo.run(sys.executable, "-I", "-S", "-c", script, PROJECT).stdout
    assert said.startswith("Lesson: Migrations need a rollback")


def test_an_agents_spirals_count_beside_those_of_commits_and_once(user):
    def stuck(session, paths):
        now = user.calendar.now + 180 * clock.MINUTE
        rounds = [[now - 300, []], [now - 200, paths], [now - 1, paths]]
        episode = {"check": "pytest", "rounds": rounds, "count": 3, "outcome": "passed"}
        note(user, "agent-spiral", agent_session=session, warned_at=now - 1, **episode)

    user.spiral("auth.py")
    stuck("a", ["auth.py"])
    [learning] = learnings(user)
    assert (learning["description"], learning["occurrences"]) == ("Spirals recur in auth.py", 2)
    stuck("b", ["auth.py"])
    stuck("c", [])
    stuck("d", [])
    brief = " ".join(user.run("brief").stdout.split())
    assert "Spirals recur in auth.py (seen 3 times" in brief
    assert "The agent gets stuck: `pytest` kept failing (seen 2 times" in brief
    assert [len(each["evidence"]) for each in learnings(user)] == [3, 2]


def test_the_brief_names_an_open_spiral_until_it_is_muted(user):
    user.spiral("auth.py")
    assert "A spiral in auth.py: 3 attempts at one problem." in user.run("brief").stdout
    user.run("mute")
    assert "auth.py" not in user.run("brief").stdout
