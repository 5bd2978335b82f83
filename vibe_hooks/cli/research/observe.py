"""`research observe`."""

from vibe_hooks.cli.common import format_option, show_result, subcommand
from vibe_hooks.cli.research.common import open_notebook, project_options
from vibe_hooks.render.research import alerts_text
from vibe_hooks.research.steering.observe import LEVELS, observe


@subcommand("vibe-hooks research observe", "vibe-hooks research observe study/.vibe-science")
@project_options
@format_option()
def command(output_format: str, **where: str | None) -> int:
    """Look for drift between the project's files.

    Exits with 1 only on HALT: a file that cannot be read.
    """
    alerts = observe(open_notebook(**where))
    counts = {level: sum(alert.level == level for alert in alerts) for level in LEVELS}
    status = next((level for level in ("HALT", "WARN") if counts[level]), "OK")
    fields = {
        "status": status,
        "total_alerts": len(alerts),
        **{f"{level.lower()}_count": count for level, count in counts.items()},
        "alerts": [alert._asdict() for alert in alerts],
    }
    show_result(output_format, fields, alerts_text(alerts))
    if counts["HALT"]:
        return 1
    return 0
