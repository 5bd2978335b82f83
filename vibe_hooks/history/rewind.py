"""Takes a spiral's attempts back, and undoes that. Only the work tree is touched."""

import os
from dataclasses import dataclass

from vibe_hooks.errors import VibeError
from vibe_hooks.git.file_history import commits_touching
from vibe_hooks.git.log import list_commits
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.versions import blob_id, blobs_ever_at, head_name, remote_branch_with
from vibe_hooks.history.attempt_edits import numbered
from vibe_hooks.history.earlier_states import EarlierStates, OverlapError
from vibe_hooks.history.mutes import REOPENED, REWOUND, Mutes
from vibe_hooks.history.open_spiral import end_spiral
from vibe_hooks.history.work_tree import REWIND
from vibe_hooks.installation import own_command
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kept_copies import DiskFile, Kept
from vibe_hooks.store.kept_files import LEFT, UNFINISHED, KeptFiles, Versions, fingerprint
from vibe_hooks.text import printable

_UNDONE = "undone"


@dataclass(frozen=True)
class Rewind:
    """What a rewind will do."""

    spiral: Spiral
    number: int  # the state that it goes to
    targets: Versions  # the files that will change; None for one that goes
    present: Versions  # the same files as they are now
    tests_left: list[str]
    submodules: dict[str, str]  # those that the attempts moved, each with its earlier commit
    remote_branch: str | None  # one that holds an attempt that is taken back


def plan_rewind(
    repo: Repository, spiral: Spiral, number: int, *, with_tests: bool, with_uncommitted: bool
) -> Rewind:
    states = EarlierStates(repo, spiral, before_rewind(repo, spiral), with_tests=with_tests)
    try:
        targets = states.at(number, with_uncommitted=with_uncommitted)
    except OverlapError as conflict:
        again = f"{own_command()} rewind --to {number}"
        if with_tests:
            again += " --with-tests"
        raise VibeError(_explained(repo, spiral, conflict, again)) from None
    submodules: dict[str, str] = {}
    for attempt in reversed(states.attempts):
        if attempt.number > number:
            submodules.update(attempt.submodules)
    remote_branch = None
    for made_in, each in numbered(spiral):
        if made_in > number and each.commit and remote_branch is None:
            remote_branch = remote_branch_with(repo, each.commit)
    present = {path: states.present[path] for path in targets}
    left = states.tests_left(number)
    return Rewind(spiral, number, targets, present, left, submodules, remote_branch)


def _explained(repo: Repository, spiral: Spiral, conflict: OverlapError, again: str) -> str:
    lines = [f"nothing was changed, because {conflict}."]
    if conflict.number is None or not spiral.base:
        lines.append(f"To take those changes back too (a copy is kept): {again} --with-uncommitted")
        return "\n".join(lines)
    own = [attempt.commit for attempt in spiral.attempts]
    if repo.commit_id(spiral.base):
        others = [
            id for id in commits_touching(repo, spiral.base, [conflict.path]) if id not in own
        ]
        for id in others[:3]:
            (commit,) = list_commits(repo, [id], 1)
            lines.append(f"  {id[:7]}  {printable(commit.subject)}")
    if conflict.number < spiral.count:
        lines.append(f"To go back as far as it can: {own_command()} rewind --to {conflict.number}")
    if all(repo.is_ancestor(id) for id in own):
        ids = " ".join(id[:7] for id in reversed(own))
        lines.append(f"To resolve the conflict by hand: git revert --no-commit {ids}")
    return "\n".join(lines)


def _identity(repo: Repository, spiral: Spiral) -> list[object]:
    return [spiral.source, spiral.attempts[0].time, spiral.count, repo.commit_id("HEAD")]


def _standing(files: KeptFiles) -> list[Kept]:
    """The rewinds that have not been undone, oldest first."""
    return [
        kept for kept in files.sets() if kept.action == REWIND and not kept.details.get(_UNDONE)
    ]


def before_rewind(repo: Repository, spiral: Spiral) -> dict[str, DiskFile | None]:
    """The files that are as a rewind of this spiral left them, each as it was before."""
    files, identity = KeptFiles.of(repo), _identity(repo, spiral)
    found: dict[str, DiskFile | None] = {}
    for kept in reversed(_standing(files)):
        if kept.details.get("spiral") != identity:
            continue
        for path in kept.paths:
            if fingerprint(found.get(path, files.read(path))) in kept.details[LEFT][path]:
                found[path] = kept.version(path)
    return found


def rewind(repo: Repository, plan: Rewind) -> None:
    """Until it is complete its copies are `UNFINISHED`, so a kill leaves no half of it."""
    details = {
        UNFINISHED: True,
        "spiral": _identity(repo, plan.spiral),
        "branch": head_name(repo),
        "to": plan.number,
    }
    files = KeptFiles.of(repo)
    kept = files.overwrite(REWIND, plan.targets, expected=plan.present, details=details)
    del kept.details[UNFINISHED]
    kept.save()
    if not plan.spiral.sure:
        Mutes(Journal.of(repo)).settle(plan.spiral, is_spiral=True, by="user")
    end_spiral(repo, plan.spiral, REWOUND)


def rewound_to(repo: Repository, spiral: Spiral) -> int | None:
    """The state that its latest rewind went to."""
    for kept in reversed(_standing(KeptFiles.of(repo))):
        if kept.details.get("spiral", [])[:3] == _identity(repo, spiral)[:3]:
            return int(kept.details["to"])
    return None


def last_rewind(repo: Repository) -> tuple[Kept, list[str]] | None:
    """Its copies, and the files that have moved on: changed since, or on another branch now."""
    files = KeptFiles.of(repo)
    standing = _standing(files)
    if not standing:
        return None
    kept = standing[-1]
    moved = files.moved_on(kept)
    if LEFT not in kept.details:
        # Release 0.2 did not record what it wrote, but that was always a committed version.
        committed = blobs_ever_at(repo, moved)
        present = [path for path in moved if os.path.isfile(files.place(path))]
        moved = [path for path in present if blob_id(repo, files.place(path)) not in committed]
    elif kept.details.get("branch") != head_name(repo):
        moved = kept.paths
    return kept, moved


def mark_undone(repo: Repository, kept: Kept, spiral: Spiral | None) -> None:
    """Reopen the current spiral, if this was the only rewind of it."""
    kept.details[_UNDONE] = True
    kept.save()
    if spiral is not None and not spiral.is_open and rewound_to(repo, spiral) is None:
        end_spiral(repo, spiral, REOPENED)
