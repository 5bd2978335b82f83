"""`research next`."""

from typing import Any

import click

from vibe_hooks.cli.common import examples, format_option, show, show_json
from vibe_hooks.cli.research.common import open_notebook, project_options, tree_options
from vibe_hooks.render.research import advice_text
from vibe_hooks.research.files.tree import STAGES
from vibe_hooks.research.steering.selection import Advice, advise


@click.command(
    "next",
    epilog=examples("vibe-hooks research next", "vibe-hooks research next --tree TREE-STATE.json"),
)
@project_options
@tree_options
@format_option()
def command(output_format: str, **where: str | None) -> None:
    """The node to work on next, what to prune, and the stage's limit.

    It advises, and changes no file.
    """
    advice = advise(open_notebook(**where))
    if output_format == "json":
        show_json(_fields(advice))
    else:
        show(advice_text(advice))


def _fields(advice: Advice) -> dict[str, Any]:
    return {
        **advice.step._asdict(),
        "stage": advice.stage,
        "stage_limit": STAGES[advice.stage].limit,
        "nodes_in_stage": advice.nodes_in_stage,
        "blockers": advice.blockers,
        "candidates": [{**c._asdict(), "node": c.node.id} for c in advice.candidates],
        "prune": [{"node": node, "reason": reason} for node, reason in advice.prune.items()],
        "debug": advice.debug,
        "notes": advice.notes,
    }
