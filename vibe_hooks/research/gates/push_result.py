"""What the checks made of a push. Standard library only, as most pushes need no check."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.pushes import Update
    from vibe_hooks.research.findings import Finding
    from vibe_hooks.research.gates.results import GateResult

#: Stands for the ledger's rules where a gate's id is expected.
CLAIMS = "claims"


class CommitCheck:
    """What stops one pushed commit, and what is wrong with it and does not."""

    def __init__(self, update: Update) -> None:
        self.update = update
        #: The faults that stop it, by gate.
        self.stops: dict[str, list[Finding]] = {}
        #: The kind, reason and fix of each limit on spirals or the score that it breaks.
        self.breaches: list[tuple[str, str, str]] = []
        #: The faults that the remote has too.
        self.known: list[Finding] = []
        #: Every gate that was judged; those that need a review; those with known faults only.
        self.gates: list[GateResult] = []
        self.waiting: list[GateResult] = []
        self.inherited: list[GateResult] = []
        #: The rules and gates that the settings skip, and that the remote's settings do not.
        self.turned_off: list[str] = []
        #: Whether its research files differ from the remote's.
        self.changes_research = False
        #: A commit of the remote's against which it was compared.
        self.base: str | None = None
        #: The remote may have some of this history, and nothing here tells.
        self.is_blind = False

    @property
    def findings(self) -> list[Finding]:
        """The faults that stop it."""
        return [finding for findings in self.stops.values() for finding in findings]

    @property
    def reasons(self) -> dict[str, str]:
        """One sentence for each gate or limit that stops it. Empty if it may go."""
        faults = {gate: findings[0].message for gate, findings in self.stops.items()}
        return faults | {kind: reason for kind, reason, _fix in self.breaches}


class PushResult:
    """What becomes of a whole push."""

    def __init__(self, bypass: str) -> None:
        #: The user's reason for pushing anyway; empty if there is none.
        self.bypass = bypass
        self.stopped = False
        self.checks: list[CommitCheck] = []
        #: Why the check could not run. Only a bypass gets past that.
        self.failure: str | None = None
        self.is_recorded = False
        #: The gates that need a review of which no earlier push has spoken.
        self.newly_waiting: set[str] = set()
        #: What else went wrong: a setting, or the journal.
        self.problems: list[str] = []
