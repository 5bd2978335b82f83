"""`research status`."""

from typing import Any

from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.cli.research.common import (
    checks_json,
    open_notebook,
    problems_json,
    project_options,
    tree_options,
)
from vibe_hooks.render.research import status_text
from vibe_hooks.research.files.tree import STAGES
from vibe_hooks.research.steering.status import Status


@subcommand("vibe-hooks research status", "vibe-hooks research status --tree TREE-STATE.json")
@project_options
@tree_options
@format_option()
def command(output_format: str, **where: str | None) -> None:
    """The stage, the tree's health, stop conditions, and seeds due for triage.

    It only reports. To fail on an unhealthy tree, use `vibe-hooks gates T3`.
    """
    status = Status(open_notebook(**where))
    show_result(output_format, _fields(status), status_text(status))


def _fields(status: Status) -> dict[str, Any]:
    stage = STAGES.get(status.stage or 0)
    return {
        "rq": status.rq,
        "question": status.question,
        "phase": status.phase,
        "stage": status.stage,
        "stage_name": stage and stage.name,
        "stage_limit": stage and stage.limit,
        "nodes_in_stage": stage and status.advice.nodes_in_stage,
        "cycle": status.cycle,
        "claims": status.claims,
        "findings": status.findings,
        "tree": {
            "mode": status.tree_mode,
            "nodes": status.nodes,
            "health": status.health,
            **checks_json(status.checks),
        },
        "stop_conditions": [stop._asdict() for stop in status.stops],
        "seeds_open": status.seeds_open,
        "seeds_due": [
            {
                "id": s.id,
                "line": s.line,
                "score": s.score,
                "deadline_cycle": s.deadline_cycle,
                "description": s.description,
            }
            for s in status.seeds_due
        ],
        "blockers": status.advice.blockers,
        "next_actions": status.next_actions,
        "problems": problems_json(status.problems),
    }
