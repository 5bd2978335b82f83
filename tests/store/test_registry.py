import shutil

from tests.sandbox import Repo
from vibe_hooks.git.repository import Repository
from vibe_hooks.store import registry


def remember(path):
    return registry.remember(Repository.at(str(path)))


def roots():
    return [repo.root for repo in registry.repositories()]


def test_a_moved_repository_is_the_same_one(repo, tmp_path):
    name = remember(repo.path)
    moved = repo.path.rename(tmp_path / "moved")
    assert roots() == []
    assert remember(moved) == name
    assert roots() == [str(moved)]


def test_a_copy_is_another_one_and_a_linked_work_tree_is_not(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    name = remember(tmp_path / "linked")
    assert remember(repo.path) == name
    copy = shutil.copytree(repo.path, tmp_path / "copy")
    assert registry.forget(Repository.at(str(copy))) == []
    assert remember(copy) != name
    assert roots() == [str(copy), str(repo.path)]


def test_forgetting_leaves_the_others_and_at_last_nothing(repo, tmp_path, home):
    other = Repo.create(tmp_path / "other")
    remember(repo.path)
    remember(other.path)
    registry.forget(Repository.at(str(repo.path)))
    assert roots() == [str(other.path)]
    registry.forget(Repository.at(str(other.path)))
    assert not (home / ".vibe-check").exists()
