"""The spirals that the hook has warned of. The journal keeps them when a squash does not."""

from __future__ import annotations

from vibe_hooks.clock import DAY
from vibe_hooks.history.mutes import REWOUND
from vibe_hooks.signals.paths import BEHAVIOUR, RUN_ELSEWHERE, default_role
from vibe_hooks.signals.signs import RULES, STRONG
from vibe_hooks.signals.spirals import Attempt, Sign, Spiral
from vibe_hooks.store.kinds import AMEND, SPIRAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from vibe_hooks.history.mutes import Mutes
    from vibe_hooks.store.journal import Journal, Record

_RECALL = 90 * DAY


def _spirals(records: Iterable[Record]) -> list[Spiral]:
    """Each attempt renews its spiral's record, and the last one stands."""
    latest = {}
    for record in records:
        try:
            if record["kind"] == SPIRAL:
                latest[record["episode"]] = _stored(record)
            elif spiral := _stored_by_0_1(record):
                latest[spiral.attempts[0].commit] = spiral
        except (KeyError, TypeError, ValueError, IndexError):
            continue  # a damaged record loses nothing else
    return list(latest.values())


def _stored(record: Record) -> Spiral:
    spiral = Spiral.from_fields(record)
    if "sure" in record:
        return spiral
    # Release 0.2 had one degree, but it stored the signs.
    rules = [RULES[sign.name] for sign in spiral.evidence if sign.name in RULES]
    is_strong = any(rule.strength == STRONG for rule in rules)
    return spiral.replace(sure=is_strong or spiral.kind in RUN_ELSEWHERE)


def _stored_by_0_1(record: Record) -> Spiral | None:
    """Release 0.1 stored a spiral with each amend. It knew only that lines were rewritten."""
    rewrite = record["rewrite"]
    if not rewrite or not rewrite["chain"]["warned"]:
        return None
    chain, path = rewrite["chain"], str(rewrite["path"])
    attempts = [
        Attempt(int(each["time"]), [path], str(each["subject"]), each["commit"], each["parent"])
        for each in chain["attempts"]
    ]
    kind = default_role(path) or BEHAVIOUR
    evidence = [Sign("rewritten", RULES["rewritten"].words)]
    warned_at = attempts[:3][-1].time
    spiral = Spiral(kind, str(chain["author"]), attempts, evidence, [path], warned_at)
    lines = [(int(first), int(last)) for first, last in rewrite["lines"]]
    return spiral.replace(count=int(chain["count"]), lines=lines, sure=False)


def earlier_spirals(journal: Journal, spiral: Spiral) -> list[Spiral]:
    """The author's recent sure spirals in its file that ended before it began."""
    began = spiral.attempts[0].time
    return [
        each
        for each in _spirals(journal.recent(SPIRAL))
        if each.sure
        and each.author == spiral.author
        and each.path == spiral.path
        and 0 < began - each.last_attempt.time < _RECALL
    ]


def with_warned(
    found: Sequence[Spiral], journal: Journal, now: float, *, in_hook: bool
) -> list[Spiral]:
    """Add the spirals whose attempts history no longer shows, or shows fewer of."""
    spirals = list(found)
    numbers = {
        (spiral.author, attempt.time): number
        for number, spiral in enumerate(spirals)
        for attempt in spiral.attempts[1:]
    }
    if in_hook:
        records = journal.recent(SPIRAL, AMEND)
    else:
        records = journal.read(SPIRAL, AMEND)
    for warned in _spirals(records):
        if warned.last_attempt.time > now:
            continue
        marks = [(warned.author, attempt.time) for attempt in warned.attempts[1:]]
        number = next((numbers[mark] for mark in marks if mark in numbers), None)
        if number is None:
            numbers.update(dict.fromkeys(marks, len(spirals)))
            spirals.append(warned)
        elif warned.count > spirals[number].count:
            spirals[number] = warned.replace(sure=warned.sure or spirals[number].sure)
    return spirals


def with_verdicts(spirals: Iterable[Spiral], mutes: Mutes) -> list[Spiral]:
    """As the user, `compare` and `rewind` have left them. One that was no spiral is not sure."""
    settled = []
    for spiral in spirals:
        sure = (spiral.sure or mutes.is_confirmed(spiral)) and not mutes.is_wrong(spiral)
        outcome = mutes.closed_as(spiral) or spiral.outcome
        is_open = spiral.is_open and not outcome and not mutes.is_wrong(spiral)
        went_back = spiral.went_back or outcome == REWOUND
        settled.append(
            spiral.replace(sure=sure, outcome=outcome, is_open=is_open, went_back=went_back)
        )
    return settled
