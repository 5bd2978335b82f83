"""What a repository can be recognised by, apart from where it is."""

from vibe_hooks.git.repository import Repository

_COMMON_BRANCHES = ("main", "master", "trunk", "develop", "dev")


def remote_urls(repo: Repository) -> list[str]:
    settings = repo.ask("config", "--get-regexp", r"^remote\..*\.url$") or ""
    return [line.partition(" ")[2] for line in settings.splitlines()]


def own_branches(repo: Repository) -> list[str]:
    """The local branches, but for those that most repositories have."""
    names = repo.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads") or ""
    return [name for name in names.splitlines() if name not in _COMMON_BRANCHES]
