"""The report as JSON."""

from dataclasses import asdict
from typing import Any

from vibe_hooks.clock import DAY, iso
from vibe_hooks.render.history import spiral_fields
from vibe_hooks.report.activity import Stretch
from vibe_hooks.report.figures import Report
from vibe_hooks.report.lifetimes import CHURN_SPAN
from vibe_hooks.report.signs import Symptom
from vibe_hooks.report.trend import Trend
from vibe_hooks.signals.messages import message_band


def report_fields(report: Report) -> dict[str, Any]:
    scope, messages = report.scope, asdict(report.messages)
    return {
        "since": _time(scope.since),
        "until": iso(scope.now),
        "range": scope.range,
        "author": scope.author,
        "paths": scope.paths,
        "notices": [asdict(notice) for notice in report.notices],
        "commits": report.commits,
        "active_minutes": report.active_minutes,
        "spiral_minutes": report.spiral_minutes,
        "score": asdict(report.score),
        "drivers": [asdict(driver) for driver in report.drivers],
        "trend": _trend(report.trend),
        "messages": messages,
        "message_bands": {
            name: None if value is None else message_band(name, value)
            for name, value in messages.items()
        },
        "spirals": [
            spiral_fields(spiral) | {"muted_as_wrong": wrong}
            for wrong, spirals in ((False, report.spirals), (True, report.wrong))
            for spiral in spirals
        ],
        "muted_as_wrong": len(report.wrong),
        "findings": [asdict(finding) for finding in report.findings],
        "signs": [_sign(sign) for sign in report.signs],
        "stretches": [_stretch(stretch) for stretch in report.stretches],
        "hot_files": [asdict(file) for file in report.hot_files],
        "hours": [asdict(hour) for hour in report.hours],
        "survival": _survival(report),
        "assistants": [asdict(row) for row in report.assistants],
    }


def _time(seconds: float | None) -> str | None:
    return None if seconds is None else iso(seconds)


def _trend(trend: Trend) -> dict[str, Any]:
    periods = [asdict(p) | {"since": iso(p.since), "until": iso(p.until)} for p in trend.points]
    return {
        "baseline": trend.baseline,
        "change": trend.change,
        "metrics": trend.metrics,
        "periods": periods,
    }


def _sign(sign: Symptom) -> dict[str, Any]:
    return {
        "kind": sign.kind,
        "count": None if sign.not_judged else len(sign.sightings),
        "not_judged": sign.not_judged,
        "sightings": [asdict(each) | {"time": iso(each.time)} for each in sign.sightings],
    }


def _stretch(stretch: Stretch) -> dict[str, Any]:
    return {
        "started": iso(stretch.commits[0].time, stretch.commits[0].offset),
        "ended": iso(stretch.commits[-1].time, stretch.commits[-1].offset),
        "commits": len(stretch.commits),
        "minutes": stretch.minutes,
        "spirals": stretch.spirals,
        "spiral_minutes": stretch.spiral_minutes,
    }


def _survival(report: Report) -> dict[str, Any]:
    lasted = report.lifetimes
    return {
        "since": _time(report.lines_since),
        "lines": lasted.lines,
        "half_life_days": None if lasted.half_life is None else lasted.half_life / DAY,
        "churn_14_days": lasted.replaced(CHURN_SPAN),
        "curve": [{"days": age / DAY, "surviving": share} for age, share in lasted.milestones],
    }
