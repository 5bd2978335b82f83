"""The `research` group."""

import click

from vibe_hooks.cli.common import examples
from vibe_hooks.cli.lazy import LazyGroup

_SECTIONS = {
    "Commands": {
        "init": ("research.init", "Create the research folder."),
        "status": ("research.status", "Stage, tree health, stop conditions and seeds due."),
        "next": ("research.next", "The node to work on next, and what to prune."),
        "run": ("research.run", "Run a command, and record it as a run."),
        "rerun": ("research.rerun", "Repeat a run, and say whether it reproduces."),
        "harness": ("research.harness", "Test whether an effect survives its confounders."),
        "cite": ("research.cite", "Look up the cited DOIs, PMIDs and arXiv ids."),
        "sync": ("research.sync", "Check the numbers in prose against their JSON."),
        "numbers": ("research.numbers", "Write the results as LaTeX and Quarto variables."),
        "data": ("research.data", "Run a data-quality gate on a summary or a CSV."),
        "spine": ("research.spine", "Add to the logbook, or read it."),
        "recall": ("research.recall", "Find past claims and logbook entries on a topic."),
        "observe": ("research.observe", "Look for drift between the project's files."),
        "review": ("research.review", "Prepare and score a blind review."),
        "conclude": ("research.conclude", "Conclude the question, and draft its write-up."),
        "handoff": ("research.handoff", "What the next session or agent needs to know."),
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
