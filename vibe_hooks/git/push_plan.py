"""What `git push ARGUMENTS` would send, told without asking the remote."""

from __future__ import annotations

from vibe_hooks.git.pushes import Update

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.git.repository import Repository

_VALUED = ("-o", "--push-option", "--receive-pack", "--exec")
_UNJUDGED = {"-d", "--delete", "--no-verify", "-h", "--help"}
_IN_BULK = {
    "--all": ["refs/heads/*"],
    "--branches": ["refs/heads/*"],
    "--tags": ["refs/tags/*"],
    "--mirror": ["refs/heads/*", "refs/tags/*"],
}


def planned_push(repo: Repository, arguments: list[str]) -> tuple[str, list[Update]]:
    """The remote, and the refs that git's own hook would be shown."""
    words = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if before not in _VALUED
    ]
    remote, *refspecs = [word for word in words if not word.startswith("-")] or [""]
    branch = repo.ask("symbolic-ref", "-q", "HEAD") or "HEAD"
    remote = remote or repo.ask("for-each-ref", "--format=%(push:remotename)", branch) or "origin"
    if not _UNJUDGED.isdisjoint(words):
        return remote, []
    refspecs += [refspec for word in words for refspec in _IN_BULK.get(word, ())]
    refspecs = refspecs or (repo.ask("config", "--get-all", f"remote.{remote}.push") or "").split()
    updates = []
    for refspec in refspecs or ["HEAD"]:
        source, _, target = refspec.removeprefix("+").partition(":")
        if "$" in source or "`" in source:  # as a rule it names the branch that is checked out
            source, target = "HEAD", ""
        for name in _refs(repo, source):
            if "*" in source or not target:
                ref = name
            else:
                ref = target
            short = ref.removeprefix("refs/heads/")
            old = repo.commit_id(f"refs/remotes/{remote}/{short}") or ""
            if short.startswith("refs/"):
                ref = short
            else:
                ref = f"refs/heads/{short}"
            updates.append(Update(ref, name, old))
    return remote, updates


def _refs(repo: Repository, source: str) -> list[str]:
    """Full names where there are any. A deletion has none, nor has what git would refuse."""
    if "*" in source:
        pattern = source.removesuffix("/*")  # a prefix also takes in the names with more slashes
        return (repo.ask("for-each-ref", "--format=%(refname)", "--", pattern) or "").split()
    if not source or not repo.commit_id(source):
        return []
    return [repo.ask("rev-parse", "--verify", "-q", "--symbolic-full-name", source) or source]
