"""Whether the figures in a sentence come from the results of some claims."""

import re
from collections.abc import Sequence

from vibe_hooks.research.claims.figures import numbers_by_key
from vibe_hooks.research.files.keys import agrees
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook

# A whole number is often a year, a dose or a count of groups, so it counts only after "by".
_FIGURE = re.compile(
    r"(?<![\w./:])(?<![<>] )(?<![<>])(\d+(?:\.\d+)? ?%|\d*\.\d+|(?<=\bby )(?!(?:19|20)\d\d\b)\d+)"
    r"(?![\w/]|[.,]\d| ?%? ?(?:CI|confidence|interval|level))"
)


def unfounded_figures(
    notebook: Notebook, claims: Sequence[Claim], sentence: str, quotable: str = ""
) -> list[str]:
    """A figure may be rounded, be a percentage, or drop its sign.

    It may also be quoted from RQ.md or from the text `quotable`.
    """
    known = []
    for claim in claims:
        known.append(claim.confidence or 0.0)
        known += [figure.effect.value for figure in notebook.dossier.figures(claim)]
        results = list(notebook.dossier.sources(claim).results.values())
        known += [number for _, number in numbers_by_key(results, "")]
    design = notebook.text(f"{notebook.home}RQ.md") or ""
    quoted = set(re.findall(r"\d*\.?\d+", f"{design} {quotable}"))
    unfounded = []
    for figure in dict.fromkeys(_FIGURE.findall(sentence)):
        digits = figure.rstrip(" %")
        spellings = [figure.replace(" ", "")]
        if "percent" in sentence or "per cent" in sentence:
            spellings.append(f"{digits}%")
        is_known = any(agrees(each, abs(number)) for each in spellings for number in known)
        if not is_known and digits not in quoted:
            unfounded.append(figure)
    return unfounded
