"""Sets up pygal's charts, and turns them into SVG that the page's own style sheet colours."""

import math
import re
from collections.abc import Iterable
from typing import Any
from xml.etree import ElementTree

from markupsafe import Markup
from pygal.etree import etree
from pygal.style import Style

from vibe_hooks.text import printable

Chart = Any  # pygal has no type annotations

_FONT_SIZE = 12
_LONG_NUMBER = re.compile(r"(\.\d)\d+")
_UNUSED = {"background", "titles", "text-overlay", "tooltip-overlay"}


def new_chart(kind: Chart, height: int = 220, **options: object) -> Chart:
    style = Style(label_font_size=_FONT_SIZE, major_label_font_size=_FONT_SIZE)
    plain = {"show_legend": False, "css": [], "js": [], "truncate_label": -1, "margin": 6}
    return kind(width=440, height=height, style=style, **(plain | options))


def ticks(labelled: Iterable[tuple[float, str]]) -> list[dict[str, object]]:
    return [{"value": value, "label": label} for value, label in labelled]


def count_ticks(highest: float) -> list[dict[str, object]]:
    """A few round whole numbers, from 0 to `highest` or just past it."""
    steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
    step = next(step for step in steps if highest <= 4 * step)
    values = (n * step for n in range(max(1, math.ceil(highest / step)) + 1))
    return ticks((value, f"{value:,}") for value in values)


def point(value: object, tooltip: str) -> dict[str, object]:
    return {"value": value, "tooltip": printable(tooltip)}


def to_svg(chart: Chart, name: str, description: str) -> Markup:
    """`name` is its class. Pygal's own script and styles would break the page's policy."""
    etree.to_etree()  # pygal prefers lxml, where that happens to be installed
    root = chart.render_tree()
    for parent in list(root.iter()):
        is_axis = parent is root or parent.get("class") == "guides"
        parent[:] = [child for child in parent if _is_drawn(child, is_axis)]
        parent.attrib = {k: _LONG_NUMBER.sub(r"\1", v) for k, v in parent.attrib.items()}
    root.attrib = {
        "viewBox": root.get("viewBox"),
        "class": f"chart {name}",
        "role": "img",
        "aria-label": description,
    }
    return Markup(ElementTree.tostring(root, encoding="unicode"))


def _is_drawn(node: ElementTree.Element, in_axis: bool) -> bool:
    if not isinstance(node.tag, str) or node.tag in ("defs", "desc"):
        return False
    return not (in_axis and node.tag == "title") and _UNUSED.isdisjoint(
        node.get("class", "").split()
    )
