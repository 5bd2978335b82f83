"""What is on the record changes only by a new entry: a published review, and a tested question."""

import re
from collections.abc import Iterator

from vibe_hooks.inputs.record import is_blank
from vibe_hooks.research.basis.dossier import REVIEWS
from vibe_hooks.research.basis.pins import digest_of
from vibe_hooks.research.decisions import read_decisions
from vibe_hooks.research.files.documents import Documents, evidence_files
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger import markdown, statuses
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.promotion import promoted
from vibe_hooks.text import shortened

_STATEMENTS = ("null hypothesis", "hypothesis", "question")
#: More of these may be added at any time.
_LISTS = ("predictions", "success criteria", "kill conditions")
_MARKUP = re.compile(r"^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]?\]\s*)?|[*`]")
_ABOUT_THE_QUESTION = re.compile(r"hypothes|question|\bRQ\b|predict|criteri|kill|null", re.I)
_VERDICT = re.compile(r"ACCEPT|REJECT|PASS|FAIL|accepted|refused")


def review_changed(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    """A report may move, be respaced, or have a note or another review added at its end."""
    now, then = notebook.project, earlier.project
    patterns = (*REVIEWS, "*verdicts/*")
    kept = {now.snapshot.blob_id(now.path(name)) for name in now.glob(*patterns)}
    for name in evidence_files(then, *patterns):
        if then.snapshot.blob_id(then.path(name)) in kept or not _is_published(earlier, name):
            continue
        if not now.find(name):
            problem = None if _is_void(notebook, earlier, name) else "was deleted"
        else:
            problem = None if _says_the_same(notebook, earlier, name) else "was rewritten"
        if problem:
            message = f"The published review {name.rpartition('/')[2]} {problem}."
            fix = "Restore it. A review is corrected by a new one: vibe-hooks research review"
            yield Finding("", "error", now.path(name), None, None, message, fix)


def _is_published(notebook: Notebook, name: str) -> bool:
    """A note without a verdict is a draft, and a broken file may be mended."""
    if any(report.file == name and report.claims for report in notebook.dossier.reports):
        return True
    if name.lower().endswith(".md"):
        return bool(
            re.search(
                r"^\W*(?:decision|verdict)\W+(?:WEAK.)?(?:ACCEPT|REJECT)",
                notebook.text(name) or "",
                re.I | re.M,
            )
        )
    return bool(_VERDICT.search(Documents(notebook.project).read(name).text))


def _says_the_same(notebook: Notebook, earlier: Notebook, name: str) -> bool:
    versions = (notebook, earlier)
    new, old = (digest_of(each.project.snapshot, each.project.path(name)) for each in versions)
    if new == old:
        return True
    new, old = (" ".join((each.text(name) or "").split()) for each in versions)
    reports = [report for report in earlier.dossier.reports if report.file == name]
    return new.startswith(old) and all(report in notebook.dossier.reports for report in reports)


def _is_void(notebook: Notebook, earlier: Notebook, name: str) -> bool:
    """A review that fails V0 or J0 is withdrawn, with its pins."""
    ids = [report.id for report in earlier.dossier.reports if report.file == name]
    for document in Documents(notebook.project).named(lambda file: "V0-" in file or "/J-" in file):
        review = document.record.text("ensemble_reviewed", "review_id")
        is_its = review in ids or f"pins/{review}-" in name
        if is_its and document.record.text("gate_result", "verdict") == "FAIL":
            return True
    return False


def _questions(notebook: Notebook) -> dict[int | None, str]:
    return {question_number(name): name for name in notebook.project.glob("rq.md", "rq*/rq.md")}


def _design(text: str) -> dict[str, list[str]]:
    """The words of each part that a result could tempt one to change. The commit hook needs it."""
    parts: dict[str, list[str]] = {}
    items: list[str] = []
    depth = 0
    for line in (piece for piece in markdown.pieces(text) if isinstance(piece, markdown.Line)):
        heading = markdown.heading(line)
        title = (
            line.text[heading[1] :].lower().replace("hypotheses", "hypothesis") if heading else ""
        )
        part = next((part for part in (*_STATEMENTS, *_LISTS) if part in title), None)
        if heading and (part or heading[0] <= depth):
            items, depth = parts.setdefault(part or "", []), heading[0]
        elif not is_blank(words := " ".join(_MARKUP.sub("", line.text).split())):
            items.append(words)
    return {part: items for part, items in parts.items() if part}


def _is_locked(notebook: Notebook, name: str) -> bool:
    """From the approval of its brainstorm, or from its first result."""
    home = name.rpartition("/")[0]
    made = ("*runs/*", "02-analysis/*", "*reviewer2/*", "*finding*", "gates/b0*")
    files = notebook.project.glob(*(f"{home}/{pattern}".lstrip("/") for pattern in made))
    if any(not file.endswith(".gitkeep") for file in files):
        return True
    tested = (
        c
        for c in notebook.ledger.claims
        if c.standing not in (None, *statuses.OPEN) or notebook.dossier.sources(c).results
    )
    return len(_questions(notebook)) == 1 and any(tested)


def question_changed(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    present = _questions(notebook)
    for number, old_name in _questions(earlier).items():
        name = present.get(number, old_name)
        now, then = notebook.text(name) or "", earlier.text(old_name) or ""
        if now == then or not (lost := _lost_parts(_design(now), _design(then))):
            continue
        if _is_locked(earlier, old_name) and not _is_decided(notebook, earlier):
            for part, old in lost.items():
                message = f'The {part} changed after the results, from "{shortened(old, 120)}".'
                fix = (
                    "Restore it, or log a new DEC entry in 07-audit/decision-log.md that names the "
                )
                fix += f"{part} and says why."
                yield Finding("", "error", notebook.project.path(name), None, None, message, fix)


def _lost_parts(now: dict[str, list[str]], then: dict[str, list[str]]) -> dict[str, str]:
    """What each changed part said. One that was still a placeholder may be filled in."""
    lost = {}
    for part, items in then.items():
        new = " ".join(now.get(part, []))
        gone = [item for item in items if item not in new]
        if gone or (items and part in _STATEMENTS and new != " ".join(items)):
            lost[part] = " ".join(gone if part in _LISTS else items)
    return lost


def _is_decided(notebook: Notebook, earlier: Notebook) -> bool:
    known = {decision.id for decision in read_decisions(earlier.project)}
    new = [decision for decision in read_decisions(notebook.project) if decision.id not in known]
    return any(_ABOUT_THE_QUESTION.search(f"{each.title} {' '.join(each.lines)}") for each in new)


def hypothesis_missing(notebook: Notebook) -> Iterator[Finding]:
    """With several questions, one that has a hypothesis will do: claims do not name theirs."""
    claims, names = list(promoted(notebook)), _questions(notebook).values()
    designs = [_design(notebook.text(name) or "") for name in names] if claims else []
    if designs and all(design.get("hypothesis") == [] for design in designs):
        fix = f"Write it in {max(names)}, and say that it came after the result."
        for claim in claims:
            problem = f"is {claim.standing}, but the question's hypothesis is still a placeholder"
            yield finding(claim, "status", problem, fix, "warning", "")
