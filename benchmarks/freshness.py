"""What ignored data adds to a push: 200 runs over 2 GB of it, against 200 runs over 10 kB.

The runs form one chain from the data to a promoted claim, so the push has to follow them all.
The first and the last are really run; the others are copies of the last one's bundle.
"""

import hashlib
import json
import shutil
import time
from pathlib import Path
from subprocess import CalledProcessError

from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

RUNS, FILES = 200, 20
READ = "import os; print(sum(os.path.getsize(f'data/{n}') for n in os.listdir('data')))"
STEP = "import sys; n = int(sys.argv[1]); open(f'{n}.csv', 'w').write(open(f'{n - 1}.csv').read())"


def study(top: Path, python: str, size: int) -> Path:
    repo = top / f"study-{size}"
    vibe = [python, "-m", "vibe_hooks"]
    (repo / "data").mkdir(parents=True)
    for number in range(FILES):
        with open(repo / "data" / f"{number}.bin", "wb") as file:
            file.truncate(size // FILES)
    run(["git", "init", "-q", "--bare", f"{repo}.git"])
    run(["git", "init", "-q"], repo)
    run(["git", "remote", "add", "origin", f"{repo}.git"], repo)
    run([*vibe, "research", "init", "How much is there?", "--slug", "q"], repo)
    home = repo / ".vibe-science/RQ-001-q"
    question = (home / "RQ.md").read_text()
    (home / "RQ.md").write_text(question.replace("[A statement that", "There is some. ["))
    (repo / ".gitignore").write_text("data/\n")
    (repo / "step.py").write_text(STEP)
    first = ["sh", "-c", f'{python} -c "{READ}" > 1.csv']
    run([*vibe, "research", "run", "--input", "data", "--", *first], repo)
    run([*vibe, "research", "run", "--", python, "step.py", "2"], repo)
    for number in range(3, RUNS + 1):
        add_run(repo, home / "06-runs", number)
    claim = ["It is there", "--type", "descriptive", "--confidence", "0.5"]
    run([*vibe, "claims", "add", *claim, "--evidence", f"{RUNS}.csv"], repo)
    verdict = ["C-001", "pass", "--by", "A colleague", "--reason", "Seen"]
    run([*vibe, "research", "review", "verdict", *verdict], repo)
    run([*vibe, "claims", "promote", "C-001"], repo)
    run([*vibe, "install"], repo)
    push(repo)
    return repo


def add_run(repo: Path, runs: Path, number: int) -> None:
    bundle = shutil.copytree(runs / "run-002", runs / f"run-{number:03}")
    shutil.copy(repo / "1.csv", repo / f"{number}.csv")
    digest = "sha256:" + hashlib.sha256((repo / "1.csv").read_bytes()).hexdigest()
    manifest = json.loads((bundle / "manifest.json").read_text())
    manifest["argv"][-1] = str(number)
    manifest["inputs"] = {f"{number - 1}.csv": digest}
    manifest["outputs"] = {f"{number}.csv": digest}
    (bundle / "manifest.json").write_text(json.dumps(manifest, indent=2))


def push(repo: Path) -> float:
    (repo / "notes.txt").write_text(str(time.time()))
    run(["git", "add", "-A"], repo)
    run(["git", "commit", "-qm", "Add a note"], repo)
    return seconds(["git", "push", "-q", "origin", "HEAD"], repo)


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (top, python):
        small, large = study(top, python, 10_000), study(top, python, 2_000_000_000)
        figure = ratio(lambda: push(large), lambda: push(small), rounds=7)
        verdicts.at_most("a push with 200 runs: 2 GB of ignored data against 10 kB", figure, 1.5)
        bare = [python, "-c", "pass"]
        verdicts.note(
            "the same, in Python starts", ratio(lambda: push(large), lambda: seconds(bare), 3)
        )
        (large / "data/0.bin").write_bytes(b"changed")
        try:
            push(large)
        except CalledProcessError:
            verdicts.exit()
        raise SystemExit("The push did not notice that the data had changed.")


if __name__ == "__main__":
    main()
