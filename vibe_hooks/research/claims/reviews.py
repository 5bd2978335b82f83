"""The review reports of a project, by the claims that they cover."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING

from vibe_hooks.research.files.documents import readable_texts
from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.ledger.phrases import ReviewOutcome
from vibe_hooks.research.patterns import pattern
from vibe_hooks.research.project import Project

if TYPE_CHECKING:
    from vibe_hooks.research.claims.reports import ClaimReview, ReviewReport

REVIEWS = [f"*{top}/*.{end}" for top in ("reviewer2", "reviews") for end in ("md", "y*ml", "json")]
_NO_REPORT = pattern(r"/(?:pins|judge.reports)/", re.I)


class ReviewsOnFile:
    """A report that cannot be read supports nothing here; its gate says what is wrong with it."""

    def __init__(self, project: Project, ledger: Ledger) -> None:
        self._project = project
        self._ledger = ledger

    @cached_property
    def reports(self) -> list[ReviewReport]:
        """Oldest first."""
        texts = readable_texts(self._project, *REVIEWS)
        if not texts:
            return []
        from vibe_hooks.research.claims.reports import read_reports

        names = (name for name in texts if not _NO_REPORT.search(name))
        found = [report for name in names for report in read_reports(texts[name], name)]
        return sorted(map(self._renumbered, found), key=lambda report: report.order)

    def _renumbered(self, report: ReviewReport) -> ReviewReport:
        """A report is never rewritten, so it may know a claim by the id that it had on a branch."""
        claims = {}
        for name, review in report.claims.items():
            present = name
            for claim in self._renamed.get(name, []):
                if report.id in claim.formerly[name] or self._is_only_about(review, claim):
                    present = claim.id
            claims[present] = review
        return report._replace(claims=claims)

    def _is_only_about(self, review: ClaimReview, claim: Claim) -> bool:
        """For a review that its branch gained after the merge."""
        namesake = self._ledger.by_id.get(review.claim)
        if namesake and namesake.text == claim.text:
            return False
        return values.wording(review.subject) == values.wording(claim.text or "")

    @cached_property
    def _renamed(self) -> dict[str, list[Claim]]:
        renamed: dict[str, list[Claim]] = {}
        for claim in self._ledger.claims:
            for name in claim.formerly:
                renamed.setdefault(name, []).append(claim)
        return renamed

    @cached_property
    def _by_claim(self) -> dict[str, list[ClaimReview]]:
        reviews: dict[str, list[ClaimReview]] = {}
        for report in self.reports:
            for claim, review in report.claims.items():
                reviews.setdefault(claim, []).append(review)
        return reviews

    @property
    def are_kept(self) -> bool:
        """Whether this project puts its reviews of claims on file."""
        return bool(self._by_claim)

    def of(self, claim: str) -> list[ClaimReview]:
        """Oldest first."""
        return self._by_claim.get(claim, [])

    @cached_property
    def _by_name(self) -> dict[str, ReviewReport]:
        return {name.lower(): report for report in self.reports for name in report.names}

    def named_in(self, text: str) -> list[ReviewReport]:
        """The reports that a text names, by id or by file."""
        words = [values.plain(text), *(word.rstrip(".") for word in re.findall(r"[\w.-]+", text))]
        return [self._by_name[word] for word in map(str.lower, words) if word in self._by_name]

    def last(self, claim: str) -> ClaimReview | None:
        return next(reversed(self.of(claim)), None)

    def outcome(self, claim: Claim) -> ReviewOutcome | None:
        """The ledger's word, unless it has none or cites a report: then the last report's."""
        last = self.last(claim.id)
        if last is None:
            return claim.review
        cited = self.named_in(claim.get("reviewer2") or "")
        if claim.review is None or any(claim.id in report.claims for report in cited):
            return last.outcome
        return claim.review
