"""Who may write what in a research project, and what no agent may touch."""

from __future__ import annotations

import os

from vibe_hooks.agent import places
from vibe_hooks.agent.protocol import text_in
from vibe_hooks.installation import PACKAGE_DIR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.scene import Scene

REVIEWER, JUDGE, BRAINSTORM = "vibe-reviewer", "vibe-judge", "vibe-brainstorm"
# Other set-ups have roles of their own. A `reviewer` may also review code, so outside a research
# folder these are free.
_ALIASES = {
    **dict.fromkeys(
        ("reviewer", "reviewer2", "reviewer-2", "r2", "r2-deep", "r2-inline"), REVIEWER
    ),
    **dict.fromkeys(("judge", "r3", "r3-judge"), JUDGE),
}
_MAY_WRITE = {
    REVIEWER: f"its review, in {places.REVIEWS_FOLDER}/, and seeds, in SERENDIPITY.md",
    JUDGE: f"its scores, in {places.REVIEWS_FOLDER}/, in a file or folder named judge*",
    BRAINSTORM: "00-brainstorm/, RQ.md and SERENDIPITY.md",
}
_KEYS = "vibe-hooks/reviews"


def objection(scene: Scene) -> str | None:
    """Why the tool must not run; None leaves the matter to the user's own permissions."""
    if _names_key(scene):
        return "the key to a review's seeded faults is for no agent to read."
    role = scene.event.agent_type.rpartition(":")[2].lower().replace("_", "-")
    if _ALIASES.get(role, role) in _MAY_WRITE and _edits_claims(scene):
        return f"the {role} role does not change the claim ledger. Its answer can say what should."
    for written in scene.written:
        for path in dict.fromkeys((written, os.path.realpath(written))):
            if reason := _protected(path) or _beyond_role(scene, role, path):
                return reason
    return None


def _names_key(scene: Scene) -> bool:
    given = scene.event.input
    named = [text_in(given, name) or "" for name in ("file_path", "path", "pattern", "glob")]
    if scene.event.tool == "Grep":
        del named[2]  # what it searches for, not where
    named += (word for command in scene.commands for word in command.words)
    return any(_KEYS in os.path.normpath(name).replace("\\", "/").lower() for name in named)


def _edits_claims(scene: Scene) -> bool:
    return any(
        command.program in ("vibe-hooks", "vibe_hooks")
        and command.subcommand[:2] in (["claims", "add"], ["claims", "set"])
        and "--help" not in command.words
        for command in scene.commands
    )


def _protected(path: str) -> str | None:
    parts = places.parts_of(path)
    shipped = os.path.join(PACKAGE_DIR, "research", "schemas")
    if places.is_standard(path) or ("site-packages" in parts and places.is_below(path, shipped)):
        return (
            f"{path} decides what the research checks accept, so it is read-only for agents. "
            "If it is wrong, the user can change it."
        )
    if "/.git/vibe-hooks/" in "/".join([*parts, ""]):
        return f"{path} is among vibe-hooks' own records, which only its commands change."
    return None


def _beyond_role(scene: Scene, name: str, path: str) -> str | None:
    role, parts = _ALIASES.get(name, name), places.in_project(path)
    if role not in _MAY_WRITE:
        if parts and _is_verdict(parts):
            return (
                f"{path} is a verdict on the work, which the {REVIEWER} and {JUDGE} subagents "
                "write, and not the agent whose work it is."
            )
        return None
    if parts is None:
        # Scratch files elsewhere are harmless, and a variable may stand for any place.
        is_free = name != role or "$" in path or not places.is_below(path, scene.top)
    else:
        is_free = _is_within(role, parts)
    return None if is_free else f"the {name} role may write only {_MAY_WRITE[role]}, not {path}."


def _is_verdict(parts: list[str]) -> bool:
    return places.REVIEWS_FOLDER in parts[:-1] and parts[-1] != ".gitkeep"


def _is_within(role: str, parts: list[str]) -> bool:
    is_score = _is_verdict(parts) and any("judge" in part for part in parts[1:])
    if role == JUDGE:
        return is_score
    if role == REVIEWER:
        return (_is_verdict(parts) and not is_score) or parts == ["serendipity.md"]
    return "00-brainstorm" in parts or parts[-1:] in (["rq.md"], ["serendipity.md"])
