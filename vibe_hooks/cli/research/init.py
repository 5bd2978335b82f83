"""`research init`."""

import os
import posixpath

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, show_result, subcommand, warn
from vibe_hooks.cli.research.common import nearest_project
from vibe_hooks.install.agents.setup import add_research_roles
from vibe_hooks.installation import own_command
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.project import Project, work_tree_at
from vibe_hooks.research.scaffold import Scaffold, create
from vibe_hooks.text import counted


@subcommand(
    "vibe-hooks research init", 'vibe-hooks research init "Does sleep improve recall?" --slug sleep'
)
@click.argument("words", metavar="[QUESTION]", nargs=-1)
@click.option("--question", "--rq", "--title", default="", help="The same as QUESTION.")
@click.option("--hypothesis", default="", help="What you expect to find, stated before you look.")
@click.option("--slug", "--name", default="", help="The name of the question's folder.")
@click.option(
    "--mode",
    type=click.Choice(["linear", "branching", "hybrid"], case_sensitive=False),
    default="hybrid",
    show_default=True,
    help="How the tree may grow.",
)
@click.option("--here", is_flag=True, help="In this folder, not at the top of the work tree.")
@format_option()
def command(
    words: tuple[str, ...],
    question: str,
    hypothesis: str,
    slug: str,
    mode: str,
    here: bool,
    output_format: str,
) -> None:
    """Create the research folder.

    If it exists, only the missing files are added, and none is overwritten.
    Run it again with another question to get a folder for that question.
    """
    folder = "."
    if len(words) == 1 and (words[0] in (".", "..") or "/" in words[0]) and os.path.isdir(words[0]):
        folder, words, here = words[0], (), True  # as in `git init .`
    tree, below = work_tree_at(folder)
    with research_lock(folder):
        if here:
            project = Project(tree, posixpath.join(below, FOLDER))
        else:
            project = nearest_project()
        made = create(project, question or " ".join(words), hypothesis, slug, mode, clock.now())
    roles = []
    if tree.repo:
        roles = add_research_roles(tree.repo)
    if tree.ignored(made.created):
        warn(f"Git ignores files in {project.folder}, so no hook will see them. See .gitignore.")
    fields = {"folder": project.folder, **made._asdict()}
    show_result(output_format, fields, "\n".join([*roles, _text(project, made)]))


def _text(project: Project, made: Scaffold) -> str:
    if not made.created:
        return f"{project.folder} is complete. Nothing was changed."
    shown = [path.removesuffix(".gitkeep") for path in made.created]
    lines = [f"Created in {project.folder}:"]
    lines += [f"  {path.removeprefix(project.folder + '/')}" for path in shown]
    if made.kept:
        lines.append(f"Left {counted(len(made.kept), 'file')} untouched.")
    if f"{made.question_folder}/RQ.md" in made.created:
        lines.append(f"Next, fill in {made.question_folder}/RQ.md")
    if not made.kept:
        lines.append(f"To check each commit and push, run: {own_command()} install")
    return "\n".join(lines)
