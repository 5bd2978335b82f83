"""`rewind`."""

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import is_interactive, repository, show, subcommand
from vibe_hooks.errors import VibeError
from vibe_hooks.history import rewind
from vibe_hooks.history.open_spiral import open_spiral
from vibe_hooks.installation import own_command
from vibe_hooks.settings import load_settings
from vibe_hooks.text import counted, listed, printable


def _plan_text(plan: rewind.Rewind) -> str:
    lines = [f"Back to {plan.base.id[:7]} ({printable(plan.base.subject)}), in the work tree only:"]
    for path, target in plan.targets.items():
        unsaved = "  (has uncommitted changes)" if path in plan.unsaved else ""
        lines.append(f"  {'restore' if target else 'delete':7}  {printable(path)}{unsaved}")
    if plan.others:
        lines.append("These commits are no part of the spiral, but their changes there go too:")
        lines += [f"  {commit.id[:7]}  {printable(commit.subject)}" for commit in plan.others]
    return "\n".join(lines)


@subcommand("vibe-hooks rewind", "vibe-hooks rewind --undo")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@click.option("--undo", is_flag=True, help="Bring back what the last rewind overwrote.")
def command(yes: bool, undo: bool) -> None:
    """Put the open spiral's files back to before its first attempt.

    History, the index and all other files stay as they are. Whatever is overwritten is kept,
    uncommitted work included.
    """
    repo = repository()
    if undo:
        paths, folder = rewind.undo(repo)
        show(f"Brought back {listed([printable(path) for path in paths])}.")
        show(f"What that replaced is kept in {printable(str(folder))}")
        return
    if repo.is_rebasing():
        raise VibeError("a rebase is under way. Finish it or abort it first.")
    spiral = open_spiral(repo, load_settings(repo.root).spiral, clock.now())
    if spiral is None:
        raise VibeError("there is no open spiral on this branch, so nothing was changed.")
    plan = rewind.plan_rewind(repo, spiral)
    if not plan.targets:
        show(f"The spiral's files are already as they were at {plan.base.id[:7]}.")
        return
    show(_plan_text(plan))
    if not yes and not is_interactive():
        raise VibeError("nothing was changed, as there is no terminal to ask on. Add --yes.")
    if not yes and not click.confirm("Rewind?", err=True):
        show("Nothing was changed.")
        return
    rewind.rewind(repo, plan.targets)
    files = counted(len(plan.targets), "file")
    show(f"Rewound {files}. To bring back what was there: {own_command()} rewind --undo")
