"""Input past a limit is refused, under a cap on memory and on processor time."""

import json
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = 'ulimit -v 1000000; ulimit -t 10; exec vibe-hooks "$@"'
LEDGER = ".vibe-science/CLAIM-LEDGER.md"
READERS = {
    "ledger": (LEDGER, ["claims", "check"]),
    "state": (".vibe-science/STATE.md", ["research", "status"]),
    "tree": (".vibe-science/TREE-STATE.json", ["research", "next"]),
    "domain": (".vibe-science/domain-config.yaml", ["research", "status"]),
    "summary": ("in.json", ["research", "data", "DQ2", "in.json"]),
    "table": ("in.csv", ["research", "data", "DQ1", "in.csv"]),
    "prose": ("in.md", ["research", "sync", "in.md", "small.json"]),
    "plan": ("in.md", ["session", "start", "--plan", "in.md"]),
    "import": ("in.jsonl", ["session", "import", "in.jsonl"]),
    "deployments": ("in.csv", ["calibrate", "dora", "--csv", "in.csv"]),
    "retro": ("retros/in.md", ["calibrate", "retros", "retros"]),
    "settings": (".vibe-check/config.toml", ["replay"]),
    "pre-commit": (".pre-commit-config.yaml", ["install", "--pre-commit"]),
    "claude": (".claude/settings.json", ["install", "--agent", "claude"]),
}
DEEP = "[" * 100_000
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
NESTED = {
    "state": f"---\nstage: {DEEP}\n---\n",
    "tree": DEEP,
    "domain": ALIASES,
    "summary": DEEP,
    "import": '{"id": ' + DEEP,
    "retro": f"---\nprofile: build\nscore: {DEEP}\n---\n",
    "settings": f"x = {DEEP}",
    "pre-commit": f"repos: {DEEP}",
    "claude": DEEP,
}


@pytest.fixture
def refuses(repo):
    repo.commit({LEDGER: "# Claims\n", "small.json": "{}"})

    def check(reader, content, size=None):
        name, args = READERS[reader]
        repo.write({name: content})
        with open(repo.path / name, "ab") as file:
            file.truncate(size)
        done = repo.run("sh", "-c", CAPPED, "sh", *args, check=False)
        said = done.stdout + done.stderr
        assert done.returncode in (0, 1, 2), said
        assert name.rpartition("/")[2] in said
        assert "internal error" not in said
        return said

    return check


@pytest.mark.parametrize("reader", READERS)
def test_a_file_of_two_gigabytes(refuses, reader):
    assert "larger than" in refuses(reader, "x", size=2 << 30)


@pytest.mark.parametrize("reader", NESTED)
def test_nesting_without_end(refuses, reader):
    said = refuses(reader, NESTED[reader])
    assert any(word in said for word in ("nest", "deep", "recursion", "expand", "alias")), said


@pytest.mark.parametrize("text", [DEEP, ">" * 100_000, "- " * 50_000, "*a " * 50_000], ids="1234")
def test_markdown_that_is_slow_to_parse(repo, text):
    repo.commit({LEDGER: f"## C-001\n- **Text:** {text}\n{text}\n", "plan.md": text})
    for args in (["claims", "check"], ["session", "start", "--plan", "plan.md"]):
        done = repo.run("sh", "-c", CAPPED, "sh", *args, check=False)
        assert done.returncode in (0, 1, 2)
        assert "internal error" not in done.stderr


def test_an_agents_event_that_is_too_large(repo):
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "x " * (20 << 20)})
    done = repo.run("sh", "-c", CAPPED, "sh", "hook", "claude", stdin=event)
    assert done.stdout == ""
