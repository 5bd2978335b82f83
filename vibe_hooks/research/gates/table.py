"""Every gate. The manual's table is tested against this one."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from vibe_hooks.errors import VibeError
from vibe_hooks.research.gates import (
    conclusion,
    datasets,
    decisions,
    literature,
    nodes,
    promotion,
    quality,
    reviewing,
    runs,
    stages,
)
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import Observations


class Gate(NamedTuple):
    """A checkpoint. `due` completes "due with". Only one with a `reviewer` part takes a verdict."""

    id: str
    name: str
    check: Callable[[GateContext], Observations]
    due: str
    reviewer: str = ""
    schema: str = ""


_TABLE, _RUN, _STARTED = "a data table", "a run", "the first cycle after the brainstorm"
_MODEL = "a run that trains a model"
_ENDED = "the question's conclusion"
_DQ1, _DQ2, _DQ3 = (partial(quality.data_quality, gate) for gate in ("DQ1", "DQ2", "DQ3"))

_GATES = (
    Gate("G0", "Input sanity", datasets.input_sanity, _TABLE, "the ranges are plausible"),
    Gate("G1", "Data shape", datasets.data_shape, _TABLE, "each factor has enough levels"),
    Gate("G2", "Design", decisions.design, _RUN, "the design is sound"),
    Gate("G3", "Training", runs.training, _MODEL, "training converged"),
    Gate("G4", "Metrics", runs.metrics, _MODEL, "no trade-off is hidden, no metric gamed"),
    Gate("G5", "Run bundle", runs.bundle, _RUN),
    Gate("G6", "Figures", runs.figures, "a figure score"),
    Gate("L-1", "Prior work", literature.precheck, _STARTED, "the direction is new"),
    Gate("L0", "Sources", literature.sources,
         "stage 2, if papers are cited", schema="source-validity"),
    Gate("L1", "Search coverage", literature.coverage, "stage 2", "the searches cover the field"),
    Gate("L2", "Review follow-up", literature.completeness, _ENDED, schema="review-completeness"),
    Gate("D0", "Decisions", decisions.justification, "a logged decision", "the reasons hold"),
    Gate("D1", "Claim promotion", promotion.promotion,
         "a promoted claim", schema="claim-promotion"),
    Gate("D2", "Conclusion", conclusion.conclusion, _ENDED, schema="rq-conclusion"),
    Gate("T0", "Node validity", nodes.validity, "a node"),
    Gate("T1", "Debug limit", nodes.debug_limit, "a debug attempt", "the attempts differ in cause"),
    Gate("T2", "Sibling diversity", nodes.diversity,
         "two siblings", "siblings differ in substance"),
    Gate("T3", "Tree health", nodes.tree_health, "five finished nodes"),
    Gate("B0", "Brainstorm", literature.brainstorm, _STARTED, schema="brainstorm-quality"),
    Gate("S1", "Stage 1 exit", stages.first, "stage 2", "the metric is not trivial"),
    Gate("S2", "Stage 2 exit", stages.second, "stage 3", "the gain is no accident"),
    Gate("S3", "Stage 3 exit", stages.third, "stage 4", "the agenda is done"),
    Gate("S4", "Stage 4 exit", stages.fourth, "stage 5", schema="stage4-exit"),
    Gate("S5", "Stage 5 exit", conclusion.synthesis, _ENDED, schema="stage5-exit"),
    Gate("DQ1", "Extracted data", _DQ1, "a DQ1 file", "the distributions are plausible"),
    Gate("DQ2", "Trained model", _DQ2, "a DQ2 file", "nothing leaks from test to training"),
    Gate("DQ3", "Calibration", _DQ3, "a DQ3 file", "the stated range is the right one"),
    Gate("DQ4", "Written finding", quality.finding_quality,
         "a DQ4 file or a finding with its JSON", "the terms are consistent"),
    Gate("DD0", "Data dictionary", datasets.data_dictionary,
         "a dictionary, or a table and a run", "the meanings are right"),
    Gate("DC0", "Design compliance", decisions.compliance,
         "stage 2 or a deviation", "the work fits the design"),
    Gate("V0", "Reviewer's vigilance", reviewing.vigilance,
         "a scored review", schema="vigilance-check"),
    Gate("J0", "Judge's rubric", reviewing.judgement, "a review that passed V0"),
)  # fmt: skip
GATES = {gate.id: gate for gate in _GATES}


def gates_named(names: Iterable[str], source: str = "") -> list[Gate]:
    """In the table's order, each once. Case does not matter, and commas separate too."""
    spelled = [part.strip() for name in names for part in name.split(",") if part.strip()]
    wanted = {name.upper().replace("\u2212", "-") for name in spelled}
    for unknown in sorted(wanted - set(GATES)):
        raise VibeError(f"{source}{unknown} is no gate. The gates are {', '.join(GATES)}.")
    return [gate for gate in GATES.values() if gate.id in wanted]
