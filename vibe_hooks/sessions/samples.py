"""Sessions as the samples that the level model learns from."""

from collections.abc import Sequence

from vibe_hooks.levels.formula import Answers
from vibe_hooks.levels.samples import Metrics, Sample
from vibe_hooks.sessions.model import Session


def as_samples(sessions: Sequence[Session]) -> list[Sample]:
    """The sessions with a level and a final score. An import's score is as final as it gets."""
    own = {session.developer for session in sessions if not session.imported}
    previous: dict[str | None, Metrics] = {}
    samples = []
    for session in sessions:
        result = session.result
        if result is None:
            continue
        developer = None if session.developer in own else session.developer
        # A session's own metrics make up its score, so as features they would give it away.
        before = previous.get(developer, {}) if session.features is None else session.features
        previous[developer] = metrics = {**result.messages, **result.metrics}
        if session.level is not None and (result.settled or session.imported):
            samples.append(
                Sample(
                    id=session.id,
                    time=session.started,
                    answers=Answers(**session.answers) if session.answers else None,
                    level=session.level,
                    score=result.score,
                    before=before,
                    metrics=metrics,
                    developer=developer,
                    domain=session.domain,
                    arm=session.advice.arm if session.advice else None,
                    survey=session.survey or {},
                    ratings=session.ratings,
                )
            )
    return samples
