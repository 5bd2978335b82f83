"""A write-up rests only on claims that the ledger has, and that are alive."""

import re
from collections.abc import Iterator
from contextlib import suppress

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.comments import without_comments
from vibe_hooks.research.files.documents import evidence_files
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import statuses
from vibe_hooks.research.ledger.values import claim_ids
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern

WRITE_UPS = [
    f"{place}.{kind}"
    for place in ("*writeup/*", "*write-up/*", "paper", "*/paper", "manuscript*", "*/manuscript*")
    for kind in ("md", "markdown", "qmd", "rmd", "tex", "txt", "rst")
]

_FALLEN = statuses.KILLED | {"CONFOUNDED"}
#: `C3` and `C-14` are likelier to be a plant and an isotope than claims that the ledger lacks.
_FULL_ID = pattern(r"\b(?:C|CLM)[-\u2010-\u2013]?\d{3,}\b|\bCLAIM-\d+", re.I)
_ID = pattern(r"\b(?:C|CLM|CLAIM)(?:[-\u2010-\u2013]\d+|\d{3,})[a-z]?\b", re.I)
# LaTeX's comments, and the results that are printed by name and are checked with the numbers.
_NOT_PRINTED = pattern(r"(?<!\\)%.*|\\(?:set)?result\{[^{}\n]*\}")
_HEADING = pattern(r"#+ |\\(?:sub)*section")
_BLOCK = pattern(r"\s*(?:$|[-*+|#]|\d+[.)] |\\item|\\(?:sub)*section)")
_SENTENCE = pattern(r"(?s).+?(?:[.!?]\s+(?=[A-Z])|\Z)")
_DISOWNED = pattern(
    r"\bkill|reject|art[ie]fact|confounded|withdr[ae]w|retract|refut|dispro[vo]|falsified|spurious"
    r"|overturn|abandon|discard|dropped|supersed|paradox|ruled out|dead.end|negative result"
    r"|inconclusive|unsupported|\b(?:wrong|false|failed|fell|reverses|reversed|vanishe[sd])\b"
    r"|(?:not|n't|no longer) (?:\w+ )?(?:holds?|surviv|replicat|stands?|support|confirm|borne)",
    re.I,
)
_DENIED = pattern(r"\b(?:not|never|no|without) (?:been |an? |be )*\w+", re.I)


def write_up_claim(notebook: Notebook) -> Iterator[Finding]:
    """A killed claim may be named as such: in its sentence, one beside it, or its heading."""
    names = evidence_files(notebook.project, *WRITE_UPS)
    notebook.project.prefetch(names)
    for name in names:
        yield from _unsound(notebook, notebook.project.path(name), notebook.text(name) or "")


def fallen_claims_in_papers(notebook: Notebook) -> Iterator[Finding]:
    """The same for the papers that lie elsewhere. Only the push has the time to seek them."""
    from vibe_hooks.research.paper.sources import papers, text_at

    project = notebook.project
    seen = set(map(project.path, evidence_files(project, *WRITE_UPS)))
    for path in sorted({path for paper in papers(project) for path in paper.files} - seen):
        with suppress(InputError):  # the check of its numbers reports it
            found = _unsound(notebook, path, text_at(project, path))
            # Out there, an id that the ledger lacks may as well be a compound or a sample.
            yield from (each for each in found if each.claim in notebook.ledger.by_id)


def _unsound(notebook: Notebook, path: str, text: str) -> Iterator[Finding]:
    if path.lower().endswith(".tex"):
        text = _NOT_PRINTED.sub("", text)
    for line, spelled, context in _mentions(without_comments(text)):
        for found in claim_ids(spelled):
            claim = notebook.ledger.by_id.get(found)
            if claim is None and _FULL_ID.match(spelled):
                problem, fix = "is not in the ledger", "Correct the id, or add the claim."
            elif claim and claim.standing in _FALLEN and not _is_disowned(context):
                problem = f"is {claim.standing} in the ledger"
                fix = "Remove it, or say there that it did not hold."
            else:
                continue
            message = f"The write-up rests on {found}, which {problem}."
            yield Finding("", "error", path, line, found, message, fix)


def _is_disowned(context: str) -> bool:
    """`Did not hold` disowns a claim, and `is no artifact` does not."""
    is_denial = any(said[0].startswith(("no", "n'")) for said in _DISOWNED.finditer(context))
    return is_denial or bool(_DISOWNED.search(_DENIED.sub("", context)))


def _mentions(text: str) -> Iterator[tuple[int, str, str]]:
    """The line and spelling of each id, and the words that may be about that claim."""
    heading = ""
    for first, block in _blocks(text):
        if _HEADING.match(block):
            heading = block
        if not _ID.search(block):
            continue
        sentences = list(_SENTENCE.finditer(block))
        for at, sentence in enumerate(sentences):
            beside = (each[0] for each in sentences[max(0, at - 1) : at + 2])
            context = " ".join([heading, sentence[0], *(s for s in beside if not _ID.search(s))])
            for found in _ID.finditer(sentence[0]):
                line = first + block.count("\n", 0, sentence.start() + found.start())
                yield line, found[0], " ".join(context.split())


def _blocks(text: str) -> list[tuple[int, str]]:
    """Each heading, paragraph, list item and table row, with its first line."""
    blocks: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if not blocks or _BLOCK.match(line) or _HEADING.match(blocks[-1][1][0]):
            blocks.append((number, []))
        blocks[-1][1].append(line)
    return [(number, "\n".join(lines)) for number, lines in blocks]
