"""The prior of the chance of a fix, as `python -m benchmarks.fix_chance --fit` prints it."""

from vibe_hooks.levels.fix_features import Features

# Each feature's mean and standard deviation in the public histories.
SCALES: dict[str, tuple[float, float]] = {
    "feature": (0.22, 0.414),
    "fix": (0.281, 0.45),
    "removal": (0.035, 0.185),
    "chore": (0.119, 0.324),
    "pull_requests": (0.21, 0.367),
    "history": (6.435, 0.785),
    "file_record": (-1.636, 1.249),
    "recent_fixes": (0.602, 0.804),
    "young_files": (0.289, 0.513),
    "new_files": (0.198, 0.398),
    "styles": (0.008, 0.078),
    "expected_lines": (3.356, 1.492),
    "added_lines": (3.32, 1.905),
    "added_outside_tests": (2.921, 1.896),
    "removed_lines": (2.006, 1.643),
}

# For each basis of a forecast, the weights in logits for a deviation.
WEIGHTS: dict[str, dict[str, float]] = {
    "task": {
        "intercept": -1.481,
        "feature": 0.308,
        "fix": 0.134,
        "removal": -0.043,
        "chore": -0.351,
        "pull_requests": -0.078,
        "history": -0.062,
    },
    "files": {
        "intercept": -1.695,
        "feature": 0.156,
        "fix": 0.135,
        "removal": -0.066,
        "chore": -0.13,
        "pull_requests": -0.203,
        "history": -0.033,
        "file_record": 0.538,
        "recent_fixes": 0.174,
        "young_files": 0.054,
        "new_files": -0.004,
        "styles": -0.068,
        "expected_lines": 0.32,
    },
    "diff": {
        "intercept": -1.78,
        "feature": 0.113,
        "fix": 0.21,
        "removal": -0.004,
        "chore": -0.016,
        "pull_requests": -0.284,
        "history": -0.054,
        "file_record": 0.323,
        "recent_fixes": 0.187,
        "young_files": 0.026,
        "new_files": -0.007,
        "styles": -0.071,
        "added_lines": 0.675,
        "added_outside_tests": 0.025,
        "removed_lines": 0.135,
    },
}


def weights(basis: str) -> list[float]:
    """The intercept, and then a weight for each feature: 0 where this basis does not use it."""
    return [WEIGHTS[basis].get(name, 0.0) for name in ("intercept", *Features._fields)]
