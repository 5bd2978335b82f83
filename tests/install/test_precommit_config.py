import json
import os
import random
from importlib import metadata

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest

from tests.install.scenes import CONFIG, HOOKS
from tests.sandbox import PROJECT
from vibe_hooks.errors import InputError
from vibe_hooks.install.precommit.config import Config
from vibe_hooks.install.precommit.origin import Origin, of_this_copy
from vibe_hooks.install.sections import with_section, without_section
from vibe_hooks.install.user_file import UserFile

IDS = ["vibe-spiral", "vibe-claims", "vibe-gates", "vibe-report"]
ORIGIN = Origin("https://example.com/v.git", "1234567")
PLAIN = "# é\nrepos:\n  - repo: meta # why\n    hooks:\n      - id: identity\n"
SHAPES = [
    PLAIN,
    PLAIN.replace("\n", "\r\n"),
    PLAIN + "        exclude: |\n          (?x)a\n          # in the pattern\n\n# after\nci: {}\n",
    "---\n" + PLAIN + "...\n",
    "repos:\n-   repo: meta\n    hooks:\n    -   id: identity\nfail_fast: true\n",
    "repos:\n  -\n    repo: meta\n    hooks: &mine [{id: identity}]\n"
    "  - repo: meta\n    hooks: *mine\n",
    "repos: [{repo: meta, hooks: [{id: identity}]}] # flow\n",
    "repos: [] # none yet\n",
    '{"repos": [{"repo": "meta", "hooks": [{"id": "identity"}]}]}\n',
    "default_install_hook_types:\n- commit-msg # ours\n- pre-push\n" + PLAIN,
    PLAIN + "default_install_hook_types: [commit-msg]\ndefault_stages: [pre-commit]\n",
]


def added(text, origin=ORIGIN):
    config = Config(text)
    config.add_ours(origin, [], replace=False)
    return config


@pytest.mark.parametrize("origin", [ORIGIN, None])
@pytest.mark.parametrize("text", SHAPES)
def test_pre_commit_accepts_the_edit_and_removal_gives_the_same_bytes(tmp_path, text, origin):
    config = added(text, origin)
    (tmp_path / CONFIG).write_bytes(config.text.encode())
    loaded = load_config(str(tmp_path / CONFIG))
    assert [hook["id"] for hook in loaded["repos"][-1]["hooks"]] == IDS
    assert set(HOOKS) <= set(loaded["default_install_hook_types"])
    assert "post-commit" not in loaded["default_stages"]
    assert added(config.text, origin).text == config.text
    config.remove_ours()
    config.remove_stages(Config(text))
    assert config.text == text


@pytest.mark.parametrize("text", ["", "# empty", "repos:", "repos: ~\n", "ci: {}", PLAIN.rstrip()])
def test_a_config_that_is_not_finished_is_completed(text):
    assert yaml.safe_load(added(text).text)["repos"][-1]["rev"] == "1234567"


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_encoding_is_kept(tmp_path, codec):
    (tmp_path / CONFIG).write_bytes(PLAIN.encode(codec))
    file = UserFile(str(tmp_path), CONFIG)
    assert file.encoded(added(file.text).text) == added(PLAIN).text.encode(codec)


def test_hooks_that_were_left_out_stay_out():
    config = added("repos:\n- repo: x\n  rev: v1\n  hooks: [{id: vibe-spiral}]\n")
    assert config.install_types() == ["pre-commit", "post-commit"]
    assert config.our_hooks() == ["post-commit"]


def test_local_entries_agree_with_the_manifest():
    keys = ("id", "name", "stages", "always_run", "pass_filenames", "verbose")
    manifest = load_manifest(str(PROJECT / ".pre-commit-hooks.yaml"))
    local = added("", None).values["repos"][0]["hooks"]
    assert [[hook[key] for key in keys] for hook in manifest] == [
        [hook.get(key, False) for key in keys] for hook in local
    ]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://token@example.com/v.git", "https://example.com/v.git"),
        ("ssh://git@example.com/v.git", "ssh://git@example.com/v.git"),
        ("file:///home/dev/v", None),
    ],
)
def test_a_remote_git_url_is_taken_from_pips_record(tmp_path, monkeypatch, url, expected):
    record = {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    (tmp_path / "direct_url.json").write_text(json.dumps(record))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    assert of_this_copy() == (expected and Origin(expected, "abc"))


def test_fuzz_a_damaged_config_is_edited_or_refused():
    rng = random.Random(2)
    pieces = [*"-:#[]{},&*|>?'\" \n\t", "\r", "  ", "\n- ", "<<: ", "repos", "~", "\x85", "- id: x"]
    edited = 0
    for _ in range(150 * int(os.environ.get("FUZZ_FACTOR", 1))):
        text = rng.choice(SHAPES)
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.randint(0, 2) :]
        try:
            theirs = Config(text).values.get("repos") or []
            config = added(text)
            assert config.values["repos"][:-1] == theirs
            config.remove_ours()
        except InputError:
            continue
        assert Config(config.text).values["repos"] == theirs
        edited += 1
    assert edited > 20


@pytest.mark.parametrize("text", ["", "a", "a\n", "a\r\n\r\n", "\n"])
def test_a_marked_section_comes_and_goes_without_a_trace(text):
    first = with_section(text, "<", "old", ">")
    assert with_section(first, "<", "new", ">") == first.replace("old", "new")
    assert without_section(first, "<", ">") == text
