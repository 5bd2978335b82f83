"""The notes of a conclusion: a draft of the paper, a table of the runs, and what was learned.

Each figure that comes from a result file has its key, so DQ4 checks it from then on.
"""

import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from vibe_hooks.inputs.secrets import redact
from vibe_hooks.research.claims.intervals import Keyed, uncertainty_of
from vibe_hooks.research.claims.tried import DIRECTION, cited_results, everything_tried
from vibe_hooks.research.data.sync import numbers_in
from vibe_hooks.research.files.keys import KEY
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.literature import MAY_BE_LEFT_OUT
from vibe_hooks.research.gates.runs import Run, seeds_of
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.promotion import harness_of
from vibe_hooks.research.rules.question import design_of
from vibe_hooks.text import printable

NO_ANSWER = "[Not given yet]"
_MOST_METRICS = 8
_SAVED_KEYS = {"effect": "effect", "lower": "ci_lower", "upper": "ci_upper", "n": "n"}


def _page(title: str, sections: Mapping[str, Sequence[str]]) -> str:
    """Empty sections are left out."""
    parts = [f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if any(lines)]
    return "\n\n".join([f"# {title}", *parts])


def _bullets(lines: Sequence[str]) -> list[str]:
    return [f"- {printable(line)}" for line in dict.fromkeys(lines)]


def paper(
    context: GateContext,
    claims: Sequence[Claim],
    runs: Sequence[Run],
    answer: str,
    left_out: Mapping[str, str],
) -> str:
    notebook = context.notebook
    design = design_of(notebook.text(context.home + "RQ.md") or "")
    limits = [f"The work was concluded in stage {context.stage or 1} of 5."]
    for reason in dict.fromkeys(left_out.values()):
        steps = [MAY_BE_LEFT_OUT.get(gate, gate) for gate in left_out if left_out[gate] == reason]
        limits.append(f"There was no {', no '.join(steps)}: {reason}")
    methods = [*_data(notebook, claims), *_commands(runs)]
    if runs:
        methods.append("The runs are compared in [runs.md](runs.md).")
    sections = {
        "Hypothesis": design.get("hypothesis", []),
        "Answer": [answer or NO_ANSWER],
        "Data and methods": _bullets(methods),
        "Results": [line for c in claims if c.is_promoted for line in _result(notebook, c)],
        "What did not hold": _bullets([dead_end(notebook, c) for c in claims if c.is_killed]),
        "What else was tried": _bullets(_also_tried(notebook, claims)),
        "Limits": _bullets(limits),
        "References": _bullets(papers_of(claims)),
    }
    return _page(_title(context), sections)


def knowledge(
    context: GateContext, claims: Sequence[Claim], runs: Sequence[Run], answer: str
) -> str:
    notebook = context.notebook
    sections = {
        "Answer": [answer],
        "What stands": _bullets([f"{c.id}: {c.text}" for c in claims if c.is_promoted]),
        "What did not hold": _bullets([dead_end(notebook, c) for c in claims if c.is_killed]),
        "Data and methods": _bullets([*_data(notebook, claims), *_commands(runs)]),
    }
    return _page(f"{context.question_id}: {_title(context)}", sections)


def _title(context: GateContext) -> str:
    question = context.notebook.question
    if question and question.text:
        return printable(question.text)
    return context.question_id


def dead_end(notebook: Notebook, claim: Claim) -> str:
    reasons = [claim.standing, claim.kill_reason]
    if (verdict := harness_of(notebook, claim)) in ("ARTIFACT", "CONFOUNDED", "INCONCLUSIVE"):
        reasons.append(verdict)
    why = ", ".join(dict.fromkeys(filter(None, reasons)))
    return f"{claim.id} was killed ({why}): {claim.text}"


def papers_of(claims: Sequence[Claim]) -> list[str]:
    return [str(paper) for claim in claims if claim.is_promoted for paper in claim.references]


def tables_of(notebook: Notebook, claims: Sequence[Claim]) -> list[str]:
    """The files from which the claims' results were computed."""
    return [path for claim in claims for path in notebook.dossier.sources(claim).inputs]


def _data(notebook: Notebook, claims: Sequence[Claim]) -> list[str]:
    return [f"Data: `{path}`" for path in tables_of(notebook, claims)]


def _commands(runs: Sequence[Run]) -> list[str]:
    commands = (run.manifest.text("command") for run in runs if run.is_judged)
    return [f"Command: `{redact(command)}`" for command in commands if command]


def _result(notebook: Notebook, claim: Claim) -> list[str]:
    standing = f"{claim.standing} at confidence {claim.confidence}"
    if review := notebook.reviews.last(claim.id):
        standing += f", by review {review.review}"
    facts = [standing, *_effects(notebook, claim)]
    if claim.get("evidence"):
        facts.append(f"Evidence: {claim.get('evidence')}")
    return [*_bullets([f"{claim.id}: {claim.text}"]), *(f"  {line}" for line in _bullets(facts))]


def _effects(notebook: Notebook, claim: Claim) -> Iterator[str]:
    """Each effect with its interval and its sample size, as far as its result file gives them."""
    folder = f"{notebook.project.folder}/"
    for path, saved in cited_results(notebook, claim).items():
        for level, estimate in saved.estimates.items():
            if level == "raw" or saved.analysis.adjust:
                place = f"{path.removeprefix(folder)}#estimates.{level}"
                numbers = {
                    role: Keyed(getattr(estimate, key), f"{place}.{key}")
                    for role, key in _SAVED_KEYS.items()
                }
                yield _effect(level, numbers)
        return
    for figure in notebook.dossier.figures(claim):
        numbers = {"effect": Keyed(figure.effect.value, "")}
        for read in claim.keyed(figure.level)[:1]:
            numbers["effect"] = Keyed(figure.effect.value, f"{read.file}#{read.path}")
        if beside := uncertainty_of(figure, notebook.dossier.sources(claim).results):
            numbers |= beside.numbers
        near = {
            role: Keyed(value, key.removeprefix(folder)) for role, (value, key) in numbers.items()
        }
        yield _effect(figure.level, near)


def _effect(level: str, numbers: Mapping[str, Keyed]) -> str:
    shown = {role: _keyed(*number) for role, number in numbers.items()}
    details = []
    if "lower" in shown and "upper" in shown:
        details.append(f"confidence interval {shown['lower']} to {shown['upper']}")
    if "n" in shown:
        details.append(f"n = {shown['n']}")
    if details:
        return f"The {level} effect is {shown['effect']} ({', '.join(details)})"
    return f"The {level} effect is {shown['effect']}"


def _also_tried(notebook: Notebook, claims: Sequence[Claim]) -> list[str]:
    """What no promoted claim cites, and each reason that was given for setting something aside."""
    promoted = [claim for claim in claims if claim.is_promoted]
    cited = {posixpath.basename(path) for c in promoted for path in cited_results(notebook, c)}
    lines = []
    for claim in promoted:
        for other in everything_tried(notebook, claim):
            if other.contradicts:
                lines.append(f"Against {claim.id}: {other.sentence}")
            elif other.name not in cited:
                lines.append(other.sentence)
        if reason := claim.despite.get(DIRECTION):
            lines.append(f"{claim.id} seems to go against the sign of its effect: {reason}")
    return lines


def _keyed(value: float, key: str) -> str:
    number = f"{value:.4g}"
    if 1000 <= abs(value) < 1e15:
        number = f"{value:.0f}"
    if KEY.fullmatch(key):
        return f"{number} <!-- {key} -->"
    return number


def comparison(runs: Sequence[Run]) -> str:
    """Every run, also one that was given up, by the metrics that most of them share."""
    figures = {run.folder: dict(numbers_in(run.metrics)) for run in runs}
    shared = Counter(key for each in figures.values() for key in each)
    keys = [key for key, _ in shared.most_common(_MOST_METRICS)]
    rows = [["Run", "Status", "Seeds", *keys], ["---"] * (3 + len(keys))]
    for run in runs:
        own = figures[run.folder]
        shown = {key: _keyed(own[key], f"{run.folder}/metrics.json#{key}") for key in own}
        cells = [shown.get(key, "") for key in keys]
        status = run.manifest.text("decision", "status") or "completed"
        rows.append([run.name, status, " ".join(sorted(seeds_of(run.manifest))), *cells])
    lines = [
        "| " + " | ".join(printable(c).replace("|", "\\|") for c in row) + " |" for row in rows
    ]
    if len(shared) > len(keys):
        lines += ["", "Each run's metrics.json has more."]
    return "\n".join(["# The runs", "", *lines])
