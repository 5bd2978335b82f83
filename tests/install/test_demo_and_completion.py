import pytest

from tests.install.scenes import files_in, script, tool, warnings_in
from tests.sandbox import Repo


def test_the_demo_is_sealed_and_goes_from_a_warning_to_a_passing_check(repo, home, tmp_path):
    script(home / "hooks" / "pre-commit", "exit 1")
    repo.git("config", "--global", "core.hooksPath", home / "hooks")
    repo.git("config", "--global", "commit.gpgSign", "true")
    (tmp_path / "scratch").mkdir()
    before = files_in(tmp_path)
    env = {"VIBE_HOOKS": "0", "GIT_DIR": str(repo.path / ".git"), "TMPDIR": f"{tmp_path}/scratch"}
    story, report = repo.vibe("demo", env=env).stdout.split("$ vibe-hooks report")
    assert [warnings_in(part) for part in story.split("$ git commit")] == [0, 0, 0, 1, 0]
    assert "Attempt 1 did best" in story
    assert story.rstrip().endswith("OK")
    assert "still open" not in report
    assert "shop/tokens.py" in report
    assert files_in(tmp_path) == before


def test_the_demos_repository_can_be_kept(repo, tmp_path):
    kept = Repo(repo.json("demo", "--keep", env={"TMPDIR": str(tmp_path)})["path"])
    assert kept.json("replay")["warnings"][0]["path"] == "shop/tokens.py"


# Each loads the script as the docs say, then asks it what follows `vibe-hooks install --ag`.
ASK = {
    "bash": 'eval "$(vibe-hooks completion bash)"; COMP_WORDS=(vibe-hooks install --ag); '
    'COMP_CWORD=2; _vibe_hooks_completion vibe-hooks; echo "${COMPREPLY[@]}"',
    "zsh": 'autoload compinit; compinit -u -D; eval "$(vibe-hooks completion zsh)"; '
    "_describe() { print -- ${(P)3} }; "
    "words=(vibe-hooks install --ag); CURRENT=3; $_comps[vibe-hooks]",
    "fish": "vibe-hooks completion fish | source; complete -C 'vibe-hooks install --ag'",
}


@pytest.mark.parametrize("shell", ASK)
def test_the_real_shell_completes(repo, shell):
    done = repo.run(tool(shell), "-c", ASK[shell])
    assert done.stdout.startswith("--agent"), done.stderr
