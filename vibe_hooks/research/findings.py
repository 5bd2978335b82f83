"""What a check found, and whether an earlier version had it too."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Finding(NamedTuple):
    """One fault: `message` says what is wrong and `fix` what to do, each as whole sentences."""

    rule: str
    severity: Severity
    path: str
    line: int | None
    claim: str | None
    message: str
    fix: str = ""
    #: Stands in for the message in `identity`, where that holds a count or a line number.
    about: str | None = None
    #: False if the version that we compared with had the same finding.
    new: bool = True

    @property
    def identity(self) -> tuple[str, str, str | None, str]:
        """What stays the same while lines shift and files move."""
        if self.about is None:
            about = self.message
        else:
            about = self.about
        return self.rule, self.severity, self.claim, about


def mark_known(findings: Iterable[Finding], earlier: Iterable[Finding]) -> list[Finding]:
    """The findings, with `new` cleared on as many of each identity as `earlier` has."""
    known = Counter(finding.identity for finding in earlier)
    marked = []
    for finding in findings:
        known[finding.identity] -= 1
        if known[finding.identity] >= 0:
            finding = finding._replace(new=False)
        marked.append(finding)
    return marked


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
