"""A repository in which a test runs our commands, in process."""

import json
import random
import shlex

from vibe_hooks.cli.main import run

TOP = ".vibe-science"
LEDGER = f"{TOP}/CLAIM-LEDGER.md"
OPTIONS = '--components E=.9,R=.8,C=.7,K=.7,D=1 --searched "PubMed: x y" --tested "Halves: holds"'
OPTIONS += ' --tested "Outliers: holds" --tested "Second rater: holds"'


def table(effect, confounding=0, rows=120, seed=1):
    """`z` drives `x` and, by `confounding`, `y`. The other columns are noise."""
    chance, lines = random.Random(seed), ["x,y,z,w,a,b,c"]
    for _ in range(rows):
        z = chance.gauss(0, 1)
        x = z + chance.gauss(0, 1)
        y = effect * x + confounding * z + chance.gauss(0, 1)
        cells = [x, y, z, *(chance.gauss(0, 1) for _ in range(4))]
        lines.append(",".join(f"{cell:.3f}" for cell in cells))
    return "\n".join(lines) + "\n"


class Lab:
    def __init__(self, repo, capsys):
        self.repo, self.capsys = repo, capsys

    def vibe(self, command):
        status = run(shlex.split(command))
        return status, " ".join("".join(self.capsys.readouterr()).split())

    def ok(self, *commands):
        for command in commands:
            status, said = self.vibe(command)
            assert status == 0, said
        return said

    def json(self, command):
        run([*shlex.split(command), "--format", "json"])
        return json.loads(self.capsys.readouterr().out)

    def harness(self, options, data="d.csv"):
        return self.vibe(f"research harness --data {data} --exposure x {options}")

    def review(self, claim="C-001", outcome="pass", by="Bo"):
        return self.ok(f"research review verdict {claim} {outcome} --by '{by}' --reason Seen")

    def promote(self, claim="C-001", more=""):
        return self.vibe(f"claims promote {claim} {OPTIONS} {more}")

    def verify(self, claim="C-001"):
        self.review(claim)
        return self.ok(f"claims promote {claim} {OPTIONS}")

    def stops(self, base="HEAD~"):
        """The rules for which a push of HEAD to a remote that has `base` is stopped."""
        findings = self.json(f"gates --base '{base}'")["findings"]
        return {each["rule"] for each in findings if each["severity"] == "error"}

    def read(self, path):
        return (self.repo.path / path).read_text()
