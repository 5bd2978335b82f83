"""What a survey asks of the developer, and what a rating asks of a reviewer."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

Ratings = Mapping[str, Mapping[str, int]]  # of one session: by rater, then item


class ScaleItem(NamedTuple):
    """A question that is answered on a scale."""

    question: str
    low: int
    high: int
    direction: int  # 1 if a good session gets a high answer, -1 if a low one

    def goodness(self, answer: int) -> float:
        """From 0, the worst answer, to 1, the best."""
        share = (answer - self.low) / (self.high - self.low)
        if self.direction > 0:
            return share
        return 1 - share


# The first three are workload dimensions of the NASA Task Load Index; the next two ask about flow.
SURVEY_ITEMS = {
    "mental_demand": ScaleItem("How much thinking did it take? (little to very much)", 1, 10, -1),
    "frustration": ScaleItem("How frustrated were you? (not at all to very)", 1, 10, -1),
    "effort": ScaleItem("How hard did you have to work? (barely to very)", 1, 10, -1),
    "concentration": ScaleItem("How well could you concentrate? (badly to fully)", 1, 5, 1),
    "time_awareness": ScaleItem("Did you lose track of time? (never to entirely)", 1, 5, 1),
    "code_stickiness": ScaleItem("How much code worked the first time? (none to all)", 1, 5, 1),
}

RATING_ITEMS = {
    "spiral_severity": ScaleItem("How badly did the work go in circles? (not to badly)", 0, 3, -1),
    "frustration": ScaleItem("How much frustration shows? (none to much)", 0, 3, -1),
    "code_quality": ScaleItem("How good is the code? (poor to very good)", 0, 3, 1),
    "level": ScaleItem("Which level would have been right?", 0, 5, 1),
}


def mean_rating(ratings: Ratings, item: str) -> float | None:
    given = [rating[item] for rating in ratings.values() if item in rating]
    if not given:
        return None
    return fmean(given)
