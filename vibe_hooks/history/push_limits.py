"""The optional reasons to stop a push that history gives: an open spiral, a low score."""

from vibe_hooks import clock
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import Selection, measure
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.open_spiral import commit_spirals
from vibe_hooks.settings import Settings
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import ordinal, shell_word

_PERIOD = 7 * clock.DAY


def breaches(
    repo: Repository, settings: Settings, tip: str, command: str
) -> list[tuple[str, str, str]]:
    """The kind, reason and fix of each, for the user's own commits of the week up to `tip`."""
    now, found = clock.now(), []
    if settings.push.stop_on_spiral:
        mutes = Mutes(Journal.of(repo), recent=True)
        for spiral in reversed(commit_spirals(repo, settings.spiral, now, tip)):
            if (spiral.sure or mutes.is_confirmed(spiral)) and not mutes.is_muted(spiral):
                attempt = ordinal(spiral.count)
                reason = f"{spiral.path} is in an open spiral, at its {attempt} attempt."
                found.append(("spiral", reason, f"{command} mute {shell_word(spiral.path)}"))
                break
    if settings.push.min_score:
        week = Selection((tip,), since=now - _PERIOD, author=repo.own_email(), in_hook=True)
        score = measure(repo, settings, week).score.value
        if score is not None and score < settings.push.min_score:
            reason = f"Your score for 7 days is {score:.2f}, under {settings.push.min_score:g}."
            found.append(("score", reason, f"{command} report --details"))
    return found
