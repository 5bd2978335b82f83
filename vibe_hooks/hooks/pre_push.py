"""Judges the commits being pushed, and stops the push for what they newly get wrong."""

from __future__ import annotations

import os
import sys

from vibe_hooks.errors import VibeError
from vibe_hooks.git.pushes import Update, update_from_pre_commit, updates_from_git
from vibe_hooks.git.repository import Repository
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.render.push import ruling_text
from vibe_hooks.research.gates.push_result import PushResult
from vibe_hooks.research.gates.pushed import rule_on_push


def run(args: list[str]) -> int:
    bypass = os.environ.get("VIBE_BYPASS", "").strip()
    if args:
        remote = args[0]
    else:
        remote = os.environ.get("PRE_COMMIT_REMOTE_NAME", "")
    try:
        repo = Repository.discover(in_hook=True)
        updates = _updates(repo, by_hand=not args)
        if updates:
            result = rule_on_push(repo, remote, updates, bypass)
        else:
            result = PushResult(bypass)
    except VibeError as error:
        if not bypass:
            raise
        result = PushResult(bypass)
        result.failure = str(error)
    if text := ruling_text(result):
        say(text)
    return int(result.stopped)


def _updates(repo: Repository, *, by_hand: bool) -> list[Update]:
    """Git lists the refs on stdin, and pre-commit in variables. With neither, HEAD is meant."""
    piped = sys.stdin is not None and not sys.stdin.isatty()
    listing = ""
    if piped:
        listing = os.fsdecode(sys.stdin.buffer.read())
    named = any(os.environ.get(f"PRE_COMMIT_{name}") for name in ("TO_REF", "LOCAL_BRANCH"))
    if listing.strip() or not (named or by_hand):
        return updates_from_git(listing)
    if not (named or repo.commit_id("HEAD")):
        return []
    return [update_from_pre_commit(os.environ)]
