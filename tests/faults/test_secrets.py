"""A secret is planted in every private input, and must reach nothing that others can read."""

import json
import os
import random
import stat
import string
import sys

import pytest

from tests.agent import transcripts
from tests.sandbox import Repo, minutes_ago

FORMS = [
    "postgres://admin:{}@db.example/prod",
    "API_TOKEN={}",
    "Authorization: Bearer {}",
    "sk-proj-{}",
    '{{"password": "{}"}}',
]


class Secrets:
    """A new secret for each input, so that a leak names its source."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.sources = {}

    def bare(self, source):
        value = "7" + "".join(self.chance.choices(string.ascii_lowercase, k=23))
        self.sources[value] = source
        return value

    def marked(self, source):
        """In a form that a reader would know for a secret."""
        return self.chance.choice(FORMS).format(self.bare(source))

    def found_in(self, text):
        # A text may have been cut short on its way.
        return [source for value, source in self.sources.items() if value[:12] in text.lower()]


def agent_event(repo, name, session="one", **fields):
    payload = {"hook_event_name": name, "session_id": session, "cwd": str(repo.path), **fields}
    return repo.vibe("hook", "claude", stdin=json.dumps(payload)).stdout


def plant_in_settings(repo, secrets):
    repo.git("remote", "add", "origin", f"https://me:{secrets.bare('remote')}@example.com/a.git")
    settings = {"env": {"ANTHROPIC_AUTH_TOKEN": secrets.bare("agent's settings")}}
    repo.write({".claude/settings.local.json": json.dumps(settings)})
    repo.write({".env": secrets.bare("ignored file")})
    for name in (".claude/settings.local.json", ".env"):
        (repo.path / name).chmod(0o600)
    repo.vibe("install")
    repo.vibe("install", "--agent", "claude")


def plant_in_amended_commits(repo, secrets):
    def code(value):
        return {"auth.py": f"def check(token):\n    return verify(token, {value!r})\n"}

    repo.commit(code("none"), "feat: check tokens", at=minutes_ago(300))
    subject = f"fix: login with {secrets.marked('amended subject')}"
    repo.commit(code(secrets.bare("amended line")), subject, at=minutes_ago(30))
    repo.commit(code("first"), "fix: login again", "--amend")
    assert "spiral" in repo.commit(code("second"), "fix: login, still broken", "--amend").stderr


def plant_in_sessions(repo, secrets):
    error, lesson = f"cannot connect: {secrets.marked('error')}", secrets.marked("lesson")
    for _ in range(2):
        repo.vibe("session", "start", "--level=3", f"--feature=Use {secrets.marked('task')}")
        repo.vibe("session", "error", "--test", error)
        repo.vibe("session", "error", "--resolution", f"set {secrets.marked('resolution')}")
        repo.vibe("session", "error", "--build", f"no access: {secrets.marked('open error')}")
        repo.vibe("session", "deviate", "Other key", "--reason", secrets.marked("deviation"))
        repo.vibe("session", "end", "--retro", json.dumps({"lessons": [f"Rotate {lesson}"]}))


def plant_in_an_agents_work(repo, home, secrets):
    agent_event(repo, "UserPromptSubmit", prompt=f"It fails with {secrets.bare('prompt')}")
    command = f"KEY={secrets.bare('variable')} pytest --dsn {secrets.bare('argument')}"
    failure = f"FAILED test_db.py::test_open - {secrets.marked('output')}\n1 failed in 0.1s"
    for number in range(4):
        content = f"DSN = {secrets.marked('edit')!r}\nTRIES = {number}\n"
        repo.write({"db.py": content})
        edit = {"file_path": str(repo.path / "db.py"), "content": content}
        agent_event(repo, "PostToolUse", tool_name="Write", tool_input=edit)
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        agent_event(repo, "PostToolUseFailure", error=f"Exit code 1\n{failure}", **call)
    log = transcripts.claude(repo.path).replace("assert 1 == 2", secrets.bare("log's output"))
    log = log.replace('"pytest"', f'"pytest --dsn {secrets.bare("logged argument")}"')
    folder = home / ".claude/projects/app"
    folder.mkdir(parents=True)
    folder.chmod(0o700)
    (folder / "s.jsonl").write_text(log)


def plant_in_a_run(repo, secrets):
    script = f"KEY = {secrets.bare('ignored script')!r}\nimport os, sys\n"
    script += f"print({secrets.marked('printed')!r}, sys.argv, os.environ['HUB_TOKEN'])\n"
    repo.write({"private.py": script + "print('effect: 0.5')\n"})
    (repo.path / "private.py").chmod(0o600)
    command = [sys.executable, "private.py", "--api-key", secrets.bare("run's argument")]
    variables = {"HUB_TOKEN": secrets.bare("environment")}
    repo.vibe("research", "run", "--deterministic", "--", *command, env=variables)


def readable_by_others(folder):
    for top, below, names in os.walk(folder):
        # Git's own files hold what the user gave to git.
        below[:] = [
            name
            for name in below
            if name not in ("objects", "logs") and os.stat(f"{top}/{name}").st_mode & stat.S_IXOTH
        ]
        for name in set(names) - {"config"}:
            path = os.path.join(top, name)
            if os.lstat(path).st_mode & stat.S_IROTH:
                yield path


def text_of(path):
    with open(path, errors="replace") as file:
        return file.read()


@pytest.mark.skipif(os.name == "nt", reason="judges files by their mode bits")
@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_FACTOR", 1))))
def test_no_planted_secret_leaks(repo, home, tmp_path, seed):
    secrets = Secrets(seed)
    repo.commit({".gitignore": ".env\nprivate.py\n"}, "start", at=minutes_ago(400))
    repo.vibe("research", "init", "Does it work?")
    plant_in_settings(repo, secrets)
    plant_in_amended_commits(repo, secrets)
    shown = {"the commits' note": repo.vibe("status", "--note").stdout}
    plant_in_sessions(repo, secrets)
    plant_in_a_run(repo, secrets)
    plant_in_an_agents_work(repo, home, secrets)

    for command in (
        "status --note",
        "brief",
        "learnings --all",
        "report --format html",
        "report --format markdown",
        "report --format json",
        "session export",
        "research spine sync",
        "research handoff",
    ):
        shown[command] = repo.vibe(*command.split()).stdout
    assert "db.py" in shown["status --note"]
    shown["the next session"] = agent_event(repo, "SessionStart", session="two")
    other = Repo.create(tmp_path / "other")
    other.commit()
    shown["another repository"] = other.vibe("learnings", "--all").stdout
    assert "Rotate" in shown["another repository"]
    for path in home.glob(".vibe-check/**/*.json"):
        shown[str(path)] = text_of(path)

    repo.write({"db.py": None})  # the agent's own file is not of our making
    repo.git("add", "-A")
    shown["what git add takes"] = repo.git("grep", "--cached", "--text", "").stdout
    for path in readable_by_others(tmp_path):
        shown[path] = text_of(path)
    leaks = {place: secrets.found_in(text) for place, text in shown.items()}
    assert {place: sources for place, sources in leaks.items() if sources} == {}
