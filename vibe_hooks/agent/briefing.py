"""What the agent is given to work with: the brief, learnings, and what a compaction would lose."""

from __future__ import annotations

from vibe_hooks.errors import VibeError
from vibe_hooks.installation import load_libraries
from vibe_hooks.text import counted, shortened

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from vibe_hooks.agent.context import HookContext
    from vibe_hooks.research.project import Project

_MOST = 8
_MAX_FACT = 200
_MAX_FACTS = 30


def brief(context: HookContext) -> str | None:
    if not context.repo:
        return None
    load_libraries()
    from vibe_hooks.learnings.brief import make_brief, room_for_note
    from vibe_hooks.render.note import current_note
    from vibe_hooks.store.kept_contents import expire_checkpoints
    from vibe_hooks.store.registry import remember

    remember(context.repo)
    expire_checkpoints(context.repo, context.settings.checkpoints)
    note = current_note(context.repo, context.settings, context.event.time, room_for_note())
    text = make_brief(context.repo, context.settings, in_hook=True, note=note).text
    if not text:
        return None
    return f"vibe-hooks: from this repository's records of earlier work.\n{text}"


def recalled(context: HookContext) -> str | None:
    """The learnings that bear on the prompt, each once. The prompt is only searched with."""
    prompt = context.event.text
    if not context.repo or not prompt.strip():
        return None
    from vibe_hooks.learnings import recall

    related = recall.recalled(context.repo, context.settings, prompt)
    if not related:
        return None
    with context.memory as memory:
        lines = [f"- {line}" for name, line in related.items() if memory.is_news(name)]
    if not lines:
        return None
    return "\n".join(["vibe-hooks: learnings that bear on this request.", *lines])


def save_snapshot(context: HookContext) -> None:
    research = [fact for project in context.projects for fact in _research(project)]
    with context.memory as memory:
        memory.snapshot = [shortened(f, _MAX_FACT) for f in research[:_MAX_FACTS]]


def _research(project: Project) -> Iterator[str]:
    load_libraries()
    from vibe_hooks.research.notebook import Notebook

    notebook = Notebook(project)
    try:
        active = [claim for claim in notebook.ledger.claims if not claim.is_killed]
        yield f"{project.folder} had {counted(len(active), 'active claim')}."
        for claim in active[-_MOST:]:
            yield f"{claim.id} ({claim.status or 'no status'}): {claim.text or ''}"
        if notebook.state.focus:
            yield f"Focus: {notebook.state.focus}"
        yield from (f"Next action: {action}" for action in notebook.state.next_actions[:3])
        seeds = [seed for seed in notebook.seeds.seeds if seed.is_open]
        yield from (f"Open seed {seed.id}: {seed.description}" for seed in seeds[-_MOST:])
    except VibeError as error:
        yield str(error)


def restored(context: HookContext) -> str | None:
    """After a compaction: the snapshot, and what the session had come to."""
    from vibe_hooks.render.agent_warning import headline

    with context.memory as memory:
        watch = memory.watch
    facts = []
    if watch.edited:
        facts.append(f"Last edited: {', '.join(watch.edited)}")
    if watch.failing:
        facts.append(f"Failed and not seen to pass: {', '.join(watch.failing)}")
    warnings = [headline(spiral) for spiral in watch.spirals if spiral.sure]
    facts += [f"Warning given: {each}" for each in warnings + memory.commit_warnings]
    facts += memory.snapshot
    if not facts:
        return None
    return "\n- ".join(["vibe-hooks: this session before its compaction.", *facts])
