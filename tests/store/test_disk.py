"""Windows and macOS, as far as they can be imitated."""

import os
import sys

import pytest

from vibe_hooks.disk import write_atomically
from vibe_hooks.git.repository import Repository


def test_on_windows_a_write_waits_for_a_reader_to_let_go(tmp_path, monkeypatch):
    path = tmp_path / "kept" / "notes"
    write_atomically(str(path), b"old")
    refusals, replace = iter(range(3)), os.replace

    def replace_unless_open(draft, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_unless_open)
        patch.setattr(sys, "platform", "linux")
        with pytest.raises(PermissionError, match="notes'"):
            write_atomically(str(path), b"lost")
        assert (os.listdir(path.parent), path.read_bytes()) == (["notes"], b"old")
        patch.setattr(sys, "platform", "win32")
        write_atomically(str(path), b"new")
    assert (os.listdir(path.parent), path.read_bytes()) == (["notes"], b"new")


@pytest.mark.skipif(sys.platform == "win32", reason="imitates macOS")
def test_on_macos_a_path_in_another_case_or_form_gets_gits_name(repo, monkeypatch):
    repo.write({"Src/Donn\u00e9es.py": ""})
    found = Repository.at(str(repo.path))
    typed = f"{repo.path.parent}/REPO/src/DONNE\u0301ES.py"
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(os.path, "lexists", lambda path: "new" not in os.path.basename(path))
        assert found.relative(typed) == "Src/Donn\u00e9es.py"
        assert found.relative(f"{repo.path}/SRC/new.py") == "Src/new.py"
