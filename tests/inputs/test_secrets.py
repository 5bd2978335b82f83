import pytest

from vibe_hooks.inputs.secrets import redact, redact_arguments, redact_output

SECRET = "Zq7planted0value"


@pytest.mark.parametrize(
    "text",
    [
        "cannot connect to postgres://admin:{}@db.example/prod",
        "redis://:{}@cache.example",
        "https://{}@example.com/repo.git",
        "OPENAI_API_KEY={}",
        "export GITHUB_TOKEN='{}'",
        '{{"client_secret": "{}", "n": 3}}',
        "password: {}",
        "Authorization: Bearer {}",
        "curl -u me:{} https://example.com",
        "GET /v1?key={}&page=2",
        "train.py --api-key {} --epochs 3",
        "-----BEGIN RSA PRIVATE KEY-----\nabc\n{}\n-----END RSA PRIVATE KEY-----",
        "using sk-ant-api03-{}abcd",
        "using ghp_{}aaaaaaaaaaaaaaaaaaaa",
        "using AKIAIOSFODNN7EXAMPLF, password={}",
    ],
)
def test_a_secret_is_taken_out(text):
    cleaned = redact(text.format(SECRET))
    assert SECRET not in cleaned
    assert "AKIA" not in cleaned
    assert redact(cleaned) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "effect: 0.451\nmax_tokens: 2048\nloss per token: 0.31\ntoken: 17",
        "commit 5f0dc9e4b1a2c3d4e5f60718293a4b5c6d7e8f90 at 8.8.8.8",
        "fix: token refresh, and the password form",
        "python fit.py --sort-key subject --token-limit 40 --key participant_id",
        "eos_token: </s>",
        "git@example.com:me/repo.git",
        "API_KEY=$API_KEY",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


def test_a_secret_of_the_environment_is_found_without_its_name(monkeypatch):
    monkeypatch.setenv("WANDB_KEY", SECRET)
    assert redact(f"logged in with {SECRET}.") == "logged in with [redacted]."


def test_a_command_line_keeps_all_but_its_secrets():
    argv = ["fit.py", "--password", "two words", "--hf-token=abc123xyz", "--seed", "3"]
    assert redact_arguments(argv) == [
        *["fit.py", "--password", "[redacted]"],
        *["--hf-token=[redacted]", "--seed", "3"],
    ]
    assert redact_output("got abc123xyz", argv) == "got [redacted]"
