"""Made-up sessions, as samples and as records to import."""

import json
import random
from itertools import product

from vibe_hooks.clock import DAY, iso
from vibe_hooks.levels.formula import ANSWER_VALUES, LEVELS, Answers, formula_level
from vibe_hooks.levels.samples import Sample

EVERY_TASK = [Answers(*values) for values in product(ANSWER_VALUES, repeat=5)]
PLAIN = Answers(0, 0, 0, 0, 0)
MONDAY = 1_704_067_200  # 2024-01-01


def sample(number, answers=PLAIN, level=3, score=0.735, **more):
    return Sample(f"s{number}", MONDAY + number * DAY, answers, level, score, **more)


def shifted(count, shift, start=0, seed=0, **more):
    """A user who works at the formula's level, and for whom it is `shift` levels too low."""
    rng, found = random.Random(seed), []
    for number in range(start, start + count):
        answers = Answers(*rng.choices((-1, 0, 1), k=5))
        right = min(max(3 + sum(answers) + shift, 0), 5)
        score = min(max(rng.gauss(LEVELS[right].centre, 0.03), 0), 1)
        found.append(sample(number, answers, formula_level(answers), score, **more))
    return found


def import_into(repo, samples):
    records = (
        {
            "sessionId": each.id,
            "timestamp": iso(each.time),
            "developerId": each.developer,
            "questions": each.answers._asdict(),
            "recommendedLevel": each.level,
            "actualLevelUsed": each.level,
            "vibeScore": each.smoothness,
            "gitMetrics": each.metrics,
            "arm": each.arm,
            "domain": each.domain,
            "survey": each.survey,
            "ratings": each.ratings,
        }
        for each in samples
    )
    path = repo.path.parent / "sessions.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    repo.vibe("session", "import", path)


def fits_a_terminal(text):
    return max(map(len, text.splitlines())) <= 80
