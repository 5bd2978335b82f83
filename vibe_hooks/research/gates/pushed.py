"""Judges a push, for git's hook, an agent's hook, CI, `status` and the report alike.

Nothing heavy is loaded for a push that has no research folder and no limit to keep.
"""

from __future__ import annotations

from vibe_hooks.errors import VibeError, cause_of
from vibe_hooks.git.pushes import Push, Update, next_push
from vibe_hooks.git.repository import Repository
from vibe_hooks.installation import load_libraries, own_command
from vibe_hooks.research.gates import push_log
from vibe_hooks.research.gates.judgement import Judgement, Ruling
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.store.parsed_settings import hook_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from vibe_hooks.settings import Settings

_RESEARCH = (f":(top,icase,glob)**/{FOLDER}/**", f":(top,icase,glob)**/{FOLDER}")


def judge_next_push(
    repo: Repository, settings: Settings, revision: str = "HEAD"
) -> Judgement | None:
    """What pushing `revision` now would meet; None if there is nothing to check it for."""
    return next(iter(judge_push(next_push(repo, revision), settings, in_full=True)), None)


def judge_push(
    push: Push, settings: Settings, *, in_full: bool = False, limits: bool = True
) -> list[Judgement]:
    """One for each commit that needed a look. `in_full` also judges what the remote has already."""
    judgements: dict[str, Judgement] = {}
    for judgement in _due(push, in_full):
        earlier = judgements.get(judgement.update.new)
        if not (earlier and earlier.stops):
            load_libraries()
            from vibe_hooks.research.gates.new_faults import add_research

            add_research(judgement, push, settings)
            judgements[judgement.update.new] = judgement
    if limits and settings.push.has_limits:
        load_libraries()
        from vibe_hooks.history.push_limits import breaches

        news = {update.new: update for update in push.updates if push.has_news(update)}
        tags = {update.new for update in push.updates if update.is_tag}
        tips = {update.new for update in push.updates if not update.is_tag}
        for commit in [c for c in news if c in tips] or [c for c in news if c in tags][-1:]:
            judgement = judgements.setdefault(commit, Judgement(news[commit]))
            judgement.breaches = breaches(push.repo, settings, commit, own_command())
    return list(judgements.values())


def _due(push: Push, in_full: bool) -> Iterator[Judgement]:
    """Any new commit with a research folder is due, since a claim may rest on a file outside it.

    Of tags with the same research files, only the first is.
    """
    research = push.fingerprints(*_RESEARCH)
    if not any(research.values()):
        return
    seen: set[tuple[object, ...]] = set()
    for update in sorted(push.updates, key=lambda update: update.is_tag):
        replaced, own = push.replaced(update), research[update.new]
        earlier = [research[commit] for commit in [*push.bases(update), replaced] if commit]
        judgement = Judgement(update)
        judgement.changes_research = set(earlier or [0]) != {own}
        by_commit, by_content = (update.new, replaced), (own, replaced, *earlier)
        is_twin = (by_content if update.is_tag else by_commit) in seen
        is_due = judgement.changes_research or (own and (in_full or push.has_news(update)))
        if is_due and not is_twin:
            seen |= {by_commit, by_content}
            yield judgement


def rule_on_push(repo: Repository, remote: str, updates: Sequence[Update], bypass: str) -> Ruling:
    """Judge a push that is really being made, and record a refusal or a `bypass` in the journal."""
    ruling = Ruling(bypass)
    try:
        settings, problems = hook_settings(repo)
        judgements = judge_push(Push(repo, remote, updates), settings)
        ruling.problems = [str(p) for p in problems if judgements or "push." in p.problem]
        ruling.stopped = not bypass and any(judgement.reasons for judgement in judgements)
        ruling.judgements = judgements
    except Exception as error:
        if not bypass:
            raise
        ruling.failure = cause_of(error)
        ruling.judgements = [Judgement(update) for update in updates]
    try:
        if ruling.stopped:
            push_log.record_failures(repo, ruling.judgements)
        elif bypass and (ruling.judgements or ruling.failure):
            push_log.record_bypass(repo, remote, ruling)
        ruling.is_recorded = True
    except VibeError as error:
        ruling.problems.append(str(error))
    return ruling
