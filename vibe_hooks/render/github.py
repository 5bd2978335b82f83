"""Findings as the workflow commands from which GitHub Actions makes annotations."""

from collections.abc import Iterable

from vibe_hooks.research.findings import Finding
from vibe_hooks.text import printable


def _escaped(text: str) -> str:
    # The runner also obeys the older `##[command]` form, anywhere in a line.
    return printable(text).replace("%", "%25").replace("##[", "## [")


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")


def annotation(finding: Finding) -> str:
    if finding.line is None:
        line = ""
    else:
        line = f",line={finding.line}"
    where = f"file={_property(finding.path)}{line},title={_property(finding.rule)}"
    text = "%0A".join(_escaped(part) for part in (finding.message, finding.fix) if part)
    return f"::{finding.severity} {where}::{text}"


def annotations(findings: Iterable[Finding]) -> bytes:
    """One line for each finding, in UTF-8: the runner reads that, whatever a pipe's code page."""
    return "\n".join(map(annotation, findings)).encode()
