"""G3 to G6: each model trained cleanly and beats a baseline, and each run left its files."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.record import Record, word
from vibe_hooks.inputs.text import searchable_text
from vibe_hooks.research.data.models import model_scores, under_baseline
from vibe_hooks.research.data.sync import leaves_of, numbers_in
from vibe_hooks.research.files.documents import Document, evidence_files
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.freshness.steps import setup_of, start_of
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import NotDue, Observations, Open, Passed, fault, unreadable
from vibe_hooks.research.schemas.domain import DomainConfig
from vibe_hooks.text import counted

MIN_SEEDS = 2
MIN_FIGURE_SCORE = 0.6

_BUNDLE = ("manifest.json", "report.md", "metrics.json", "figures/", "scripts/", "logs/")
_RECORDED_BUNDLE = ("manifest.json", "report.md", "logs/")  # the rest only if the run had any
_RUN = re.compile(r"((?:[^/]+/)?(?:06.)?runs/[^/]+)/", re.I)
_GIVEN_UP = ("rejected", "failed", "aborted", "abandoned", "cancelled", "canceled")
_UNFINISHED = ("planned", "queued", "pending", "started", "running", "in")  # in progress
# Words in the names of metrics: of a fitted effect, and of a score on data that was held out.
_OF_A_FIT = set(
    "slope slopes coef coefs coefficient coefficients intercept estimate effect".split()
)
_OF_A_FIT |= set("effect pvalue ci se stderr aic bic residual conditioned matched".split())
_HELD_OUT = set("test val valid validation cv holdout heldout oob epoch epochs train".split())
_CRASH = re.compile(r"^Traceback \(most recent|out of memory|Segmentation fault|^Killed$", re.M)


@dataclass(frozen=True)
class Run:
    """A folder under `06-runs/`. `folder` is its name in the project, `path` that from the top."""

    folder: str
    path: str
    manifest: Record
    metrics: dict[str, Any]
    documents: list[Document]
    #: Whether it scores a model, as against cleaning data or estimating an effect.
    trains_a_model: bool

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
        if not self.is_recorded:
            return []
        return list(self.manifest.part("inputs").values)

    @property
    def setup(self) -> str:
        """Runs with the same parameters are repeats, and pool their seeds and their baseline."""
        if parameters := self.manifest.get("parameters"):
            return json.dumps(parameters, sort_keys=True)
        return self.folder

    def open(self, note: str) -> Open:
        return Open(self.folder, "".join(document.text for document in self.documents), note)

    def unreadable(self) -> list[Finding]:
        return [unreadable(document.error) for document in self.documents if document.error]


def seeds_of(record: Record) -> set[str]:
    given = record.get("seeds", "seed", "random_seeds")
    if isinstance(given, dict):
        given = list(given)
    return set(re.findall(r"\w+", str(given))) - {"None"}


def needs_one_seed(record: Record) -> bool:
    return bool(record.get("seed_justification")) or record.get("deterministic") is True


def run_folders(context: GateContext) -> list[Run]:
    """Those that the gates judge."""
    return [run for run in context.once(every_run) if run.is_judged]


def training_runs(context: GateContext) -> list[Run]:
    """The runs that train a model, without those that a later run repeated."""
    return [run for run in _latest_runs(context) if run.trains_a_model]


def _latest_runs(context: GateContext) -> list[Run]:
    """A recorded run is superseded by a later one of the same command, folder and seed."""
    latest = {}
    for run in sorted(run_folders(context), key=lambda run: start_of(run.manifest.values)):
        if run.is_recorded:
            latest[setup_of(run.manifest.values)] = run
        else:
            latest[run.folder] = run
    return list(latest.values())


def every_run(context: GateContext) -> list[Run]:
    """Each folder with a manifest or metrics."""
    project, runs = context.project, []
    names = evidence_files(project, "*runs/*/manifest.json", "*runs/*/metrics.json")
    project.prefetch(names)
    for folder in dict.fromkeys(found[1] for found in map(_RUN.match, names) if found):
        manifest, metrics, documents = Record({}, ""), {}, []
        if name := project.find(f"{folder}/manifest.json"):
            documents.append(context.documents.read(name))
            manifest = documents[-1].record
        if name := project.find(f"{folder}/metrics.json"):
            documents.append(context.documents.read(name))
            metrics = documents[-1].values
        if documents:
            trains = _trains_a_model(manifest, metrics, context.notebook.config)
            runs.append(Run(folder, project.path(folder), manifest, metrics, documents, trains))
    return runs


def _trains_a_model(manifest: Record, metrics: dict[str, Any], config: DomainConfig) -> bool:
    """A regression reports how well it fits too, but beside its effects and on its own data."""
    figures = list(numbers_in(metrics))
    scores = model_scores(figures, config)
    words = set(re.findall(r"[a-z]+", " ".join(key for key, _ in figures).lower()))
    if scores and (words & _HELD_OUT or manifest.get("baseline") is not None):
        return True
    if words & _OF_A_FIT:
        return False
    if scores:
        return not all("r2" in score.key.lower() for score in scores)
    return not manifest.has("recorded_by")  # a run that was filed by hand may be anything


def _is_broken(key: str, value: Any) -> bool:
    if isinstance(value, float):
        return not math.isfinite(value)
    spelled = str(value).lower().lstrip("+-")
    return spelled in ("nan", "inf", "infinity") or (value is None and key.lower().endswith("loss"))


def training(context: GateContext) -> Observations:
    """A broken figure or a crash is a fault in any run. Only a model needs seeds and a review."""
    seeds_by_setup: dict[str, set[str]] = {}
    for run in run_folders(context):
        seeds_by_setup.setdefault(run.setup, set()).update(seeds_of(run.manifest))
    excused = {run.setup for run in run_folders(context) if needs_one_seed(run.manifest)}
    context.project.prefetch(context.project.glob("*runs/*.log", "*runs/*.err"))
    for run in _latest_runs(context):
        yield from run.unreadable()
        yield from _broken_figures(run)
        yield from _crashes(context, run)
        if not run.trains_a_model:
            continue
        seeds = seeds_by_setup[run.setup]
        if len(seeds) < MIN_SEEDS and run.setup not in excused:
            message = f"{run.name} has {counted(len(seeds), 'seed')}; {MIN_SEEDS} are needed."
            fix = "Repeat it and list the `seeds`, or say why not under `seed_justification`."
            if run.is_recorded:
                fix = "Repeat it with `research run --seed N`, or with --deterministic."
            yield fault(f"{run.path}/manifest.json", None, message, fix, about="seeds")
        yield run.open(f"{run.name} has finite metrics and no crash in its logs")
    yield from _no_model(context)


def _no_model(context: GateContext) -> Iterator[NotDue]:
    if run_folders(context) and not training_runs(context):
        yield NotDue("no run trains a model")


def _broken_figures(run: Run) -> Iterator[Finding]:
    broken = []
    for key, value in leaves_of(run.metrics):
        name = re.sub(r"\[\d+\]", "", key)
        if _is_broken(name, value) and name not in broken:
            broken.append(name)
    for name in broken:
        fix = 'Find the cause and run it again, or give its manifest "status": "failed".'
        yield fault(f"{run.path}/metrics.json", None, f"{name} is not finite.", fix)


def _crashes(context: GateContext, run: Run) -> Iterator[Finding]:
    logs = [name for name in _files_of(context, run) if name.lower().endswith((".log", ".err"))]
    for name in logs:
        try:
            text = searchable_text(context.project.read_bytes(f"{run.folder}/{name}") or b"")
        except InputError as error:
            yield unreadable(error)
            continue
        if found := _CRASH.search(text):
            line = text.count("\n", 0, found.start()) + 1
            message = f"{run.name} crashed or ran out of memory."
            fix = 'Run it again, or give its manifest "status": "failed".'
            yield fault(f"{run.path}/{name}", line, message, fix)


def _files_of(context: GateContext, run: Run) -> list[str]:
    return context.once(_files_by_run)[run.folder]


def _files_by_run(context: GateContext) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for found in filter(None, map(_RUN.match, context.project.files)):
        files.setdefault(found[1], []).append(found.string[found.end() :])
    return files


def metrics(context: GateContext) -> Observations:
    runs = training_runs(context)
    baselines = {}
    for run in runs:
        if run.is_recorded and run.manifest.get("baseline") is not None:
            baselines[run.setup] = run.manifest.get("baseline")
    for run in runs:
        yield from run.unreadable()
        baseline = run.manifest.get("baseline")
        if baseline is None:
            baseline = baselines.get(run.setup)
        yield from _comparison(context, run, baseline)
        yield run.open(f"{run.name} has metrics and a baseline")
    yield from _no_model(context)


def _comparison(context: GateContext, run: Run, given: object) -> Iterator[Finding]:
    path, figures = f"{run.path}/metrics.json", list(numbers_in(run.metrics))
    is_named = any("baseline" in name.lower() for name in [*dict(figures), run.name])
    is_compared = run.manifest.get("previous_run", "comparison_summary") is not None
    if not figures:
        yield fault(path, None, f"{run.name} has no metric.", "Write its results to this file.")
    elif given is None and not is_named and not is_compared:
        fix = "Add a `baseline` figure here, or a `baseline` or `previous_run` to the manifest."
        if run.is_recorded:
            fix = "Repeat it with `research run --baseline SCORE`."
        yield fault(path, None, f"{run.name} has no baseline to compare with.", fix)
    figures += numbers_in({"baseline": given})
    for score, baseline in under_baseline(figures, context.notebook.config):
        message = (
            f"{run.name} does worse than its baseline: {score.key} is {score.value:g},"
            f" and {baseline.key} is {baseline.value:g}."
        )
        fix = 'Look for a bug. If it is a true negative, give its manifest "decision": "rejected".'
        yield fault(path, None, message, fix, about=f"{score.key} under its baseline")


def bundle(context: GateContext) -> Observations:
    for run in run_folders(context):
        yield from run.unreadable()
        files = [name.lower() for name in _files_of(context, run)]
        files = [name for name in files if not name.endswith((".gitkeep", ".gitignore"))]
        parts: tuple[str, ...] = _BUNDLE
        if run.is_recorded:
            parts = _RECORDED_BUNDLE
        for part in parts:
            if not any(name.startswith(part) for name in files):
                fix = "Add it, and see that git does not ignore it."
                yield fault(run.path, None, f"{run.name} has no {part.rstrip('/')}.", fix)
        yield Passed(f"{run.name} is complete")


def figures(context: GateContext) -> Observations:
    """A score is itself a reviewer's verdict, and without one the gate is not due."""
    scored = [(run.name, run.manifest) for run in run_folders(context)]
    with suppress(InputError):  # the tree's own gates report that
        nodes = context.notebook.tree.nodes.values()
        scored += [(node.id, node.record) for node in nodes if node.status != "pruned"]
    for document in context.documents.of_gate("G6", "vlm-gate"):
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
