"""How long `recommend` takes: `python -m benchmarks.recommend [COMMITS]`.

With 1,000 sessions it is timed against importing SciPy. In a short and a long history (100,000
commits unless you give another number), it is timed against starting Python.
"""

import json
import sys
import time

import numpy as np

from benchmarks.histories import simulated_repository
from benchmarks.simulated_users import WORLDS, User, noise_metrics
from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds
from vibe_hooks.clock import HOUR, iso

SESSIONS = 1000
COMMITS = 100  # in the last week, whose metrics the advice reads


def records():
    random = np.random.default_rng(0)
    for sample in WORLDS["noisy sessions"].sessions(random, User(base=2), SESSIONS):
        metrics = noise_metrics(random)
        record = {
            "sessionId": sample.id,
            "timestamp": iso(time.time() - (SESSIONS - sample.time) * 8 * HOUR),
            "questions": sample.answers._asdict(),
            "actualLevelUsed": sample.level,
            "vibeScore": sample.smoothness,
            "semanticMetrics": metrics,
            "gitMetrics": metrics,
        }
        yield json.dumps(record) + "\n"


def history():
    """A stream for `git fast-import`."""
    for number in range(COMMITS):
        when = int(time.time()) - (COMMITS - number) * HOUR
        code = "".join(f"value_{line} = {number * (line % 4)}\n" for line in range(40))
        yield (
            f"commit refs/heads/main\ncommitter Dev <dev@example.com> {when} +0000\n"
            f"data 10\nfeat: work\nM 644 inline module_{number % 12}.py\ndata {len(code)}\n{code}"
        )


def time_history(verdicts, folder, python, commits):
    repo = simulated_repository(folder / f"history-{commits}", commits)
    path = "src/part_1/module_1.py"
    command = [python, "-m", "vibe_hooks", "recommend", "Add a step", "--path", path]

    def python_start():
        return seconds([python, "-c", "pass"], repo)

    def after_a_fix():
        lines = (repo / path).read_text().splitlines(keepends=True)
        (repo / path).write_text("".join([f"mended = {time.time()}\n", *lines[1:]]))
        run(["git", "commit", "-qam", "fix: the first step"], repo)
        return seconds(command, repo)

    verdicts.note(f"{commits:,} commits: seconds of the first run", seconds(command, repo))
    figure = ratio(lambda: seconds(command, repo), python_start, rounds=15)
    verdicts.at_most(f"{commits:,} commits: recommend / python -c pass", figure, 30)
    figure = ratio(after_a_fix, python_start, rounds=3)
    verdicts.note(f"{commits:,} commits: the same right after a new fix", figure)


def time_sessions(verdicts, folder, python):
    repo, vibe = folder / "repo", [python, "-m", "vibe_hooks"]
    run(["git", "init", "-q", repo])
    run(["git", "fast-import", "--quiet"], repo, "".join(history()).encode())
    (folder / "sessions.jsonl").write_text("".join(records()))
    run([*vibe, "session", "import", folder / "sessions.jsonl"], repo)
    command = [*vibe, "recommend", "--answers=0,1,0,-1,0"]
    assert json.loads(run([*command, "--format", "json"], repo))["sessions_used"] >= SESSIONS
    figure = ratio(
        lambda: seconds(command, repo),
        lambda: seconds([python, "-c", "import scipy.optimize"], repo),
        rounds=15,
    )
    verdicts.at_most(f"recommend with {SESSIONS:,} sessions / import scipy.optimize", figure, 1.5)


def main(longest):
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        for commits in (longest, COMMITS):
            time_history(verdicts, folder, python, commits)
        time_sessions(verdicts, folder, python)
    verdicts.exit()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
