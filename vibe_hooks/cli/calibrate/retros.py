"""`calibrate retros`: judge a spec-quality threshold by retrospectives. Writes nothing."""

import os
from dataclasses import asdict

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand, warn
from vibe_hooks.disk import inside
from vibe_hooks.errors import GitError, InputError
from vibe_hooks.inputs.text import MEGABYTE, read_text
from vibe_hooks.instruments.retros import (
    SCORING_FILE,
    BuildRetro,
    build_line,
    parse_build_retro,
    stated_threshold,
    summarise,
)
from vibe_hooks.render.levels.retros import retros_text

_FOLDER = "docs/retrospectives"


@subcommand(
    "vibe-hooks calibrate retros", "vibe-hooks calibrate retros notes --min-samples 1 --verbose"
)
@click.argument("folder", metavar="[DIR]", required=False)
@click.option(
    "--min-samples",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    show_default=True,
    help="How many scored retrospectives a recommendation takes.",
)
@click.option("--verbose", "-v", is_flag=True, help="List each retrospective first.")
@format_option()
def command(folder: str | None, min_samples: int, verbose: bool, output_format: str) -> None:
    """Say whether a spec-quality threshold should be raised or lowered.

    Reads the Markdown files with `profile: build` in DIR, by default docs/retrospectives.
    """
    root = _root()
    if folder is None:
        path = inside(root, _FOLDER)
        retros = []
        if os.path.isdir(path):
            retros = _read(path, _FOLDER)
    elif os.path.isdir(folder):
        retros = _read(folder, os.path.normpath(folder).replace(os.sep, "/"))
    else:
        raise InputError(folder, None, "not a folder", "Name the folder of the retrospectives.")
    scoring = inside(root, SCORING_FILE)
    text = ""
    if os.path.isfile(scoring):
        text = read_text(scoring, SCORING_FILE, MEGABYTE)
    summary = summarise(retros, min_samples, stated_threshold(text))
    fields = asdict(summary) | {"files": [asdict(retro) for retro in retros]}
    show_result(output_format, fields, retros_text(summary, retros if verbose else []))


def _root() -> str:
    try:
        return repository().root
    except GitError:
        return os.getcwd()  # retrospectives need no repository


def _read(folder: str, shown_as: str) -> list[BuildRetro]:
    retros = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        is_markdown = entry.name.lower().endswith((".md", ".markdown"))
        if is_markdown and not entry.name.startswith((".", "~$")) and entry.is_file():
            name = f"{shown_as}/{entry.name}"
            text = read_text(entry.path, name, 4 * MEGABYTE)
            if retro := parse_build_retro(text, name):
                retros.append(retro)
            elif line := build_line(text):
                warn(f"{name}:{line}: left out, as this line is not in front matter between ---.")
    return retros
