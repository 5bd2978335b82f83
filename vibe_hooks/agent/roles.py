"""Which role writes which files of a research project."""

from __future__ import annotations

from vibe_hooks.agent import places

REVIEWER, JUDGE, BRAINSTORM = "vibe-reviewer", "vibe-judge", "vibe-brainstorm"
SCANNER = "vibe-serendipity"
MAY_WRITE = {
    REVIEWER: "its review, in 05-reviewer2/, and seeds, in SERENDIPITY.md",
    JUDGE: "its scores, in 05-reviewer2/judge-reports/",
    BRAINSTORM: "00-brainstorm/, RQ.md and SERENDIPITY.md",
    SCANNER: "seeds, in SERENDIPITY.md",
}
# The names that other research set-ups give these roles.
_ALIASES = {
    **dict.fromkeys("reviewer reviewer2 reviewer-2 r2 r2-deep r2-inline".split(), REVIEWER),
    **dict.fromkeys("judge r3 r3-judge".split(), JUDGE),
}


def role_of(agent_type: str) -> str | None:
    """None for a builder: the main agent, and every other subagent."""
    name = agent_type.rpartition(":")[2].lower().replace("_", "-")  # a plugin adds a prefix
    if name in MAY_WRITE:
        return name
    return _ALIASES.get(name)


def is_confined(agent_type: str) -> bool:
    """Another set-up's `reviewer` may also review code, so it is free outside research folders."""
    return agent_type.rpartition(":")[2].lower() in MAY_WRITE


def may_write(role: str | None, parts: list[str]) -> bool:
    """`parts` are those of a path below the research folder."""
    is_review = places.REVIEWS_FOLDER in parts and parts[-1] != ".gitkeep"
    is_score = is_review and "judge-reports" in parts
    if role == REVIEWER:
        return (is_review and not is_score) or parts == ["serendipity.md"]
    if role == JUDGE:
        return is_score
    if role == BRAINSTORM:
        return "00-brainstorm" in parts or parts[-1:] in (["rq.md"], ["serendipity.md"])
    if role == SCANNER:
        return parts == ["serendipity.md"]
    return not is_review
