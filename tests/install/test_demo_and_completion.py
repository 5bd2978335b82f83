import pytest

from tests.install.scenes import files_in, script, tool, warnings_in
from tests.sandbox import Repo


def test_the_demo_is_sealed_and_ends_in_a_warning_and_a_report(repo, home, tmp_path):
    script(home / "hooks" / "pre-commit", "exit 1")
    repo.git("config", "--global", "core.hooksPath", home / "hooks")
    repo.git("config", "--global", "commit.gpgSign", "true")
    (tmp_path / "scratch").mkdir()
    before = files_in(tmp_path)
    env = {"VIBE_HOOKS": "0", "GIT_DIR": str(repo.path / ".git"), "TMPDIR": f"{tmp_path}/scratch"}
    story, report = repo.vibe("demo", env=env).stdout.split("$ vibe-hooks report")
    assert [warnings_in(part) for part in story.split("$ git commit")] == [0, 0, 0, 1]
    assert "shop/tokens.py" in report
    assert files_in(tmp_path) == before


def test_the_demos_repository_can_be_kept(repo, tmp_path):
    kept = Repo(repo.json("demo", "--keep", env={"TMPDIR": str(tmp_path)})["path"])
    assert [warning["path"] for warning in kept.json("replay")["warnings"]] == ["shop/tokens.py"]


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
