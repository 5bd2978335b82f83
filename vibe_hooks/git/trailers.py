"""Trailers in the message of the commit that is being made."""

from vibe_hooks.git.repository import Repository


def borrows_message(repo: Repository) -> bool:
    heads = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")
    return repo.is_rebasing() or any(repo.ask("rev-parse", "-q", "--verify", h) for h in heads)


def with_trailer(repo: Repository, message: bytes, trailer: str) -> bytes:
    return repo.run("interpret-trailers", "--no-divider", "--trailer", trailer, stdin=message)
