"""Judges a push, for git's hook, an agent's hook, CI, `status` and the report alike.

Nothing heavy is loaded for a push that has no research folder and no limit to keep.
"""

from __future__ import annotations

from vibe_hooks.errors import VibeError, cause_of
from vibe_hooks.git.pushes import Push, Update, next_push
from vibe_hooks.git.repository import Repository
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.gates import push_log
from vibe_hooks.research.gates.push_result import CommitCheck, PushResult
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.store.parsed_settings import hook_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from vibe_hooks.settings import Settings

_RESEARCH = (f":(top,icase,glob)**/{FOLDER}/**", f":(top,icase,glob)**/{FOLDER}")


def judge_next_push(
    repo: Repository, settings: Settings, revision: str = "HEAD"
) -> CommitCheck | None:
    """What pushing `revision` now would meet; None if there is nothing to check it for."""
    return next(iter(judge_push(next_push(repo, revision), settings, in_full=True)), None)


def judge_push(
    push: Push, settings: Settings, *, in_full: bool = False, limits: bool = True
) -> list[CommitCheck]:
    """One for each commit that needed a look. `in_full` also judges what the remote has already."""
    checks: dict[str, CommitCheck] = {}
    for update, changed in _due(push, in_full):
        earlier = checks.get(update.new)
        if not (earlier and earlier.stops):
            load_libraries()
            from vibe_hooks.research.gates.new_faults import check_research

            checks[update.new] = check_research(push, update, settings, changed)
    if limits and settings.push.has_limits:
        load_libraries()
        from vibe_hooks.history.push_limits import breaches

        for update in _held_to_limits(push):
            check = checks.setdefault(update.new, CommitCheck(update))
            check.breaches = breaches(push.repo, settings, update.new, own_command())
    return list(checks.values())


def _held_to_limits(push: Push) -> list[Update]:
    """Each branch that brings new commits. Of a push of tags alone, only the last tag."""
    with_news = [update for update in push.updates if push.has_news(update)]
    branches = {update.new: update for update in with_news if not update.is_tag}
    if branches:
        return list(branches.values())
    return with_news[-1:]


def _due(push: Push, in_full: bool) -> Iterator[tuple[Update, bool]]:
    """Each update to judge, and whether its research files differ from the remote's.

    Any new commit with a research folder is due, since a claim may rest on a file outside it.
    Of tags with the same research files, only the first is.
    """
    research = push.fingerprints(*_RESEARCH)
    if not any(research.values()):
        return
    seen: set[tuple[object, ...]] = set()
    for update in sorted(push.updates, key=lambda update: update.is_tag):
        replaced, own = push.replaced(update), research[update.new]
        earlier = [research[commit] for commit in [*push.bases(update), replaced] if commit]
        changed = set(earlier or [0]) != {own}
        by_commit, by_content = (update.new, replaced), (own, replaced, *earlier)
        if by_commit in seen or (update.is_tag and by_content in seen):
            continue
        if changed or (own and (in_full or push.has_news(update))):
            seen |= {by_commit, by_content}
            yield update, changed


def rule_on_push(
    repo: Repository, remote: str, updates: Sequence[Update], bypass: str
) -> PushResult:
    """Judge a push that is really being made, and record a refusal or a `bypass` in the journal."""
    result = PushResult(bypass)
    try:
        settings, problems = hook_settings(repo)
        checks = judge_push(Push(repo, remote, updates), settings)
        result.problems = [str(p) for p in problems if checks or "push." in p.problem]
        result.stopped = not bypass and any(check.reasons for check in checks)
        result.checks = checks
        if checks and not result.stopped and not bypass:
            result.newly_waiting = push_log.note_waiting(repo, checks)
    except Exception as error:
        if not bypass:
            raise
        result.failure = cause_of(error)
        result.checks = [CommitCheck(update) for update in updates]
    try:
        if result.stopped:
            push_log.record_failures(repo, result.checks)
        elif bypass and (result.checks or result.failure):
            push_log.record_bypass(repo, remote, result)
        result.is_recorded = True
    except VibeError as error:
        result.problems.append(str(error))
    return result
