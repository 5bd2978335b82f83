"""What happened in a session, told without the detector: the yardstick for its warnings.

Only the log readers are shared with the product. Checks, failures, changes and the user's reports
are recognised here by blunt patterns of their own.
"""

import re
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from vibe_hooks.history.agent_logs.reading import Log
from vibe_hooks.signals import events
from vibe_hooks.signals.events import AgentEvent

CHECK = re.compile(
    r"(?:^|[\s;&|(/])((?:pytest|vitest|jest|mocha|tsc|eslint|biome|mypy|pyright|golangci-lint"
    r"|shellcheck|rspec|phpunit|xcodebuild|ctest|playwright test|ruff check)(?![\w./-])"
    r"|(?:go|cargo|swift|dotnet|deno|mvn|gradlew?|mix) (?:\+\S+ )?"
    r"(?:test|build|vet|check|clippy|nextest)\b"
    r"|(?:npm|pnpm|yarn|bun|mise|make|just|turbo)(?: --?\S+(?: [@./]\S+)?)*(?: run)? "
    r"(?:test|lint|build|check|typecheck|type-check|ci|quality)[\w:-]*)"
)
FAILURE = re.compile(
    r"(?m)^(?:FAILED|FAIL|--- FAIL|\(fail\)|error(?:\[E\d+\])?:|ERROR )|^\s+FAIL\s"
    r"|\b[1-9]\d* (?:failed|failing|fail|errors?|issues?:)(?![\w:])|error TS\d+|^\S+\.go:\d+:\d+: "
    r"|ERROR task failed|ELIFECYCLE|npm error|npm ERR"
)
REPORT = re.compile(
    r"(?i)\b(still (?:fail|broken|not|doesn|does not|getting|see|the same|happen|show|no\b|error"
    r"|crash|has|have|get)|(?:doesn'?t|does not|didn'?t|did not|not|isn'?t) work"
    r"|same (?:error|issue|problem)|(?:ci|tests?|build|lint) (?:fail|is red)|failing|broken)"
)
SCRIPTED_CHANGE = re.compile(r"sed -i|perl -\w*i|write_text|\.write\(|writeFile|cat >+ *(?!/tmp)\S")
QUOTED = re.compile(r"(?s)<<-?\s*['\"]?(\w+).*?\n\1\b|\"(?:[^\"\\]|\\.)*\"|'[^']*'")
COLOUR = re.compile(r"\x1b\[[0-9;]*[a-zA-Z]")
STUCK_FROM = 4


@dataclass
class CheckRun:
    event: AgentEvent
    check: str
    failed: bool
    is_round: bool  # something was changed since the check last ran


@dataclass
class Course:
    """A session's runs of checks, its streaks of failing rounds, and its prompts."""

    runs: list[CheckRun] = field(default_factory=list)
    streaks: list[list[CheckRun]] = field(default_factory=list)
    prompts: list[tuple[float, bool]] = field(default_factory=list)  # if it reports a failure
    has_edits: bool = False

    def is_right(self, time: float, check: str | None) -> bool:
        """Whether the check fails at its next round, or the user reports a failure soon."""
        rounds = (r for r in self.runs if r.is_round and r.check == check and r.event.time > time)
        reports = [is_report for at, is_report in self.prompts if at > time]
        return any(reports[:2]) or next((run.failed for run in rounds), False)


def shows_status(event: AgentEvent) -> bool:
    """Whether the exit status is that of the line's only command."""
    is_alone = not re.search(r"[|;&\n]", event.command.replace("2>&1", ""))
    return is_alone and event.exit_status is not None


def course_of(path: Path) -> Course:
    course, seen = Course(), set()
    changes, last_run, open_streaks = 0, {}, {}
    for logged in chain.from_iterable(Log(path).sessions()):
        event = logged.event
        if not event or logged.id in seen:
            continue
        seen.add(logged.id)
        course.has_edits |= event.kind == events.EDIT
        changes += event.kind == events.EDIT or bool(SCRIPTED_CHANGE.search(event.command))
        if event.kind == events.PROMPT:
            is_report = len(event.text) < 1500 and bool(REPORT.search(event.text))
            course.prompts.append((event.time, is_report))
        checks = CHECK.findall(QUOTED.sub(" ", event.command))
        if not checks or event.timed_out or (event.exit_status is None and not event.output):
            continue
        check = checks[-1]
        failed = bool(event.exit_status)
        if not (failed or shows_status(event)):
            failed = bool(FAILURE.search(COLOUR.sub("", event.output)))
        run = CheckRun(event, check, failed, is_round=last_run.get(check) != changes)
        last_run[check] = changes
        course.runs.append(run)
        if not failed:
            open_streaks.pop(check, None)
        elif run.is_round:
            if check not in open_streaks:
                course.streaks.append(open_streaks.setdefault(check, []))
            open_streaks[check].append(run)
    return course
