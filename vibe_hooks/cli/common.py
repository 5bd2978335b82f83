"""What every command shares: its repository, its options and its way of printing."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import click

from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.text import printable_lines

SCHEMA_VERSION = 1

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def repository() -> Repository:
    """The repository of the current folder; `-C` has already moved there."""
    return Repository.discover()


def examples(*lines: str) -> str:
    """An `epilog` that shows these command lines, unwrapped."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def subcommand(*lines: str, **settings: Any) -> Callable[[Callable[..., Any]], click.Command]:
    """`click.command`, with a help that ends in these command lines."""
    return click.command(epilog=examples(*lines), **settings)


def option_set(*options: Decorator) -> Decorator:
    """Several options as one decorator, in the order in which `--help` lists them."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def format_option(*more: str) -> Decorator:
    """`--format text|json|...`, passed as `output_format`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", *more], case_sensitive=False),
        default="text",
        help="How to print the result.",
    )


def time_option(option: str, text: str, now: float) -> float:
    """The time that was typed after `option`."""
    from vibe_hooks.inputs.dates import parse_time

    try:
        return parse_time(text, now)
    except ValueError as error:
        raise VibeError(f"{option}: {error}.") from None


def json_document(fields: Mapping[str, Any]) -> str:
    return json.dumps({"schema_version": SCHEMA_VERSION, **fields}, indent=2, allow_nan=False)


def show_json(fields: Mapping[str, Any]) -> None:
    click.echo(json_document(fields))


def show(text: str) -> None:
    """Print a result. Escape codes in it are spelled out."""
    click.echo(printable_lines(text))


def show_result(output_format: str, fields: Mapping[str, Any], text: str) -> None:
    if output_format == "json":
        show_json(fields)
    else:
        show(text)


def warn(text: str) -> None:
    click.echo(printable_lines(text), err=True)


def is_interactive() -> bool:
    """Whether we may ask a question."""
    return sys.stdin is not None and sys.stdin.isatty()


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
