"""`recommend` with 1,000 sessions, against importing SciPy: `python -m benchmarks.recommend`."""

import json
import time

import numpy as np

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


def main():
    verdicts = Verdicts()
    with clean_installation() as (folder, python):
        repo, vibe = folder / "repo", [python, "-m", "vibe_hooks"]
        run(["git", "init", "-q", repo])
        run(["git", "fast-import", "--quiet"], repo, "".join(history()).encode())
        (folder / "sessions.jsonl").write_text("".join(records()))
        run([*vibe, "session", "import", folder / "sessions.jsonl"], repo)
        command = [*vibe, "recommend", "--answers=0,1,0,-1,0"]
        assert json.loads(run([*command, "--format", "json"], repo))["sessions_used"] == SESSIONS
        figure = ratio(
            lambda: seconds(command, repo),
            lambda: seconds([python, "-c", "import scipy.optimize"], repo),
            rounds=15,
        )
    verdicts.at_most(f"recommend with {SESSIONS:,} sessions / import scipy.optimize", figure, 1.5)
    verdicts.exit()


if __name__ == "__main__":
    main()
