"""Real temporary repositories, driven as a user drives them."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
EMAIL = "dev@example.com"
_FOREIGN = (
    "GIT_",
    "PRE_COMMIT",
    "VIBE_",
    "XDG_",
    "CLAUDE",
    "AI_AGENT",
    "CURSOR_",
    "CODEX_",
    "GEMINI_",
    "COPILOT_",
)


def sealed_environment(home):
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text(
        f"[user]\nname = Dev\nemail = {EMAIL}\n[init]\ndefaultBranch = main\n"
        "[gc]\nauto = 0\n[maintenance]\nauto = false\n"
    )
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
    return kept | {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_EDITOR": "true",
        "TZ": "UTC",
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
    }


def dated(at):
    """The variables that date a commit at `at` seconds since the epoch."""
    stamp = f"@{int(at)} +0000"
    return {"GIT_AUTHOR_DATE": stamp, "GIT_COMMITTER_DATE": stamp}


def minutes_ago(minutes):
    return int(time.time() - minutes * 60)


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *init_options):
        Path(path).mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", *init_options)
        return repo

    def run(self, *argv, check=True, env=None, stdin="", cwd="."):
        done = subprocess.run(
            [str(arg) for arg in argv],
            cwd=self.path / cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=600,
        )
        assert not check or done.returncode == 0, f"{argv}\n{done.stdout}\n{done.stderr}"
        return done

    def git(self, *args, **options):
        return self.run("git", *args, **options)

    def vibe(self, *args, **options):
        """Run the real command. A traceback fails the test whatever the exit status."""
        done = self.run(sys.executable, "-P", "-m", "vibe_hooks", *args, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert "an internal error" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self.vibe(*args, "--format", "json", **options).stdout)

    def write(self, files):
        """Write `{path: text or bytes}`; None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files=None, message="change", *options, at=None, env=None):
        """Write, stage and commit. What the hooks said is in the result's `stderr`."""
        self.write(files or {})
        self.git("add", "-A")
        env = (dated(at) if at is not None else {}) | (env or {})
        return self.git("commit", "-q", "--allow-empty", "-m", message, *options, env=env)

    def head(self, revision="HEAD"):
        return self.git("rev-parse", revision).stdout.strip()

    def status(self):
        return self.git("status", "--porcelain").stdout
