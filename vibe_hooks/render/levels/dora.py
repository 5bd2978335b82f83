"""The DORA figures, for a terminal."""

from vibe_hooks.clock import HOUR
from vibe_hooks.instruments.dora import Dora
from vibe_hooks.render.levels.wording import paragraph
from vibe_hooks.text import counted, duration


def dora_text(found: Dora, source: str, period: tuple[str, str]) -> str:
    def hours(value: float | None) -> str | None:
        if value is None:
            return None
        return duration(value * HOUR)

    frequency, failures = found.deployments_per_week, found.change_failure_rate
    rows = {
        "Deployment frequency": None if frequency is None else f"{frequency:.2f} a week",
        "Lead time (median)": hours(found.lead_time_hours),
        "Change failure rate": None if failures is None else f"{failures:.0%}",
        "Time to restore (mean)": hours(found.time_to_restore_hours),
    }
    days = " to ".join(time.partition("T")[0] for time in period)
    title = paragraph(f"{counted(found.deployments, 'deployment')} in {source}, {days}")
    return "\n".join([title, *(f"  {name:24}{text or 'unknown'}" for name, text in rows.items())])
