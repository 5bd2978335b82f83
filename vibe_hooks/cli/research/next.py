"""`research next`."""

from typing import Any

from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.cli.research.common import open_notebook, project_options, tree_options
from vibe_hooks.render.research import advice_text
from vibe_hooks.research.files.tree import STAGES
from vibe_hooks.research.steering.selection import Advice, advise


@subcommand("vibe-hooks research next", "vibe-hooks research next --tree TREE-STATE.json")
@project_options
@tree_options
@format_option()
def command(output_format: str, **where: str | None) -> None:
    """The node to work on next, what to prune, and the stage's limit.

    It advises, and changes no file.
    """
    advice = advise(open_notebook(**where))
    show_result(output_format, _fields(advice), advice_text(advice))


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
