"""Judges the commits being pushed, and stops the push for what they newly get wrong.

A push that changes no research file loads nothing heavy and prints nothing.
"""

from __future__ import annotations

import os
import sys

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.pushes import Push, Update, update_from_pre_commit, updates_from_git
from vibe_hooks.git.repository import Repository
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.settings import Settings, read_settings
from vibe_hooks.store.journal import Journal, state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

_RESEARCH = (":(top,icase,glob)**/.vibe-science/**", ":(top,icase,glob)**/.vibe-science")
_ECHO_SECONDS = 120


class _Outcome:
    """For one pushed commit: what to say, and the reason of each gate that stops it."""

    def __init__(self, update: Update) -> None:
        self.update = update
        self.stops: dict[str, str] = {}
        self.details: list[str] = []
        self.notes: list[str] = []


def run(args: list[str]) -> int:
    reason = os.environ.get("VIBE_BYPASS", "").strip()
    remote = args[0] if args else os.environ.get("PRE_COMMIT_REMOTE_NAME", "")
    repo, updates = None, []
    try:
        repo = Repository.discover(in_hook=True)
        updates = _updates(by_hand=not args)
        outcomes = _check(Push(repo, remote, updates)) if updates else []
    except Exception as error:
        if not reason:
            raise
        cause = str(error) if isinstance(error, VibeError) else f"{type(error).__name__}: {error}"
        say(f"vibe-hooks: the pre-push check could not run: {cause}")
        _record_bypass(repo, reason, remote, updates, {"gates": [], "error": cause})
        return 0
    stopped = any(outcome.stops for outcome in outcomes)
    fresh = _not_yet_told(repo, outcomes)
    if reason and fresh:
        gates = list(dict.fromkeys(gate for outcome in fresh for gate in outcome.stops))
        _record_bypass(
            repo, reason, remote, [o.update for o in fresh], {"gates": gates, "error": None}
        )
    elif not reason:
        _tell(repo, fresh, stopped)
    return int(stopped and not reason)


def _updates(*, by_hand: bool) -> list[Update]:
    """Git lists the refs on stdin, and pre-commit in variables. With neither, HEAD is meant."""
    piped = sys.stdin is not None and not sys.stdin.isatty()
    listing = os.fsdecode(sys.stdin.buffer.read()) if piped else ""
    named = any(os.environ.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH"))
    if listing.strip() or not (named or by_hand):
        return updates_from_git(listing)
    if not named and Repository.discover(in_hook=True).commit_id("HEAD") is None:
        return []
    return [update_from_pre_commit(os.environ)]


def _check(push: Push) -> list[_Outcome]:
    settings, problems = read_settings(push.repo.root)
    research = push.touching(*_RESEARCH)
    limited = settings.push.stop_on_spiral or settings.push.min_score > 0
    for problem in problems:
        if research or limited or "push." in problem.problem:
            say(f"vibe-hooks: {problem}")
    outcomes: dict[str, _Outcome] = {}
    seen = set()
    for update in push.updates if limited else research:
        load_libraries()
        outcome = outcomes.setdefault(update.new, _Outcome(update))
        version = (update.new, push.replaced(update))  # a branch and its tag are judged once
        if update in research and version not in seen and not outcome.stops:
            seen.add(version)
            _check_research(push, update, version[1], settings, outcome)
    for outcome in outcomes.values() if limited else ():
        if push.has_news(outcome.update):
            _check_limits(push.repo, settings, outcome)
    return list(outcomes.values())


def _check_research(
    push: Push, update: Update, replaced: str | None, settings: Settings, outcome: _Outcome
) -> None:
    from vibe_hooks.render.gates import push_notes, push_stops
    from vibe_hooks.research.gates.pushed import Versions, judge_push
    from vibe_hooks.research.review.store import Reviews

    versions = Versions(update.new, push.bases(update), replaced)
    judgement = judge_push(push.repo, versions, settings, Reviews(push.repo).planted())
    outcome.stops = {gate: found[0].message for gate, found in judgement.stops.items()}
    outcome.details = push_stops(judgement, update.new, own_command())
    outcome.notes = push_notes(judgement, update.new, own_command())


def _check_limits(repo: Repository, settings: Settings, outcome: _Outcome) -> None:
    from vibe_hooks.history.push_limits import breaches

    for kind, reason, fix in breaches(repo, settings, outcome.update.new, own_command()):
        outcome.stops.setdefault(kind, reason)
        outcome.details.append(
            f"{reason}\n  {'To go on' if kind == 'spiral' else 'See why'}: {fix}"
        )


def _not_yet_told(repo: Repository, outcomes: list[_Outcome]) -> list[_Outcome]:
    """pre-commit runs `pre-push.legacy` first, and then us again: they may share a commit."""
    path = os.path.join(state_dir(repo), "told")
    try:
        if outcomes and os.environ.get("PRE_COMMIT_RUNNING_LEGACY"):
            os.makedirs(state_dir(repo), exist_ok=True)
            with open(path, "w", encoding="ascii") as file:
                file.writelines(f"{_mark(outcome)}\n" for outcome in outcomes)
        elif outcomes and os.environ.get("PRE_COMMIT"):
            recent = clock.now() - os.path.getmtime(path) < _ECHO_SECONDS
            with open(path, encoding="ascii", errors="replace") as file:
                told = file.read().splitlines() if recent else []
            os.unlink(path)
            return [outcome for outcome in outcomes if _mark(outcome) not in told]
    except OSError:
        pass  # at worst, something is said twice
    return outcomes


def _mark(outcome: _Outcome) -> str:
    return " ".join([outcome.update.new, *outcome.stops])


def _tell(repo: Repository, outcomes: list[_Outcome], stopped: bool) -> None:
    refused = [outcome for outcome in outcomes if outcome.stops]
    for outcome in refused:
        name = outcome.update.ref.removeprefix("refs/heads/").removeprefix("refs/")
        say(f"vibe-hooks: the push of {name} ({outcome.update.new[:7]}) is stopped.\n")
        say("\n\n".join(outcome.details) + "\n")
    if refused:
        say('To push anyway, on the record: VIBE_BYPASS="reason" git push')
        records = [
            {
                "gate": gate,
                "reason": reason,
                "commit": outcome.update.new,
                "ref": outcome.update.ref,
            }
            for outcome in refused
            for gate, reason in outcome.stops.items()
        ]
        _record(repo, "gate-failure", records)
    elif stopped:
        say("vibe-hooks: the push is stopped, for the reasons above.")
    else:
        for note in dict.fromkeys(note for outcome in outcomes for note in outcome.notes):
            say(note)


def _record_bypass(
    repo: Repository | None,
    reason: str,
    remote: str,
    updates: list[Update],
    more: dict[str, object],
) -> None:
    refs = [{"ref": update.ref, "commit": update.new} for update in updates]
    name = remote.rpartition("@")[2]  # a URL may hold a password
    fields = {"reason": reason, "remote": name, "refs": refs, **more}
    kept = repo is not None and _record(repo, "bypass", [fields])
    say(f"vibe-hooks: gates bypassed{', on the record' if kept else ' with no record'}: {reason}")


def _record(repo: Repository, kind: str, records: Sequence[Mapping[str, object]]) -> bool:
    """A journal that cannot be written does not change what becomes of the push."""
    try:
        Journal.of(repo).extend(kind, records)
    except VibeError as error:
        say(f"vibe-hooks: {error}")
        return False
    return True
