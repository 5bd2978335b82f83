"""The rule for neighbours: each hook does what it does in a twin repository that never had us."""

import os

import pytest

from tests.install.neighbours import NEIGHBOURS, PROBE
from tests.install.scenes import (
    BAD_LEDGER,
    add_remote,
    attempts,
    files_in,
    has_config_hooks,
    problems,
    script,
    warnings_in,
)
from tests.sandbox import Repo, minutes_ago, sealed_environment

START = minutes_ago(600)


class Twin(Repo):
    """A repository with a home, a remote and a log of its own. Twins get the same commit ids."""

    def __init__(self, folder, files):
        super().__init__(folder / "repo")
        self.log = folder / "log"
        script(folder / "bin/probe", PROBE)
        self.env = sealed_environment(folder / "home") | {"LOG": str(self.log)}
        self.env["PATH"] = f"{folder / 'bin'}{os.pathsep}{self.env['PATH']}"
        self.path.mkdir()
        self.git("init", "-q")
        add_remote(self)
        self.git("remote", "set-url", "origin", (folder / "remote.git").as_uri())
        self.commit({"start": "", **files}, at=START)
        self.git("push", "-q", "origin", "main")
        self.rounds = 0

    def run(self, *argv, env=None, **options):
        return super().run(*argv, env=self.env | (env or {}), **options)

    def work(self):
        """Commit, amend, rebase and push. Return all that the neighbours saw and did."""
        self.rounds += 1
        self.log.write_text("")
        at, side = START + 60 * self.rounds, f"side{self.rounds}"
        # Git 2.31 cannot rebase a commit that takes a file out of LFS, so that goes in first.
        self.commit({"data.bin": f"before round {self.rounds}"}, "set up", at=at)
        self.commit({"data.bin": f"round {self.rounds}"}, at=at)
        self.commit({}, "amended", "--amend", at=at)
        self.git("rebase", "-qf", "--committer-date-is-author-date", "HEAD~")
        self.git("branch", side)
        push = ("push", "origin", "main", side)
        refused = self.git(*push, env={"VERDICT": "1"}, check=False)
        pushed = self.git(*push, check=False)
        remote = self.path.parent / "remote.git"
        return {
            "log": self.log.read_text().replace(str(self.path.parent), ""),
            "pushes": (refused.returncode, pushed.returncode),
            "head": self.head(),
            "status": self.status(),
            "lfs": sorted(path.name for path in remote.glob("lfs/objects/*/*/*")),
        }

    def what_we_do(self):
        """How often we warn of a spiral and of a claim, and whether we stop a push. On a branch."""
        self.git("checkout", "-qb", "trial")
        spirals = warnings_in("".join(attempts(self, f"app{self.rounds}.py")))
        claims = self.commit(BAD_LEDGER).stderr.count("claims check")
        stopped = self.git("push", "origin", "trial", check=False)
        self.git("checkout", "-q", "main")
        self.git("branch", "-qD", "trial")
        said = stopped.stdout + stopped.stderr
        return spirals, claims, said.count("VIBE_BYPASS"), stopped.returncode

    def set_up(self):
        folders = (".git/hooks", ".git/hooks.vibe-hooks", ".githooks", ".husky", "../hooks")
        listing = self.git("config", "--list").stdout.replace(str(self.path.parent), "")
        return (
            {folder: files_in(self.path / folder) for folder in folders},
            sorted(listing.splitlines()),
            self.git("ls-files", "--others", "--exclude=.vibe-check").stdout,
            (self.path / ".git/info/exclude").read_text(),
        )


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_neighbour_does_what_it_would_do_without_us(tmp_path, name):
    neighbour = NEIGHBOURS[name]
    folders = ("twin", "we-first", "they-first")
    twin, we_first, they_first = (Twin(tmp_path / each, neighbour.files) for each in folders)
    ours = (we_first, they_first)

    def everywhere(step):
        for repo in (twin, *ours):
            step(repo)

    def compare():
        outcome = twin.work()  # first, so that a fault of git's own shows there
        for repo in ours:
            assert repo.work() == outcome, repo.path
        return outcome

    def we_still_work(after):
        for repo in ours:
            if after in neighbour.ousts_us and not has_config_hooks() and problems(repo):
                repo.vibe("install")
            assert repo.what_we_do() == (1, 1, 1, 1), repo.path

    we_first.vibe("install")
    everywhere(neighbour.add)
    they_first.vibe("install")
    outcome = compare()
    assert outcome["lfs"] or (outcome["log"] and outcome["pushes"] == (1, 0))
    we_still_work(after="add")

    everywhere(neighbour.add)
    compare()
    for repo in ours:
        repo.vibe("install")
    compare()
    for repo in ours:
        assert problems(repo) == {}
        assert repo.json("install")["changes"] == []

    everywhere(neighbour.remove)
    compare()
    we_still_work(after="remove")

    everywhere(neighbour.add)
    for repo in ours:
        repo.vibe("uninstall")
        assert repo.set_up() == twin.set_up()
    compare()
