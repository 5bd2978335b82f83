"""Two questions about a commit in the making. Git works on each while the hook loads its code."""

from vibe_hooks.git.process import Process, environment


class StagedPaths:
    """The files that the commit changes, among those with one of `names` in any folder or case."""

    def __init__(self, *names: str) -> None:
        self._paths = ["--", *(f":(top,icase,glob)**/{name}" for name in names)]
        self._env = environment(in_hook=True)
        args = ["diff-index", "--cached", "--name-only", "-z", "HEAD", *self._paths]
        self._process = Process(".", args, self._env)

    def answer(self) -> list[str]:
        listing = self._process.stdout.read()
        if self._process.close():  # there is no commit yet
            args = ["ls-files", "-z", "--full-name", *self._paths]
            listing = Process(".", args, self._env).output()
        return listing.decode("utf-8", "surrogateescape").split("\0")[:-1]


class IsIgnored:
    """Whether git leaves a file out of commits."""

    def __init__(self, path: str) -> None:
        self._process = Process(".", ["check-ignore", "-q", path], environment(in_hook=True))

    def answer(self) -> bool:
        return self._process.close() == 0
