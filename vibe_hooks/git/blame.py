"""When the lines of a file were last committed."""

import re

from vibe_hooks.git.repository import Repository


def line_times(repo: Repository, path: str) -> dict[int, float]:
    """By line, from 1. Nothing for a file that git does not track."""
    blame = repo.ask("blame", "--line-porcelain", "--no-textconv", "--", path) or ""
    times = re.findall(r"^author-time (\d+)$", blame, re.MULTILINE)
    return {line: float(time) for line, time in enumerate(times, 1)}
