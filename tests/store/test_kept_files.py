"""The one way to overwrite a user's file."""

import stat
import time

import pytest

from vibe_hooks.errors import VibeError
from vibe_hooks.settings import CheckpointSettings
from vibe_hooks.store.kept_contents import expire_checkpoints, keep_content, kept_content
from vibe_hooks.store.kept_copies import DiskFile
from vibe_hooks.store.kept_files import KeptFiles, MovedOnError, overwrite_file


@pytest.fixture
def files(repo):
    repo.commit({"a.txt": "mine\n", "d/b.txt": "also mine\n"})
    return KeptFiles.around(str(repo.path))


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_copy_comes_back_with_its_mode_and_what_it_replaces_is_kept(repo, files):
    (repo.path / "a.txt").chmod(0o640)
    new = {"a.txt": DiskFile(b"ours\n", 0o755), "d/b.txt": None, "d": DiskFile(b"a file\n")}
    kept = files.overwrite("test", new)
    assert (repo.path / "d").read_text() == "a file\n"
    assert mode(repo.path / ".git/vibe-hooks/kept") == 0o700
    repo.write({"a.txt": "later\n"})
    assert files.moved_on(kept) == ["a.txt"]
    replaced = files.bring_back(kept, kept.paths)
    assert (repo.status(), mode(repo.path / "a.txt")) == ("", 0o640)
    assert replaced.version("a.txt").content == b"later\n"


def test_a_file_that_changed_since_it_was_read_is_not_overwritten(repo, files):
    read = {"a.txt": files.read("a.txt")}
    repo.write({"a.txt": "later\n"})
    with pytest.raises(MovedOnError):
        files.overwrite("test", {"a.txt": None, "d/b.txt": None}, expected=read)
    assert (repo.status(), files.sets()) == (" M a.txt\n", [])


def test_a_temporary_change_is_given_back_but_for_what_moved_on(repo, files):
    kept = files.keep("test", ["a.txt", "d/b.txt", "new.txt"])
    files.write(kept, dict.fromkeys(kept.paths, DiskFile(b"ours\n")))
    repo.write({"a.txt": "typed meanwhile\n"})
    assert files.give_back(kept) == ["a.txt"]
    assert repo.status() == " M a.txt\n"
    assert files.sets()[0].version("a.txt").content == b"mine\n"


def test_a_folder_with_other_files_and_a_link_out_are_refused(repo, files, tmp_path):
    (repo.path / "out").symlink_to(tmp_path)
    for path in ("d", "out/x", ".git/config"):
        with pytest.raises(VibeError):
            files.overwrite("test", {path: DiskFile(b"")})


def test_a_file_outside_any_repository_is_kept_at_home(tmp_path, home):
    place = str(tmp_path / "plain" / "result.json")
    assert overwrite_file(place, b"1", "test") is None
    assert overwrite_file(place, b"1", "test") is None
    kept = overwrite_file(place, b"2", "test")
    assert kept.folder.startswith(str(home))
    assert kept.version("result.json").content == b"1"


def test_checkpoints_expire_by_age_and_by_size_and_other_copies_never(files, monkeypatch):
    start, names, limits = time.time(), [], CheckpointSettings()
    files.keep("test", ["a.txt"])
    for day in (0, 3, 6, 9):
        monkeypatch.setattr(time, "time", lambda day=day: start + day * 86400)
        names.append(keep_content(files.repo, bytes([day]) * 400_000))
    expire_checkpoints(files.repo, limits)
    assert [bool(kept_content(files.repo, name)) for name in names] == [False, True, True, True]
    limits.total_megabytes = 1
    expire_checkpoints(files.repo, limits)
    assert [bool(kept_content(files.repo, name)) for name in names] == [False, False, True, True]
    assert len(files.sets()) == 1
