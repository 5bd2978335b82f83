"""Findings as text and as JSON."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

from vibe_hooks.research.findings import Finding, errors
from vibe_hooks.text import and_more, counted, printable, shortened

WIDTH = 80


def place(finding: Finding) -> str:
    """`path:line`, which editors and terminals turn into a link."""
    if finding.line is None:
        return printable(finding.path)
    return printable(f"{finding.path}:{finding.line}")


def filled(text: str, first: str = "", indent: int = 0, width: int = WIDTH) -> str:
    """Wrapped after `first`, and then indented. A path or an option is never broken."""
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def indented(text: str) -> str:
    return filled(text, "  ", 2)


def finding_text(finding: Finding) -> str:
    title = f"{place(finding)}: {finding.severity} [{finding.rule}]"
    lines = [title, indented(finding.message)]
    advice, *command = re.split(r": (?=git |dvc |vibe-hooks )", finding.fix, maxsplit=1)
    if command and len(f"  Fix: {finding.fix}") > WIDTH:  # a command stays whole, to be pasted
        lines += [indented(f"Fix: {advice}:"), f"    {printable(command[0])}"]
    elif finding.fix:
        lines.append(indented(f"Fix: {finding.fix}"))
    return "\n".join(lines)


def tally(findings: Sequence[Finding]) -> str:
    """`2 errors, 1 warning`."""
    failed = len(errors(findings))
    counts = {"error": failed, "warning": len(findings) - failed}
    return ", ".join(counted(n, noun) for noun, n in counts.items() if n) or "no findings"


def brief_text(findings: Sequence[Finding]) -> str:
    """For a hook: errors first, the first few in full and the next few on a line each."""
    ranked = sorted(findings, key=lambda finding: finding.severity != "error")
    in_full, in_brief, rest = ranked[:5], ranked[5:10], ranked[10:]
    lines = [finding_text(finding) for finding in in_full]
    lines += [f"{place(each)}: {shortened(printable(each.message), WIDTH)}" for each in in_brief]
    if rest:
        lines.append(f"... {and_more(len(rest))}.")
    return "\n".join(lines)


def finding_fields(finding: Finding) -> dict[str, Any]:
    keys = ("rule", "severity", "path", "line", "claim", "message", "fix", "new")
    return {key: getattr(finding, key) for key in keys}
