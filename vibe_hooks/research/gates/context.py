"""All that the gates look at in one version of a project, and how far the work has come."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from vibe_hooks.inputs.record import Record, word
from vibe_hooks.inputs.structured import front_matter
from vibe_hooks.research.files import keys
from vibe_hooks.research.files.documents import Document, evidence_files
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.results import fault, fault_in, outcome_of, unreadable
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.check import check_notebook

_FINISHED = ("complete", "completed", "concluded", "done", "closed")
_BRAINSTORM = re.compile(r"brainstorm|^(?:phase\W?)?0|^init")
_MOST_VIOLATIONS = 50

_Read = TypeVar("_Read")


class GateOptions(NamedTuple):
    """What the settings and this clone add to a project's files. See `judge.read_options`."""

    skip_rules: Sequence[str] = ()
    skip_gates: Sequence[str] = ()
    #: The sentences that were invented for review packets, which no claim may hold.
    seeded: Sequence[str] = ()


class GateContext:
    """What the gates ask of a notebook."""

    def __init__(self, project: Project, options: GateOptions | None = None) -> None:
        self.project = project
        self.options = options or GateOptions()
        self.notebook = Notebook(project)
        self.documents = self.notebook.documents
        self._read: dict[object, Any] = {}

    def once(self, read: Callable[["GateContext"], _Read]) -> _Read:
        """`read(self)`, kept for the next gate that needs it."""
        if read not in self._read:
            self._read[read] = read(self)
        return cast(_Read, self._read[read])

    @cached_property
    def claim_findings(self) -> list[Finding]:
        return check_notebook(self.notebook, skip=self.options.skip_rules)

    @property
    def claims(self) -> list[Claim]:
        return self.notebook.ledger.claims

    def claim(self, spelled: str) -> Claim | None:
        return self.notebook.claim(spelled)

    def texts(self, *patterns: str) -> dict[str, str]:
        """The text of each matching file, by name."""
        names = evidence_files(self.project, *patterns)
        self.project.prefetch(names)
        return {name: self.project.read_text(name) or "" for name in names}

    def locate(self, reference: str, near: str) -> str | None:
        """The path of a file that `near` refers to, from any of the folders above it."""
        return keys.locate(self.project, reference, near)

    @property
    def question_id(self) -> str:
        return f"RQ-{self.notebook.question_number or 1:03}"

    def is_current(self, question: int | None) -> bool:
        return question is None or self.notebook.question_number in (None, question)

    @property
    def home(self) -> str:
        return self.notebook.home

    def place(self, name: str) -> str:
        """The path at which a missing file belongs."""
        return self.project.path(self.home + name)

    @cached_property
    def design(self) -> Record:
        """The front matter of the current question's RQ.md."""
        for name, text in self.texts("rq.md", "rq*/rq.md").items():
            if self.is_current(question_number(name)):
                path = self.project.path(name)
                return Record(front_matter(text, path)[0], path)
        return Record({}, "")

    @property
    def left_out(self) -> dict[str, str]:
        """By gate, why RQ.md says that its step was not taken."""
        reasons = self.design.part("left_out").values
        return {str(gate).upper(): str(why) for gate, why in reasons.items() if why}

    @property
    def stage(self) -> int:
        return self.notebook.stage or 0

    @property
    def is_concluded(self) -> bool:
        words = (word(self.design.text("status")), word(self.notebook.state.phase or ""))
        return any(said in _FINISHED for said in words)

    @property
    def is_past_stage_one(self) -> bool:
        return self.stage > 1 or self.is_concluded

    @property
    def is_past_brainstorm(self) -> bool:
        phase, cycle = self.notebook.state.phase, self.notebook.cycle or 0
        # A new STATE.md starts at cycle 1, so without a phase only a later cycle tells.
        if phase:
            begun = cycle > 0 and not _BRAINSTORM.search(phase)
        else:
            begun = cycle > 1
        return self.is_past_stage_one or begun

    def naming(self, gate: str) -> list[Document]:
        """The documents whose `gate` key names this one."""
        keyed = self.once(_with_gate_key)
        return [document for document in keyed if document.record.text("gate").upper() == gate]

    def artefacts(self, gate: str, schema: str, *fields: str) -> list[Document]:
        """Found by name or by its `fields`. A script's saved report on an artefact is not one."""
        return [
            document
            for document in self.documents.of_gate(gate, schema, *fields)
            if not document.record.has("schema_file", "artifact_file", "error_count")
        ]

    def misfits(self, document: Document, schema: str) -> list[Finding]:
        """Why an artefact cannot be read, or does not fit its schema."""
        if document.error:
            return [unreadable(document.error)]
        source = self.notebook.schemas.own_path(schema) or f"the {schema} schema"
        return [
            fault(
                document.path,
                document.line(*violation.path),
                f"{violation}.",
                f"Do what the field stands for, and record it as {source} asks.",
                about=f"{violation.field} {violation.keyword}",
            )
            for violation in self.notebook.schemas.validate(schema, document.values)[
                :_MOST_VIOLATIONS
            ]
        ]

    def lack(self, documents: Sequence[Document], gate: str, why: str) -> Iterator[Finding]:
        """A fault, unless one of the artefacts is the current question's."""
        if not any(self.is_current(document.question) for document in documents):
            fix = "Write it. To have its fields listed, save {} there and run `gates`."
            if gate in ("L2", "D2", "S5"):
                fix = "Run `research conclude`."
            message = f"{why}, and there is no {gate} artefact."
            yield fault(self.place(f"gates/{gate}.json"), None, message, fix, about="missing")

    def refusal(self, document: Document, key: str) -> Iterator[Finding]:
        """A fault if the review under `key` did not accept, whatever the schema admits."""
        review = document.values.get(key)
        if isinstance(review, dict):
            review = review.get("verdict")
        said = str(review)
        if outcome_of(said) is False:
            fix = "Answer the review's demands, and have it reviewed again."
            yield fault_in(document, key, f"Its review says {said}.", fix)


def _with_gate_key(context: GateContext) -> list[Document]:
    return context.documents.with_keys("gate")
