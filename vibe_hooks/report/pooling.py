"""Joins the material of many repositories, as if each were a folder of one."""

import os
from collections.abc import Sequence
from dataclasses import replace

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import History, Progress
from vibe_hooks.installation import own_command
from vibe_hooks.report.material import AgentSpirals, Material, read_material
from vibe_hooks.report.notices import Notice
from vibe_hooks.report.scope import Scope
from vibe_hooks.report.symptoms import Symptom, signs
from vibe_hooks.settings import load_settings
from vibe_hooks.text import shell_word


def read_pooled(
    repos: Sequence[Repository], scope: Scope, of_agents: AgentSpirals, progress: Progress
) -> Material:
    """A repository that cannot be read is named, and the others still count."""
    history = History(scope.now)
    pooled = Material(history, history, signs=signs([], [], [], [], own=scope.own))
    for repo, name in zip(repos, _names(repos), strict=True):
        try:
            settings = load_settings(repo.root)
            material = read_material(repo, settings, _in(repo, scope), of_agents, progress)
        except (VibeError, OSError):
            message = "Left out, as it cannot be read. To see why, run:"
            command = f"{own_command()} -C {shell_word(repo.root)} report"
            pooled.notices.append(Notice("left-out", message, command, name))
            continue
        _move_into(material, name)
        _add(pooled, material, name)
    if scope.own:  # one person, whichever address they use in each
        for commit in (*history.commits, *history.earlier):
            commit.author = ""
        for spiral in (spiral for place in pooled.workplaces for spiral in place.spirals):
            spiral.author = ""
    if not repos:
        message = "No repository is known yet. In each one that should count, run:"
        pooled.notices.append(Notice("no-repositories", message, f"{own_command()} install"))
    elif not any(place.commits for place in pooled.workplaces):
        pooled.notices.append(Notice("no-commits", "There are no commits in this period."))
    return pooled


def _names(repos: Sequence[Repository]) -> list[str]:
    """Each one's folder, with as much of the path above as tells it from its namesakes."""
    names = [os.path.basename(repo.root) for repo in repos]
    distinct = []
    for repo, name in zip(repos, names, strict=True):
        namesakes = [other.root for other, same in zip(repos, names, strict=True) if same == name]
        shared = os.path.commonpath([os.path.dirname(root) for root in namesakes])
        distinct.append(os.path.relpath(repo.root, shared).replace(os.sep, "/"))
    return distinct


def _in(repo: Repository, scope: Scope) -> Scope:
    if not scope.own:
        return replace(scope, author=scope.author and repo.mapped_email(scope.author))
    author = repo.own_email()
    if author is None:
        raise VibeError("git does not know your address there. Set user.email.")
    return replace(scope, author=author)


def _move_into(material: Material, folder: str) -> None:
    """Files of the same name in two repositories are two files."""
    for commit in material.history.commits:
        for change in commit.changes:
            change.path, change.old_path = f"{folder}/{change.path}", f"{folder}/{change.old_path}"
    for writing in material.history.writings:
        writing.path = f"{folder}/{writing.path}"
    for spiral in (*material.workplaces[0].spirals, *material.wrong):
        spiral.paths = [f"{folder}/{path}" for path in spiral.paths] or [folder]
    for sign in material.signs:
        sign.sightings[:] = [replace(s, path=f"{folder}/{s.path or ''}") for s in sign.sightings]


def _add(pooled: Material, material: Material, name: str) -> None:
    """What two clones share counts once."""
    known = {commit.id for commit in pooled.history.earlier + pooled.history.commits}
    history, (place,) = material.history, material.workplaces
    pooled.history.commits.extend(c for c in history.commits if c.id not in known)
    pooled.history.earlier.extend(c for c in history.earlier if c.id not in known)
    pooled.history.writings.extend(w for w in history.writings if w.commit.id not in known)
    pooled.written += [(by, w) for by, w in material.written if w.commit.id not in known]
    commits = [commit for commit in place.commits if commit.id not in known]
    spirals = [spiral for spiral in place.spirals if spiral.last_attempt.commit not in known]
    pooled.workplaces.append(replace(place, name=name, commits=commits, spirals=spirals))
    pooled.notices += [replace(n, repository=name) for n in material.notices if n.spoils_score]
    pooled.wrong += material.wrong
    pooled.sessions += material.sessions
    for number, theirs in enumerate(material.signs):
        ours = pooled.signs[number]
        new = [sighting for sighting in theirs.sightings if known.isdisjoint(sighting.commits)]
        not_judged = ours.not_judged and theirs.not_judged
        pooled.signs[number] = Symptom(ours.kind, ours.sightings + new, not_judged)
