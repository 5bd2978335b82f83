"""Spirals between commits: edits of the same lines, with a command that keeps failing between."""

from __future__ import annotations

from vibe_hooks import clock
from vibe_hooks.agent import edits
from vibe_hooks.agent.tracking import TrackedFile
from vibe_hooks.git.commits import CODE
from vibe_hooks.signals.files import FileKinds
from vibe_hooks.text import duration, ordinal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from vibe_hooks.agent.commands import Failure
    from vibe_hooks.agent.scene import Scene
    from vibe_hooks.signals.attempts import Attempt, Rewrite

_MAX_WARNED = 200


def _watched(scene: Scene) -> str | None:
    path = scene.relative(scene.file) if scene.file and scene.repo else None
    rule = scene.settings.spiral
    return path if path and FileKinds(rule.include, rule.exclude)[path] == CODE else None


def before_write(scene: Scene) -> None:
    """The event after a Write need not say what the file held."""
    path = _watched(scene)
    text = edits.text_on_disk(scene.file) if path and scene.file else None
    if path and text is not None:
        with scene.memory as memory:
            TrackedFile(path, memory.file(path), scene.settings.spiral, int(clock.now())).look(text)


def after_edit(scene: Scene) -> str | None:
    if not (scene.file and scene.repo and (name := scene.relative(scene.file))):
        return None
    event, rule, is_watched = scene.event, scene.settings.spiral, _watched(scene)
    with scene.memory as memory:
        memory.remember("edited", name)
        if not is_watched:
            return None
        record = memory.file(name)
        tracked = TrackedFile(name, record, rule, int(clock.now()))
        before, after = edits.versions(event, scene.file, tracked.is_current if record else None)
        if after is None:
            return None
        number = memory.session["edits"] = memory.session.get("edits", 0) + 1
        failures = [each for each in memory.session.get("failures", ()) if each[0] == event.agent]
        for rewrite in tracked.edit(before, after, event.agent, number):
            said = _news(rewrite, failures, rule.attempts, record)
            if said and not _is_muted(scene, rewrite):
                memory.remember("spirals", said[0])
                return "vibe-hooks: " + " ".join(said)
    return None


def attempts_in(edits_made: list[Attempt], failures: list[Failure]) -> list[Attempt]:
    """The last edit of each attempt: edits with no failure between them are one attempt.

    An edit after which the command passed was no failed attempt, whatever broke later.
    """
    numbers = [int(edit["commit"]) for edit in edits_made]
    ends = [
        edit
        for edit, number, following in zip(edits_made, numbers, numbers[1:], strict=False)
        if any(passed < number <= failed < following for _, _, passed, failed in failures)
    ]
    return [*ends, edits_made[-1]]


def _news(
    rewrite: Rewrite, failures: list[Failure], needed: int, record: dict[str, Any]
) -> list[str]:
    """The sentences of a warning, the first of which can stand alone; none if it is not due."""
    chain, back_at = rewrite["chain"]["attempts"], rewrite["back_at"]
    attempts = attempts_in(chain, failures)
    warned = record.get("warned", [])
    is_spiral = len(attempts) >= needed and rewrite["warn"]
    is_spiral &= not any(("spiral", each["commit"]) in warned for each in _since(chain, attempts))
    # Whoever starts again from before a spiral has taken our advice.
    way = "to the start" if back_at == 0 else "to an attempt"
    covered = (way, "spiral") if back_at == 0 else (way,)
    is_back = back_at is not None and not _had_passed(chain[back_at], failures)
    is_back &= not any((kind, each["commit"]) in warned for kind in covered for each in chain)
    due = ["spiral"] * is_spiral + [way] * is_back
    if not due:
        return []
    record["warned"] = [*warned, *((kind, chain[-1]["commit"]) for kind in due)][-_MAX_WARNED:]
    return _spiral(rewrite, attempts, failures) if is_spiral else _return(rewrite)


def _had_passed(edit: Attempt, failures: list[Failure]) -> bool:
    """Whether a command that fails now had passed just before this edit. Undoing it is sound."""
    return any(passed == int(edit["commit"]) - 1 < failed for _, _, passed, failed in failures)


def _since(chain: list[Attempt], attempts: list[Attempt]) -> list[Attempt]:
    return chain[chain.index(attempts[0]) :]


def _spiral(rewrite: Rewrite, attempts: list[Attempt], failures: list[Failure]) -> list[str]:
    from vibe_hooks.render.warning import place

    first, last = attempts[0], attempts[-1]
    names = dict.fromkeys(
        f"`{name}`" for _, (name, _), _, at in failures if at >= int(first["commit"])
    )
    fact = f"{ordinal(len(attempts))} attempt in {duration(last['time'] - first['time'])}"
    failing = " and ".join(list(names)[-3:])
    return [
        f"spiral in {place(rewrite)}, {fact}, with {failing} failing in between.",
        *["These lines are now back at an earlier version."] * (rewrite["back_at"] is not None),
        "If this attempt fails too, the cause is probably not where it seems. Reading the whole "
        "error, or telling the user what was tried, is then worth more than another variation.",
    ]


def _return(rewrite: Rewrite) -> list[str]:
    from vibe_hooks.render.warning import place

    age = rewrite["chain"]["attempts"][-1]["time"]
    age -= rewrite["chain"]["attempts"][rewrite["back_at"] or 0]["time"]
    return [
        f"{place(rewrite)} is back at an earlier version, which was replaced {duration(age)} ago.",
        "Unless this is a deliberate undo, it may be a spiral: that version is no better now.",
    ]


def _is_muted(scene: Scene, rewrite: Rewrite) -> bool:
    """A mute names commits and not edits, so here it holds for its file, for one window."""
    from vibe_hooks.store.journal import Journal

    since = clock.now() - scene.settings.spiral.window_minutes * clock.MINUTE
    records = Journal.of(scene.repo).read("mute") if scene.repo else []
    return any(
        r.get("path") == rewrite["path"] and clock.from_iso(r["at"]) > since for r in records
    )
