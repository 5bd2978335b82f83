"""The prior of the chance of a fix, as `python -m benchmarks.fix_chance --fit` prints it."""

from vibe_hooks.levels.fix_features import Features

# Each feature's mean and standard deviation in the public histories.
SCALES: dict[str, tuple[float, float]] = {
    "feature": (0.234, 0.423),
    "fix": (0.244, 0.43),
    "removal": (0.038, 0.191),
    "chore": (0.119, 0.324),
    "pull_requests": (0.181, 0.349),
    "history": (6.313, 0.827),
    "file_record": (-1.732, 1.217),
    "recent_fixes": (0.61, 0.827),
    "young_files": (0.297, 0.494),
    "new_files": (0.181, 0.385),
    "styles": (0.01, 0.085),
    "expected_lines": (3.241, 1.482),
    "added_lines": (3.202, 1.896),
    "added_outside_tests": (2.875, 1.864),
    "removed_lines": (1.951, 1.622),
}

# For each basis of a forecast, the weights in logits for a deviation.
WEIGHTS: dict[str, dict[str, float]] = {
    "task": {
        "intercept": -1.609,
        "feature": 0.312,
        "fix": 0.1,
        "removal": -0.08,
        "chore": -0.491,
        "pull_requests": 0.018,
        "history": -0.123,
    },
    "files": {
        "intercept": -1.793,
        "feature": 0.185,
        "fix": 0.133,
        "removal": -0.089,
        "chore": -0.208,
        "pull_requests": -0.141,
        "history": -0.077,
        "file_record": 0.419,
        "recent_fixes": 0.145,
        "young_files": 0.091,
        "new_files": 0.024,
        "styles": -0.047,
        "expected_lines": 0.353,
    },
    "diff": {
        "intercept": -1.898,
        "feature": 0.156,
        "fix": 0.238,
        "removal": -0.011,
        "chore": -0.076,
        "pull_requests": -0.189,
        "history": -0.11,
        "file_record": 0.195,
        "recent_fixes": 0.168,
        "young_files": 0.069,
        "new_files": 0.034,
        "styles": -0.038,
        "added_lines": 0.712,
        "added_outside_tests": 0.047,
        "removed_lines": 0.132,
    },
}


def weights(basis: str) -> list[float]:
    """The intercept, and then a weight for each feature: 0 where this basis does not use it."""
    return [WEIGHTS[basis].get(name, 0.0) for name in ("intercept", *Features._fields)]
