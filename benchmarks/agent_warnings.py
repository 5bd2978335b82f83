"""How often the warning to an agent is right, on public sessions.

    python -m benchmarks.agent_warnings SESSIONS

`benchmarks.entire` fills SESSIONS.
"""

import json
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from copy import copy
from pathlib import Path

from benchmarks.agent_rounds import STUCK_FROM, CheckRun, Course, course_of, shows_status
from benchmarks.timing import Verdicts, run
from vibe_hooks.clock import from_iso
from vibe_hooks.signals.failures.checks import result_of
from vibe_hooks.signals.shell import split_commands

RULES = {"chance: any failure": 1, "a check's third failing round": 3, "its fourth": 4}
OURS = "vibe-hooks"


def tally(path: Path, warnings: list[dict]) -> Counter:
    """One session's counts, by rule and name."""
    course, counts = course_of(path), Counter()
    if not course.has_edits:
        return counts
    stuck = [streak for streak in course.streaks if len(streak) >= STUCK_FROM]
    counts.update(sessions=1, stuck=len(stuck))
    spoken = {OURS: [moment_of(warning, course) for warning in warnings]}
    for rule, nth in RULES.items():
        runs = [streak[nth - 1] for streak in course.streaks if len(streak) >= nth]
        spoken[rule] = [(each.event.time, each.check) for each in runs]
    for rule, moments in spoken.items():
        counts[rule, "warned"] += bool(moments)
        counts[rule, "warnings"] += len(moments)
        counts[rule, "right"] += sum(course.is_right(*moment) for moment in moments)
        for streak in stuck:
            first, last = streak[0].event.time, streak[STUCK_FROM - 1].event.time
            counts[rule, "early"] += any(first <= time <= last for time, _ in moments)
            counts[rule, "caught"] += any(first <= t <= streak[-1].event.time for t, _ in moments)
    for each in course.runs:
        counts.update(recognition(each))
    return counts


def moment_of(warning: dict, course: Course) -> tuple[float, str | None]:
    """The exact time of a warning, which is given in seconds, and the check that had just run."""
    second = from_iso(warning["time"])
    runs = [each for each in course.runs if each.failed and int(each.event.time) == second]
    return (runs[-1].event.time, runs[-1].check) if runs else (second + 0.999, None)


def recognition(check: CheckRun) -> dict[str, bool]:
    """An exit status is a truth that owes nothing to any pattern, so it is also hidden on trial."""
    event = check.event
    if event.exit_status in (126, 127):  # the check was never started
        return {}
    counts = {"failing": check.failed, "missed": check.failed and not is_seen_to_fail(event)}
    if shows_status(event):
        piped = copy(event)
        piped.command, piped.exit_status = f"{event.command} | tail -999", 0
        name = "exit failed" if event.exit_status else "exit passed"
        counts |= {
            name: True,
            f"{name}, misread": is_seen_to_fail(piped) != bool(event.exit_status),
        }
    return counts


def is_seen_to_fail(event) -> bool:
    result = result_of(event, split_commands(event.command))
    return bool(result and result.failed)


def share(counts: Counter, part, whole) -> float:
    return 100 * counts[part] / max(counts[whole], 1)


def show(counts: Counter) -> None:
    print(f"{counts['sessions']} sessions, {counts['stuck']} stuck streaks")
    print(f"{'':32}warnings  sessions warned   right  caught  by the 4th round")
    for rule in (*RULES, OURS):
        print(
            f"{rule:32}{counts[rule, 'warnings']:8}"
            f"{share(counts, (rule, 'warned'), 'sessions'):16.1f}%"
            f"{share(counts, (rule, 'right'), (rule, 'warnings')):7.0f}%"
            f"{share(counts, (rule, 'caught'), 'stuck'):7.0f}%"
            f"{share(counts, (rule, 'early'), 'stuck'):17.0f}%"
        )
    print(f"missed {counts['missed']} of {counts['failing']} failing checks")
    for name in ("exit failed", "exit passed"):
        print(f"{name}, and misread behind a pipe: {counts[f'{name}, misread']} of {counts[name]}")


def main(folder: Path) -> None:
    command = [sys.executable, "-m", "vibe_hooks", "replay", "--format", "json", "--logs", folder]
    warnings = defaultdict(list)
    for warning in json.loads(run(command))["warnings"]:
        warnings[Path(warning["log"])].append(warning)
    paths = sorted(folder.glob("*/*.jsonl"))
    with ProcessPoolExecutor() as pool:
        tallies = pool.map(tally, paths, [warnings[path] for path in paths], chunksize=10)
        counts = sum(tallies, Counter())
    show(counts)
    print()
    verdicts = Verdicts()
    verdicts.at_most("sessions warned, %", share(counts, (OURS, "warned"), "sessions"), 4)
    verdicts.at_least("right, %", share(counts, (OURS, "right"), (OURS, "warnings")), 55)
    verdicts.at_least("stuck streaks caught, %", share(counts, (OURS, "caught"), "stuck"), 65)
    verdicts.at_most("failing checks missed, %", share(counts, "missed", "failing"), 5)
    verdicts.exit()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
