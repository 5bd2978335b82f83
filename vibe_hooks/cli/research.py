"""The `research` group."""

import click

from vibe_hooks.cli.common import examples
from vibe_hooks.cli.lazy import LazyGroup

_SECTIONS = {
    "Commands": {
        "init": ("research_init", "Create the research folder."),
        "status": ("research_status", "Stage, tree health, stop conditions and seeds due."),
        "next": ("research_next", "The node to work on next, and what to prune."),
        "harness": ("research_harness", "The verdict on raw, conditioned and matched effects."),
        "sync": ("research_sync", "Check the numbers in prose against their JSON."),
        "data": ("research_data", "Run a data-quality gate on a summary or a CSV."),
        "spine": ("research_spine", "Add to the logbook, or read it."),
        "observe": ("research_observe", "Look for drift between the project's files."),
        "review": ("research_review", "Prepare and score a blind review."),
        "handoff": ("research_handoff", "What the next session or agent needs to know."),
    }
}


@click.group(
    "research",
    cls=LazyGroup,
    sections=_SECTIONS,
    epilog=examples("vibe-hooks research init", "vibe-hooks research status"),
)
def command() -> None:
    """Set up and steer a research project in .vibe-science/."""
