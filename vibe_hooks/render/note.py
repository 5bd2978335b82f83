"""The note that tells an assistant what has been tried, and how each attempt did."""

from vibe_hooks.git.repository import Repository
from vibe_hooks.history.mutes import Mutes
from vibe_hooks.history.open_spiral import current_spiral
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.installation import own_command
from vibe_hooks.render.results import result_text
from vibe_hooks.report.way_out import TriedAttempt, WayOut, read_way_out
from vibe_hooks.settings import Settings
from vibe_hooks.signals.paths import is_test
from vibe_hooks.signals.spirals import AGENT
from vibe_hooks.store.journal import Journal
from vibe_hooks.text import counted, listed, printable, shortened

_WIDTH = 120
_MOST_STEP_LINES = 12
# How many attempts to show, and how many lines of each, from the fullest note to the shortest.
_SIZES = ((12, 24), (8, 12), (8, 6), (8, 4), (8, 2), (5, 2), (3, 2), (3, 0))


def current_note(repo: Repository, settings: Settings, now: float, max_chars: int) -> str | None:
    """For a new session: of the spiral that is open or was just rewound, unless it is muted."""
    spiral = current_spiral(repo, settings.spiral, now)
    if spiral is None or Mutes(Journal.of(repo), recent=True).was_muted(spiral):
        return None
    return note(read_way_out(repo, spiral), max_chars)


def note(way_out: WayOut, max_chars: int = 8000) -> str:
    """It leaves the machine with the next prompt, so secrets are taken out."""
    for most_attempts, most_lines in _SIZES:
        lines = _opening(way_out) + _attempts(way_out, most_attempts, most_lines)
        lines += _closing(way_out)
        if most_lines < _SIZES[0][1]:
            lines.append(f"The longer diffs: {own_command()} status")
        text = redact("\n".join(lines))
        if len(text) <= max_chars:
            break
    return shortened(text, max_chars)


def _opening(way_out: WayOut) -> list[str]:
    spiral, comparison = way_out.spiral, way_out.comparison
    made = counted(way_out.tried[-1].number, "attempt")
    paths = [path for path in spiral.paths if not is_test(path)] or list(spiral.paths)
    files = printable(listed(paths, 3)) or "this work tree"
    if spiral.sure:
        lines = [f"A spiral in {files}: {made} at one problem."]
    else:
        lines = [f"These changes to {files} may be {made} at one problem."]
    if comparison.check:
        lines.append(f"The check is `{printable(comparison.command or comparison.check)}`.")
    if start := comparison.of(0):
        lines.append(_cut(f"Before the attempts: {result_text(start)}"))
    return lines


def _attempts(way_out: WayOut, most: int, most_lines: int) -> list[str]:
    """The latest ones and the best."""
    tried = [each for each in way_out.tried if each.number]
    shown = tried[-most:]
    for each in tried[:-most]:
        if each.number == way_out.comparison.best:
            shown[0] = each
    lines = []
    for each in shown:
        title = f"{each.number}."
        if each.attempt.commit:
            title += f" {printable(each.attempt.subject)} ({each.attempt.commit[:7]})"
        else:
            title += f" Changed {printable(listed(list(each.attempt.paths), 3)) or 'no file'}"
        lines.append(_cut(title))
        lines += _changed_lines(each, most_lines)
        if result := way_out.comparison.of(each.number):
            lines.append(_cut(f"   Result: {result_text(result, min(3, most_lines))}"))
    return lines


def _changed_lines(tried: TriedAttempt, most: int) -> list[str]:
    """Those of the code, if any. Where few fit, what was written says more than what went."""
    paths = [path for path in tried.diffs if not is_test(path)] or list(tried.diffs)
    changed = []
    for path in paths:
        for line in tried.diffs[path]:
            if line.sign in ("+", "-") and line.text.strip():
                changed.append((path, line))
    shown = changed
    if len(changed) > most:
        shown = [(path, line) for path, line in changed if line.sign == "+"] or changed
    lines, last_path = [], None
    for path, line in shown[:most]:
        if path != last_path and len(paths) > 1:
            lines.append(f"   in {printable(path)}")
        last_path = path
        lines.append(_cut(f"   {line.sign} {printable(line.text.strip())}"))
    if lines and len(changed) > len(shown[:most]):
        lines.append(f"   ({counted(len(changed) - len(shown[:most]), 'more changed line')})")
    if tests := [path for path in tried.diffs if path not in paths]:
        lines.append(_cut(f"   It also changed the tests in {printable(listed(tests))}"))
    return lines


def _closing(way_out: WayOut) -> list[str]:
    spiral, comparison = way_out.spiral, way_out.comparison
    lines = []
    if way_out.rewound_to == 0:
        lines.append("These attempts have been taken back.")
    elif way_out.rewound_to is not None:
        lines.append(f"The files have been put back to attempt {way_out.rewound_to}.")
    elif comparison.best:
        lines.append(f"Attempt {comparison.best} did best.")
    if not spiral.sure:
        lines.append("If they are, and it is not solved, find its cause before the next fix.")
        return lines
    if any(result.passed is False for result in comparison.results):
        lines.append("Do not repeat an attempt that failed, or a variation of it.")
    elif spiral.source == AGENT or not spiral.is_open:
        lines.append("These attempts did not work. Do not repeat them.")
    else:
        lines.append(
            "The earlier attempts evidently did not work, so do not repeat them. "
            "Nothing shows yet whether the last one did."
        )
    lines.append(f"{way_out.advice} Say what the cause is before you change more code.")
    if way_out.step_commands:
        lines.append("The step that was being changed runs:")
        lines += [_cut(f"  {printable(line)}") for line in way_out.step_commands[:_MOST_STEP_LINES]]
    return lines


def _cut(line: str) -> str:
    """A secret that is cut in half is no longer recognised."""
    if len(line) <= _WIDTH:
        return line
    return shortened(redact(line), _WIDTH)
