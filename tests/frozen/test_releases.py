"""What a release printed and stored keeps working. Each folder here is one release.

`FREEZE=1 scripts/test tests/frozen` writes the folder for a version that has none yet.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import click
import pytest

from tests.frozen.tour import Tour
from tests.sandbox import PROJECT, Repo
from vibe_hooks import __version__
from vibe_hooks.cli.main import command
from vibe_hooks.installation import hook_argv
from vibe_hooks.settings import Settings

HERE = Path(__file__).parent
JOURNAL = ".git/vibe-hooks/journal.jsonl"
SHARED = ".vibe-check/vibe-hooks"
SCRATCH = "/scratch"  # stands for the test's own folder


def releases():
    return sorted(path.parent for path in HERE.glob("*/surface.json"))


def load(release, name):
    return json.loads((release / name).read_text())


def commands(group=command, above=()):
    for name in group.list_commands(None):
        yield " ".join([*above, name]), (found := group.get_command(None, name))
        if isinstance(found, click.Group):
            yield from commands(found, (*above, name))


def surface():
    """Every command with its flags and their choices, and every hook id."""
    found = {
        name: sorted(
            word
            for option in each.params
            for word in (*option.opts, *option.secondary_opts, *getattr(option.type, "choices", ()))
            if isinstance(option, click.Option) or word not in option.opts
        )
        for name, each in commands()
    }
    manifest = (PROJECT / ".pre-commit-hooks.yaml").read_text()
    return found | {"(hook ids)": re.findall(r"- id: (\S+)", manifest)}


def shape(value, path=""):
    """Each key's path, with the type of its value."""
    if isinstance(value, dict):
        named = {re.sub(r"[0-9a-f]{12,}", "ID", key): item for key, item in value.items()}
        inner = (shape(item, f"{path}.{key}") for key, item in named.items())
        return {f"{path} object"}.union(*inner)
    if isinstance(value, list):
        return {f"{path} list"}.union(*(shape(item, f"{path}[]") for item in value))
    names = {bool: "boolean", int: "number", float: "number", str: "string", type(None): "null"}
    return {f"{path} {names[type(value)]}"}


def missing(old, new, path=""):
    """Where `new` no longer says what `old` said. It may say more."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, item in old.items():
            yield from missing(item, new.get(key, "(absent)"), f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from missing(*pair, f"{path}[{number}]")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield f"{path}: {old!r} became {new!r}"


def read_back(tour, home, release):
    """What the product makes of a release's journal and shared learnings, and of nothing else."""
    scratch = str(tour.repo.path.parent)
    for folder in (tour.repo.path / ".git/vibe-hooks", home / SHARED):
        shutil.rmtree(folder)
        folder.mkdir()
    shutil.rmtree(tour.repo.path / ".vibe-check", ignore_errors=True)
    tour.repo.write({JOURNAL: (release / "journal.jsonl").read_text().replace(SCRATCH, scratch)})
    for file in release.glob("learnings-*.json"):
        shutil.copy(file, home / SHARED)
    elsewhere = tour.at(Repo.create(Path(tempfile.mkdtemp(dir=scratch), "other")))
    elsewhere.repo.write({".vibe-check/config.toml": "learnings.share_errors = true\n"})
    shared = elsewhere.json("learnings")["learnings"]
    answers = {
        "shared learnings": sorted(learning["id"] for learning in shared),
        "sessions": tour.json("session", "history", "--limit", 6)["sessions"],
        "sessions learned from": tour.json("calibrate")["sessions"],
        "touches": tour.json("timeline", "retry.py")["touches"],
        "learnings": sorted(each["id"] for each in tour.json("learnings")["learnings"]),
    }
    return json.loads(json.dumps(answers).replace(scratch, SCRATCH))


def freeze(tour, home, release):
    def save(name, value):
        (release / name).write_text(json.dumps(value, indent=1) + "\n")

    release.mkdir(exist_ok=True)
    scratch = str(tour.repo.path.parent)
    for file in [tour.repo.path / JOURNAL, *(home / SHARED).glob("*.json")]:
        (release / file.name).write_text(file.read_text().replace(scratch, SCRATCH))
    save("outputs.json", {name: sorted(shape(output)) for name, output in tour.outputs.items()})
    save("read-back.json", read_back(tour, home, release))
    save("surface.json", surface())
    (release / "boot.txt").write_text(hook_argv()[4] + "\n")
    shutil.copy(HERE / "every-setting.toml", release / "config.toml")


def test_outputs_keep_their_keys_and_stored_records_their_meaning(repo, home):
    tour = Tour(repo).take()
    if os.environ.get("FREEZE") and HERE / __version__ not in releases():
        freeze(tour, home, HERE / __version__)
    printing = {name for name, words in surface().items() if "json" in words}
    assert printing <= tour.outputs.keys(), "the tour must ask for every JSON output"
    assert HERE / __version__ in releases()
    for release in releases():
        for name, old in load(release, "outputs.json").items():
            new = shape(tour.outputs[name])
            keys = {entry.rpartition(" ")[0] for entry in new}
            lost = {e for e in set(old) - new if e.removesuffix(" null") not in keys}
            assert not lost, f"{name} of {release.name}"
        assert not list(missing(load(release, "read-back.json"), read_back(tour, home, release)))


@pytest.mark.parametrize("release", releases(), ids=lambda path: path.name)
class TestRelease:
    def test_commands_flags_and_hook_ids_remain(self, release):
        present = surface()
        for name, words in load(release, "surface.json").items():
            assert set(words) <= set(present[name]), name

    def test_settings_keep_their_meaning(self, release, repo):
        text = (release / "config.toml").read_text()
        repo.write({".vibe-check/config.toml": text})
        assert repo.json("doctor", check=False)["settings"] == tomllib.loads(text)

    def test_the_hooks_that_it_installed_still_start(self, release, repo):
        for value in range(3):
            repo.commit({"a.py": f"x = {value}\n"}, "fix x, still wrong")
        boot = (release / "boot.txt").read_text()
        done = repo.run(sys.executable, "-I", "-S", "-c", boot, PROJECT, "post-commit")
        assert "spiral in a.py" in done.stderr


def test_the_next_release_will_freeze_every_setting():
    frozen = tomllib.loads((HERE / "every-setting.toml").read_text())
    sections = vars(Settings()).items()
    assert {name: set(keys) for name, keys in frozen.items()} == {
        name: set(type(section).__annotations__) for name, section in sections
    }
