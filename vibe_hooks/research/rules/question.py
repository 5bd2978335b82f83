"""A question is stated before its results, and changes after them only by a logged decision.

RQ.md is cut with the ledger's reader here, as the commit hook cannot wait for the other to load.
"""

import re
from collections.abc import Iterator

from vibe_hooks.git.lineage import commits_before_changes
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.inputs.record import is_blank
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import markdown, statuses
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.text import shortened

#: More of these may be added at any time.
_LISTS = ("predictions", "success criteria", "kill conditions")
_PART = pattern(
    r"[\W\d]*(?:research |main |primary )?"
    rf"(question|(?:null )?hypothes[ie]s|{'|'.join(_LISTS)})(?: ?\(?H\d\)?)?\s*(?:$|:)",
    re.I,
)
_MARKUP = pattern(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]?\]\s*)?|[*`]")
_RESULTS = ("*runs/*", "02-analysis/*", "*reviewer2/*", "*finding*", "gates/b0*")
_ABOUT_THE_QUESTION = pattern(r"hypothes|question|RQ\.md|predict|criteri|kill cond", re.I)


def _questions(notebook: Notebook) -> dict[int | None, str]:
    return {question_number(name): name for name in notebook.project.glob("rq.md", "rq*/rq.md")}


def design_of(text: str) -> dict[str, list[str]]:
    """The lines of each part that a result could tempt one to change, without placeholders."""
    parts: dict[str, list[str]] = {}
    section: list[str] = []
    depth = 0
    for line in (piece for piece in markdown.pieces(text) if isinstance(piece, markdown.Line)):
        heading, words = markdown.heading(line), " ".join(_MARKUP.sub("", line.text).split())
        label, lines = _PART.match(words), section
        if label and (heading or label[0].endswith(":")):
            lines = parts.setdefault(label[1].lower().replace("theses", "thesis"), [])
            words = words[label.end() :].strip()
        if heading and (label or heading[0] <= depth or depth == 1):
            if not label:
                lines = []
            section = lines
            depth = heading[0]
        if not is_blank(words):
            lines.append(words)
    return parts


def _lost_parts(now: str, then: str) -> dict[str, str]:
    """What each changed part said. One that was still a placeholder may be filled in."""
    lost, present = {}, design_of(now)
    for part, lines in design_of(then).items():
        new = " ".join(present.get(part, []))
        if part in _LISTS:
            lost[part] = " ".join(line for line in lines if line not in new)
        elif new != " ".join(lines):
            lost[part] = " ".join(lines)
    return {part: old for part, old in lost.items() if old}


def _is_locked(notebook: Notebook, name: str) -> bool:
    """From the approval of its brainstorm, or from its first result."""
    home = name.rpartition("/")[0]
    files = notebook.project.glob(*(f"{home}/{pattern}".lstrip("/") for pattern in _RESULTS))
    if any(not file.endswith(".gitkeep") for file in files):
        return True
    return len(_questions(notebook)) == 1 and any(
        claim.standing not in (None, *statuses.OPEN) or notebook.dossier.sources(claim).results
        for claim in notebook.ledger.claims
    )


def _is_decided(notebook: Notebook, earlier: Notebook) -> bool:
    from vibe_hooks.research.decisions import read_decisions

    known = {decision.id for decision in read_decisions(earlier.project)}
    new = [decision for decision in read_decisions(notebook.project) if decision.id not in known]
    return any(_ABOUT_THE_QUESTION.search(" ".join([each.title, *each.lines])) for each in new)


def _versions(
    notebook: Notebook, earlier: Notebook, name: str, adjacent: bool
) -> Iterator[Notebook]:
    """The earlier one, and those since: one push may hold both the results and the change."""
    yield earlier
    project, repo = notebook.project, earlier.project.repo
    if repo and not adjacent and isinstance(earlier.project.snapshot, CommitTree):
        span = earlier.project.revision, project.revision
        for commit in commits_before_changes(repo, *span, project.path(name)):
            yield Notebook(project.version_in(CommitTree(repo, commit)))


def question_changed(notebook: Notebook, earlier: Notebook, adjacent: bool) -> Iterator[Finding]:
    present, before = _questions(notebook), _questions(earlier)
    for number, name in (before | present).items():
        text = notebook.text(name) or ""
        if number not in before or text == earlier.text(before[number]):
            continue
        for version in _versions(notebook, earlier, name, adjacent):
            old_name = _questions(version).get(number, name)
            lost = _lost_parts(text, version.text(old_name) or "")
            if lost and _is_locked(version, old_name) and not _is_decided(notebook, earlier):
                yield from (_changed(notebook.project.path(name), *each) for each in lost.items())
                break


def _changed(path: str, part: str, old: str) -> Finding:
    message = f'The {part} changed after the results, from "{shortened(old, 120)}".'
    fix = f"Restore it, or log a new DEC entry in 07-audit/decision-log.md that names the {part}."
    return Finding("", "error", path, None, None, message, fix)


def hypothesis_missing(notebook: Notebook) -> Iterator[Finding]:
    """With several questions, one that has a hypothesis will do: claims do not name theirs."""
    claims = [claim for claim in notebook.ledger.claims if claim.is_promoted]
    names = _questions(notebook).values()
    designs = [design_of(notebook.text(name) or "") for name in names]
    if designs and all(design.get("hypothesis") == [] for design in designs):
        fix = f"Write it in {max(names)}, and say that it came after the result."
        for claim in claims:
            problem = f"is {claim.standing}, but the question's hypothesis is still a placeholder"
            yield finding(claim, "status", problem, fix, "warning", "")
