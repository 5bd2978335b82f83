"""What history will not hold of the time between two attempts: a push, a failing check."""

from __future__ import annotations

from vibe_hooks import clock
from vibe_hooks.git.log import is_pushed
from vibe_hooks.signals.linking import LINK_POINTS
from vibe_hooks.signals.links import Link, is_related
from vibe_hooks.signals.signs import find_signs, points
from vibe_hooks.store.kinds import COMMAND_FAILURE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.signals.footprints import Footprint
    from vibe_hooks.store.journal import Journal


def live_signs(
    repo: Repository, journal: Journal, earlier: Footprint, later: Footprint, since: int
) -> dict[str, str]:
    """Asks only for the signs that could count, so that most commits start no further git.

    `since` is when the earlier attempt was made, which for an amend is not its author date.
    """
    if not is_related(earlier, later):
        return {}
    possible = find_signs(Link(earlier, later.with_seen({"pushed": "", "check-failed": "check"})))
    if points(possible) < LINK_POINTS:
        return {}
    found = {}
    if "pushed" in possible and is_pushed(repo, earlier.attempt.commit):
        found["pushed"] = ""
    if "check-failed" in possible and (check := _failed_check(journal, since, later.attempt.time)):
        found["check-failed"] = check
    return found


def _failed_check(journal: Journal, since: int, until: int) -> str:
    for record in journal.recent(COMMAND_FAILURE, last=1):
        try:
            if since <= clock.from_iso(record["at"]) <= until:
                return str(record["command"])
        except (KeyError, TypeError, ValueError):
            continue  # a damaged record loses nothing else
    return ""
