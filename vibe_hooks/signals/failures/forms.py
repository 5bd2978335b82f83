"""The lines by which test runners, compilers and linters tell of a failure.

Each form is a text that the output must hold, and a pattern for a line. The first spares a hook
from compiling the second, which would take longer than all the rest of its work.
"""

# ruff: noqa: RUF001 (the runners print these very signs)

Forms = tuple[tuple[str, str], ...]

_CROSSED = r"(?<!━\n\n)^[✕×✗✘✖] (?!\d+ problem|failing tests|Some errors)(?:\d+ +)?(.+)"
# The group is the test's name.
TESTS: Forms = (
    ("FAILED", r"^FAILED (\S+\.py\b[^\s\[]*(?:\[.*?\](?= - |$))?)"),  # pytest
    ("ERROR ", r"^ERROR (\S+\.py\b[^\s\[]*(?:\[.*?\](?= - |$))?)"),
    ("___ ", r"^_{3,} (?:ERROR at \w+ of )?([Tt]est\S+) _{3,}$"),
    (" FAILED", r"^(\S+::\S+|\S+ > .+) FAILED\b"),  # also Gradle
    (": test", r"^(?:FAIL|ERROR): (test\w* \(.+)"),  # unittest
    (" FAIL: ", r"^(?:---|===) FAIL: (?:\S+ )??((?:Test|Example|Fuzz)\S*)"),  # go, gotestsum
    ("... FAILED", r"^test (.+) \.\.\. FAILED"),  # cargo
    (" stdout ----", r"^---- (.+) stdout ----"),
    ("panicked", r"^thread '(\w+::\S+)' .*panicked at"),
    ("FAIL [", r"^FAIL \[.*\] .* (\S+)$"),  # nextest
    ("FAIL ", r"^FAIL +(?:\S+ +)??(\S+ > .+)"),  # vitest
    ("(fail)", r"^\(fail\) (.+)"),  # bun
    ("● ", r"^● (?![ /]|Console|Test suite failed|Validation|Deprecation)(.+)"),  # jest
    *((sign, _CROSSED) for sign in "✕×✗✘✖"),  # jest, vitest, node, Playwright, Swift
    ("❌", r"^\d+\. ❌ (.+)"),  # a numbered list, as rtk prints it
    ("not ok ", r"^not ok \d+ (?:- )?(?!.*# TODO)(.+)"),  # TAP, bats
    ("1) ", r"^\d+\) (\[\w+\] .+|\S+::\S+|test .+)"),  # Playwright, PHPUnit, ExUnit
    (" › ", r"^\d+\) (\S+:\d+:\d+ › .+)"),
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
VERDICTS: Forms = (
    # The digit comes before the look back, so that the search can skip to digits.
    (" fail", r"[1-9](?<![\w.#-].)\d* (?:tests? |checks? )?fail(?:ed|ing|ures?)?\b(?! to|:)"),
    ("Fail", r"\bFail(?:ed|ures)?: +[1-9]|^Failed to compile|\.\.\.Failed$"),
    ("\nFAIL", r"^FAIL(?:ED|URES?)?\b"),
    (" FAIL", r"\b(?:BUILD|TEST) FAIL|^test result: FAILED"),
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
ERRORS: Forms = (
    ("error", r"^\S+[:(]\d+[\d:,)]*:? (?:- )?(?:fatal )?error\b"),  # gcc, tsc, mypy, javac, swift
    ("error", r"^\d+:\d+ +error "),  # eslint
    ("error[", r"^error\[[\w-]+\]:? "),  # rustc
    (".go:", r"^(?:vet\S*: )?\S+\.go:\d+:\d+: "),  # go, golangci-lint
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
CRASHES: Forms = (
    ("Error", r"^(?:E +)?[\w.]*Error(?: \[\w+\])?(?::|$)"),
    ("Exception", r"^(?:E +|Exception in thread \S+ )?[\w.]*Exception(?::|$)"),
    ("error", r"^(?:fatal )?error(?::| during build)"),
    ("panicked", r"^thread '.+ panicked at"),
)
SUCCESS = r"\d (?:passed|passing|pass)\b|^(?:OK|ok|PASS)\b|\b(?:0 issues|[Ss]uccess|built in)"
PASSED = r"\d (?:passed|passing|pass)\b"
FILE_HEADING = r"^(?:FAIL +(?:\S+ +)??)?(\S+\.[cm]?[jt]sx?)(?::| \(.*\))?$"
COLOUR = r"\x1b\[[\d;?]*[A-Za-z]"
