"""Fills the page's templates. Whatever they print is escaped."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from vibe_hooks import __version__
from vibe_hooks.installation import own_command
from vibe_hooks.render.html import charts
from vibe_hooks.render.html.timeline import timeline
from vibe_hooks.render.report import blocks, details, spirals, summary
from vibe_hooks.report.activity import worked
from vibe_hooks.report.extras import Extras
from vibe_hooks.report.figures import Report
from vibe_hooks.research.findings import Finding
from vibe_hooks.text import and_more, counted, duration, listed, printable, shortened

_LONGEST_TEXT = 500


def report_html(report: Report, extras: Extras, *, has_push_hook: bool) -> str:
    style = _source("page.css")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    wording = (blocks.figure, blocks.moment, worked, counted, duration, listed, and_more)
    environment.filters.update({function.__name__: function for function in wording})
    environment.filters.update(in_full=_in_full, distinct=_distinct)
    environment.globals.update(summary=summary, details=details, spirals=spirals, charts=charts)
    numbers = {spiral: number for number, spiral in enumerate(extras.attempts, 1)}
    layout = None
    if report.stretches:
        layout = timeline(report, numbers)
    return environment.get_template("page.html").render(
        policy=Markup(
            f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; "
            "base-uri 'none'; form-action 'none'"
        ),
        style=Markup(style),
        version=__version__,
        report=report,
        extras=extras,
        head=summary.headline(report),
        has_push_hook=has_push_hook,
        install=f"{own_command()} install",
        numbers=numbers,
        timeline=layout,
    )


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    from vibe_hooks.render.gates import distinct  # loads the gates, which most pages do without

    return distinct(findings)


def _in_full(line: str) -> Markup:
    return escape(printable(line))


def _harmless(value: object) -> object:
    """Control and direction characters could disguise text, and its length swell the page."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return shortened(printable(value), _LONGEST_TEXT)
    return value
