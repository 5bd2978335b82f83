"""A run's metrics, from the JSON that it wrote or printed."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from vibe_hooks.errors import InputError
from vibe_hooks.inputs.secrets import REDACTED, secrets_in, secrets_in_arguments
from vibe_hooks.inputs.structured import parse_json
from vibe_hooks.inputs.text import MEGABYTE, read_text

_PRINTED = re.compile(r"^([A-Za-z][\w .-]{0,40}?) ?[:=] *(-?\d*\.?\d+(?:e[-+]?\d+)?)\s*$", re.M)


def metrics_of(outputs: Sequence[str], printed: str, argv: Sequence[str] = ()) -> dict[str, Any]:
    """From the JSON files that a run wrote, else from JSON or `name: number` lines that it printed.

    Of several files, `metrics.json` is taken, else each under its name. Secrets are taken out.
    """
    metrics = _written(outputs) or _printed_json(printed) or dict(printed_figures(printed))
    secrets = secrets_in(json.dumps(metrics, ensure_ascii=False)) | secrets_in_arguments(argv)
    return dict(_without(metrics, secrets))


def printed_figures(printed: str) -> list[tuple[str, float]]:
    """The `name: number` lines."""
    figures: list[tuple[str, float]] = []
    for name, digits in _PRINTED.findall(printed):
        key = re.sub(r"\W+", "_", name).lower()
        if re.fullmatch(r"-?\d{1,18}", digits):
            figures.append((key, int(digits)))
        else:
            figures.append((key, float(digits)))
    return figures


def json_in(place: str) -> Any:
    """None for a file that is no JSON, or too large to be a summary."""
    if place.lower().endswith(".json"):
        with suppress(InputError):
            return parse_json(read_text(place, limit=MEGABYTE), place)
    return None


def _written(outputs: Sequence[str]) -> dict[str, Any]:
    named = [place for place in outputs if os.path.basename(place) == "metrics.json"]
    found = {}
    for place in named[:1] or outputs:
        value = json_in(place)
        if isinstance(value, dict):
            found[os.path.splitext(os.path.basename(place))[0]] = value
    if len(found) == 1:
        return found.popitem()[1]
    return found


def _printed_json(printed: str) -> dict[str, Any]:
    start = f"\n{printed}".rfind("\n{")
    if start >= 0:
        with suppress(InputError):
            return dict(parse_json(printed[start : printed.rfind("}") + 1], ""))
    return {}


def _without(value: Any, secrets: set[str]) -> Any:
    if isinstance(value, dict):
        return {key: _without(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(item, secrets) for item in value]
    if isinstance(value, str):
        spelled = value + json.dumps(value, ensure_ascii=False)
        if any(secret in spelled for secret in secrets):
            return REDACTED
    return value
