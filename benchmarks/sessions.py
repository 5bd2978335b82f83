"""What sessions and learnings cost once there are many: python -m benchmarks.sessions"""

import json
import time
from pathlib import Path

from benchmarks.timing import Verdicts, clean_installation, ratio, run, seconds

_QUESTIONS = ("reversibility", "blastRadius", "verificationCost", "domainComplexity")
_LOAD = (
    "from vibe_hooks.git.repository import Repository; from vibe_hooks.settings import Settings; "
    "repo = Repository.discover(); "
)
_SAMPLES = (
    "from vibe_hooks.sessions import records, samples; "
    "samples.as_samples(records.read_sessions(repo))"
)


def _imports(count: int) -> bytes:
    records = (
        {
            "sessionId": f"s{n}",
            "timestamp": 1_750_000_000 + 3600 * n,
            "questions": dict.fromkeys((*_QUESTIONS, "aiTrackRecord"), n % 2),
            "actualLevelUsed": n % 6,
            "vibeScore": n % 100 / 100,
        }
        for n in range(count)
    )
    return "\n".join(map(json.dumps, records)).encode()


def _history(folder: Path, commits: int) -> None:
    """Ten commits a day, which rewrite one of twenty files over and over."""
    stream = []
    for n in range(commits):
        at = int(time.time()) - (commits - n + 9) // 10 * 86400 + n % 10 * 300
        code = f"def work(x):\n    return step(x, {n})\n"
        stream.append(
            f"commit refs/heads/main\ncommitter Dev <dev@example.com> {at} +0000\ndata 3\ntry\n"
            f"M 644 inline module_{n // 10 % 20}.py\ndata {len(code)}\n{code}\n"
        )
    run(["git", "init", "-q", folder])
    run(["git", "fast-import", "--quiet"], folder, "".join(stream).encode())
    run(["git", "reset", "-q", "--hard"], folder)


def main() -> None:
    verdicts = Verdicts()
    with clean_installation() as (scratch, python):
        repo, vibe = scratch / "repo", [python, "-m", "vibe_hooks"]
        _history(repo, 900)
        run([*vibe, "session", "import", "-"], repo, _imports(1000))
        run([*vibe, "learnings"], repo)
        for what, argv in {
            "1,000 imported sessions as samples": [python, "-c", _LOAD + _SAMPLES],
            "brief, with 900 commits in 90 days": [*vibe, "brief"],
        }.items():
            figure = ratio(
                lambda argv=argv: seconds(argv, repo), lambda: seconds([python, "-c", "pass"]), 11
            )
            verdicts.note(f"{what} / python -c pass", figure)
    verdicts.exit()


if __name__ == "__main__":
    main()
