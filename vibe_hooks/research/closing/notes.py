"""The notes of a conclusion: a draft of the paper, a table of the runs, and what was learned.

Each figure that comes from a result file has its key, so DQ4 checks it from then on.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from vibe_hooks.research.claims.figures import harness_result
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

_MOST_METRICS = 8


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
    compared = ["The runs are compared in [runs.md](runs.md)."] if runs else []
    sections = {
        "Hypothesis": design.get("hypothesis", []),
        "Answer": [answer or "[Not given yet]"],
        "Data and methods": _bullets([*_data(notebook, claims), *_commands(runs), *compared]),
        "Results": [line for c in claims if c.is_promoted for line in _result(notebook, c)],
        "What did not hold": _bullets([dead_end(notebook, c) for c in claims if c.is_killed]),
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
    return printable(question.text) if question and question.text else context.question_id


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
    return [f"Command: `{command}`" for command in commands if command]


def _result(notebook: Notebook, claim: Claim) -> list[str]:
    review = notebook.dossier.last_review(claim.id)
    facts = [f"{claim.standing} at confidence {claim.confidence}"]
    facts[0] += f", by review {review.review}" if review else ""
    result = harness_result(notebook.dossier.sources(claim).results)
    for figure in notebook.dossier.figures(claim):
        keys = [f"{read.file}#{read.path}" for read in claim.keyed(figure.level)]
        keys += [f"{result[0]}#{figure.level}"] if result and figure.typed is None else []
        key = next(iter(keys), "").removeprefix(f"{notebook.project.folder}/")
        number = _keyed(figure.effect.value, key) if key else f"{figure.effect.value:g}"
        facts.append(f"The {figure.level} effect is {number}")
    facts += [f"Evidence: {claim.get('evidence')}"] if claim.get("evidence") else []
    return [*_bullets([f"{claim.id}: {claim.text}"]), *(f"  {line}" for line in _bullets(facts))]


def _keyed(value: float, key: str) -> str:
    number = f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return f"{number} <!-- {key} -->" if KEY.fullmatch(key) else number


def comparison(runs: Sequence[Run]) -> str:
    """Every run, also one that was given up, by the metrics that most of them share."""
    figures = {run.folder: dict(numbers_in(run.metrics)) for run in runs}
    shared = Counter(key for each in figures.values() for key in each)
    keys = [key for key, _ in shared.most_common(_MOST_METRICS)]
    rows = [["Run", "Status", "Seeds", *keys], ["---"] * (3 + len(keys))]
    for run in runs:
        own = figures[run.folder]
        cells = [
            _keyed(own[key], f"{run.folder}/metrics.json#{key}") if key in own else ""
            for key in keys
        ]
        status = run.manifest.text("decision", "status") or "completed"
        rows.append([run.name, status, " ".join(sorted(seeds_of(run.manifest))), *cells])
    lines = [
        "| " + " | ".join(printable(c).replace("|", "\\|") for c in row) + " |" for row in rows
    ]
    if len(shared) > len(keys):
        lines += ["", "Each run's metrics.json has more."]
    return "\n".join(["# The runs", "", *lines])
