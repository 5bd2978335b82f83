"""Works out what concluding the current question would write, and all that stands in its way."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research import layout
from vibe_hooks.research.claims.quoted import unfounded_figures
from vibe_hooks.research.closing import artefacts, notes
from vibe_hooks.research.closing.artefacts import FinalReview
from vibe_hooks.research.closing.changes import Changes, with_front_matter, with_section
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.findings import Finding, errors
from vibe_hooks.research.gates.conclusion import claims_of_question, standing_answer
from vibe_hooks.research.gates.context import GateContext, GateOptions
from vibe_hooks.research.gates.judge import judge_gates, read_options
from vibe_hooks.research.gates.results import GateResult, fault
from vibe_hooks.research.gates.runs import Run, every_run
from vibe_hooks.research.gates.table import GATES
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.research.review.records import report_name
from vibe_hooks.research.review.steps import new_id
from vibe_hooks.research.rules.finding import finding
from vibe_hooks.research.rules.writeup import WRITE_UPS
from vibe_hooks.settings import Settings

_FILLED_HERE = ("L2", "D2", "S5")
_PAPER, _RUNS = "09-writeup/paper.md", "09-writeup/runs.md"
_DEAD_ENDS, _LIBRARY = "KNOWLEDGE/dead-ends.md", "KNOWLEDGE/library.json"


class Closing(NamedTuple):
    """What only people can say of a conclusion."""

    answer: str
    reviewer: str
    reason: str
    #: By gate, why its step was not taken.
    left_out: Mapping[str, str]
    #: By review, the file that answers its demands.
    provided: Mapping[str, str]


class Conclusion(NamedTuple):
    """A conclusion that is not yet written. `missing` names the judgments that it lacks."""

    question: str
    claims: list[Claim]
    changes: Changes
    missing: list[str]
    findings: list[Finding]
    waiting: list[GateResult]

    @property
    def is_ready(self) -> bool:
        return not self.missing and not self.findings


def draft(project: Project, tree: WorkTree, said: Closing) -> Changes:
    """The write-up alone."""
    context, changes = _context(project, GateOptions()), Changes(project, tree)
    claims, left_out = claims_of_question(context), {**context.left_out, **said.left_out}
    runs = _runs(context)
    ours = [project.find(context.home + name) for name in (_PAPER, _RUNS)]
    others = [name for name in project.glob(*WRITE_UPS) if name.startswith(context.home)]
    if ours[0] or set(others) <= set(ours):
        answer = said.answer or standing_answer(context) or ""
        changes.draft(context.home + _PAPER, notes.paper(context, claims, runs, answer, left_out))
    if runs:
        changes.draft(context.home + _RUNS, notes.comparison(runs))
    return changes


def update_drafts(project: Project) -> list[str]:
    """Bring the figures of the drafts up to date, unless somebody has edited them."""
    tree = project.snapshot
    if not isinstance(tree, WorkTree):
        return []
    project = Project(tree, project.folder)  # its files have changed since it was read
    home = Notebook(project).home
    if not (project.find(home + _PAPER) and project.find(home + "RQ.md")):
        return []
    drafted = re.search(r"^## Answer\n\n(.+)", project.read_text(home + _PAPER) or "", re.M)
    answer = ""
    if drafted and drafted[1] != notes.NO_ANSWER:
        answer = drafted[1]
    return draft(project, tree, Closing(answer, "", "", {}, {})).save()


def _runs(context: GateContext) -> list[Run]:
    """The current question's. Nothing is copied into a draft from a run that git ignores."""
    runs = [run for run in every_run(context) if context.is_current(question_number(run.folder))]
    paths = [document.path for run in runs for document in run.documents]
    ignored = set(context.notebook.dossier.ignored(paths))
    return [run for run in runs if ignored.isdisjoint(each.path for each in run.documents)]


def _context(project: Project, options: GateOptions) -> GateContext:
    context = GateContext(project, options)
    if not project.find(context.home + "RQ.md"):
        raise VibeError('there is no RQ.md to conclude. Run: vibe-hooks research init "QUESTION"')
    return context


def plan(
    project: Project, tree: WorkTree, said: Closing, settings: Settings, taken: Sequence[str]
) -> Conclusion:
    """`taken` are review ids that are in use. A conclusion that still holds keeps its review."""
    context = _context(project, read_options(settings, tree.repo))
    changes, claims = draft(project, tree, said), claims_of_question(context)
    answer, missing = said.answer, []
    findings = _unsettled(context, claims) + _answer_faults(context, claims, answer)
    standing = standing_answer(context)
    if standing and answer in ("", standing) and not said.reviewer:
        answer = standing
    else:
        answer = answer or standing or ""
        given = {"answer": answer, "accepted-by": said.reviewer, "reason": said.reason}
        missing = [name for name, value in given.items() if not value]
        findings += _unanswered(context, claims, said.provided)
        if not missing and not findings:
            time = clock.now()
            name = new_id(taken, context.notebook, time)
            review = FinalReview(name, answer, said.reviewer, said.reason, clock.iso(time))
            _file(context, changes, claims, review, said.provided)
    _remember(context, changes, claims, answer)
    _close(context, changes, {**context.left_out, **said.left_out})

    skipped = list(context.options.skip_gates)
    if missing or findings:
        skipped += _FILLED_HERE
    after = GateContext(changes.project, context.options)
    results = judge_gates(after, [gate for gate in GATES.values() if gate.id not in skipped])
    findings += [found for result in results for found in result.faults]
    findings = list(dict.fromkeys(findings + errors(after.claim_findings)))
    waiting = [result for result in results if result.status == "needs-review"]
    return Conclusion(context.question_id, claims, changes, missing, findings, waiting)


def _unsettled(context: GateContext, claims: Sequence[Claim]) -> list[Finding]:
    found = []
    for claim in (claim for claim in claims if not claim.is_promoted and not claim.is_killed):
        problem = f"is {claim.standing or 'without a status'}, so it is not settled"
        fix = f"Promote it, or kill it: vibe-hooks claims set {claim.id} KILLED --kill-reason WHY"
        found.append(finding(claim, "status", problem, fix)._replace(rule="gate-S5"))
    return found


def _answer_faults(context: GateContext, claims: Sequence[Claim], answer: str) -> list[Finding]:
    found = []
    texts = " ".join(claim.text or "" for claim in claims)
    for figure in unfounded_figures(context.notebook, claims, answer, texts):
        message = f"The answer gives the figure {figure}, which is in no result of a claim."
        fix = "Correct it, or save it in a result file that a claim cites."
        unfounded = fault(context.place("gates/D2.json"), None, message, fix)
        found.append(unfounded._replace(rule="gate-D2"))
    return found


def _unanswered(
    context: GateContext, claims: Sequence[Claim], provided: Mapping[str, str]
) -> list[Finding]:
    """What L2 asks for, and no file says."""
    notebook, found = context.notebook, []
    for claim in claims:
        if claim.is_promoted and not artefacts.databases_searched(notebook, claim):
            fix = f'Run `claims promote {claim.id} --searched "WHERE: QUERY"`.'
            found.append(finding(claim, None, "has no search for counter-evidence on file", fix))
    for report in dict.fromkeys([*artefacts.demanding_reviews(notebook, claims), *provided]):
        if report not in provided or not context.locate(provided[report], context.home + "RQ.md"):
            message = f"{report} demanded evidence, and no file that exists is said to provide it."
            fix = f'Add --provided "{report}: FILE".'
            found.append(fault(context.place("05-reviewer2"), None, message, fix))
    return [each._replace(rule="gate-L2") for each in found]


def _file(
    context: GateContext,
    changes: Changes,
    claims: Sequence[Claim],
    review: FinalReview,
    provided: Mapping[str, str],
) -> None:
    notebook, project, home = context.notebook, context.project, context.home
    question = context.question_id
    if notebook.tree.path == project.path(layout.TREE):
        holder = layout.TREE
    else:
        holder = layout.STATE
    tree = artefacts.TREE_SNAPSHOT + holder
    if notebook.dossier.ignored([project.path(holder)]):
        changes.put(home + tree, {"note": f"Git ignores {holder}, so it is not copied here."})
    else:
        changes.put(home + tree, project.read_bytes(holder) or b"")
    changes.put(report_name(home, review.id, "final"), review.report)
    filled = {
        "L2": artefacts.follow_up_fields(notebook, claims, review, question, provided),
        "D2": artefacts.conclusion_fields(notebook, claims, review, question, tree),
        "S5": artefacts.exit_fields(claims, review, question, tree),
    }
    for gate, fields in filled.items():
        changes.put(f"{home}gates/{gate}.json", fields)
    entry = (
        f"## {clock.day(clock.now())}: {question} is concluded\n"
        f"- **Result:** {review.answer}\n- **R2:** {review.id}\n\n"
    )
    changes.edit(layout.PROGRESS, lambda text: _on_top(text, entry))


def _on_top(log: str, entry: str) -> str:
    newest = re.search(r"^##", log, re.MULTILINE)
    if newest is None:
        return f"{log.rstrip() or '# Progress'}\n\n{entry.rstrip()}\n"
    return log[: newest.start()] + entry + log[newest.start() :]


def _remember(context: GateContext, changes: Changes, claims: Sequence[Claim], answer: str) -> None:
    """Update the knowledge base."""
    notebook, question = context.notebook, context.question_id
    changes.draft(
        f"KNOWLEDGE/{question}.md", notes.knowledge(context, claims, _runs(context), answer)
    )
    known = context.project.read_text(_DEAD_ENDS) or ""
    killed = [c for c in claims if c.is_killed and f"{question}, {c.id} " not in known]
    if added := "".join(f"- {question}, {notes.dead_end(notebook, c)}\n" for c in killed):
        changes.edit(_DEAD_ENDS, lambda text: f"{text.rstrip() or '# Dead ends'}\n\n{added}")

    library = None
    if context.project.find(_LIBRARY):
        library = context.documents.read(_LIBRARY)
    if library and library.error:
        raise library.error
    shelves = {}
    if library:
        shelves = dict(library.values)
    used = {"papers": notes.papers_of(claims), "datasets": notes.tables_of(notebook, claims)}
    for key, names in used.items():
        listing = json.dumps(shelves.get(key)).lower()
        new = [name for name in dict.fromkeys(names) if json.dumps(name).lower() not in listing]
        if new and isinstance(shelves.setdefault(key, []), list):
            shelves[key] = [*shelves[key], *({"id": name, "used_in": question} for name in new)]
            changes.put(_LIBRARY, shelves)


def _close(context: GateContext, changes: Changes, left_out: Mapping[str, str]) -> None:
    """The stage stays as it is: setting it to 5 would say that the others were passed."""
    if context.notebook.state.phase != "concluded":
        changes.edit(layout.STATE, lambda text: _concluded(text, context.question_id))
    design = {"status": "completed"}
    if left_out != context.left_out:
        design["left_out"] = json.dumps(left_out)
    changes.edit(context.home + "RQ.md", lambda text: with_front_matter(text, design))


def _concluded(state: str, question: str) -> str:
    state = with_front_matter(state, {"phase": "concluded", "last_updated": clock.iso(clock.now())})
    state = with_section(state, "Current Focus", f"{question} is concluded.")
    then = "For another question, run `vibe-hooks research init` and set `rq` and `phase` here."
    return with_section(state, "Next Action", f"Finish the write-up. {then}")
