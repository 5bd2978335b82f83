"""The optional reasons to stop a push that history gives: an open spiral, a low score."""

from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, measure
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.open_spiral import open_spiral
from vibe_hooks.settings import Settings
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import ordinal, shell_word

_PERIOD = 7 * clock.DAY


def breaches(
    repo: Repository, settings: Settings, tip: str, command: str
) -> list[tuple[str, str, str]]:
    """The kind, reason and fix of each, for the user's own commits of the week up to `tip`."""
    now, found = clock.now(), []
    spiral = open_spiral(repo, settings.spiral, now, tip) if settings.push.stop_on_spiral else None
    if spiral and not Mutes(Journal.of(repo), recent=True).is_muted(spiral):
        reason = f"{spiral.path} is in an open spiral, at its {ordinal(spiral.count)} attempt."
        found.append(("spiral", reason, f"{command} mute {shell_word(spiral.path)}"))
    week = Selection((tip,), since=now - _PERIOD, author=repo.own_email(), in_hook=True)
    score = measure(repo, settings, week).score.value if settings.push.min_score else None
    if score is not None and score < settings.push.min_score:
        reason = f"Your score for 7 days is {score:.2f}, under {settings.push.min_score:g}."
        found.append(("score", reason, f"{command} report --details"))
    return found
