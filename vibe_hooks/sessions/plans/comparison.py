"""Planned files against changed files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from vibe_hooks.sessions.model import DELETE, Deviation, Plan, PlannedFile

ADDED_FILE, SKIPPED_STEP, CHANGED_APPROACH = "added_file", "skipped_step", "changed_approach"


@dataclass(frozen=True)
class Comparison:
    """The paths of a plan and of the work, by how they agree."""

    done: tuple[str, ...]
    missed: tuple[str, ...]
    unplanned: tuple[str, ...]
    #: Kept where the plan deletes it, or the other way round.
    contrary: tuple[str, ...]

    @property
    def accuracy(self) -> float:
        """The share of the planned files that were changed."""
        return len(self.done) / (len(self.done) + len(self.missed))

    @property
    def coverage(self) -> float | None:
        """The share of the changed files that were planned. A planned folder counts as one."""
        changed = len(self.done) + len(self.unplanned)
        if not changed:
            return None
        return len(self.done) / changed

    def deviations(self) -> list[Deviation]:
        kinds = (
            (ADDED_FILE, self.unplanned, "was changed, but not planned"),
            (SKIPPED_STEP, self.missed, "was planned, but not changed"),
            (CHANGED_APPROACH, self.contrary, "was kept or deleted against the plan"),
        )
        return [
            Deviation(kind, f"{path} {words}", path)
            for kind, paths, words in kinds
            for path in paths
        ]


def compare(plan: Plan | None, changes: Mapping[str, str]) -> Comparison | None:
    """None without a plan that names files. Ticking the plan's own boxes is no deviation."""
    if plan is None or not plan.files:
        return None
    covered = {file: _covered(file, changes) for file in plan.files}
    planned = {plan.path}.union(*covered.values())
    contrary = (
        file.path
        for file in plan.files
        if file.path in changes and (file.action == DELETE) != (changes[file.path] == DELETE)
    )
    return Comparison(
        done=tuple(file.path for file, paths in covered.items() if paths),
        missed=tuple(file.path for file, paths in covered.items() if not paths),
        unplanned=tuple(sorted(set(changes) - planned)),
        contrary=tuple(contrary),
    )


def _covered(file: PlannedFile, changes: Mapping[str, str]) -> list[str]:
    if file.path in changes:
        return [file.path]
    if "*" in file.path:
        pattern = re.sub(r"\*\*/", "*", file.path).replace("[", "[[]")
        return [path for path in changes if fnmatchcase(path, pattern)]
    # A plan for one package of a repository names its files from that package's folder.
    below, ending = file.path.rstrip("/") + "/", "/" + file.path
    found = [path for path in changes if path.startswith(below)]
    return found or [path for path in changes if path.endswith(ending)][:1]
