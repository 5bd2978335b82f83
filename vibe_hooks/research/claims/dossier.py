"""What the project's other files hold on each claim, read once and only when it is asked for."""

import json
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from vibe_hooks.errors import InputError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research import layout
from vibe_hooks.research.claims import figures as levels
from vibe_hooks.research.claims.figures import LevelEffect
from vibe_hooks.research.claims.pins import (
    CITED,
    Basis,
    Pins,
    blob_id_of,
    digest_of,
    hidden,
    pins_name,
    read_pins,
)
from vibe_hooks.research.claims.reports import ClaimReview
from vibe_hooks.research.claims.reviews import ReviewsOnFile
from vibe_hooks.research.claims.sources import (
    MANIFESTS,
    Sources,
    inputs_of_runs,
    manifest_of,
    paths_named,
    sources_of,
    writers_of_outputs,
)
from vibe_hooks.research.data.stated_effects import read_effects
from vibe_hooks.research.files.documents import Document, Documents, readable_texts
from vibe_hooks.research.files.keys import KeyedValue, locate
from vibe_hooks.research.ledger import phrases, values
from vibe_hooks.research.ledger.model import Claim, Ledger
from vibe_hooks.research.project import Project
from vibe_hooks.research.schemas.validation import Schemas

if TYPE_CHECKING:
    from vibe_hooks.research.data.saved import SavedResult

# These are rewritten as the work goes on, so a claim may point at them but not rest on them.
_WORKING = (layout.LEDGER, layout.STATE, layout.TREE, layout.PROGRESS, layout.SEEDS, layout.SPINE)


class Dossier:
    """The pins, files and figures of a ledger's claims.

    A file that cannot be read supports nothing here; its gate says what is wrong with it.
    """

    def __init__(
        self,
        project: Project,
        ledger: Ledger,
        schemas: Schemas,
        documents: Documents,
        reviews: ReviewsOnFile,
    ) -> None:
        self._project = project
        self._ledger = ledger
        self._schemas = schemas
        self._documents = documents
        self._reviews = reviews
        self.sources = cache(self._sources)
        self.figures = cache(self._figures)
        self.pins = cache(self._pins)

    def _pins(self, claim: str) -> Pins | None:
        """Those of its last review. `InputError` if they are damaged."""
        review = self._reviews.last(claim)
        if review is None:
            return None
        return self.pins_of(review)

    def pins_of(self, review: ClaimReview) -> Pins | None:
        name = pins_name(review.file, review.review, review.claim)
        text = self._project.read_text(name)
        if text is None:
            return None
        return read_pins(text, self._project.path(name))

    def predates_checks(self, claim: Claim) -> bool:
        """Whether its last review was not pinned by a release that asks what else was tried."""
        pins = self.pins(claim.id)
        return pins is None or pins.results is None

    @cached_property
    def _cases(self) -> dict[str | None, Document]:
        found = self._documents.of_gate("D1", "claim-promotion", "claim_id", "confounder_harness")
        ordered = sorted(found, key=lambda document: document.order)
        return {values.claim_id(str(each.values.get("claim_id"))): each for each in ordered}

    def promotion_case(self, claim: str) -> Document | None:
        """Its valid D1 artefact, whose schema asks for sources and a counter-evidence search."""
        case = self._cases.get(claim)
        with suppress(InputError):
            if case and not self._schemas.validate("claim-promotion", case.values):
                return case
        return None

    @cached_property
    def _harness_notes(self) -> dict[str, tuple[str, str]]:
        texts = readable_texts(self._project, "*confounder-harness*")
        return {
            claim: (text, name)
            for name, text in texts.items()
            for claim in values.claim_ids(name.rpartition("/")[2].rpartition(".")[0])
        }

    def noted_figures(self, claim: str) -> list[LevelEffect]:
        note = self._harness_notes.get(claim)
        if note is None:
            return []
        return figures_in(*note)

    def measured_verdict(self, claim: Claim) -> str | None:
        """A result of the harness has been judged by its own design, such as a trial's."""
        if result := levels.harness_result(self.sources(claim).results):
            return str(result[1]["verdict"])
        return levels.verdict_of(self.figures(claim))

    @cached_property
    def saved_results(self) -> "dict[str, SavedResult]":
        """All that the harness has saved in the project, by path."""
        from vibe_hooks.research.data.saved import saved_results

        return saved_results(self._project)

    @cached_property
    def run_inputs(self) -> dict[str, list[str]]:
        """What each run read, by the path of its manifest."""
        return inputs_of_runs(self._project)

    def _figures(self, claim: Claim) -> list[LevelEffect]:
        """From the ledger, else a cited harness result, a harness note or the D1 artefact."""
        stated = levels.stated_figures(claim)
        if result := levels.harness_result(self.sources(claim).results):
            return levels.with_computed(stated, result[1])
        if figures := stated or self.noted_figures(claim.id):
            return figures
        if case := self._cases.get(claim.id):
            return figures_in(case.text, case.name)
        return []

    @cached_property
    def writers(self) -> dict[str, list[str]]:
        """By path, the manifests of the runs that wrote a file.

        It also fetches the results of all promoted claims, so that one git process will do.
        """
        project, promoted = self._project, (c for c in self._ledger.claims if c.is_promoted)
        named = {reference for claim in promoted for reference in paths_named(claim)}
        paths = [*filter(None, (locate(project, name, layout.LEDGER) for name in named))]
        manifests = [*map(project.path, project.glob(MANIFESTS)), *map(manifest_of, paths)]
        project.snapshot.prefetch(manifests + [p for p in paths if p.lower().endswith(".json")])
        return writers_of_outputs(project)

    def _sources(self, claim: Claim) -> Sources:
        return sources_of(self._project, claim, self.writers)

    def basis(self, claim: Claim) -> Basis:
        """As it is in this version."""
        snapshot = self._project.snapshot
        sources, figures = self.sources(claim), self.figures(claim)
        said = {"text": values.wording(claim.text or ""), "type": claim.type or ""}
        said |= {figure.level: repr(figure.effect.value) for figure in figures}
        said |= {str(reference): CITED for reference in claim.references}
        for read in sources.keyed:
            said[_pinned_key(read)] = json.dumps(read.value, sort_keys=True)
        working = set(map(self._project.path, _WORKING))
        paths = [path for path in sources.files + sources.inputs if path not in working]
        return Basis(
            {name: value for name, value in said.items() if value},
            {path: blob_id_of(snapshot, path) or "" for path in paths},
            partial(digest_of, snapshot),
            keyed=frozenset(snapshot.blob_id(read.file) or "" for read in sources.keyed),
            computed=frozenset(figure.level for figure in figures if figure.typed is None),
            citing=" ".join(
                [claim.evidence, *claim.every("doi", "url"), *map(str, claim.references)]
            ),
        )

    def pinned_now(self, claim: Claim) -> dict[str, object]:
        """Its basis, as it is put on file. Of an ignored file, no value but a number is copied."""
        basis, keyed = self.basis(claim), self.sources(claim).keyed
        ignored = frozenset(self.ignored([*basis.files, *(read.file for read in keyed)]))
        said = dict(basis.values)
        for read in keyed:
            if read.file in ignored and not isinstance(read.value, int | float):
                said[_pinned_key(read)] = hidden(said[_pinned_key(read)])
        return basis._replace(values=said, ignored=ignored).pins() | {
            "reviews": [review.review for review in self._reviews.of(claim.id)],
            "results": sorted(map(posixpath.basename, self.saved_results)),
        }

    def ignored(self, paths: Sequence[str]) -> list[str]:
        """Those that git's patterns leave out, as far as this clone can tell."""
        repo = self._project.repo
        if repo is None or repo.bare:
            return []
        return WorkTree.of(repo).ignored(paths)


def _pinned_key(read: KeyedValue) -> str:
    file = "/".join(read.file.split("/")[-2:])  # the folders above may be renamed
    return f"{file}#{read.path}"


def figures_in(text: str, name: str) -> list[LevelEffect]:
    try:
        effects = zip(phrases.LEVELS, read_effects(text, name), strict=True)
        return [LevelEffect(level, effect, repr(effect.value)) for level, effect in effects]
    except InputError:
        return []
