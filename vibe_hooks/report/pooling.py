"""Joins the material of many repositories, as if each were a folder of one."""

import os
from collections.abc import Sequence
from dataclasses import replace

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.measure import History, Progress
from vibe_hooks.installation import own_command
from vibe_hooks.report.material import Material, Workplace, read_material
from vibe_hooks.report.notices import Notice
from vibe_hooks.report.scope import Scope
from vibe_hooks.report.spirals import Spirals
from vibe_hooks.report.symptoms import Symptom, find_symptoms
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.spirals import Spiral
from vibe_hooks.signals.survival import Writing
from vibe_hooks.store import registry
from vibe_hooks.text import shell_word


def read_pooled(scope: Scope, progress: Progress) -> Material:
    """A repository that cannot be found or read is named, and the others still count."""
    history = History(scope.now)
    pooled = Material(
        history, history, [], [], [], [], find_symptoms([], [], [], [], own=scope.own)
    )
    repos = registry.repositories()
    for repo, name in zip(repos, _names(repos), strict=True):
        try:
            material = read_material(repo, load_settings(repo.root), _in(repo, scope), progress)
        except (VibeError, OSError):
            message = "Left out, as it cannot be read. To see why, run:"
            command = f"{own_command()} -C {shell_word(repo.root)} report"
            pooled.notices.append(Notice("left-out", message, command, name))
            continue
        _add(pooled, _as_folder(material, name, one_person=scope.own))
    for root, entry in registry.missing():
        message = (
            "Left out, as it is no longer there. If you moved it, your next commit in it brings "
            "it back. If it is gone, run:"
        )
        pooled.notices.append(Notice("not-found", message, f"rm {shell_word(entry)}", root))
    if not repos:
        message = "No repository is known. In each one that should count, run:"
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


def _as_folder(material: Material, folder: str, *, one_person: bool) -> Material:
    """Files of the same name in two repositories are two files.

    `one_person` has no author's name, as they may use another address in each repository.
    """
    author = None
    if one_person:
        author = ""

    def inside(path: str | None) -> str:
        return f"{folder}/{path or ''}"

    def moved_spiral(spiral: Spiral) -> Spiral:
        spiral = spiral.replace(paths=list(map(inside, spiral.paths)) or [folder])
        if one_person:
            return spiral.replace(author="")
        return spiral

    def moved_writing(writing: Writing) -> Writing:
        commit = commits.get(writing.commit.id, writing.commit)
        return replace(writing, commit=commit, path=inside(writing.path))

    old, (place,) = material.history, material.workplaces
    commits = {}
    for commit in old.commits:
        changes = [
            each.renamed(inside(each.path), inside(each.old_path)) for each in commit.changes
        ]
        commits[commit.id] = commit.replace(changes=changes, author=author)
    history = History(
        old.now,
        list(commits.values()),
        [commit.replace(changes=(), author=author) for commit in old.earlier],
        writings=list(map(moved_writing, old.writings)),
    )
    spirals = Spirals(
        list(map(moved_spiral, place.spirals.sure)),
        list(map(moved_spiral, place.spirals.unsure)),
        list(map(moved_spiral, place.spirals.wrong)),
    )
    symptoms = []
    for symptom in material.symptoms:
        sightings = [replace(each, path=inside(each.path)) for each in symptom.sightings]
        symptoms.append(replace(symptom, sightings=sightings))
    return Material(
        history,
        history,
        [Workplace(folder, place.repo, [commits[each.id] for each in place.commits], spirals)],
        [replace(notice, repository=folder) for notice in material.notices if notice.spoils_score],
        [(assistant, moved_writing(writing)) for assistant, writing in material.written],
        material.sessions,
        symptoms,
    )


def _add(pooled: Material, material: Material) -> None:
    """What two clones share counts once."""
    known = {commit.id for commit in pooled.history.earlier + pooled.history.commits}

    def new(spirals: list[Spiral]) -> list[Spiral]:
        return [spiral for spiral in spirals if spiral.last_attempt.commit not in known]

    history, (place,) = material.history, material.workplaces
    pooled.history.commits.extend(c for c in history.commits if c.id not in known)
    pooled.history.earlier.extend(c for c in history.earlier if c.id not in known)
    pooled.history.writings.extend(w for w in history.writings if w.commit.id not in known)
    pooled.written.extend((by, w) for by, w in material.written if w.commit.id not in known)
    commits = [commit for commit in place.commits if commit.id not in known]
    spirals = Spirals(new(place.spirals.sure), new(place.spirals.unsure), new(place.spirals.wrong))
    pooled.workplaces.append(replace(place, commits=commits, spirals=spirals))
    pooled.notices.extend(material.notices)
    pooled.sessions.extend(material.sessions)
    for number, theirs in enumerate(material.symptoms):
        ours = pooled.symptoms[number]
        unseen = [sighting for sighting in theirs.sightings if known.isdisjoint(sighting.commits)]
        not_judged = None
        if ours.not_judged:
            not_judged = theirs.not_judged
        pooled.symptoms[number] = Symptom(ours.kind, ours.sightings + unseen, not_judged)
