"""Follows a result back through the steps that made it, to the raw data.

The rule: a result is stale if a file above it has changed since a step read it, if a file is no
longer what a step wrote, or if a step failed.
"""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from vibe_hooks.inputs.secrets import redact
from vibe_hooks.research.freshness.dvc import dvc_steps, locks_above
from vibe_hooks.research.freshness.files import Files, FileState
from vibe_hooks.research.freshness.steps import Recorded, Step, bundle_of, result_step, run_steps
from vibe_hooks.research.project import Project


@dataclass
class Freshness:
    """What is wrong above some results. They are fresh if there are no `problems`."""

    #: Clauses, the one nearest to the raw data first.
    problems: list[str] = field(default_factory=list)
    #: The steps to repeat, in order.
    steps: list[Step] = field(default_factory=list)
    #: Pairs of a cited file and the file of a later run that takes its place.
    replaced: list[tuple[str, str]] = field(default_factory=list)
    #: The files that could not be compared, as this clone lacks them.
    unchecked: list[str] = field(default_factory=list)
    #: The files that the problems are about.
    changed: list[str] = field(default_factory=list)

    @property
    def commands(self) -> list[str]:
        """Release 0.2.0 recorded commands with their secrets, which no report should repeat."""
        return _unique(redact(step.command) for step in self.steps if step.command)

    def add(self, other: "Freshness") -> None:
        if not (other.problems or other.steps or other.unchecked):
            return
        self.problems = _unique(self.problems + other.problems)
        self.steps = list(dict.fromkeys(self.steps + other.steps))
        self.replaced = list(dict.fromkeys(self.replaced + other.replaced))
        self.unchecked = _unique(self.unchecked + other.unchecked)
        self.changed = _unique(self.changed + other.changed)


def _whole_folders(step: Step) -> list[str]:
    return [path for path, recorded in step.inputs.items() if recorded.is_folder]


def _unique(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))


@dataclass
class _Origin:
    """The steps that may have made a file as it is, oldest first. Raw data has none."""

    steps: list[Step]
    #: Whether the file is not what they wrote.
    is_edited: bool = False


class Graph:
    """The steps of one version of a project, joined by the files that they read and write."""

    def __init__(self, project: Project, files: Files) -> None:
        self._project = project
        self.files = files
        self._runs = sorted(run_steps(project), key=lambda step: (step.started, step.name))
        self._by_bundle = {step.bundle: step for step in self._runs}
        self._writers: dict[str, list[Step]] = {}
        self._add(self._runs)
        self._outputs_by_name: dict[str, list[str]] = {}
        for path in self._writers:
            self._outputs_by_name.setdefault(posixpath.basename(path), []).append(path)
        self._locks_read: set[str] = set()
        self._judged: dict[Step, Freshness] = {}
        self._origin = cache(self._find_origin)

    def _add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            for path in step.outputs:
                self._writers.setdefault(path, []).append(step)

    def freshness(self, paths: Iterable[str]) -> Freshness:
        paths = list(paths)
        for step in self._steps_above(paths):
            self._judged[step] = self._judge_step(step)
        found = Freshness()
        for path in paths:
            found.add(self._judge_file(path))
        self.files.hashes.save()
        return found

    def _steps_above(self, paths: list[str]) -> list[Step]:
        """Those not judged yet, each after the steps that it depends on."""
        ordered: list[Step] = []
        seen = set(self._judged)
        waiting = [(step, False) for path in paths for step in self._origin(path).steps]
        while waiting:
            step, is_ready = waiting.pop()
            if is_ready:
                ordered.append(step)
            elif step not in seen:
                seen.add(step)
                waiting.append((step, True))
                for path in self._read_by(step):
                    waiting += [(above, False) for above in self._origin(path).steps]
                waiting += [(above, False) for above in self._built_on(step)]
        return ordered

    def _read_by(self, step: Step) -> Iterator[str]:
        """Its inputs, and what other steps wrote into the folders among them."""
        for path, recorded in step.inputs.items():
            yield path
            if recorded.is_folder:
                yield from [each for each in self._writers if each.startswith(f"{path}/")]

    def _built_on(self, step: Step) -> Iterator[Step]:
        """For each file that it changed in place, the last other command that wrote it before."""
        for path in step.updated:
            writers = [each for each in self._writers.get(path, []) if each.bundle]
            if step in writers:
                earlier = writers[: writers.index(step)]
                yield from [each for each in earlier if each.setup != step.setup][-1:]

    def _find_origin(self, path: str) -> _Origin:
        if run := self._by_bundle.get(bundle_of(path)):
            return self._origin_in_bundle(path, run)
        written, writers = self._writers_of(path)
        own = result_step(self._project, path)
        if own and (own.command or not writers):
            return _Origin([own])
        if not writers:
            return _Origin(self._unrecorded_writers(path))
        states = {step: self.files.state(written, step.outputs[written]) for step in writers}
        matching = [step for step in writers if states[step] is FileState.SAME]
        if not matching:
            return _Origin(writers[-1:], is_edited=states[writers[-1]] is FileState.CHANGED)
        if writers[-1] not in matching and self._is_outdated_copy(writers[-1], written):
            return _Origin(writers[-1:])
        return _Origin(matching)

    def _unrecorded_writers(self, path: str) -> list[Step]:
        """The runs that wrote this very file in another folder, or were killed while writing it."""
        name = posixpath.basename(path)
        found = []
        for elsewhere in self._outputs_by_name.get(name, []):
            for run in self._writers[elsewhere]:
                if self.files.state(path, run.outputs[elsewhere]) is FileState.SAME:
                    found.append(run)
        if found:
            return found
        for run in reversed(self._runs):
            if name in run.may_write and not self._is_as_read(run, path):
                return [run]
        return []

    def _is_as_read(self, run: Step, path: str) -> bool:
        return path in run.inputs and self.files.state(path, run.inputs[path]) is FileState.SAME

    def _writers_of(self, path: str) -> tuple[str, list[Step]]:
        """The steps that wrote a file or, as DVC records them, a folder above it."""
        for lock in locks_above(self._project.snapshot, path):
            if lock not in self._locks_read:
                self._locks_read.add(lock)
                self._add(dvc_steps(self._project.snapshot, lock))
        while path.strip("/") and path not in self._writers:
            path = posixpath.dirname(path)
        return path, self._writers.get(path, [])

    def _origin_in_bundle(self, path: str, run: Step) -> _Origin:
        """A repeat of the run that gave the same result vouches for it too."""
        if path in run.outputs and self.files.state(path, run.outputs[path]) is FileState.CHANGED:
            return _Origin([run], is_edited=True)
        if path not in run.outputs:  # its report or its manifest, for which its result stands
            path = f"{run.bundle}/metrics.json"
        if not self._project.snapshot.exists(path):
            path = f"{run.bundle}/logs/run.log"
        steps = [run]
        for repeat, twin in self._twins(path, run):
            if self.files.state(path, repeat.outputs[twin]) is FileState.SAME:
                steps.append(repeat)
        return _Origin(steps)

    def _twins(self, path: str, run: Step) -> Iterator[tuple[Step, str]]:
        """Each later run of the same command, with its own version of a file of the bundle."""
        for later in self._runs[self._runs.index(run) + 1 :]:
            twin = later.bundle + path.removeprefix(run.bundle)
            if run.setup and later.setup == run.setup and twin in later.outputs:
                yield later, twin

    def _judge_file(self, path: str) -> Freshness:
        origin = self._origin(path)
        if not origin.steps:
            return Freshness()
        # A step that is not judged yet depends on this file itself.
        verdicts = [self._judged.get(step, Freshness()) for step in origin.steps]
        best = min(reversed(verdicts), key=lambda verdict: bool(verdict.problems))
        found = Freshness()
        found.add(best)
        if origin.is_edited:
            step = origin.steps[-1]
            problem = f"{path} is no longer what {step.name} wrote"
            found.add(Freshness([problem], [step], changed=[path]))
        run = self._by_bundle.get(bundle_of(path))
        if run and found.problems:
            for repeat, twin in self._twins(path, run):
                if not self.freshness([twin]).problems and repeat not in origin.steps:
                    return Freshness(found.problems, [], [(path, twin)], changed=found.changed)
        return found

    def _judge_step(self, step: Step) -> Freshness:
        found = Freshness()
        self._project.snapshot.prefetch(step.inputs)
        for path in self._read_by(step):
            found.add(self._judge_file(path))
        for earlier in self._built_on(step):
            found.add(self._judged.get(earlier, Freshness()))
        for path, recorded in step.inputs.items():
            found.add(self._judge_input(step, path, recorded))
        for folder in step.folders:
            if any(f"{path}/".startswith(f"{folder}/") for path in _whole_folders(step)):
                continue
            for path in self.files.below(folder):
                is_hidden = "/." in path.removeprefix(folder) or "/__pycache__/" in path
                if path not in step.inputs and path not in self._writers and not is_hidden:
                    problem = f"{folder} has gained {path} since {step.name} read it"
                    found.add(Freshness([problem], changed=[path]))
        if step.flaw:
            found.add(Freshness([step.flaw]))
        if found.problems:
            found.add(Freshness(steps=[step]))
        return found

    def _judge_input(self, step: Step, path: str, recorded: Recorded) -> Freshness:
        state = self.files.state(path, recorded)
        if state is FileState.CHANGED and self._is_outdated_copy(step, path):
            state = FileState.ABSENT
        if state is FileState.ABSENT and self._was_written_anew(step, path, recorded):
            state = FileState.CHANGED
        if state is FileState.ABSENT:
            return Freshness(unchecked=[path])
        if state is FileState.GONE:
            return Freshness([f"{path}, which {step.name} read, is gone"], changed=[path])
        if state is FileState.CHANGED:
            return Freshness([f"{path} has changed since {step.name} read it"], changed=[path])
        return Freshness()

    def _is_outdated_copy(self, step: Step, path: str) -> bool:
        """Whether this clone's ignored file is from before a co-author corrected theirs."""
        changed_at = self.files.changed_at(path)
        if changed_at is None or changed_at >= step.started:
            return False
        for earlier in self._runs:
            recorded = earlier.outputs.get(path) or earlier.inputs.get(path)
            if recorded is None or earlier.started >= step.started:
                continue
            if self.files.state(path, recorded) is FileState.SAME:
                return True
        return False

    def _was_written_anew(self, step: Step, path: str, recorded: Recorded) -> bool:
        """Without the file, the last step that wrote it says what it holds."""
        writers = self._writers.get(path)
        if not writers or writers[-1].started < step.started:
            return False
        written = writers[-1].outputs[path].digest
        is_comparable = written.partition(":")[0] == recorded.digest.partition(":")[0]
        return is_comparable and written != recorded.digest
