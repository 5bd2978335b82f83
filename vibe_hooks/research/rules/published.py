"""A published review, verdict or judge's report changes only by a new one."""

import re
from collections.abc import Iterator

from vibe_hooks.research.claims.pins import digest_of
from vibe_hooks.research.claims.reviews import REVIEWS
from vibe_hooks.research.files.documents import Documents, evidence_files
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.project import Project

_DECISION = pattern(r"^\W*(?:decision|verdict)\W+(?:WEAK.)?(?:ACCEPT|REJECT)", re.I | re.M)
_VERDICT = pattern(r"ACCEPT|REJECT|PASS|FAIL|accepted|refused")


def review_changed(notebook: Notebook, earlier: Notebook, _adjacent: bool) -> Iterator[Finding]:
    """A report may move, be respaced, or have a note or another review added at its end."""
    now, then = _filed(notebook.project), _filed(earlier.project)
    for name, blob in then.items():
        if now.get(name) == blob or not _is_published(earlier, name):
            continue
        if name in now and not _says_the_same(notebook, earlier, name):
            yield _changed(notebook, name, "rewritten")
        elif name not in now:
            has_moved = blob in now.values() and _ids(earlier, name) <= _ids(notebook)
            if not has_moved and not _is_void(notebook, earlier, name):
                yield _changed(notebook, name, "deleted")


def _filed(project: Project) -> dict[str, str | None]:
    names = evidence_files(project, *REVIEWS, "*verdicts/*")
    return {name: project.snapshot.blob_id(project.path(name)) for name in names}


def _ids(notebook: Notebook, name: str | None = None) -> set[str]:
    """Of the reviews of claims, in one file or in all."""
    reports = notebook.reviews.reports
    return {report.id for report in reports if report.claims and name in (None, report.file)}


def _changed(notebook: Notebook, name: str, how: str) -> Finding:
    message = f"The published review {name.rpartition('/')[2]} was {how}."
    fix = "Restore it. A review is corrected by a new one: vibe-hooks research review"
    return Finding("", "error", notebook.project.path(name), None, None, message, fix)


def _is_published(notebook: Notebook, name: str) -> bool:
    """A note without a verdict is a draft, and a broken file may be mended."""
    if _ids(notebook, name):
        return True
    if name.lower().endswith(".md"):
        return bool(_DECISION.search(notebook.text(name) or ""))
    return bool(_VERDICT.search(Documents(notebook.project).read(name).text))


def _says_the_same(notebook: Notebook, earlier: Notebook, name: str) -> bool:
    versions = (notebook, earlier)
    new, old = (digest_of(each.project.snapshot, each.project.path(name)) for each in versions)
    if new == old:
        return True
    new, old = (" ".join((each.text(name) or "").split()) for each in versions)
    reports = [report for report in earlier.reviews.reports if report.file == name]
    return new.startswith(old) and all(report in notebook.reviews.reports for report in reports)


def _is_void(notebook: Notebook, earlier: Notebook, name: str) -> bool:
    """A review that fails V0 or J0 is withdrawn, with its pins."""
    for document in Documents(notebook.project).named(lambda file: "V0-" in file or "/J-" in file):
        review = document.record.text("ensemble_reviewed", "review_id")
        is_its = review in _ids(earlier, name) or f"pins/{review}-" in name
        if is_its and document.record.text("gate_result", "verdict") == "FAIL":
            return True
    return False
