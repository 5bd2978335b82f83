"""The templates and the manual name only commands and options that exist."""

import re
import shlex

import click
import pytest

from tests.sandbox import PROJECT
from vibe_hooks.cli.main import command as main

FOLDER = PROJECT / "templates/claude"
PAGES = [
    *sorted(FOLDER.glob("**/commands/*.md")),
    FOLDER.with_name("AGENTS.md"),
    PROJECT / "docs/agents.md",
]


def command_lines(page):
    return re.findall(r"(?:^ *|`)vibe-hooks ([^`\n]+)", page.read_text("utf-8"), re.MULTILINE)


def parse(words):
    command, context = main, click.Context(main)
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.get_command(context, words.pop(0))
        assert command
    _, left_over, _ = command.make_parser(click.Context(command)).parse_args(words)
    assert not left_over


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_line_parses(page):
    lines = command_lines(page)
    assert lines
    for line in lines:
        parse(shlex.split(line, comments=True))


@pytest.mark.parametrize("line", ["sessions", "session begin", "brief --all", "brief now"])
def test_a_wrong_line_would_be_noticed(line):
    with pytest.raises((AssertionError, click.UsageError)):
        parse(line.split())


def test_the_commands_take_a_plan_through_a_session(repo):
    form = re.search(
        r"```markdown\n(.*?)```", (FOLDER / "commands/write-plan.md").read_text(), re.DOTALL
    )
    repo.commit({"PLAN-FILE": re.sub(r"(?m)^   ", "", form[1]), "PATH": "a\n"})
    for name in ("research", "write-plan", "implement", "session-end"):
        for line in command_lines(FOLDER / f"commands/{name}.md"):
            if not line.startswith(("claims", "research", "session abandon")):
                repo.vibe(*shlex.split(line))
    (session,) = repo.json("session", "history")["sessions"]
    assert session["state"] == "completed"
    assert len(session["planned_files"]) == 3


def test_a_study_gets_its_commands_and_the_scanners_seed_can_be_read(repo):
    repo.vibe("install", "--agent", "claude")
    assert not (repo.path / ".claude/commands/study.md").exists()
    repo.vibe("research", "init")
    assert "claims add" in (repo.path / ".claude/commands/study.md").read_text()
    scanner = (repo.path / ".claude/agents/vibe-serendipity.md").read_text()
    seed = re.search(r"```markdown\n(.*?)```", scanner, re.DOTALL)[1]
    repo.write({".vibe-science/SERENDIPITY.md": seed})
    assert repo.json("research", "status")["seeds_open"] == 1
