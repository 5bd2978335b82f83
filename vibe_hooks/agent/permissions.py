"""Why a tool must not run: protected files, a role's bounds, and the secrets of a blind review."""

from __future__ import annotations

import os

from vibe_hooks.agent import places, roles
from vibe_hooks.disk import is_below, real_path, usable
from vibe_hooks.installation import PACKAGE_DIR, load_libraries
from vibe_hooks.store.folders import state_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from vibe_hooks.agent.context import HookContext

_STATE = "/.git/vibe-hooks/"
_KEYS = "/vibe-hooks/reviews/"
_TALKERS = ("echo", "printf", "git", "gh")  # a path among their words is only mentioned
_PACKETS = "/.vibe-check/reviews/"
_PACKET_NAMES = ("blind.md", "full.md", "judge.md")


def refusal(context: HookContext) -> str | None:
    """None leaves the matter to the user's own permissions."""
    reason = _objection(context)
    if not reason and any(map(places.is_ledger, context.files)):
        from vibe_hooks.agent.ledger_guard import missing_confounder_status

        reason = missing_confounder_status(context)
    if not reason:
        return None
    return f"vibe-hooks: {reason}"


def push_refusal(context: HookContext) -> str | None:
    """Where git's own hook will not run, the push is judged before its command starts."""
    event = context.event
    if not event.git_hooks_are_off or not ("git" in event.command or "push" in event.command):
        return None
    from vibe_hooks.agent import push_guard

    return push_guard.refusal(context)


def _objection(context: HookContext) -> str | None:
    role = roles.role_of(context.event.role)
    if reason := _spoiler(context, role):
        return reason
    for written in context.written:
        for path in (written, real_path(written)):
            if reason := _protected(path) or _beyond_role(context, role, path):
                return reason
    return _own_command(context, role)


def _spelled(path: str) -> str:
    return "/".join(places.parts_of(os.path.normpath(path)))


def _spoiler(context: HookContext, role: str | None) -> str | None:
    """Whether it would show which items of a review are seeded."""
    named = [*context.event.reads, *context.event.paths]
    for command in context.commands:
        named += command.inputs
        if command.program not in _TALKERS:
            named += command.words
    if _names_key(context, named):
        return "the key to a review's seeded faults is for no agent to read."
    if role != roles.REVIEWER or context.files:
        return None
    reads_ledger = any(places.is_ledger(os.path.join(context.cwd, name)) for name in named)
    if (reads_ledger or any(words[:1] == ["claims"] for words in _ours(context))) and is_blind(
        context
    ):
        return "a blind review is under way, so the reviewer works from its packet, not the ledger."
    return None


def _names_key(context: HookContext, named: list[str]) -> bool:
    """Only git's directory holds keys: any project may have a folder of the same name."""
    paths = [os.path.join(context.cwd, name) for name in named]
    paths = [path for path in paths if _KEYS in f"{_spelled(path)}/"]
    if not paths:
        return False
    if any(".git" in name or "rev-parse" in name for name in named):
        return True
    state = context.repo and real_path(state_dir(context.repo))
    return any(state and is_below(real_path(usable(path)), state) for path in paths)


def is_blind(context: HookContext) -> bool:
    """Whether the latest review still waits for the reviewer's answer."""
    load_libraries()
    from vibe_hooks.research.review.store import Reviews

    if not context.repo:
        return False
    reviews = Reviews(context.repo)
    return any(reviews.load(last).v0_passed is None for last in reviews.ids()[-1:])


def _ours(context: HookContext) -> list[list[str]]:
    """The arguments of each vibe-hooks command in the line."""
    ours = (each for each in context.commands if each.program in ("vibe-hooks", "vibe_hooks"))
    return [each.subcommand for each in ours if {"--help", "-h"}.isdisjoint(each.words)]


def _own_command(context: HookContext, role: str | None) -> str | None:
    for words in _ours(context):
        if role and words[:2] in (["claims", "add"], ["claims", "set"]):
            return f"{role} does not change the claim ledger. Its answer can say what should."
        if words[:3] == ["research", "review", "overrule"]:
            return "overruling a review is a person's decision. The user can run this command."
    return None


def _protected(path: str) -> str | None:
    spelled, parts = _spelled(path), places.in_project(path) or []
    shipped = os.path.join(PACKAGE_DIR, "research", "schemas")
    if places.is_standard(path) or ("/site-packages/" in spelled and is_below(path, shipped)):
        return (
            f"{path} decides what the research checks accept, so it is read-only for agents. "
            "If it is wrong, the user can change it."
        )
    is_packet = _PACKETS in spelled and spelled.rpartition("/")[2] in _PACKET_NAMES
    is_result = "/gates/verdicts/" in f"{spelled}/" or "/gates/v0-" in spelled
    if _STATE in f"{spelled}/" or is_packet or (parts and is_result):
        return f"{path} is among the records that only vibe-hooks' own commands write."
    return None


def _beyond_role(context: HookContext, role: str | None, path: str) -> str | None:
    parts = places.in_project(path)
    if parts is not None:
        is_free = roles.may_write(role, parts)
    elif not roles.is_confined(context.event.role):
        is_free = True
    else:  # an answer beside its packet, a variable that may stand for any place, or a scratch file
        is_free = _PACKETS in _spelled(path) or "$" in path or not is_below(path, context.top)
    if is_free:
        return None
    if role:
        return f"{role} may write only {roles.MAY_WRITE[role]}, not {path}."
    return (
        f"{path} is among the reviews, which the builder does not write. `vibe-hooks research "
        "review` files them, from an answer on stdin or in a file elsewhere."
    )
