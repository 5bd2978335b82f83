"""What a test runner, a compiler or a linter says has failed, from its output alone.

Each form is a text that the output must hold, and a pattern for a line. The first spares a hook
from compiling the second, which would take longer than all the rest of its work.
"""

# ruff: noqa: RUF001 (the runners print these very signs)

from __future__ import annotations

import re
from zlib import crc32

_MAX_FAILURES = 50
_MAX_OUTPUT = 30_000  # of its start, and as much of its end
_MAX_LINE = 400

_CROSSED = r"(?<!━\n\n)^[✕×✗✘✖] (?!\d+ problem|failing tests|Some errors)(?:\d+ +)?(.+)"
# The group is the test's name.
_TESTS = (
    ("FAILED", r"^FAILED (\S+\.py\b\S*)"),  # pytest
    ("ERROR ", r"^ERROR (\S+\.py\b\S*)"),
    ("___ ", r"^_{3,} (?:ERROR at \w+ of )?([Tt]est\S+) _{3,}$"),
    (" FAILED", r"^(\S+::\S+|\S+ > .+) FAILED\b"),  # also Gradle
    (": test", r"^(?:FAIL|ERROR): (test\w*) \("),  # unittest
    (" FAIL: ", r"^(?:---|===) FAIL: (?:\S+ )??((?:Test|Example|Fuzz)\S*)"),  # go, gotestsum
    ("... FAILED", r"^test (.+) \.\.\. FAILED"),  # cargo
    (" stdout ----", r"^---- (.+) stdout ----"),
    ("panicked", r"^thread '(\w+::\S+)' .*panicked at"),
    ("FAIL [", r"^FAIL \[.*\] .* (\S+)$"),  # nextest
    ("FAIL ", r"^FAIL +(?:\S+ +)?\S+ > (.+)"),  # vitest
    ("(fail)", r"^\(fail\) (.+)"),  # bun
    ("● ", r"^● (?![ /]|Console|Test suite failed|Validation|Deprecation)(.+)"),  # jest
    *((sign, _CROSSED) for sign in "✕×✗✘✖"),  # jest, vitest, node, Playwright, Swift
    ("not ok ", r"^not ok \d+ (?:- )?(?!.*# TODO)(.+)"),  # TAP, bats
    ("1) ", r"^\d+\) (\[\w+\] .+|\S+::\S+|test .+)"),  # Playwright, PHPUnit, ExUnit
    (" failing", r"^\d+\) (.+)"),  # mocha
    ("rspec ", r"^rspec \S+ # (.+)"),
    ("#test_", r"^(\w+#test_\w+)(?: \[|:$)"),  # minitest
    ("<<< ", r"^\[ERROR\] (?!Tests run)(\S+) .*<<< (?:FAILURE|ERROR)"),  # Maven
    ("Failed ", r"^Failed (\S+) \["),  # dotnet
    ("' failed", r"^Test [Cc]ase '(.+)' failed"),  # XCTest
    ("[  FAILED  ]", r"^\[  FAILED  \] (\w+[./]\S+)"),  # GoogleTest
    ("FAIL: ", r"^FAIL: (?!test\w* \()(.+)"),  # shell scripts, Automake
)
# Lines that say that a run failed, but not on what: they are the same for any failure.
_VERDICTS = (
    (" fail", r"(?<![\w.#-])[1-9]\d* (?:tests? |checks? )?fail(?:ed|ing|ures?)?\b(?! to|:)"),
    ("Fail", r"\bFail(?:ed|ures)?: +[1-9]|^Failed to compile|\.\.\.Failed$"),
    ("FAIL", r"^FAIL(?:ED|URES?)?\b|\b(?:BUILD|TEST) FAIL|^test result: FAILED"),
    (" error", r"(?:^|Found |with |[(,=] ?)[1-9]\d* errors?\b|^Summary: [1-9]"),
    (" issues", r"^[1-9]\d* issues:|Code style issues found"),
    ("error", r"^error:? (?:could not compile|test (?:run )?failed|aborting|script |Command fail)"),
    ("error", r"^npm error |^error: (?:Recipe|\d+ targets? f)"),
    ("ERR", r"^npm ERR!|\bERROR +(?:task|run) failed|ERR_PNPM_RECURSIVE"),
    ("no tests ran", r"no tests ran"),
    ("No test", r"^No tests? (?:files )?found"),
    ("No module named", r"^\S+: No module named"),
    ("level=error", r"^level=error "),
    ("import cycle", r"import cycle not allowed"),
    ("ELIFECYCLE", r"ELIFECYCLE"),
    ("***", r"^g?make(?:\[\d+\])?: \*\*\* "),
    ("ould ", r"^[Ww]ould reformat"),
    ("Diff in ", r"^Diff in \S+:\d"),
)
_ERRORS = (
    ("error", r"^\S+[:(]\d+[\d:,)]*:? (?:- )?(?:fatal )?error\b"),  # gcc, tsc, mypy, javac, swift
    ("error", r"^\d+:\d+ +error "),  # eslint
    ("error[", r"^error\[[\w-]+\]:? "),  # rustc
    (".go:", r"^(?:vet: )?\S+\.go:\d+:\d+: "),  # go, golangci-lint
    (".py:", r"^\S+\.py:\d+:\d+: [A-Z]+\d+"),  # flake8, pylint, ruff
    ("--> ", r"^(?:[A-Z]{1,5}\d{3,4}|error:|invalid-syntax:) .*\n--> "),  # ruff, clippy
    (" ━", r"^\S+ (?:lint/\S+|format|parse|assist/\S+) .*━\n+[×✖]"),  # biome
    (" MD0", r"^\S+:\d+ (?:error )?MD\d+"),  # markdownlint
    ("^-", r"^\^[-^]* SC\d+ "),  # shellcheck
    ("e: ", r"^e: \S+\.kts?\b"),  # Kotlin
    ("[ERROR] ", r"^\[ERROR\] \S+:\[\d+,\d+\]"),  # Maven
    ("Type error: ", r"^Type error: "),  # Next.js
    ("panic: ", r"^panic: "),
)
# Tests that pass print such lines too, so they count only if no report of success follows.
_CRASHES = (
    ("Error", r"^(?:E +)?[\w.]*Error(?: \[\w+\])?(?::|$)"),
    ("Exception", r"^(?:E +|Exception in thread \S+ )?[\w.]*Exception(?::|$)"),
    ("error", r"^(?:fatal )?error(?::| during build)"),
    ("panicked", r"^thread '.+ panicked at"),
)
_SUCCESS = r"\d (?:passed|passing|pass)\b|^(?:OK|ok|PASS)\b|\b(?:0 issues|[Ss]uccess|built in)"
_TASKS = ("test: ", "build: ", "lint: ", "typecheck: ")
# What a task runner puts before a line: `web:test: `, `web test: `, `[lint] `.
_PREFIXES = (
    *((word, r"^[\w@/.-]+[: ](?:test|build|lint|typecheck)[\w:-]*: +") for word in _TASKS),
    ("\n[", r"^\[[a-z][\w:-]*\] +"),
)
_COLOUR = r"\x1b\[[\d;?]*[A-Za-z]"
_FAILING = r"(\d{1,9}) (?:fail|error|issue|previous error)"
_PASSING = r"(\d{1,9}) pass"


class ReadOutput:
    """What one run's output says."""

    def __init__(self, output: str) -> None:
        self._text = _plain(output)
        verdicts = self._lines(_VERDICTS)
        tests = [_without_timing(match[1]) for match in self._matches(_TESTS)]
        errors = [] if tests else [line for line in self._lines(_ERRORS) if line not in verdicts]
        crashes = [] if tests or errors else self._lines(_CRASHES)
        has_crashed = bool(crashes) and not self.reports_success(after=crashes[-1])
        self.names_tests = bool(tests)
        self.has_verdict = bool(verdicts)
        self.reports_failure = bool(verdicts or tests or errors or has_crashed)
        errors += [line for line in crashes if line not in verdicts]
        found = {_mark(_short_name(name)): name for name in reversed(tests)}
        found |= {_mark(_timeless(line)): line for line in reversed(errors)}
        #: The failing tests' names or else the error lines, by a checksum that holds across runs.
        self.failures = dict(list(reversed(found.items()))[:_MAX_FAILURES])
        summary = "\n".join(verdicts)
        counted = len(found) if tests else len(set(errors))
        self.failing = max(map(int, re.findall(_FAILING, summary)), default=counted)
        self.passing = max(map(int, re.findall(_PASSING, summary)), default=0)

    def reports_success(self, after: str = "\0") -> bool:
        return bool(re.search(_SUCCESS, self._text.rpartition(after)[2], re.M))

    def ending_mark(self) -> int:
        """A checksum of the last lines, which stands for a failure that is not named."""
        return _mark(_timeless("\n".join(self._text.strip().rsplit("\n", 3)[-3:])))

    def _matches(self, forms: tuple[tuple[str, str], ...]) -> list[re.Match[str]]:
        patterns = _patterns_for(self._text, forms)
        return [match for each in patterns for match in re.finditer(each, self._text, re.M)]

    def _lines(self, forms: tuple[tuple[str, str], ...]) -> list[str]:
        text, starts = self._text, sorted(match.start() for match in self._matches(forms))
        return [text[text.rfind("\n", 0, at) + 1 : text.find("\n", at)] for at in starts]


def _patterns_for(text: str, forms: tuple[tuple[str, str], ...]) -> list[str]:
    return list(dict.fromkeys(pattern for needle, pattern in forms if needle in text))


def _plain(output: str) -> str:
    """Without colour, prefixes and indentation."""
    if len(output) > 2 * _MAX_OUTPUT:
        output = f"{output[:_MAX_OUTPUT]}\n{output[-_MAX_OUTPUT:]}"
    if "\x1b" in output:
        output = re.sub(_COLOUR, "", output)
    text = "\n".join(["", *(line.strip()[:_MAX_LINE] for line in output.splitlines()), ""])
    for pattern in _patterns_for(text, _PREFIXES):
        text = re.sub(pattern, "", text, flags=re.M)
    return text


def _without_timing(name: str) -> str:
    is_timed = name.rstrip(")]").endswith("s") and any(map(str.isdigit, name[-6:]))
    return re.sub(r" [(\[]?[\d.]+ ?m?s[)\]]?$", "", name) if is_timed else name


def _short_name(test: str) -> str:
    """A runner names one test with and without its file and its suite."""
    for separator in ("::", " > ", " › "):
        test = test.rpartition(separator)[2]
    return test[test.find(".test") + 1 :] if test.startswith("Test") else test


def _timeless(line: str) -> str:
    """Without the numbers and folders, which change while the error stays."""
    return re.sub(r"(?<!\S)\S*/|0x\w+|\d+", "", line)


def _mark(text: str) -> int:
    return crc32(text.encode(errors="replace"))
