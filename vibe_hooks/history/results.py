"""What is known of a check on a spiral's attempts: from `compare`, or from an agent's own runs."""

from dataclasses import asdict, dataclass
from typing import Any

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.attempt_edits import numbered
from vibe_hooks.history.mutes import marks, records_about
from vibe_hooks.signals.results import CheckResult, best_of
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import COMPARISON
from vibe_hooks.store.records import DAMAGE, read_as


@dataclass(frozen=True)
class CheckResults:
    """A check, and its results on some of a spiral's states."""

    check: str = ""  # as it is shown
    command: str = ""  # a command line that runs it from the top folder, if that is known
    results: tuple[CheckResult, ...] = ()

    @property
    def best(self) -> int | None:
        return best_of(self.results)

    def of(self, number: int) -> CheckResult | None:
        for result in self.results:
            if result.number == number:
                return result
        return None


def record_comparison(repo: Repository, spiral: Spiral, comparison: CheckResults) -> None:
    """What the check printed is not stored, but for the names of its failures."""
    fields: dict[str, Any] = {
        "attempts": marks(spiral),
        "count": spiral.count,
        **asdict(comparison),
    }
    for result in fields["results"]:
        if result["passed"] is not None:
            result["remark"] = ""
    Journal.of(repo).append(COMPARISON, fields)


def known_results(repo: Repository, spiral: Spiral) -> CheckResults:
    """The last `compare`, unless an agent has run its check since."""
    for record in reversed(records_about(spiral, Journal.of(repo).recent(COMPARISON, last=20))):
        try:
            comparison, count = read_as(CheckResults, record), record["count"]
        except DAMAGE:
            continue
        if count == spiral.count:
            return comparison
        if spiral.source != AGENT:
            # What was uncommitted then need not be what was committed next.
            results = tuple(result for result in comparison.results if result.number <= count)
            return CheckResults(comparison.check, comparison.command, results)
    if spiral.source != AGENT or not spiral.check:
        return CheckResults()
    rounds = []
    for number, attempt in numbered(spiral):
        rounds.append(CheckResult(number, False, attempt.failures, tuple(attempt.failing)))
    return CheckResults(spiral.check, spiral.command, tuple(rounds))
