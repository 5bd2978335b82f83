"""The level to recommend in a repository now, from its sessions and the user's others."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from vibe_hooks import __version__
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.levels.advice import Recommendation, recommend
from vibe_hooks.levels.experiment import assign_arm
from vibe_hooks.levels.formula import Answers
from vibe_hooks.levels.samples import Sample
from vibe_hooks.sessions.context import RepoContext
from vibe_hooks.sessions.gathering import all_sessions
from vibe_hooks.sessions.model import GivenAdvice
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.sessions.samples import as_samples
from vibe_hooks.settings import read_settings
from vibe_hooks.store.registry import repositories

_MOST_ELSEWHERE = 1000  # sessions
_MOST_GATHERED = 5  # repositories


def advise(context: RepoContext, answers: Answers) -> Recommendation:
    sessions = all_sessions(context)
    samples, arm = as_samples(sessions), None
    if context.settings.session.ab_test:
        assigned = sum(bool(s.advice and s.advice.arm and not s.imported) for s in sessions)
        arm = assign_arm(context.author or "", assigned)
    if context.settings.learnings.across_repositories:
        samples += _samples_elsewhere(context.repo, samples)
    return recommend(answers, samples, context.week_metrics(), arm)


def _samples_elsewhere(repo: Repository, own: Sequence[Sample]) -> list[Sample]:
    """Those last worked in are first brought up to date, as nobody may have asked there."""
    found: list[Sample] = []
    seen = set(map(_identity, own))
    others = [other for other in repositories() if other.common_dir != repo.common_dir]
    for number, other in enumerate(sorted(others, key=_last_used, reverse=True)):
        settings = read_settings(other.root)[0]
        if not settings.learnings.across_repositories:
            continue
        with suppress(OSError, VibeError):
            if number < _MOST_GATHERED:
                sessions = all_sessions(RepoContext(other, settings))
            else:
                sessions = read_sessions(other)
            new = [sample for sample in as_samples(sessions) if _identity(sample) not in seen]
            seen.update(map(_identity, new))
            found += (replace(sample, elsewhere=True) for sample in new)
    return sorted(found, key=lambda sample: sample.time)[-_MOST_ELSEWHERE:]


def _last_used(repo: Repository) -> float:
    """A commit replaces the index, which dates the folder that holds it."""
    return os.path.getmtime(repo.git_dir)


def _identity(sample: Sample) -> tuple[float, float]:
    """The same for a session that was imported twice, or gathered in two clones."""
    return sample.time, sample.smoothness


def as_recorded(given: Recommendation) -> GivenAdvice:
    return GivenAdvice(given.level, given.confidence, given.arm, given.weights, __version__)
