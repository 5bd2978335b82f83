"""A check's results on the attempts, in words."""

from typing import Any

from vibe_hooks.history.attempt_edits import numbered
from vibe_hooks.history.results import CheckResults
from vibe_hooks.signals.results import CheckResult, shows_a_spiral
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.text import and_more, counted, listed, printable, shortened

_MOST_NAMES = 3
_MOST_LINES = 6
_WIDTH = 72


def result_text(result: CheckResult, most_names: int = _MOST_NAMES) -> str:
    """`passes`, or `2 failures: test_a, test_b`."""
    if result.passed:
        return "passes"
    if result.passed is None:
        return f"not run: {printable(result.remark)}"
    text = "fails"
    if result.failures:
        text = counted(result.failures, "failure")
    if result.failing and most_names:
        return f"{text}: {printable(listed(result.failing, most_names))}"
    if result.remark and most_names:
        return f"{text}: {printable(result.remark)}"
    return text


def result_lines(result: CheckResult) -> list[str]:
    """The same, with a line for each name if one line would be too long."""
    text = result_text(result, _MOST_LINES)
    if len(text) <= _WIDTH or len(result.failing) < 2:
        return [text]
    lines = [f"{result_text(result, 0)}:"]
    lines += [f"  {printable(name)}" for name in result.failing[:_MOST_LINES]]
    if rest := max(result.failures or 0, len(result.failing)) - len(lines) + 1:
        lines.append(f"  {and_more(rest)}")
    return lines


def state_name(spiral: Spiral, number: int) -> str:
    attempts = dict(numbered(spiral))
    if number == 0 and spiral.source == AGENT:
        return "when the check first failed"
    if number == 0:
        return "before the first attempt"
    if number not in attempts:
        return "your files as they are now"
    attempt = attempts[number]
    if attempt.commit:
        return f"{attempt.commit[:7]}  {shortened(printable(attempt.subject), 50)}"
    return f"changed {printable(listed(list(attempt.paths), 2)) or 'no file'}"


def comparison_fields(comparison: CheckResults) -> dict[str, Any]:
    attempts = []
    for result in comparison.results:
        fields = {"number": result.number, "passed": result.passed, "failures": result.failures}
        attempts.append({**fields, "failing": result.failing, "remark": result.remark or None})
    return {"check": comparison.check, "attempts": attempts, "best": comparison.best}


def comparison_text(spiral: Spiral, comparison: CheckResults, command: str, *, solved: bool) -> str:
    lines = [f"`{printable(comparison.check)}` on each state, with your latest tests:"]
    for result in comparison.results:
        lines.append(f"{result.number:3}. {state_name(spiral, result.number)}")
        lines += [f"       {line}" for line in result_lines(result)]
    lines += ["", *_conclusion(spiral, comparison, command, solved=solved)]
    return "\n".join(lines)


def _conclusion(
    spiral: Spiral, comparison: CheckResults, command: str, *, solved: bool
) -> list[str]:
    results, best = comparison.results, comparison.best
    if solved and not spiral.sure and shows_a_spiral(results) is False:
        return ["Each commit helped, and the check passes now. That was no spiral."]
    if solved:
        return ["The check passes on your files as they are now, so the spiral is over."]
    if not any(result.passed is False for result in results):
        return ["The check passes everywhere, so it does not show the problem. Try another one."]
    note = f"Start afresh, knowing what failed: {command} status --note"
    first, last = results[0], results[-1]
    if best == 0 and first.passed:
        verdict = "The check passed before the attempts, so they broke it."
    elif best == 0 and first.failures is None:
        verdict = "No attempt passes, and the check does not count its failures."
    elif best == 0:
        verdict = "No attempt did better than the code before them."
    elif best == last.number:
        return ["The latest state is the best so far, and it still fails.", note]
    else:
        verdict = f"Attempt {best} did best."
    return [verdict, f"Go back to {best}: {command} rewind --to best", note]
