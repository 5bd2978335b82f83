"""A figure in the answer to the question must come from the question's results."""

import re
from collections.abc import Sequence

from vibe_hooks.research.claims.figures import numbers_by_key
from vibe_hooks.research.files.keys import agrees
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.results import fault
from vibe_hooks.research.ledger.model import Claim

# A whole number is often a year, a dose or a count of groups, so it counts only after "by".
_FIGURE = re.compile(
    r"(?<![\w./:])(?<![<>] )(?<![<>])(\d+(?:\.\d+)? ?%|\d*\.\d+|(?<=\bby )(?!(?:19|20)\d\d\b)\d+)"
    r"(?![\w/]|[.,]\d| ?%? ?(?:CI|confidence|interval))"
)


def unfounded_figures(context: GateContext, claims: Sequence[Claim], answer: str) -> list[Finding]:
    """A figure may be rounded, be a percentage, drop its sign, or be quoted from a claim."""
    notebook = context.notebook
    quotable = [notebook.text(f"{notebook.home}RQ.md") or ""]
    known = []
    for claim in claims:
        quotable.append(claim.text or "")
        known += [claim.confidence or 0.0]
        known += [figure.effect.value for figure in notebook.dossier.figures(claim)]
        results = list(notebook.dossier.sources(claim).results.values())
        known += [number for _, number in numbers_by_key(results, "")]
    quoted = set(re.findall(r"\d*\.?\d+", " ".join(quotable)))
    found = []
    for figure in dict.fromkeys(_FIGURE.findall(answer)):
        typed = figure.replace(" ", "")
        spellings = [typed]
        if "percent" in answer or "per cent" in answer:
            spellings.append(f"{typed.rstrip('%')}%")
        is_known = any(agrees(each, abs(number)) for each in spellings for number in known)
        if not is_known and typed.rstrip("%") not in quoted:
            message = f"The answer gives the figure {figure}, which is in no result of a claim."
            fix = "Correct it, or save it in a result file that a claim cites."
            unfounded = fault(context.place("gates/D2.json"), None, message, fix)
            found.append(unfounded._replace(rule="gate-D2"))
    return found
