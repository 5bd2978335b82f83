"""A developer at work in a repository with native hooks, on a clock of their own."""

import time

from tests.sandbox import dated

BASE = [f"step_{number} = load({number})" for number in range(1, 21)]


def source(**changed):
    """Twenty lines of code; `line5="..."` replaces the fifth."""
    return "".join(changed.get(f"line{n}", line) + "\n" for n, line in enumerate(BASE, 1))


class Work:
    def __init__(self, repo, days_ago=0.5):
        self.repo = repo
        self.now = int(time.time() - days_ago * 86400)

    def begin(self, files=None):
        """Commit old code, and install the hooks."""
        self.repo.commit(files or {"app.py": source()}, "start", at=self.now - 40 * 86400)
        self.repo.vibe("install")
        return self

    def commit(self, files, message="work", *options, minutes=5, env=None):
        """Return what the hooks said."""
        self.now += minutes * 60
        return self.repo.commit(files, message, *options, at=self.now, env=env).stderr

    def attempt(self, value, *options, path="app.py", **how):
        return self.commit(
            {path: source(line5=f"timeout = {value}")}, f"try {value}", *options, **how
        )

    def git(self, *args, minutes=1, **options):
        self.now += minutes * 60
        done = self.repo.git(*args, env=dated(self.now), **options)
        return done.stdout + done.stderr
