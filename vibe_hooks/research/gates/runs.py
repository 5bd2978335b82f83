"""G3 to G6: each run under `06-runs/` trained cleanly, has a baseline and left its files."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.record import Record, word
from vibe_hooks.research.data.models import model_scores, under_baseline
from vibe_hooks.research.data.sync import leaves_of, numbers_in
from vibe_hooks.research.files.documents import Document, evidence_files
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.evidence import Evidence
from vibe_hooks.research.gates.results import Observations, Open, Passed, fault, unreadable
from vibe_hooks.text import counted

MIN_SEEDS = 2
MIN_FIGURE_SCORE = 0.6

_BUNDLE = ("manifest.json", "report.md", "metrics.json", "figures/", "scripts/", "logs/")
_RECORDED_BUNDLE = ("manifest.json", "report.md", "logs/")  # the rest only if the run had any
_RUN = re.compile(r"((?:[^/]+/)?(?:06.)?runs/[^/]+)/", re.I)
_GIVEN_UP = ("rejected", "failed", "aborted", "abandoned", "cancelled", "canceled")
_UNFINISHED = ("planned", "queued", "pending", "started", "running", "in")  # in progress
_CRASH = re.compile(r"^Traceback \(most recent|out of memory|Segmentation fault|^Killed$", re.M)


@dataclass(frozen=True)
class Run:
    """A folder under `06-runs/`. `folder` is its name in the project, `path` that from the top."""

    folder: str
    path: str
    manifest: Record
    metrics: dict[str, Any]
    documents: list[Document]

    @property
    def name(self) -> str:
        return self.folder.rpartition("/")[2]

    @property
    def is_recorded(self) -> bool:
        """Whether `research run` wrote it."""
        return self.manifest.has("recorded_by")

    @property
    def is_judged(self) -> bool:
        """One that is given up, or still going, is not."""
        status, decision = word(self.manifest.text("status")), word(self.manifest.text("decision"))
        return status not in _GIVEN_UP + _UNFINISHED and decision not in _GIVEN_UP

    @property
    def inputs(self) -> list[str]:
        """A recorded run's input files, from the top."""
        return list(self.manifest.part("inputs").values) if self.is_recorded else []

    @property
    def setup(self) -> str:
        """Runs with the same parameters are repeats, and pool their seeds."""
        parameters = self.manifest.get("parameters")
        return json.dumps(parameters, sort_keys=True) if parameters else self.folder

    def open(self, note: str) -> Open:
        return Open(self.folder, "".join(document.text for document in self.documents), note)

    def unreadable(self) -> list[Finding]:
        return [unreadable(document.error) for document in self.documents if document.error]


def seeds_of(record: Record) -> set[str]:
    given = record.get("seeds", "seed", "random_seeds")
    spelled = str(list(given) if isinstance(given, dict) else given)
    return set(re.findall(r"\w+", spelled)) - {"None"}


def needs_one_seed(record: Record) -> bool:
    return bool(record.get("seed_justification")) or record.get("deterministic") is True


def run_folders(evidence: Evidence) -> list[Run]:
    """Those that the gates judge."""
    return [run for run in evidence.once(every_run) if run.is_judged]


def every_run(evidence: Evidence) -> list[Run]:
    """Each folder with a manifest or metrics."""
    project, runs = evidence.project, []
    names = evidence_files(project, "*runs/*/manifest.json", "*runs/*/metrics.json")
    project.prefetch(names)
    for folder in dict.fromkeys(found[1] for found in map(_RUN.match, names) if found):
        files = {file: project.find(f"{folder}/{file}.json") for file in ("manifest", "metrics")}
        read = {file: evidence.documents.read(name) for file, name in files.items() if name}
        manifest = read["manifest"].record if "manifest" in read else Record({}, "")
        metrics = read["metrics"].values if "metrics" in read else {}
        if read:
            runs.append(Run(folder, project.path(folder), manifest, metrics, [*read.values()]))
    return runs


def _is_broken(key: str, value: Any) -> bool:
    if isinstance(value, float):
        return not math.isfinite(value)
    spelled = str(value).lower().lstrip("+-")
    return spelled in ("nan", "inf", "infinity") or (value is None and key.lower().endswith("loss"))


def _may_be_a_model(evidence: Evidence, run: Run) -> bool:
    """A recorded run that reports no model's score needs neither seeds nor a baseline."""
    scores = model_scores(numbers_in(run.metrics), evidence.notebook.config)
    return bool(scores) or not run.is_recorded


def training(evidence: Evidence) -> Observations:
    runs = run_folders(evidence)
    seeds_by_setup: dict[str, set[str]] = {}
    for run in runs:
        seeds_by_setup.setdefault(run.setup, set()).update(seeds_of(run.manifest))
    excused = {run.setup for run in runs if needs_one_seed(run.manifest)}
    evidence.project.prefetch(evidence.project.glob("*runs/*.log", "*runs/*.err"))
    for run in runs:
        yield from run.unreadable()
        leaves = ((re.sub(r"\[\d+\]", "", key), value) for key, value in leaves_of(run.metrics))
        for key in dict.fromkeys(key for key, value in leaves if _is_broken(key, value)):
            fix = 'Find the cause and run it again, or give its manifest "status": "failed".'
            yield fault(f"{run.path}/metrics.json", None, f"{key} is not finite.", fix)
        seeds = seeds_by_setup[run.setup]
        if len(seeds) < MIN_SEEDS and run.setup not in excused and _may_be_a_model(evidence, run):
            message = f"{run.name} has {counted(len(seeds), 'seed')}; {MIN_SEEDS} are needed."
            fix = "Repeat it and list the `seeds`, or say why not under `seed_justification`."
            if run.is_recorded:
                fix = "Repeat it with `research run --seed N`, or with --deterministic."
            yield fault(f"{run.path}/manifest.json", None, message, fix, about="seeds")
        yield from _crashes(evidence, run)
        yield run.open(f"{run.name} has finite metrics and no crash in its logs")


def _crashes(evidence: Evidence, run: Run) -> Iterator[Finding]:
    logs = [name for name in _files_of(evidence, run) if name.lower().endswith((".log", ".err"))]
    for name in logs:
        try:
            content = evidence.project.read_bytes(f"{run.folder}/{name}") or b""
        except InputError as error:
            yield unreadable(error)
            continue
        text = content.replace(b"\0", b"").replace(b"\r\n", b"\n").decode("latin-1")
        if found := _CRASH.search(text):
            line = text.count("\n", 0, found.start()) + 1
            fix = 'Run it again, or give its manifest "status": "failed".'
            yield fault(
                f"{run.path}/{name}", line, f"{run.name} crashed or ran out of memory.", fix
            )


def _files_of(evidence: Evidence, run: Run) -> list[str]:
    return evidence.once(_files_by_run)[run.folder]


def _files_by_run(evidence: Evidence) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for found in filter(None, map(_RUN.match, evidence.project.files)):
        files.setdefault(found[1], []).append(found.string[found.end() :])
    return files


def metrics(evidence: Evidence) -> Observations:
    for run in run_folders(evidence):
        yield from run.unreadable()
        if _may_be_a_model(evidence, run):
            yield from _comparison(evidence, run)
            yield run.open(f"{run.name} has metrics and a baseline")


def _comparison(evidence: Evidence, run: Run) -> Iterator[Finding]:
    path, figures = f"{run.path}/metrics.json", list(numbers_in(run.metrics))
    compared = run.manifest.get("baseline", "previous_run", "comparison_summary") is not None
    if not figures:
        yield fault(path, None, f"{run.name} has no metric.", "Write its results to this file.")
    elif not compared and not any("baseline" in key.lower() for key in [*dict(figures), run.name]):
        fix = "Add a `baseline` figure here, or a `baseline` or `previous_run` to the manifest."
        yield fault(path, None, f"{run.name} has no baseline to compare with.", fix)
    figures += numbers_in({"baseline": run.manifest.get("baseline")})
    for score, baseline in under_baseline(figures, evidence.notebook.config):
        message = (
            f"{run.name} does worse than its baseline: {score.key} is {score.value:g},"
            f" and {baseline.key} is {baseline.value:g}."
        )
        fix = 'Look for a bug. If it is a true negative, give its manifest "decision": "rejected".'
        yield fault(path, None, message, fix, about=f"{score.key} under its baseline")


def bundle(evidence: Evidence) -> Observations:
    for run in run_folders(evidence):
        yield from run.unreadable()
        files = [name.lower() for name in _files_of(evidence, run)]
        files = [name for name in files if not name.endswith((".gitkeep", ".gitignore"))]
        for part in _RECORDED_BUNDLE if run.is_recorded else _BUNDLE:
            if not any(name.startswith(part) for name in files):
                fix = "Add it, and see that git does not ignore it."
                yield fault(run.path, None, f"{run.name} has no {part.rstrip('/')}.", fix)
        yield Passed(f"{run.name} is complete")


def figures(evidence: Evidence) -> Observations:
    """A score is itself a reviewer's verdict, and without one the gate is not due."""
    scored = [(run.name, run.manifest) for run in run_folders(evidence)]
    with suppress(InputError):  # the tree's own gates report that
        nodes = evidence.notebook.tree.nodes.values()
        scored += [(node.id, node.record) for node in nodes if node.status != "pruned"]
    for document in evidence.documents.of_gate("G6", "vlm-gate"):
        if document.error:
            raise document.error
        given = {"vlm_score": document.record.get("vlm_score", "score") or 0}
        scored.append((document.name, Record(given, document.path)))
    for name, record in scored:
        score = record.number("vlm_score", "figure_score")
        if score is not None and not MIN_FIGURE_SCORE <= score <= 1:
            message = f"The figures of {name} score {score:g}; {MIN_FIGURE_SCORE} to 1 is needed."
            yield fault(record.path, record.line, message, "Redraw them.", about=name)
        elif score is not None:
            yield Passed(f"the figures of {name} score {score:g}")
