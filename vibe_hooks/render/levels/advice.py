"""The advice, for a terminal: the chance of a fix, the facts, and then the level."""

import textwrap
from collections.abc import Iterator, Mapping

from vibe_hooks.levels.advice import Recommendation
from vibe_hooks.levels.experiment import FORMULA
from vibe_hooks.levels.fix_chance import DIFF, TASK
from vibe_hooks.levels.fix_reasons import FixRecord
from vibe_hooks.levels.formula import LEVELS, ceiling, is_risky
from vibe_hooks.levels.inference import GIVEN, SPIRAL_DAYS, FileFacts, Reasoned
from vibe_hooks.render.levels.wording import LabelledText, labelled, paragraph, words
from vibe_hooks.render.tables import table_text
from vibe_hooks.sessions.assessment import Assessment
from vibe_hooks.sessions.task_files import TaskFiles
from vibe_hooks.text import counted, listed, printable

_BAR = 30
_FEWEST_ASSISTED = 5
_NOTICEABLE = 0.05  # of a level


def recommendation_text(
    files: TaskFiles,
    found: Assessment,
    reasoned: Mapping[str, Reasoned],
    advice: Recommendation,
    *,
    details: bool,
) -> str:
    rows = [*_record_rows(found), *(("Why", reason) for reason in found.reasons)]
    if is_risky(advice.answers):
        rows.insert(0, ("Danger", "A mistake would be costly, however likely or unlikely it is."))
    rows += _file_rows(found.facts)
    level = [f"Level {advice.level}: {LEVELS[advice.level].verify}"]
    if details:
        level += _answer_lines(reasoned)
    else:
        level += reason_lines(reasoned)
    level += _learning_lines(advice, details=details)
    sections = [[paragraph(printable(_chance(files, found))), labelled(rows)], level]
    if details:
        sections += [_histogram(advice), _effects(advice)]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in sections if lines)


def _chance(files: TaskFiles, found: Assessment) -> str:
    forecast, names = found.forecast, listed(list(found.facts.files), 3)
    if not forecast.chance:
        return f"No chance of a fix is given for {names}: it is measured for code only."
    chance = f"{forecast.chance:.0%} chance of needing a fix within two weeks"
    if forecast.basis == TASK:
        return f"{chance}. That is a rough guess: name the files with --path for a better one."
    if forecast.basis == DIFF or files.is_uncommitted_work:
        return f"{chance}, for your uncommitted work on {names}."
    if len(files.paths) > len(files.edits):
        return f"{chance}, for work on the busiest of those {len(files.paths):,} files: {names}."
    return f"{chance}, for work on {names}."


def _record_rows(found: Assessment) -> Iterator[LabelledText]:
    if not found.forecast.chance:
        return
    if not found.here.commits:
        yield "So far", "There is no history yet, so the chance is that of public projects."
        return
    if not found.shows_fixes:
        yield "So far", 'No subject here says "fix", so fixes go unseen and the chance is too low.'
        return
    yield "So far", _record(found.here, "in this repository")
    record = found.of_files
    if record.commits:
        text = _record(record, "to this file" if len(found.facts.files) == 1 else "to these files")
        if _FEWEST_ASSISTED <= record.assisted < record.commits:
            text += f" Of an assistant's {record.assisted:,}, {record.assisted_fixed:,} did."
        yield "So far", text


def _record(record: FixRecord, where: str) -> str:
    if record.commits == 1 and record.fixed:
        return f"The only change {where} needed one."
    if record.commits == 1:
        return f"The only change {where} has not needed one."
    text = f"{record.fixed:,} of the last {record.commits:,} changes {where} needed one"
    if record.young * 2 > record.commits:
        return f"{text}, but most are less than two weeks old."
    return f"{text} ({record.fixed / record.commits:.0%})."


def _file_rows(facts: FileFacts) -> Iterator[LabelledText]:
    if facts.spirals:
        paths = listed(list(dict.fromkeys(spiral.path for spiral in facts.spirals)), 3)
        yield "Spirals", f"{len(facts.spirals):,} in the last {SPIRAL_DAYS} days, in {paths}"
    if facts.tests:
        yield "Run", listed(list(facts.tests), 4)
    if facts.untested:
        yield "No test", f"was found for {listed(list(facts.untested), 3)}"
    if facts.importers:
        yield "Used by", listed(list(facts.importers), 3)


def reason_lines(reasoned: Mapping[str, Reasoned]) -> list[str]:
    """Each reason once, with the answers that it decided."""
    answers: dict[str, list[str]] = {}
    for name, answer in reasoned.items():
        if answer.reason and answer.reason != GIVEN:
            answers.setdefault(answer.reason, []).append(f"{words(name)} {answer.value}")
    lines = [_hanging("  - ", f"{reason} ({', '.join(each)})") for reason, each in answers.items()]
    lowered = [name for name, each in reasoned.items() if each.value < 0 and each.reason != GIVEN]
    if lowered:
        lowest = min(lowered, key=lambda name: reasoned[name].value).replace("_", "-")
        lines.append(f"  To overrule an answer, add for example --{lowest} 0.")
    return lines


def _answer_lines(reasoned: Mapping[str, Reasoned]) -> list[str]:
    return [
        _hanging(f"  {words(name):19}{answer.value:2}  ", answer.reason)
        for name, answer in reasoned.items()
    ]


def _hanging(head: str, text: str) -> str:
    if not text:
        return head.rstrip()
    return textwrap.fill(
        printable(text),
        80,
        initial_indent=head,
        subsequent_indent=" " * len(head),
        break_on_hyphens=False,
    )


def _learning_lines(advice: Recommendation, *, details: bool) -> list[str]:
    texts = []
    if details or advice.arm or (advice.sessions_used and advice.level != advice.formula_level):
        texts.append(_basis(advice))
    if details or advice.level < advice.formula_level:
        texts.append(_cap(advice))
    return [_hanging("  ", text) for text in texts if text]


def _basis(advice: Recommendation) -> str:
    if advice.arm == FORMULA:
        return "A/B test: this session is in the formula's arm, so nothing learned is used."
    if not advice.sessions_used:
        return (
            f"The formula, 3 plus the answers, says level {advice.formula_level}. It has not "
            "learned from any session yet: work counts a day after its last commit."
        )
    text = f"Learned from {counted(advice.sessions_used, 'session')}"
    if advice.sessions_elsewhere:
        text += f", {advice.sessions_elsewhere:,} of them in your other repositories"
    if advice.team_sessions:
        text += f", {advice.team_sessions:,} of them a team's"
    text += f". The answers alone say level {advice.formula_level}."
    if advice.arm:
        text += " A/B test: this session is in the learned arm."
    return text


def _cap(advice: Recommendation) -> str:
    if advice.ceiling < ceiling(advice.answers):
        return f"Capped at {advice.ceiling}: a safer task gets no more."
    if advice.uncapped.level <= advice.ceiling:
        return ""
    reason = "learning adds one level to the formula at most"
    if is_risky(advice.answers):
        reason = "however well things go, an irreversible or far-reaching task is not safe"
    return f"Capped at {advice.ceiling}, down from {advice.uncapped.level}: {reason}."


def _histogram(advice: Recommendation) -> list[str]:
    level, (low, high) = LEVELS[advice.level], advice.interval
    if low == high:
        span = f"level {low}"
    else:
        span = f"levels {low} to {high}"
    lines = ["How likely each level is to prove right"]
    for number, share in enumerate(advice.probabilities):
        mark = ">" if number == advice.level else " "
        lines.append(f"{mark} {number} {_percent(share):>5} {'#' * round(share * _BAR)}".rstrip())
    return [
        *lines,
        f"Confidence {_percent(advice.confidence)}; the 95% interval is {span}.",
        f"Level {advice.level} is {level.trust:.0%} trust in the assistant. "
        f"Expect smoothness of {level.low:.2f} to {level.high:.2f}.",
    ]


def _percent(share: float) -> str:
    """Rounded down, so that a level never seems to fill the interval when it does not."""
    return f"{int(share * 100 + 1e-6)}%"


def _effects(advice: Recommendation) -> list[str]:
    if not advice.sessions_used:
        return []
    base, *features = advice.effects
    moved = [each for each in features if each.formula or abs(each.learned) >= _NOTICEABLE]
    rows = [("  base", "3", f"{base.learned:.1f}")]
    for each in sorted(moved, key=lambda each: -abs(each.learned)):
        rows.append((f"  {words(each.feature)}", f"{each.formula:+}", f"{each.learned:+z.1f}"))
    by_formula = sum(each.formula for each in advice.effects)
    learned = sum(each.learned for each in advice.effects)
    rows.append(("  sum", f"{by_formula}", f"{learned:z.1f}"))
    return [table_text(("What moved it", "formula", "learned"), rows, right=(1, 2))]
