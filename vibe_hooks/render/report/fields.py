"""The report as JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from vibe_hooks.clock import DAY, iso
from vibe_hooks.render.history import spiral_fields
from vibe_hooks.render.report.scores import message_bands
from vibe_hooks.report.activity import Stretch, spiral_minutes
from vibe_hooks.report.figures import Report
from vibe_hooks.report.lifetimes import CHURN_SPAN
from vibe_hooks.report.symptoms import Symptom
from vibe_hooks.report.trend import Trend
from vibe_hooks.signals.spirals import Spiral


def report_fields(report: Report) -> dict[str, Any]:
    scope = report.scope
    return {
        "since": _time(scope.since),
        "until": iso(scope.now),
        "range": scope.range,
        "author": scope.author,
        "paths": scope.paths,
        "repositories": [
            {"name": each.name, "commits": len(each.commits), **_lost(each.spirals.sure)}
            for each in report.workplaces
        ],
        "notices": [asdict(notice) for notice in report.notices],
        "commits": report.commits,
        "active_minutes": report.active_minutes,
        "spiral_minutes": report.spiral_minutes,
        "lines_kept": {"share": report.kept.share, **asdict(report.kept)},
        "smoothness": report.smoothness,
        "score": asdict(report.score),
        "drivers": [asdict(driver) for driver in report.drivers],
        "trend": _trend(report.trend),
        "messages": asdict(report.messages),
        "message_bands": message_bands(report),
        "spirals": [
            *(_spiral(spiral, is_wrong=False) for spiral in [*report.spirals, *report.unsure]),
            *(_spiral(spiral, is_wrong=True) for spiral in report.wrong),
        ],
        "muted_as_wrong": len(report.wrong),
        "findings": [asdict(tip) for tip in report.tips],
        "signs": [_sign(sign) for sign in report.signs],
        "stretches": [_stretch(stretch) for stretch in report.stretches],
        "hot_files": [vars(file) | _lost(file.spirals) for file in report.hot_files],
        "hours": [asdict(hour) for hour in report.hours],
        "survival": _survival(report),
        "assistants": [asdict(row) for row in report.assistants],
    }


def _time(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return iso(seconds)


def _spiral(spiral: Spiral, *, is_wrong: bool) -> dict[str, Any]:
    return spiral_fields(spiral) | {"muted_as_wrong": is_wrong}


def _trend(trend: Trend) -> dict[str, Any]:
    periods = [asdict(p) | {"since": iso(p.since), "until": iso(p.until)} for p in trend.points]
    return {
        "baseline": trend.baseline,
        "change": trend.change,
        "metrics": trend.metrics,
        "periods": periods,
    }


def _sign(sign: Symptom) -> dict[str, Any]:
    count = None
    if not sign.not_judged:
        count = len(sign.sightings)
    return {
        "kind": sign.kind,
        "count": count,
        "not_judged": sign.not_judged,
        "sightings": [asdict(each) | {"time": iso(each.time)} for each in sign.sightings],
    }


def _lost(spirals: Sequence[Spiral]) -> dict[str, Any]:
    return {"spirals": len(spirals), "spiral_minutes": spiral_minutes(spirals)}


def _stretch(stretch: Stretch) -> dict[str, Any]:
    return {
        "started": iso(stretch.started, stretch.offset),
        "ended": iso(stretch.ended, stretch.offset),
        "commits": len(stretch.commits),
        "minutes": stretch.minutes,
        **_lost(stretch.spirals),
    }


def _survival(report: Report) -> dict[str, Any]:
    lasted = report.lifetimes
    half_life_days = None
    if lasted.half_life is not None:
        half_life_days = lasted.half_life / DAY
    return {
        "since": _time(report.scope.lines_since),
        "lines": lasted.lines,
        "half_life_days": half_life_days,
        "churn_14_days": lasted.replaced(CHURN_SPAN),
        "curve": [{"days": age / DAY, "surviving": share} for age, share in lasted.milestones],
    }
