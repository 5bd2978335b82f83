"""What a test runner, a compiler or a linter says has failed, from its output alone."""

from __future__ import annotations

import re
from zlib import crc32

from vibe_hooks.signals.failures import forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from vibe_hooks.signals.failures.forms import Forms

    #: Checksums of a failure's title, suite and file. The last two are 0 where they are not told.
    Mark = tuple[int, int, int]

_MAX_FAILURES = 50
_MAX_OUTPUT = 30_000  # of its start, and as much of its end
_MAX_LINE = 400
_MAX_NAME = 140
_PUNCTUATION = str.maketrans(dict.fromkeys("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", " "))
_SEPARATORS = ("::", " > ", " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} ")


class NamedFailure:
    """A failing test or an error line. Its `mark` holds across runs; its `name` may be stored."""

    __slots__ = ("mark", "name")

    def __init__(self, mark: Mark, name: str) -> None:
        self.mark = mark
        self.name = name


def is_same(one: Mark, other: Mark) -> bool:
    """A runner names one test with and without its file and its suite."""
    return all(a == b or not a or not b for a, b in zip(one, other, strict=True))


class ReadOutput:
    """What one run's output says. The `words` of its command help to see a task's prefix."""

    def __init__(self, output: str, words: Sequence[str] = ()) -> None:
        self.text = _plain(output, words)
        verdicts = self._lines(forms.VERDICTS)
        tests = sorted(self._matches(forms.TESTS), key=re.Match.start)
        if tests and not verdicts and re.search(forms.PASSED, self.text[tests[-1].end() :]):
            tests = []  # the summary decides: these passed on a retry, or were meant to fail
        errors: list[str] = []
        crashes: list[str] = []
        if not tests:
            errors = [line for line in self._lines(forms.ERRORS) if line not in verdicts]
        if not tests and not errors:
            crashes = [line for line in self._lines(forms.CRASHES) if line not in verdicts]
        has_crashed = bool(crashes) and not self.reports_success(after=crashes[-1])

        self.names_tests = bool(tests)
        self.has_verdict = bool(verdicts)
        self.reports_failure = bool(verdicts or tests or errors or has_crashed)
        found = self._tests(tests[: 4 * _MAX_FAILURES])
        found += map(_error, errors[: 4 * _MAX_FAILURES])
        found += map(_crash, crashes[: 4 * _MAX_FAILURES])
        self.failures = _each_once(found)[:_MAX_FAILURES]
        self.names = list(dict.fromkeys(failure.name for failure in self.failures))

        summary = "\n".join(verdicts)
        self.passing = _largest(r"(\d{1,9}) pass", summary)
        #: The runner's own number of failures, or else those that it names; None without either.
        self.count = _failing_in(summary) or len(set(errors)) or len(self.failures) or None
        #: False after a compile or collection error, whose count says little of the tests.
        self.ran_tests = bool(tests or re.search(r"[1-9]\d* (?:tests? )?fail", summary))
        if "during collection" in self.text or "[build failed]" in self.text:
            self.ran_tests = False
        if tests and all(match[0].startswith("ERROR ") and "::" not in match[0] for match in tests):
            self.ran_tests = False

    def reports_success(self, after: str = "\0") -> bool:
        return bool(re.search(forms.SUCCESS, self.text.rpartition(after)[2], re.M))

    def ending(self) -> NamedFailure:
        """The last lines, which stand for a failure that is not named."""
        lines = self.text.strip().rsplit("\n", 3)[-3:]
        return NamedFailure((_checksum(_timeless("\n".join(lines))), 0, 0), "")

    def _tests(self, matches: list[re.Match[str]]) -> list[NamedFailure]:
        names = [_without_timing(match[1]) for match in matches]
        found = []
        for match, name in zip(matches, names, strict=True):
            if not any(other.startswith(name + "/") for other in names):  # Go: its subtest failed
                found.append(_test(name, self._file_of(match)))
        return found

    def _file_of(self, test: re.Match[str]) -> str:
        """Jest and Bun name the file above its tests, and Go names the package below them."""
        if test[0].startswith("--- FAIL"):
            below = self.text[test.end() :].partition("\nFAIL\t")[2]
            return below.partition("\t")[0].partition("\n")[0]
        if test[0].startswith(("\N{BLACK CIRCLE}", "(fail)")):
            above = self.text[: test.start()]
            if "tests failed:\n" not in above:  # Bun's closing list is under no file
                return "".join(re.findall(forms.FILE_HEADING, above, re.M)[-1:])
        return ""

    def _matches(self, table: Forms) -> list[re.Match[str]]:
        found: list[re.Match[str]] = []
        for pattern in _patterns_for(self.text, table):
            found += re.finditer(pattern, self.text, re.M)
        return found

    def _lines(self, table: Forms) -> list[str]:
        text = self.text
        starts = sorted({text.rfind("\n", 0, each.start()) + 1 for each in self._matches(table)})
        return [text[start : text.find("\n", start)] for start in starts]


def _patterns_for(text: str, table: Forms) -> list[str]:
    return list(dict.fromkeys(pattern for needle, pattern in table if needle in text))


def _plain(output: str, words: Sequence[str]) -> str:
    """Without colour, indentation, and what a task runner puts before each line."""
    if len(output) > 2 * _MAX_OUTPUT:
        output = f"{output[:_MAX_OUTPUT]}\n{output[-_MAX_OUTPUT:]}"
    if "\x1b" in output:
        output = re.sub(forms.COLOUR, "", output)
    lines = [_without_prefix(line.strip()[:_MAX_LINE], words) for line in output.splitlines()]
    return "\n".join(["", *lines, ""])


def _without_prefix(line: str, words: Sequence[str]) -> str:
    first, _, rest = line.partition(" ")
    rest = rest.lstrip()
    if first.startswith("[") and first.endswith("]") and first[1:2].islower():
        return rest  # `[lint] ...`
    if first.endswith(":"):
        package, _, task = first[:-1].partition(":")
        if package and task[:1].islower() and not task.endswith(("error", "warning")):
            return rest  # `web:test: ...`
    second, _, after = rest.partition(" ")
    if second == "|" and first[:1].isalpha():
        return after.lstrip()  # `web-1  | ...`
    if second.endswith(":") and second[:-1] in (*words, "test", "build", "lint", "typecheck"):
        return after.lstrip()  # `packages/web test: ...`
    return line


def _largest(pattern: str, text: str) -> int:
    return max(map(int, re.findall(pattern, text)), default=0)


def _failing_in(summary: str) -> int:
    count = _largest(r"(\d{1,9}) (?:tests? )?(?:fail|error|issue|previous error)", summary)
    if "(failures=" in summary or "(errors=" in summary:  # unittest
        return _largest(r"\(failures=(\d{1,9})", summary) + _largest(r"errors=(\d{1,9})", summary)
    return count


def _without_timing(name: str) -> str:
    is_timed = name.rstrip(")]").endswith("s") and any(map(str.isdigit, name[-6:]))
    if is_timed:
        name = re.sub(r" [(\[]?[\d.]+ ?m?s[)\]]?$", "", name)
    return name.partition(" (retry #")[0].rstrip(" \N{BOX DRAWINGS LIGHT HORIZONTAL}")


def _test(name: str, file: str) -> NamedFailure:
    """A test is known by its file, its suite, its title and its parameters."""
    plain, bracket, parameters = name.partition("[")
    if not plain or " " in plain:  # a bracket in a sentence, or Playwright's `[chromium]`
        plain, bracket, parameters = name, "", ""
    shown = plain + bracket + _hidden_unless_plain(parameters)
    if file:
        shown = f"{file}: {shown}"
    for separator in _SEPARATORS:
        plain = plain.replace(separator, "\n")
    if plain.startswith("Test") and "\n" not in plain:
        plain = plain.replace(".test", "\ntest")  # pytest's heading for a method
    *places, title = plain.split("\n")
    suite = ""
    for place in places:
        if "." in place and " " not in place.rpartition(".")[2]:
            file = place.rpartition(" ")[2].partition(":")[0]
        else:
            suite = place
    file = file.replace("\\", "/").rpartition("/")[2]  # its folders depend on where the check ran
    mark = _checksum(title + parameters), _checksum(suite), _checksum(file)
    return NamedFailure(mark, _masked(shown))


def _hidden_unless_plain(parameters: str) -> str:
    """A parameter is a value, which may have come from the environment."""
    if len(parameters) <= 12 and not (parameters[:1].isalpha() and parameters[-2:-1].isdigit()):
        return parameters
    return "...]"


def _error(line: str) -> NamedFailure:
    return NamedFailure((_checksum(_timeless(line)), 0, 0), _masked(line))


def _crash(line: str) -> NamedFailure:
    """A message made at run time may hold anything, so only the kind of error is named."""
    kind = line.removeprefix("E ").strip().partition(":")[0]
    return NamedFailure((_checksum(_timeless(line)), 0, 0), _masked(kind))


def _masked(text: str) -> str:
    """Without the words that may be secrets: assignments, addresses, and letters among digits."""
    words = []
    for word in text.split():
        name, _, value = word.partition("=")
        if name.isidentifier() and value:
            word = f"{name}=..."
        elif _may_be_secret(word):
            word = "..."
        words.append(word)
    return " ".join(words)[:_MAX_NAME]


def _may_be_secret(word: str) -> bool:
    if "://" in word or "=" in word.strip("=!<>") or "@" in word.lstrip("'\"`(@"):
        return True
    is_quoted = word[0] in "'\"`"
    for part in word.translate(_PUNCTUATION).split():
        digits = sum(map(str.isdigit, part))
        if is_quoted and digits and len(part) >= 6:
            return True
        if (digits >= 3 and len(part) >= 12) or (digits and len(part) >= 32 and "Test" not in part):
            return True
    return False


def _each_once(failures: list[NamedFailure]) -> list[NamedFailure]:
    """Of two spellings of one test, the one that tells more stays."""
    kept: dict[int, list[NamedFailure]] = {}
    for failure in sorted(failures, key=lambda each: each.mark.count(0)):
        same_title = kept.setdefault(failure.mark[0], [])
        if not any(is_same(failure.mark, other.mark) for other in same_title):
            same_title.append(failure)
    return [failure for failure in failures if failure in kept[failure.mark[0]]]


def _timeless(line: str) -> str:
    """Without the numbers and folders, which change while the error stays."""
    return re.sub(r"(?<!\S)\S*/|0x\w+|\d+", "", line)


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))
