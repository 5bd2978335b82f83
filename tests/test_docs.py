"""The manual's commands run as written, and its links lead somewhere.

The install page and the tutorial need other programs, and have tests of their own.
"""

import re
import shlex

import click
import pytest

from tests.frozen.test_releases import commands
from tests.frozen.tour import INPUTS
from tests.history.work import Work
from tests.install.scenes import snippets
from tests.research.gates.study import ARTEFACTS, on_disk, study
from tests.sandbox import PROJECT
from vibe_hooks.cli.main import command
from vibe_hooks.settings import Settings, read_settings

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
TESTED_ELSEWHERE = ("install.md", "research-tutorial.md", "research-tutorial-2.md")
# Every other example exits with 0. The project's table has 40 samples.
STATUS = {"vibe-hooks research data DQ1 features.csv --label outcome --ignore id --samples 1200": 1}
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text())


def prose(page):
    return re.sub(r"(?ms)^(```+).*?^\1$", "", page.read_text())


def command_lines(page):
    lines = [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").split("\n")]
    return [line for line in lines if line.startswith("vibe-hooks ")]


@pytest.fixture
def project(repo):
    """Has the files and the past that the examples take for granted."""
    work = Work(repo, days_ago=2).begin({**INPUTS, **on_disk(study())})
    repo.write(
        {"folds.csv": "fold,recall\n1,0.5\n", **on_disk({"promotion.json": ARTEFACTS["D1"]}, ".")}
    )
    repo.git("switch", "-qc", "topic")
    for value in range(3):
        work.attempt(value, path="src/retry.py")
    return repo


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if command_lines(page) and page.name not in TESTED_ELSEWHERE],
    ids=lambda page: page.name,
)
def test_commands_run(page, project):
    for line in command_lines(page):
        done = project.run("bash", "-c", line, check=False)
        assert done.returncode == STATUS.get(line, 0), f"{line}\n{done.stderr}"


def parse(words):
    """Let click check a command line without running it."""
    group, context = command, None
    while True:
        context = group.make_context(group.name, words, parent=context)
        words = [*context._protected_args, *context.args]
        if not (isinstance(group, click.Group) and words):
            return
        _, group, words = group.resolve_command(context, words)


@by_page
def test_commands_and_flags_in_the_text_exist(page):
    for line in re.findall(r"`vibe-hooks ([^`]+)`", prose(page)):
        found, words = command, line.split()
        while words and isinstance(found, click.Group) and words[0] in found.list_commands(None):
            found = found.get_command(None, words.pop(0))
        flags = {flag for option in found.params for flag in (*option.opts, "--help")}
        assert found is not command or words[0] in flags, line
        assert set(re.findall(r"(?<!\S)--[a-z-]+", line)) <= flags, line


def test_every_command_has_an_example_that_it_accepts():
    for name, each in commands():
        examples = [line.strip() for line in each.epilog.split("\n") if "vibe-hooks" in line]
        assert any(f"vibe-hooks {name}" in example for example in examples), name
        for example in examples:
            line = re.split(r" [>|#<] |\)", example.partition("vibe-hooks ")[2] + " ")[0]
            parse(shlex.split(line))


def test_every_command_is_in_the_manual():
    manual = " ".join(page.read_text() for page in PAGES)
    assert [
        name for name, _ in commands() if not re.search(rf"[` ]{name.split()[-1]}\b", manual)
    ] == []


@by_page
def test_settings_in_examples_exist(page, repo):
    for block in blocks(page, "toml"):
        repo.write({".vibe-check/config.toml": block})
        assert read_settings(str(repo.path))[1] == []


def test_every_setting_is_listed_with_its_default():
    rows = re.findall(
        r"(?m)^\| `(\w+\.\w+)` \| `(.*?)` \|", (PROJECT / "docs/settings.md").read_text()
    )
    assert dict(rows) == {
        f"{name}.{key}": str(getattr(section, key)).lower().replace("()", "[]")
        for name, section in vars(Settings()).items()
        for key in type(section).__annotations__
    }


@by_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(file).lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target


def test_the_readmes_snippet_is_the_one_that_the_install_tests_run():
    assert blocks(PAGES[0], "yaml") == [dict(snippets("From a git repository"))["yaml"]]
