import os
import random

import pytest

from tests.agent.player import Agent, journal
from vibe_hooks.agent import failures
from vibe_hooks.signals.events import RUN, AgentEvent
from vibe_hooks.signals.failures.checks import result_of
from vibe_hooks.signals.failures.programs import invocation_of
from vibe_hooks.signals.failures.rerun import command_line
from vibe_hooks.signals.shell import MAX_LENGTH, split_commands
from vibe_hooks.signals.shell_writes import written_paths
from vibe_hooks.store.kinds import COMMAND_FAILURE


def failed(line, output=""):
    result = result_of(
        AgentEvent(RUN, command=line, output=output, exit_status=1), split_commands(line)
    )
    return result and result.name


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("pytest -x tests/test_a.py", "pytest"),
        ("API_KEY='a b' timeout 60 uv run --with rich python3.12 -m pytest", "pytest"),
        ("cd web && npm run test:unit -- --token s3cret 2>&1", "npm run test:unit"),
        ("uv run --extra dev --group test pytest", "pytest"),
        ("conda run -n lab $PYTHON -m pytest", "pytest"),
        ("pytest --version", None),
        ("pnpm --filter web test", "pnpm test"),
        ("mise run test:ci", "mise run test:ci"),
        ("rtk pytest -q", "pytest"),
        ("rtk git status", None),
        ("brand-new-wrapper --quiet go test ./...", "go test"),
        ("brand-new-wrapper git status", None),
        ("docker compose exec -T web python -m pytest -q", "pytest"),
        ("docker compose run --rm web sh -c 'cd app && npm test'", "npm test"),
        ("docker compose restart web", "docker compose restart"),
        ("python manage.py test shop", "python manage.py test"),
        ("python manage.py migrate", "python manage.py"),
        ("nix develop -c pytest", "pytest"),
        ("make lint test", "make lint test"),
        ("php artisan test", "php artisan test"),
        ("npx turbo run lint", "turbo run lint"),
        ("npx nx run web:test", "nx run web:test"),
        ("yarn workspace web test", "yarn test"),
        ("pip install pytest", "pip install"),
        ("npm install jest", "npm install"),
        ("cargo run swordfish", "cargo run"),
        ("uv run --unheard-of swordfish pytest", "pytest"),
        ("sudo --unheard-of swordfish ./tool", None),
        ("[[ $a == x && swordfish == $PW ]] && pytest", "pytest"),
        ("cargo test --all", "cargo test"),
        ("./gradlew build", "gradlew build"),
        ("make TOKEN=abc", "make"),
        ("npm ghp_0123456789abcdef", "npm"),
        ("mysql password", "mysql"),
        ("curl -H 'Authorization: Bearer abc' https://example.com", "curl"),
        ("git -C app commit -m 'pytest; now'", "git commit"),
        ("ruff check . && pytest && git commit -am done", "pytest"),
        ("bash -lc 'cd app && go vet ./...'", "go vet"),
        ("(cd app && tsc) && echo done", "tsc"),
        ("python - <<'EOF'\nsecret()\nEOF\n", "python"),
        ('git commit -m "$(cat <<\'EOF\'\nSay "token abc" here\nEOF\n)"', "git commit"),
        ('git commit -m "$(cat <<\'EOF\'\nA 5" nail\nswordfish is it\nEOF\n)"', "git commit"),
        ("pytest \\\n  -q # twice\n", "pytest"),
        ("pytest $(cat list) swordfish", "pytest"),
        ("pytest `cat list` swordfish", "pytest"),
        ('pytest "$(echo "a; swordfish")"', "pytest"),
        ("keys=(swordfish) && pytest <(cat list) swordfish", "pytest"),
        ("pytest; grep -q ok log", None),
        ("pytest | grep FAILED", None),
        ("git status", None),
        ("$RUNNER tests", None),
        ("", None),
    ],
)
def test_a_failure_is_named_by_program_and_subcommand(line, name):
    assert failed(line) == name


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("echo a > x; echo b >>y 2>&1; cmd &>z", "x y z"),
        ("cat > 'x' <<EOF\nrm inside > it\nEOF\ntouch y", "x y"),
        ("cd sub && sed -i.bak 's/a/b/' x | tee -a ../y", "sub/x y"),
        ("sed -i '' -e s/a/b/ x; perl -pi -e 's/a/b/' y", "x y"),
        ("cp a x; mv y z; git rm -q w; dd if=a of=v", "x z y w v"),
        ("sudo sh -c 'rm -rf x'", "x"),
        ("echo $(date) done > x; (echo a) > y", "x y"),
        ("grep '>' a; sed -n 1p a; cat < a; echo 'rm a' # > a", ""),
    ],
)
def test_plain_writes_of_a_command_line_are_seen(line, paths):
    found = written_paths(split_commands(line), "/top")
    assert found == [os.path.normpath(f"/top/{path}") for path in paths.split()]


@pytest.mark.parametrize(
    ("line", "stored"),
    [
        (
            "uv run pytest -x tests/a.py::test_b[1] 2>&1 | tail",
            "uv run pytest -x tests/a.py::test_b",
        ),
        ("CI=1 KEY=swordfish npx vitest run tests", "env CI=1 npx vitest run tests"),
        ("go test ./... -run Swordfish -count=1", "go test ./... -count=1"),
        ("docker compose exec -T web pytest", "docker compose exec -T web pytest"),
        ("npm run test:unit -- --token=swordfish", "npm run test:unit --"),
        ("docker exec -e swordfish web pytest", ""),
        ("vault-run swordfish pytest", ""),
        ("python tests/a.py swordfish", ""),
        ("yarn workspace swordfish test", ""),
    ],
)
def test_a_check_is_stored_as_a_line_that_runs_and_holds_no_value(line, stored):
    check = invocation_of(split_commands(line)[0])
    assert command_line(check, ".", {"tests", "tests/a.py", "./"}.__contains__) == stored


@pytest.mark.parametrize(
    "line",
    [
        "uv run --unheard-of swordfish pytest",
        "case $x in a) true;; swordfish) true;; esac; pytest",
        "true || swordfish; pytest",
        "for key in swordfish; do pytest --key $key; done",
        "(( swordfish > 1 )) && pytest",
        "make test TOKEN=swordfish",
        "curl -u me:swordfish localhost && pytest -k swordfish",
    ],
)
def test_no_word_of_a_command_or_value_in_its_output_is_stored(repo, line):
    repo.write({".vibe-science/STATE.md": ""})
    agent = Agent(repo.path)
    outputs = [
        "FAILED a.py::test_a - swordfish",
        "KeyError: swordfish",
        "a.c:1:1: error: k=swordfish",
    ]
    for output in [*outputs, *outputs[:1] * 3]:
        agent.used("Edit", file_path="a.py", old_string="1", new_string="2")
        agent.fails(line, f"Exit code 1\n{output}")
    assert journal(repo, "agent-spiral")
    stored = [path for path in repo.path.rglob("*") if path.is_file()]
    assert [path for path in stored if b"swordfish" in path.read_bytes()] == []


def test_what_did_not_run_to_its_end_is_not_recorded(repo):
    agent = Agent(repo.path)
    agent.fails("pasted-secret", "Exit code 127\npasted-secret: command not found")
    agent.fails(is_interrupt=True)
    agent.fails("ls missing")
    assert journal(repo, COMMAND_FAILURE) == []


def test_a_session_records_only_so_many_failures(repo, monkeypatch):
    monkeypatch.setattr(failures, "MAX_RECORDS", 3)
    for _ in range(5):
        Agent(repo.path).fails()
    assert len(journal(repo, COMMAND_FAILURE)) == 3


PIECES = [*" \n\t'\"\\`$()<>|&;#=-\0é", "<<EOF", "EOF", "$(", "sh -c ", "cd ", "rm ", "env ", "cp "]


def test_fuzz_any_line_can_be_split():
    rng = random.Random(2)
    for _ in range(3000 * int(os.environ.get("FUZZ_FACTOR", 1))):
        line = "".join(rng.choices(PIECES, k=rng.randrange(25)))
        found = split_commands(line, powershell=rng.random() < 0.2)
        assert all(map(os.path.isabs, written_paths(found, os.path.abspath("top"))))
        assert len(failed(line, "1 failed") or "") < 100


@pytest.mark.parametrize("piece", [*PIECES, "<<a\n", "a(", '"$(', '"$(<<a\n', "a;", "cd a;", "a|"])
def test_a_huge_line_is_read_up_to_the_limit(piece):
    found = split_commands("rm first; " + piece * (MAX_LENGTH // len(piece)) + "\nrm last")
    assert written_paths(found, "/top")[0].endswith("first")
    assert all(command.words != ["rm", "last"] for command in found)
