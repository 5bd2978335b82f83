"""`recommend "TASK" --path ...`"""

import pytest

from tests.levels.made_up import fits_a_terminal
from vibe_hooks.levels.inference import Ground, answers_in, infer

ASSISTED = "feat: more\n\nCo-Authored-By: Claude <noreply@anthropic.com>"


@pytest.fixture
def user(user):
    files = {
        "src/cart.py": "total = 0\n",
        "src/lone.py": "alone = 1\n",
        "src/core.py": "base = 1\n",
        "web/PriceTag.tsx": "export const tag = 1\n",
        "web/PriceTag.test.tsx": "it('shows')\n",
        "db/migrations/0002_split.py": "up = 1\n",
        "tests/test_shop.py": "from src import cart\nfrom src.core import base\n",
        ".gitignore": "*.db\n",
        **{f"src/page{n}.py": "from src.core import base\n" for n in range(5)},
    }
    user.commit(files, "start the shop")
    user.repo.write({"shop.db": "rows"})
    user.wait(days=1)
    return user


def answers(user, *args, **options):
    return list(user.json("recommend", *args, **options)["answers"].values())


@pytest.mark.parametrize(
    ("task", "path", "expected", "reason"),
    [
        ("Explain how to deploy", "README.md", [1, 1, 1, 1, 0], "only documents"),
        ("Add a discount", "src/cart.py", [0, 0, 1, 0, 0], "tests/test_shop.py"),
        ("Show cents", "web", [0, 0, 1, 0, 0], "web/PriceTag.test.tsx"),
        ("Add a discount", "src/lone.py", [0, 0, -1, 0, 0], "no test was found"),
        ("Add coupons", "src/coupons.py", [0, 0, -1, 0, 0], "no test was found"),
        ("Tidy up", "src/core.py", [0, -1, 1, 0, 0], "5 other files import it"),
        ("Tidy up", "db/", [-2, -2, -1, 0, 0], "db/migrations/0002_split.py points to"),
        ("Tidy up", "shop.db", [-1, 0, -1, 0, 0], "git cannot restore shop.db"),
        ("Delete old customer records", "src/cart.py", [-2, -2, 1, 0, 0], "stored data"),
        ("Drop the users table", "tests", [-2, -2, 1, 0, 0], "stored data"),
        ("Add tests for the refunds", "tests", [1, 1, 1, 0, 0], "only documents and tests"),
        ("Allow ports", "src/url/spec.py", [0, 0, -1, 0, 0], "no test was found"),
        ("Add a route", "api_spec.yaml", [0, 0, -1, 0, 0], "no test was found"),
        ("Add OAuth login", "src/cart.py", [0, 0, 0, -1, 0], "security"),
    ],
)
def test_answers_come_from_the_task_and_its_files_with_reasons(user, task, path, expected, reason):
    advice = user.json("recommend", task, "--path", path)
    assert list(advice["answers"].values()) == expected
    assert reason in " ".join(advice["reasons"].values())
    text = user.run("recommend", task, "--path", path).stdout
    assert all(" ".join(each.split()[:2]) in text for each in advice["reasons"].values())
    assert fits_a_terminal(text)


@pytest.mark.parametrize(
    ("task", "is_risky"),
    [
        ("drop the legacy_orders table", True),
        ("Truncate prod DB", True),
        ("write a migration", True),
        ("rotate the API keys", True),
        ("force-push the cleaned history", True),
        ("issue refunds", True),
        ("reset the database", True),
        ("add a drop shadow to the product card", False),
        ("add a dropdown to pick users", False),
        ("remove a dead data attribute", False),
        ("remove an unused import", False),
        ("make the table sortable", False),
        ("show the author's name", False),
    ],
)
def test_words_that_make_a_task_risky(task, is_risky):
    assert (-2 in answers_in(infer(task, Ground()))[:2]) == is_risky


def test_with_little_to_go_on_it_is_cautious(user):
    assert user.json("recommend")["level"] == user.json("recommend", "Do it")["level"] == 1


def test_files_are_found_in_the_task_from_a_folder_and_among_the_uncommitted(user):
    assert user.json("recommend", "Round in cart.py.")["paths"] == ["src/cart.py"]
    assert user.json("recommend", "Fix the README")["paths"] == ["README.md"]
    assert user.json("recommend", "--path", "c*.py", cwd="src")["paths"] == [
        "src/cart.py",
        "src/core.py",
    ]
    user.repo.write({"src/lone.py": "alone = 2\n"})
    assert user.json("recommend")["paths"] == ["src/lone.py"]
    assert "outside" in user.run("recommend", "--path", "../x.py", status=2).stderr


@pytest.mark.parametrize("task", ["Build what the README says", "Make test_shop.py pass"])
def test_a_file_that_a_task_only_goes_by_does_not_make_it_safe(user, task):
    advice = user.json("recommend", task)
    assert (advice["paths"], advice["level"]) == ([], 1)


def test_a_path_that_is_not_there_is_named(user):
    assert "src/crat.py is not there" in user.run("recommend", "--path", "src/crat.py").stderr
    assert user.run("recommend", "--path", "src/cart.py").stderr == ""


def test_an_answer_can_be_overruled(user):
    task = ("Tidy up", "--path", "db")
    assert answers(user, *task, "--reversibility", 1, "--blast-radius", -1) == [1, -1, -1, 0, 0]
    assert answers(user, *task, "--answers=1,1,1,1,1", "--ai-track-record", -2) == [1, 1, 1, 1, -2]


def test_spirals_count_against_their_own_files_only(user):
    records = []
    for _ in range(2):
        user.spiral("src/cart.py", attempts=4)
        user.wait(days=1)
        records.append(answers(user, "--path", "src/cart.py")[4])
    assert records == [-1, -2]
    assert "2 spirals" in user.run("recommend", "--path", "src/cart.py").stdout
    assert answers(user, "--path", "web")[3:] == [0, 0]


@pytest.mark.parametrize(("lasting", "record"), [(True, 1), (False, -1)])
def test_the_assistants_record_is_how_its_lines_lasted(user, lasting, record):
    code = ""
    for day in range(6):
        code = (code if lasting else "") + "".join(f"v{day}_{n} = {n}\n" for n in range(10))
        user.commit({"src/cart.py": code}, ASSISTED, after=24 * 60)
    assert answers(user, "--path", "src/cart.py")[4] == record


def test_a_session_starts_with_inferred_answers(user):
    text = user.run("session", "start", "--feature", "Discounts", "--path", "src/cart.py").stdout
    assert "tests/test_shop.py can be run" in text
    assert user.session("status")["level"] == 4
