from tests.sandbox import Repo


def test_git_dir_and_work_tree_are_honoured(tmp_path):
    Repo.create(tmp_path / "dots.git", "--bare")
    (tmp_path / "tree/sub").mkdir(parents=True)
    tree = Repo(tmp_path / "tree")
    named = {"GIT_DIR": "../../dots.git", "GIT_WORK_TREE": ".."}
    tree.git("commit", "--allow-empty", "-m", "x", env=named, cwd="sub")
    assert tree.json("replay", env=named, cwd="sub")["commits"] == 1
    tree.vibe("research", "init", "Why?", env=named, cwd="sub")
    assert list(tmp_path.glob("tree/**/.vibe-science"))


def test_git_dir_alone_does_not_make_a_subfolder_the_top(repo, tmp_path):
    repo.commit({"sub/a.py": "a = 1\n"})
    repo.vibe("research", "init", "Why?")
    named = {"GIT_DIR": str(repo.path / ".git")}
    assert repo.json("research", "spine", env=named, cwd="sub")["total"] == 1
