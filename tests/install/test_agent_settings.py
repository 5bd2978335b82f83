"""Agents' settings as people keep them: with comments, behind links, and with secrets."""

import json
import random

import pytest

from tests.install.scenes import files_in, problems
from vibe_hooks.adapters.commented_json import parse_commented
from vibe_hooks.install.agents import json_edits

GEMINI, PERSONAL = ".gemini/settings.json", ".claude/settings.local.json"
TOKEN = "sk-planted-1234"
SAVED = [
    '{\n  // Ours\n  "context": {"fileName": "AGENTS.md"} // The last\n}\n',
    '/* Top */ {\r\n\t"url": "http://a//b", /* "hooks": {} */\r\n\t"n": 2e+5 // é\r\n}',
    '{"hooks":{"BeforeTool":[{"hooks":[{"command":"./guard"}]}]},"é":1}',
    '{\n    "hooks": {\n        "AfterTool": [\n            // None yet\n        ]\n    }\n}\n',
    "// Nothing yet",
    "{}",
]


def is_within(small, large):
    rest = iter(large)
    return all(letter in rest for letter in small)


@pytest.mark.parametrize("text", SAVED)
@pytest.mark.parametrize("is_edited", [False, True])
def test_every_byte_of_the_users_stays(repo, text, is_edited):
    path = repo.path / GEMINI
    repo.write({GEMINI: text})
    repo.vibe("install", "--agent", "gemini")
    written = path.read_bytes().decode()
    assert is_within(text, written)
    assert "hook gemini" in str(parse_commented(written, GEMINI)["hooks"]["BeforeTool"][-1])
    if is_edited:
        path.write_bytes(f"// Later\n{written}".encode())
    repo.vibe("uninstall")
    left = path.read_bytes().decode()
    if is_edited:
        assert "vibe" not in left
        assert is_within("".join(text.split()), left)
        parse_commented(left, GEMINI)
    else:
        assert left == text


def test_edits_keep_the_value_and_the_comments_in_any_layout():
    chance = random.Random(23)
    for _ in range(200):
        items = list(range(chance.randrange(4)))
        gaps = ["", " ", "\n  ", " // a, ]\n", " /* b */ ", "\r\n// c\r\n\t"]
        tokens = ["{", '"a"', ":", "[", *" , ".join(map(str, items)).split(), "]", "}"]
        text = "".join(token + chance.choice(gaps) for token in tokens)
        comments = text.count("//") + text.count("/*")
        text = json_edits.add(text, ["a"], {"b": [9]})
        items.append({"b": [9]})
        while items:
            assert parse_commented(text, "") == {"a": items}, text
            place = chance.randrange(len(items))
            text = json_edits.remove(text, ["a", place])
            del items[place]
        assert parse_commented(text, "") == {"a": []}, text
        assert text.count("//") + text.count("/*") == comments


@pytest.mark.parametrize(
    ("agent", "name", "text", "cause"),
    [
        ("claude", ".claude/settings.json", "{\n// Ours\n}", "json:2: not valid JSON (JSON has no"),
        ("codex", ".codex/hooks.json", "\ufeff{}", "without a byte order mark"),
        ("codex", ".codex", "notes", "needs a folder there. Move it away"),
    ],
)
def test_what_the_client_could_not_read_is_refused(repo, agent, name, text, cause):
    repo.write({name: text})
    done = repo.vibe("install", "--agent", agent, check=False)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert (repo.path / name).read_bytes() == text.encode()


def test_the_empty_file_of_codexs_sandbox_makes_way(repo):
    (repo.path / ".codex").touch(0o444)
    repo.vibe("install", "--agent", "codex")
    assert "hook codex" in (repo.path / ".codex/hooks.json").read_text()


@pytest.mark.parametrize("link", [".claude", PERSONAL])
@pytest.mark.parametrize("is_committed", [False, True])
def test_only_the_users_own_link_is_followed(repo, tmp_path, link, is_committed):
    outside = tmp_path / "dotfiles"
    (outside / ".claude").mkdir(parents=True)
    (outside / PERSONAL).write_text("{}")
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(outside / link)
    if is_committed:
        repo.commit()
    before = files_in(outside)
    repo.vibe("install", "--agent", "claude", check=not is_committed)
    assert ("hook claude" in (outside / PERSONAL).read_text()) != is_committed
    assert is_committed or "claude" not in problems(repo)
    repo.vibe("uninstall")
    assert files_in(outside) == before
    assert (repo.path / link).is_symlink()


def test_no_receipt_holds_a_secret(repo):
    settings = json.dumps({"hooks": {}, "env": {"TOKEN": TOKEN}})
    repo.write({PERSONAL: settings, GEMINI: settings, "AGENTS.md": f"Use {TOKEN}"})
    (repo.path / PERSONAL).chmod(0o600)
    for agent in ("claude", "gemini", "other"):
        repo.vibe("install", "--agent", agent)
    assert "planted" not in str(files_in(repo.path / ".git"))
    assert (repo.path / PERSONAL).stat().st_mode & 0o777 == 0o600
    repo.vibe("uninstall")
    assert (repo.path / PERSONAL).read_text() == settings


def test_an_older_receipt_loses_its_copies_and_still_restores(repo):
    before = f'{{"env":  {{"TOKEN": "{TOKEN}"}}}}'
    handler = {"command": '"$vibe/vibe-hooks/bin/"vibe-hooks hook gemini'}
    after = json.dumps(json.loads(before) | {"hooks": {"AfterTool": [{"hooks": [handler]}]}})
    receipt = {f"file:../{GEMINI}": {"before": before, "after": after, "exact": True}}
    repo.write({GEMINI: after, ".git/vibe-hooks/installed.json": json.dumps(receipt)})
    assert "install --agent gemini" in repo.vibe("install").stdout
    assert "planted" not in str(files_in(repo.path / ".git"))
    repo.vibe("install", "--agent", "gemini")
    repo.vibe("uninstall")
    assert (repo.path / GEMINI).read_text() == before


def test_a_plugin_of_an_older_release_is_named_and_replaced(repo):
    name = ".opencode/plugins/vibe-hooks.js"
    old = "// Written by `vibe-hooks install --agent opencode`.\nexport const VibeHooks = 1;\n"
    repo.commit({name: old})
    assert problems(repo)["opencode"]["fix"] == "vibe-hooks install --agent opencode"
    repo.vibe("install", "--agent", "opencode")
    assert "export default" in (repo.path / name).read_text()
    assert "opencode" not in problems(repo)
    repo.vibe("uninstall")
    assert repo.status() == ""
