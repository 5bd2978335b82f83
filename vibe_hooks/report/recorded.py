"""What the journal adds to a report. Nothing is written, and no session is settled."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from vibe_hooks.clock import HOUR, from_iso
from vibe_hooks.git.commits import Commit
from vibe_hooks.git.repository import Repository
from vibe_hooks.report.symptoms import Failure
from vibe_hooks.sessions.model import Session
from vibe_hooks.signals.score import WEIGHTS
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import COMMAND_FAILURE

if TYPE_CHECKING:
    from vibe_hooks.levels.calibration import Calibration


def calibration_at(sessions: Sequence[Session], now: float) -> "Calibration | None":
    """None without a scored session, and then numpy stays unloaded."""
    scored = [s for s in sessions if s.result and (s.ended or s.started) <= now]
    if not scored:
        return None
    from vibe_hooks.levels.calibration import calibrate
    from vibe_hooks.sessions.samples import as_samples

    samples = as_samples(scored)
    if not samples:
        return None
    return calibrate(samples)


def weights_of(calibration: "Calibration | None") -> Mapping[str, float]:
    if calibration:
        return calibration.weights
    return WEIGHTS


def during(sessions: Sequence[Session], commits: Sequence[Commit], now: float) -> list[Session]:
    """The sessions that were open while these commits were made."""
    times = [commit.time for commit in commits]
    first, last = min(times, default=now), max(times, default=0)
    own = (session for session in sessions if not session.imported)
    return [s for s in own if int(s.started) <= last and first <= (s.ended or now)]


def failures(
    repo: Repository, sessions: Sequence[Session], commits: Sequence[Commit], now: float
) -> list[Failure]:
    """Those recorded around the time of these commits."""
    found = [Failure(error.time, None) for session in sessions for error in session.errors]
    for record in Journal.of(repo).read(COMMAND_FAILURE):
        with suppress(LookupError, TypeError, ValueError, OverflowError):
            found.append(Failure(from_iso(record["at"]), str(record["command"])))
    first = min((commit.time for commit in commits), default=now)
    return [failure for failure in found if first - HOUR <= failure.time <= now]
