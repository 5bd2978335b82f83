"""The level to recommend in a repository now, from its sessions and its last week."""

from vibe_hooks import __version__
from vibe_hooks.git.repository import Repository
from vibe_hooks.levels.advice import Recommendation, recommend
from vibe_hooks.levels.experiment import assign_arm
from vibe_hooks.levels.formula import Answers
from vibe_hooks.sessions.model import Figures, GivenAdvice
from vibe_hooks.sessions.samples import as_samples
from vibe_hooks.sessions.settling import settled_sessions
from vibe_hooks.settings import Settings


def advise(
    repo: Repository, settings: Settings, answers: Answers, features: Figures
) -> Recommendation:
    """`features` are those of `scoring.current_features`."""
    sessions = settled_sessions(repo, settings)
    arm = None
    if settings.session.ab_test:
        assigned = sum(bool(s.advice and s.advice.arm and not s.imported) for s in sessions)
        arm = assign_arm(repo.own_email() or "", assigned)
    return recommend(answers, as_samples(sessions), features, arm)


def as_recorded(given: Recommendation) -> GivenAdvice:
    return GivenAdvice(given.level, given.confidence, given.arm, given.weights, __version__)
