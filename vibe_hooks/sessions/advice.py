"""The level to recommend in a repository now, from its sessions and the user's others."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from vibe_hooks import __version__
from vibe_hooks.git.repository import Repository
from vibe_hooks.levels.advice import Recommendation, recommend
from vibe_hooks.levels.experiment import assign_arm
from vibe_hooks.levels.formula import Answers
from vibe_hooks.levels.samples import Sample
from vibe_hooks.sessions.gathering import all_sessions
from vibe_hooks.sessions.model import Figures, GivenAdvice
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.sessions.samples import as_samples
from vibe_hooks.sessions.terrain import Terrain
from vibe_hooks.settings import read_settings
from vibe_hooks.store.registry import repositories

_MOST_ELSEWHERE = 1000


def advise(terrain: Terrain, answers: Answers, features: Figures) -> Recommendation:
    """`features` are those of `scoring.current_features`."""
    repo, settings, sessions = terrain.repo, terrain.settings, all_sessions(terrain)
    arm, samples = None, as_samples(sessions)
    if settings.session.ab_test:
        assigned = sum(bool(s.advice and s.advice.arm and not s.imported) for s in sessions)
        arm = assign_arm(repo.own_email() or "", assigned)
    if settings.learnings.across_repositories:
        samples += _samples_elsewhere(repo, samples)
    return recommend(answers, samples, features, arm)


def _samples_elsewhere(repo: Repository, own: Sequence[Sample]) -> list[Sample]:
    """As recorded: nothing is settled, gathered or written in another repository."""
    found: list[Sample] = []
    seen = set(map(_identity, own))
    for other in repositories():
        shares = read_settings(other.root)[0].learnings.across_repositories
        if shares and other.common_dir != repo.common_dir:
            with suppress(OSError):
                new = [s for s in as_samples(read_sessions(other)) if _identity(s) not in seen]
                seen.update(map(_identity, new))
                found += (replace(sample, elsewhere=True) for sample in new)
    return sorted(found, key=lambda sample: sample.time)[-_MOST_ELSEWHERE:]


def _identity(sample: Sample) -> tuple[float, float]:
    """The same for a session that was imported twice, or gathered in two clones."""
    return sample.time, sample.smoothness


def as_recorded(given: Recommendation) -> GivenAdvice:
    return GivenAdvice(given.level, given.confidence, given.arm, given.weights, __version__)
