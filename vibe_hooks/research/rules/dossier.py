"""What the project's other files hold on a claim: reviews, a harness note, a promotion case."""

from contextlib import suppress
from functools import cached_property

from vibe_hooks.errors import InputError
from vibe_hooks.research.data import harness
from vibe_hooks.research.files.documents import Document, Documents, evidence_files
from vibe_hooks.research.ledger import values
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.reports import ClaimReview, read_report
from vibe_hooks.research.schemas.validation import Schemas

_REPORTS = [f"*{top}/*.{end}" for top in ("reviewer2", "reviews") for end in ("md", "y*ml", "json")]


class Dossier:
    """A file that cannot be read supports nothing here; its gate says what is wrong with it."""

    def __init__(self, project: Project, schemas: Schemas) -> None:
        self._project = project
        self._schemas = schemas

    def _texts(self, *patterns: str) -> dict[str, str]:
        names = evidence_files(self._project, *patterns)
        self._project.prefetch(names)
        texts = {}
        for name in names:
            with suppress(InputError):
                texts[name] = self._project.read_text(name) or ""
        return texts

    @cached_property
    def _promotion_cases(self) -> dict[str | None, Document]:
        documents = Documents(self._project)
        found = documents.of_gate("D1", "claim-promotion", "claim_id", "confounder_harness")
        cases = {}
        for document in sorted(found, key=lambda document: document.order):
            with suppress(InputError):
                if not self._schemas.validate("claim-promotion", document.values):
                    cases[values.claim_id(str(document.values.get("claim_id")))] = document
        return cases

    @cached_property
    def _harness_notes(self) -> dict[str, tuple[str, str]]:
        return {
            claim: (text, name)
            for name, text in self._texts("*confounder-harness*").items()
            for claim in values.claim_ids(name.rpartition("/")[2].rpartition(".")[0])
        }

    @cached_property
    def _reports(self) -> dict[str, list[ClaimReview]]:
        texts = self._texts(*_REPORTS)
        reports: dict[str, list[ClaimReview]] = {}
        # Their names open with the date and end with a number; the kind of review is between.
        for name in sorted(texts, key=_date_and_number):
            for judged in read_report(texts[name], name):
                reports.setdefault(judged.claim, []).append(judged)
        return reports

    def has_promotion_case(self, claim: str) -> bool:
        """A valid D1 artefact, whose schema asks for sources and a counter-evidence search."""
        return claim in self._promotion_cases

    def noted_harness(self, claim: str) -> str | None:
        """The verdict that the three estimates in the claim's harness note give."""
        note = self._harness_notes.get(claim)
        return _verdict(*note) if note else None

    def argued_harness(self, claim: str) -> str | None:
        """The verdict of the claim's D1 artefact."""
        case = self._promotion_cases.get(claim)
        stated = case.values.get("confounder_harness") if case else None
        if not case or not isinstance(stated, dict):
            return None
        return _verdict(case.text, case.name) or str(stated.get("verdict"))

    def reviews(self, claim: str) -> list[ClaimReview]:
        """Oldest first."""
        return self._reports.get(claim, [])


def _verdict(text: str, name: str) -> str | None:
    try:
        return harness.judge(harness.read_effects(text, name)).verdict
    except (InputError, ValueError):
        return None


def _date_and_number(name: str) -> tuple[str, str]:
    file = name.rpartition("/")[2]
    return "".join(filter(str.isdigit, file)), file
