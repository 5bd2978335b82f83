"""The opt-in trailer that records the open session's level in a commit message."""

from vibe_hooks.disk import write_atomically
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.trailers import borrows_message, with_trailer
from vibe_hooks.sessions.records import open_session, recent_sessions

KEY = "Vibe-Level"
# Messages that a rebase folds into another, and subjects that git may strip as a comment.
_LEFT_ALONE = (b"fixup!", b"squash!", b"amend!", b"#")


def add_level_trailer(repo: Repository, message_file: str, source: str | None) -> None:
    """Add `Vibe-Level: N` to the finished message of a new commit, and to no other."""
    if source not in (None, "", "message"):
        return
    session = open_session(repo, recent_sessions(repo))
    if session is None or session.level is None:
        return
    with open(message_file, "rb") as file:
        message = file.read()
    subject = message.partition(b"\n")[0]
    # An editor's empty message must stay empty: leaving it so is how people abort a commit.
    if not subject.strip() or subject.startswith(_LEFT_ALONE):
        return
    if f"\n{KEY}:".lower().encode() in message.lower():
        return
    if borrows_message(repo):
        return
    trailer = f"{KEY}: {session.level}"
    changed = with_trailer(repo, message, trailer)
    if _only_gains(message, changed, trailer.encode()):
        write_atomically(message_file, changed)


def _only_gains(before: bytes, after: bytes, trailer: bytes) -> bool:
    """Git may also respell other trailers, or add some that its settings name."""
    old, new = ([line for line in text.splitlines() if line.strip()] for text in (before, after))
    return new[:1] == old[:1] and [line for line in new if line != trailer] == old
