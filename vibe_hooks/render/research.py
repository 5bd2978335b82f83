"""The results of the `research` commands as terminal text."""

from collections.abc import Iterable, Mapping, Sequence

from vibe_hooks import clock
from vibe_hooks.render.findings import filled
from vibe_hooks.research.checks import Check
from vibe_hooks.research.data.sync import Mismatch
from vibe_hooks.research.files.seeds import Seed
from vibe_hooks.research.files.spine import SpineEntry
from vibe_hooks.research.files.spine_log import DETAILS
from vibe_hooks.research.files.tree import STAGES
from vibe_hooks.research.steering.observe import Alert
from vibe_hooks.research.steering.selection import Advice
from vibe_hooks.research.steering.status import Status
from vibe_hooks.text import counted, printable, shortened

_WIDTH = 79
_LABEL = 10
_SHOWN_CANDIDATES = 5
_HEALTH = {"pass": "healthy", "fail": "UNHEALTHY", "not-due": "judged from 5 finished nodes"}


def _row(label: str, text: str, indent: int = _LABEL) -> str:
    """Wrapped beside its label, on lines that the text itself cannot break."""
    head = printable(label).ljust(indent - 1) + " "
    return filled(shortened(text, 600) or "-", head, indent, _WIDTH)


def _rows(label: str, texts: Iterable[str]) -> list[str]:
    return [_row("" if at else label, text) for at, text in enumerate(texts)]


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name.lower()}" for name, count in counts.items())


def check_lines(checks: Sequence[Check]) -> list[str]:
    words = {True: "pass", False: "FAIL", None: "not run"}
    return [
        _row(f"  {'warning' if c.warning else words[c.passed]:<7} {c.name}", c.detail, 29)
        for c in checks
    ]


def stage_line(stage: int | None, advice: Advice) -> str:
    if not stage:
        return "not stated"
    limit = STAGES[stage].limit
    return f"{stage} of 5, {STAGES[stage].name}; {advice.nodes_in_stage} of {limit} nodes used"


def status_text(status: Status) -> str:
    if status.cycle is None:
        cycle = "not stated"
    else:
        cycle = str(status.cycle)
    if status.phase:
        cycle += f", phase {status.phase}"
    tree, checks = "no nodes yet", []
    if status.nodes or status.checks:
        tree = f"{_tally(status.nodes) or 'totals only'}; {_HEALTH[status.health]}"
    if status.health != "not-due":
        checks = check_lines(status.checks)
    seeds = f"{status.seeds_open} open, {len(status.seeds_due)} due for triage"
    lines = [
        _row("Question", ": ".join(filter(None, (status.rq, status.question))) or "not stated"),
        _row("Stage", stage_line(status.stage, status.advice)),
        _row("Cycle", cycle),
        _row("Claims", _claims(status)),
        _row("Tree", tree),
        *checks,
        *_rows("Seeds", [seeds, *map(_seed, status.seeds_due)]),
        *_rows(
            "Stop",
            [f"{s.condition}: {s.reason} {s.advice}" for s in status.stops]
            or ["no condition holds"],
        ),
        *_rows("Blocked", status.advice.blockers),
        *_rows("Next", status.next_actions),
        *_rows("Unread", map(str, status.problems)),
    ]
    return "\n".join(lines)


def _claims(status: Status) -> str:
    if status.findings and not status.claims:
        findings = counted(status.findings, "finding")
        return f"{findings} in FINDINGS.md, but no ledger. To have them checked: `claims add`"
    return _tally(status.claims) or "none"


def _seed(seed: Seed) -> str:
    facts = []
    if seed.score is not None:
        facts = [f"score {seed.score}"]
    if seed.deadline_cycle is not None:
        facts.append(f"due in cycle {seed.deadline_cycle}")
    return f"{seed.id} ({', '.join(facts)}) {shortened(seed.description, 100)}"


def advice_text(advice: Advice) -> str:
    lines = [
        *_rows("First", advice.blockers),
        _row("Next", f"{advice.step.instruction} {advice.step.reason}"),
        _row("Stage", stage_line(advice.stage, advice)),
        *_rows("Prune", (f"{node}: {reason}" for node, reason in advice.prune.items())),
        *_rows("Buggy", [", ".join(advice.debug)] if advice.debug else []),
        *_rows("Note", advice.notes),
    ]
    if advice.candidates:
        lines += ["", "Score  Confidence  Gain  Novelty  Node"]
    for c in advice.candidates[:_SHOWN_CANDIDATES]:
        about = c.node.status
        if c.stale:
            about += ", stale branch"
        figures = f"{c.score:5.2f}  {c.confidence:10.2f}  {c.gain:4.2f}  {c.novelty:7.1f}"
        lines.append(f"{figures}  {printable(c.node.id)} ({about})")
    return "\n".join(lines)


def sync_text(name: str, total: int, wrong: Sequence[Mismatch]) -> str:
    lines = []
    for each in wrong:
        lines.append(printable(f"{name}:{each.line}: {each.problem}"))
        if each.nearest is not None:
            lines.append(_row("", f"nearest: {each.nearest_key} = {each.nearest:.10g}", 2))
        lines.append(_row("", each.fix, 2))
    if not total:
        return f"{printable(name)} has no numbers to check."
    verdict = "PASS"
    if wrong:
        verdict = "FAIL"
    return "\n".join(
        [*lines, f"{verdict}: {total - len(wrong)} of {counted(total, 'number')} found."]
    )


def alerts_text(alerts: Sequence[Alert]) -> str:
    lines = []
    for alert in alerts:
        place = alert.path
        if alert.line:
            place += f":{alert.line}"
        lines += [f"{alert.level} {printable(place)} [{alert.check}]", _row("", alert.detail, 5)]
    return "\n".join(lines) or "OK: the project's files agree."


def spine_text(entries: Sequence[SpineEntry]) -> str:
    lines = []
    for entry in entries:
        when = "?"
        if entry.time is not None:
            when = clock.minute(entry.time)
        lines += [f"{when}  {printable(entry.type)}", _row("", entry.action, 2)]
        details = {key: getattr(entry, key) for key in DETAILS}
        lines += [_row(f"  {key}:", value, 11) for key, value in details.items() if value]
    return "\n".join(lines) or "No entries."
