"""`research observe`."""

import click

from vibe_hooks.cli.common import examples, format_option, show, show_json
from vibe_hooks.cli.research.common import open_notebook, project_options
from vibe_hooks.render.research import alerts_text
from vibe_hooks.research.steering.observe import LEVELS, observe


@click.command(
    "observe",
    epilog=examples(
        "vibe-hooks research observe", "vibe-hooks research observe study/.vibe-science"
    ),
)
@project_options
@format_option()
@click.pass_context
def command(ctx: click.Context, /, output_format: str, **where: str | None) -> None:
    """Look for drift between the project's files.

    Exits with 1 only on HALT: a file that cannot be read.
    """
    alerts = observe(open_notebook(**where))
    counts = {level: sum(alert.level == level for alert in alerts) for level in LEVELS}
    if output_format == "json":
        show_json(
            {
                "status": "HALT" if counts["HALT"] else "WARN" if counts["WARN"] else "OK",
                "total_alerts": len(alerts),
                **{f"{level.lower()}_count": count for level, count in counts.items()},
                "alerts": [alert._asdict() for alert in alerts],
            }
        )
    else:
        show(alerts_text(alerts))
    ctx.exit(1 if counts["HALT"] else 0)
