"""Judges the commits being pushed, and stops the push for what they newly get wrong.

A push that changes no research file loads nothing heavy and prints nothing.
"""

from __future__ import annotations

import os
import sys

from vibe_hooks.errors import VibeError
from vibe_hooks.git.pushes import Push, Update, update_from_pre_commit, updates_from_git
from vibe_hooks.git.repository import Repository
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.gates.push_log import Outcome, not_yet_told, record_bypass, record_failures
from vibe_hooks.settings import read_settings

_RESEARCH = (":(top,icase,glob)**/.vibe-science/**", ":(top,icase,glob)**/.vibe-science")


def run(args: list[str]) -> int:
    reason = os.environ.get("VIBE_BYPASS", "").strip()
    remote = args[0] if args else os.environ.get("PRE_COMMIT_REMOTE_NAME", "")
    repo, updates = None, []
    try:
        repo = Repository.discover(in_hook=True)
        updates = _updates(repo, by_hand=not args)
        outcomes = _check(Push(repo, remote, updates)) if updates else []
    except Exception as error:
        if not reason:
            raise
        cause = str(error) if isinstance(error, VibeError) else f"{type(error).__name__}: {error}"
        say(f"vibe-hooks: the pre-push check could not run: {cause}")
        _bypass(repo, reason, remote, list(map(Outcome, updates)), cause)
        return 0
    stopped = not reason and any(outcome.stops for outcome in outcomes)
    fresh = not_yet_told(repo, outcomes)
    if stopped:
        _refuse(repo, [outcome for outcome in fresh if outcome.stops])
    elif reason and fresh:
        _bypass(repo, reason, remote, fresh)
    else:
        for note in dict.fromkeys(note for outcome in fresh for note in outcome.notes):
            say(note)
    return int(stopped)


def _updates(repo: Repository, *, by_hand: bool) -> list[Update]:
    """Git lists the refs on stdin, and pre-commit in variables. With neither, HEAD is meant."""
    piped = sys.stdin is not None and not sys.stdin.isatty()
    listing = os.fsdecode(sys.stdin.buffer.read()) if piped else ""
    named = any(os.environ.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH"))
    if listing.strip() or not (named or by_hand):
        return updates_from_git(listing)
    return [update_from_pre_commit(os.environ)] if named or repo.commit_id("HEAD") else []


def _check(push: Push) -> list[Outcome]:
    settings, problems = read_settings(push.repo.root)
    research = push.touching(*_RESEARCH)
    wanted = research or settings.push.has_limits
    for problem in problems:
        if wanted or "push." in problem.problem:
            say(f"vibe-hooks: {problem}")
    if not wanted:
        return []
    load_libraries()
    from vibe_hooks.render.gates import push_outcome
    from vibe_hooks.research.gates.pushed import judge_push
    from vibe_hooks.research.review.store import Reviews

    seeded, command = Reviews(push.repo).planted() if research else [], own_command()
    judgements = judge_push(push, research, settings, seeded, command)
    return [push_outcome(judgement, command) for judgement in judgements]


def _refuse(repo: Repository, refused: list[Outcome]) -> None:
    if not refused:
        say("vibe-hooks: the push is stopped, for the reasons above.")
        return
    for outcome in refused:
        name = outcome.update.ref.removeprefix("refs/heads/").removeprefix("refs/")
        say(f"vibe-hooks: the push of {name} ({outcome.update.new[:7]}) is stopped.\n")
        say("\n\n".join(outcome.details) + "\n")
    say('To push anyway, on the record: VIBE_BYPASS="reason" git push')
    try:
        record_failures(repo, refused)
    except VibeError as error:
        say(f"vibe-hooks: {error}")


def _bypass(
    repo: Repository | None,
    reason: str,
    remote: str,
    outcomes: list[Outcome],
    cause: str | None = None,
) -> None:
    """A journal that cannot be written does not stop the push."""
    kept = " with no record"
    try:
        if repo is not None:
            record_bypass(repo, reason, remote, outcomes, cause)
            kept = ", on the record"
    except VibeError as error:
        say(f"vibe-hooks: {error}")
    say(f"vibe-hooks: gates bypassed{kept}: {reason}")
