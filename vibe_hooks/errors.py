"""Failures that we expect. Each is shown as one message, without a traceback."""


class VibeError(Exception):
    """Wrong usage or unusable input. The message says what to do about it."""


class GitError(VibeError):
    """Git is missing, or refused."""


class NoRepositoryError(GitError):
    """A folder that is in no git repository."""


class InputError(VibeError):
    """A file that cannot be read, with the place and the fix."""

    def __init__(self, path: str, line: int | None, problem: str, fix: str) -> None:
        if line is None:
            place = path
        else:
            place = f"{path}:{line}"
        super().__init__(f"{place}: {problem}. {fix}")
        self.path = path
        self.line = line
        self.problem = problem
        self.fix = fix


class TooLargeError(InputError):
    """A file past the size that its reader takes."""


def cause_of(error: BaseException) -> str:
    """An expected failure in its own words; any other with the name of its type."""
    if isinstance(error, VibeError):
        return str(error)
    return f"{type(error).__name__}: {error}"
