"""`recommend "TASK" --path ...`"""

import pytest

from tests.levels.made_up import fits_a_terminal
from vibe_hooks.levels.formula import formula_level
from vibe_hooks.levels.hazards import RunningFile
from vibe_hooks.levels.inference import FileFacts, answers_in, infer
from vibe_hooks.signals.paths import default_role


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
        **{f"src/page{n}.py": "from src.core import base\n" for n in range(20)},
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
        ("Explain how to deploy", "README.md", [1, 1, 1, 1], "only documents"),
        ("Round the total", "src/cart.py", [0, 0, 1, 0], "tests/test_shop.py"),
        ("Remove the cents", "web", [0, 0, 1, 0], "web/PriceTag.test.tsx"),
        ("Tidy up", "src/core.py", [0, -1, 1, 0], "20 other files import"),
        ("Tidy up", "db/", [0, -2, 0, 0], "db/migrations/0002_split.py is a migration"),
        ("Drop the old column", "db/", [-2, -2, 0, 0], "stored data"),
        ("Tidy up", "shop.db", [-1, 0, 0, 0], "git cannot restore shop.db"),
        ("Delete old customer records", "src/cart.py", [-2, -2, 1, 0], "stored data"),
        ("Drop the users table", "tests", [-2, -2, 1, 0], "stored data"),
        ("Add tests for the refunds", "tests", [1, 0, 1, 0], "code that changes is in tests"),
        ("Add OAuth login", "src/cart.py", [0, 0, 0, -1], "security"),
    ],
)
def test_answers_come_from_the_task_and_its_files_with_reasons(user, task, path, expected, reason):
    advice = user.json("recommend", task, "--path", path)
    assert list(advice["answers"].values())[:4] == expected
    assert reason in " ".join(advice["reasons"].values())
    text = user.run("recommend", task, "--path", path).stdout
    assert all(each in " ".join(text.split()) for each in advice["reasons"].values())
    assert fits_a_terminal(text)


MANIFEST = "apiVersion: v1\nkind: PersistentVolumeClaim\n"


@pytest.mark.parametrize(
    ("task", "path", "text", "lowest"),
    [
        ("Add a drop shadow to the table of contents", "toc.css", "", (0, 0)),
        ("Delete the users database", "toc.css", "", (0, 0)),
        ("Show the publish date on post cards", "PostCard.tsx", "", (0, 0)),
        ("Remove the users column", "Table.tsx", "", (0, 0)),
        ("Remove the users column", "grid.py", "import curses", (0, 0)),
        ("Remove the users column", "grid.py", "import sqlite3", (-2, -2)),
        ("Delete stale accounts", "page.tsx", "prisma.account.deleteMany()", (-2, -2)),
        ("Fix a crash in production", "cart.py", "", (0, 0)),
        ("Remove minio and turn on pruning", "apps/minio.yaml", MANIFEST, (-2, -2)),
        ("Raise the memory limit", "apps/minio.yaml", MANIFEST, (0, -2)),
        ("Remove a label", "site/menu.yaml", "items: []", (0, 0)),
        ("Publish to npm", ".github/workflows/ship.yml", "", (-1, 0)),
    ],
)
def test_danger_is_judged_by_what_the_files_are(task, path, text, lowest):
    facts = FileFacts([path], [RunningFile(path, default_role(path), text)])
    assert answers_in(infer(task, facts))[:2] == lowest


def test_the_level_falls_as_the_chance_of_a_fix_rises():
    running = [RunningFile("a.py", "behaviour")]
    tasks = [
        FileFacts(["a.py"], running, fix_chance=each, commits=99) for each in (0.05, 0.2, 0.3, 0.7)
    ]
    assert [formula_level(answers_in(infer("", facts))) for facts in tasks] == [4, 3, 2, 1]


def test_large_work_that_can_be_undone_is_never_level_zero():
    paths = [f"part{number}/a.py" for number in range(9)]
    running = [RunningFile(path, "behaviour") for path in paths]
    facts = FileFacts(paths, running, untested=paths, lines={paths[0]: 9000}, fix_chance=0.8)
    assert formula_level(answers_in(infer("Add a login", facts))) == 1
    assert formula_level(answers_in(infer("Wipe the database", facts))) == 0


def test_a_reason_that_would_fit_any_task_is_left_out(user):
    advice = user.json("recommend", "Round the total", "--path", "src/lone.py")
    assert advice["untested"] == ["src/lone.py"]
    assert list(advice["reasons"].values())[:4] == ["", "", "", ""]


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
        ("remove the DB credential from the config", False),
        ("add a dropdown to pick users", False),
        ("remove a dead data attribute", False),
        ("remove an unused import", False),
        ("make the table sortable", False),
        ("show the author's name", False),
    ],
)
def test_words_that_make_a_task_risky(task, is_risky):
    assert (-2 in answers_in(infer(task, FileFacts()))[:2]) == is_risky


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
    assert answers(user, *task, "--reversibility", 1, "--blast-radius", -1)[:2] == [1, -1]
    assert answers(user, *task, "--answers=1,1,1,1,1", "--ai-track-record", -2) == [1, 1, 1, 1, -2]


def test_spirals_count_against_their_own_files_only(user):
    records = []
    for _ in range(2):
        user.spiral("src/cart.py", attempts=4)
        user.wait(days=1)
        records.append(answers(user, "--path", "src/cart.py")[4])
    assert records == [-1, -2]
    assert "2 spirals took 8 attempts" in user.run("recommend", "--path", "src/cart.py").stdout
    assert user.json("recommend", "--path", "web")["spirals"] == []


def test_a_session_starts_with_inferred_answers(user):
    text = user.run("session", "start", "--feature", "Discounts", "--path", "src/cart.py").stdout
    assert "tests/test_shop.py can check it" in text
    assert user.session("status")["level"] == 4
