"""Failures behind a pipe, in the words of the usual runners, compilers and linters."""

# ruff: noqa: RUF001

import random

import pytest

from vibe_hooks.signals.events import RUN, AgentEvent
from vibe_hooks.signals.failures.checks import result_of
from vibe_hooks.signals.failures.output import is_same
from vibe_hooks.signals.shell import split_commands


def result(line, output, status=0, **fields):
    event = AgentEvent(RUN, command=line, output=output, exit_status=status, **fields)
    return result_of(event, split_commands(line))


FAILING = [
    ("pytest", "FAILED t/test_a.py::test_sum - assert 1 == 2\n1 failed", "t/test_a.py::test_sum"),
    (
        "python -m unittest",
        "FAIL: test_sum (t.A.test_sum)\nFAILED (failures=1)",
        "test_sum (t.A.test_sum)",
    ),
    ("go test ./...", "    --- FAIL: TestSum/empty (0.00s)\nFAIL", "TestSum/empty"),
    ("cargo test", "test cart::sums ... FAILED\nerror: test failed, to rerun", "cart::sums"),
    ("cargo nextest run", "  FAIL [   0.01s] shop cart::sums", "cart::sums"),
    ("npx jest", "  ● cart › sums\nTests: 1 failed, 3 passed", "cart › sums"),
    ("npx vitest run", "\x1b[31m FAIL \x1b[0m a.test.ts > cart > sums", "a.test.ts > cart > sums"),
    ("bun test", "(fail) cart > sums [0.31ms]\n 3 pass\n 1 fail", "cart > sums"),
    ("npm test", "not ok 2 - sums\n# fail 1", "sums"),
    ("node --test", "✖ sums (1.2ms)", "sums"),
    ("npx mocha", "  1 failing\n\n  1) cart sums:", "cart sums:"),
    ("bundle exec rspec", "rspec ./spec/a_spec.rb:4 # Cart sums", "Cart sums"),
    ("./gradlew test", "CartTest > sums() FAILED\nBUILD FAILED in 2s", "CartTest > sums()"),
    ("mvn test", "[ERROR] CartTest.sums -- Time elapsed: 0 s <<< FAILURE!", "CartTest.sums"),
    ("dotnet test", "  Failed Shop.Sums [3 ms]", "Shop.Sums"),
    ("swift test", "Test Case 'Cart.testSum' failed (0.1 seconds).", "Cart.testSum"),
    ("ctest", "[  FAILED  ] Cart.Sums (0 ms)", "Cart.Sums"),
    ("mix test", "  1) test sums (CartTest)\n3 tests, 1 failure", "test sums (CartTest)"),
    ("vendor/bin/phpunit", "1) CartTest::testSum\nFAILURES!", "CartTest::testSum"),
    ("pnpm turbo test", "web:test:  FAIL  a.test.ts > sums", "a.test.ts > sums"),
    ("mise run lint", "[lint:go] a.go:3:1: x is unused (unused)", "a.go:3:1: x is unused (unused)"),
    ("npx tsc", "a.ts(3,1): error TS2304: No name 'x'.", "a.ts(3,1): error TS2304: No name 'x'."),
    ("make", "a.c:3:1: error: no 'x'\nmake: *** [a.o] Error 1", "a.c:3:1: error: no 'x'"),
    ("mypy .", "a.py:3: error: No name x\nFound 1 error in 1 file", "a.py:3: error: No name x"),
    ("cargo build", "error[E0425]: no value `x`\n --> a.rs:1:1", "error[E0425]: no value `x`"),
    ("ruff check", "F401 [*] `os` is unused\n --> a.py:1:8", "F401 [*] `os` is unused"),
    ("npx eslint .", "  3:1  error  No x  no-undef\n✖ 1 problem", "3:1 error No x no-undef"),
    ("python app.py", "Traceback (most recent call last):\nKeyError: 'x'", "KeyError"),
    ("turbo run e2e", "@a/web:e2e: FAIL a.test.js\n@a/web:e2e:   ● sums", "a.test.js: sums"),
    ("pnpm -r unit-test", "apps/web unit-test: not ok 1 - sums", "sums"),
    ("docker compose run tests", "web-1  | FAILED a.py::test_sum - assert", "a.py::test_sum"),
    ("rtk pytest", "Pytest: 4 passed, 1 failed\n1. ❌ test_sum", "test_sum"),
    ("./suite", "FAILED a.py::test_in[hunter22] - assert", "a.py::test_in[...]"),
    (
        "tsc",
        "a.ts(1,1): error TS1: no 'pw12345' at ftp://u:p@h",
        "a.ts(1,1): error TS1: no ... at ...",
    ),
    ("pre-commit run -a", "ruff.........Failed", ""),
    ("pytest -q", "2 failed, 1 passed in 0.1s", ""),
]


@pytest.mark.parametrize(("line", "output", "failure"), FAILING)
def test_a_failure_is_seen_behind_a_pipe(line, output, failure):
    found = result(f"{line} 2>&1 | tail -20", output)
    assert found.failed
    assert [each.name for each in found.failures] == [failure]


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("cargo test | tail", "test result: ok. 4 passed; 0 failed; 0 ignored"),
        ("bun test | tail", "error: expected by the test\n 4 pass\n 0 fail"),
        ("pytest -s | tail", "ValueError: logged by the test\n4 passed in 0.1s"),
        ("npx tsc | head", ""),
        ("playwright test | tail", "✘ 1 a.spec.js:2:1 › sums (9ms)\n1 flaky\n1 passed (4s)"),
        ("npx eslint . | tail", "✖ 2 problems (0 errors, 2 warnings)"),
        ("pnpm build | tail", "●  (SSG)  prerendered as static HTML"),
        ("npm test", "Job 2 failed: as it should\n9 passed"),
        ("timeout 60 pytest | tail", "9 passed in 1s"),
    ],
)
def test_a_pass_may_speak_of_errors(line, output):
    assert result(line, output).failed is False


@pytest.mark.parametrize(
    ("line", "output", "fields"),
    [
        ("pytest", "..", {"status": None, "timed_out": True}),
        ("pytest", "", {"status": None}),
        ("timeout 5 pytest | tail", "collected 9 items\n..", {}),
        ("pytest | tail", "bash: pytest: command not found", {}),
        ("cat old.log", "FAILED t/test_a.py::test_sum", {}),
    ],
)
def test_what_did_not_end_is_neither_pass_nor_failure(line, output, fields):
    assert result(line, output, **fields) is None


def test_without_a_status_the_output_decides():
    assert result("pytest", "1 failed", None).failed
    assert not result("pytest", "1 passed", None).failed


def test_a_script_that_swallows_the_status_still_fails():
    assert result("npm test", " 3 pass\n 1 fail").failed


def test_failing_tests_are_blamed_on_the_test_runner():
    assert result("bun test | tail; bun run lint | tail", "(fail) sums").name == "bun test"


def test_an_error_is_the_same_on_another_line_and_in_another_folder():
    lines = ("src/a.go:3:1: undefined: x", "a.go:41:9: undefined: x", "a.go:3:1: undefined: y")
    first, moved, other = (result("go build", line, 1).failures[0].mark for line in lines)
    assert first == moved != other


@pytest.mark.parametrize(
    "form",
    [
        "FAILED t/test_{0}.py::test_empty - assert 0",
        "FAILED t/test_a.py::Test{0}::test_empty - assert 0",
        "FAILED t/test_a.py::test_empty[a {0}] - assert 0",
        "FAIL src/{0}.test.js\n  ● is empty",
        "FAIL  src/a.test.js > {0} > is empty",
        "--- FAIL: TestEmpty (0.00s)\nFAIL\nFAIL\tshop/{0}\t0.1s",
    ],
)
def test_a_test_is_known_by_its_file_suite_and_parameters(form):
    cart, tax = (result("make test", form.format(x), 1).failures[0].mark for x in ("cart", "tax"))
    assert not is_same(cart, tax)


def test_two_spellings_of_a_test_are_one_failure():
    heading, summary = "____ TestCart.test_sum[1] ____", "FAILED a.py::TestCart::test_sum[1] - x"
    (both,) = result("pytest", f"{heading}\n{summary}", 1).failures
    assert is_same(both.mark, result("pytest", heading, 1).failures[0].mark)


def test_fuzz_any_output_can_be_read():
    rng = random.Random(3)
    pieces = [word for _, output, _ in FAILING for word in output.split(" ")]
    pieces += ["\n", "\0", "\ud800", "9" * 5000, "_" * 5000, "a/" * 3000]
    for _ in range(300):
        found = result("make test", " ".join(rng.choices(pieces, k=40)), 2)
        assert 0 < len(found.failures) <= 50
