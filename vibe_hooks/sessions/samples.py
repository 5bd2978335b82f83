"""Sessions as the samples that the level model learns from."""

from collections.abc import Sequence

from vibe_hooks.levels.formula import Answers, first_advice
from vibe_hooks.levels.samples import Metrics, Sample
from vibe_hooks.sessions.model import Session
from vibe_hooks.sessions.outcomes import (
    had_trouble,
    observed_smoothness,
    smoothness_of,
    unseen_share,
)


def as_samples(sessions: Sequence[Session]) -> list[Sample]:
    """The settled sessions that did some work, and have a level or answers."""
    own = {session.developer for session in sessions if not session.imported}
    previous: dict[str | None, Metrics] = {}
    samples = []
    for session in sessions:
        result, smoothness = session.result, smoothness_of(session)
        if smoothness is None:
            continue
        developer = None
        if session.developer not in own:
            developer = session.developer
        # A session's own metrics come after it, so as features they would give the answer away.
        if session.features is None:
            before = previous.get(developer, {})
        else:
            before = session.features
        metrics: Metrics = {}
        if result:
            metrics = {**result.messages, **result.metrics}
        previous[developer] = metrics
        answers, level = None, session.level
        if session.answers:
            answers = Answers(**session.answers)
        if level is None and answers:
            level = first_advice(answers)
        if level is not None and session.is_settled:
            samples.append(
                Sample(
                    id=session.id,
                    time=session.started,
                    answers=answers,
                    level=level,
                    smoothness=smoothness,
                    before=before,
                    metrics=metrics,
                    developer=developer,
                    domain=session.domain,
                    arm=session.advice.arm if session.advice else None,
                    survey=session.survey or {},
                    ratings=session.ratings,
                    unrated=observed_smoothness(session),
                    had_trouble=had_trouble(session),
                    unseen=unseen_share(session),
                    presumed=session.automatic or session.level is None,
                )
            )
    return samples
