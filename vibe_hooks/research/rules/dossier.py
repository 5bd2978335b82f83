"""What the project's other files hold on a claim: reviews, a harness note, a promotion case."""

from functools import cached_property

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.structured import parse_structured
from vibe_hooks.research import harness
from vibe_hooks.research.ledger import values
from vibe_hooks.research.ledger.support import Review
from vibe_hooks.research.project import Project
from vibe_hooks.research.schemas.validation import Schemas

_DATA = (".json", ".yaml", ".yml")


class Dossier:
    """A file that cannot be read supports nothing here; its gate says what is wrong with it."""

    def __init__(self, project: Project | None, schemas: Schemas) -> None:
        self._project = project
        self._schemas = schemas

    def _texts(self, *patterns: str) -> dict[str, str]:
        if self._project is None:
            return {}
        names = [n for n in self._project.glob(*patterns) if "schema" not in n.lower()]
        self._project.prefetch(names)
        texts = {}
        for name in names:
            try:
                texts[name] = self._project.read_text(name) or ""
            except InputError:
                continue
        return texts

    @cached_property
    def _promotion_cases(self) -> dict[str | None, str]:
        """The text of each valid D1 artefact, by claim."""
        stems = ("*promotion*", "d1*", "*/d1*")
        cases = {}
        for name, text in self._texts(*(stem + end for stem in stems for end in _DATA)).items():
            try:
                data = parse_structured(text, name)
                if isinstance(data, dict) and not self._schemas.validate("claim-promotion", data):
                    cases[values.claim_id(str(data.get("claim_id")))] = text
            except InputError:
                continue
        return cases

    @cached_property
    def _harness_notes(self) -> dict[str, tuple[str, str]]:
        return {
            claim: (text, name)
            for name, text in self._texts("*harness*").items()
            for claim in values.claim_ids(name.rpartition("/")[2].rpartition(".")[0])
        }

    def has_promotion_case(self, claim: str) -> bool:
        """Its schema asks for sources and for a search for counter-evidence."""
        return claim in self._promotion_cases

    def harness(self, claim: str) -> str | None:
        """The verdict that the three estimates on file give."""
        note = self._harness_notes.get(claim)
        if note is None and claim in self._promotion_cases:
            note = self._promotion_cases[claim], "promotion.yaml"
        try:
            return harness.judge(harness.read_effects(*note)).verdict if note else None
        except (InputError, ValueError):
            return None

    def review(self, claim: str) -> Review | None:
        return None
