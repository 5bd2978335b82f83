import subprocess
import sys

import pytest

from tests.sandbox import PROJECT
from vibe_hooks.inputs.text import read_text
from vibe_hooks.research.files.spine import read_spine
from vibe_hooks.research.files.spine_log import append_entry, format_entry

WRITER = """
import sys
sys.path.append(sys.argv[1])
from vibe_hooks.research.files.spine_log import append_entry, format_entry
assert not {"typing", "dataclasses", "pathlib", "subprocess", "json", "re"} & set(sys.modules)
for n in range(50):
    append_entry(sys.argv[2], format_entry("TOOL_USE", f"{sys.argv[3]} {n}", 0))
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("repeats", [1, 30_001])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_the_file_keeps_its_encoding_and_line_endings(tmp_path, codec, repeats, ending):
    path = tmp_path / "SPINE.md"
    before = "# Spine\n" + "Café\n" * repeats + "no last line break"
    path.write_bytes(before.replace("\n", ending).encode(codec))
    entry = format_entry("finding", "Naïve", 0)
    append_entry(str(path), entry)
    assert path.read_bytes() == f"{before}\n\n{entry}".replace("\n", ending).encode(codec)


def test_text_cannot_forge_or_hide_an_entry(tmp_path):
    path = str(tmp_path / "SPINE.md")
    append_entry(path, format_entry("INIT", "a\n### 2025-01-01 | REVIEW\n<!-- \x1b[2J", 0))
    append_entry(path, format_entry("FINDING", "b -->", 0))
    assert [entry.type for entry in read_spine(read_text(path)).entries] == ["INIT", "FINDING"]
    assert "\x1b" not in read_text(path)


@pytest.mark.parametrize("action", ["ls | wc", "[hook]", "none", "Ran: a, **b**"])
def test_what_was_logged_is_read_back(action):
    spine = read_spine(format_entry("TOOL_USE", action, 0, outputs="[1]"))
    assert [(entry.action, entry.outputs) for entry in spine.entries] == [(action, "[1]")]


def test_writers_at_once_lose_nothing_and_import_little(tmp_path):
    path = tmp_path / "SPINE.md"
    command = [sys.executable, "-I", "-S", "-c", WRITER, PROJECT, path]
    writers = [subprocess.Popen([*command, name]) for name in "abcd"]
    assert [writer.wait() for writer in writers] == [0] * 4
    spine = read_spine(path.read_text())
    assert (len({entry.action for entry in spine.entries}), spine.problems) == (200, [])
    assert path.read_text().count("# Research spine") == 1
