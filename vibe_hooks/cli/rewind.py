"""`rewind`."""

import os

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import repository, show, subcommand, warn
from vibe_hooks.cli.restore import agree, bring_back
from vibe_hooks.errors import VibeError
from vibe_hooks.git.repository import Repository
from vibe_hooks.history import rewind
from vibe_hooks.history.attempt_edits import numbered
from vibe_hooks.history.open_spiral import current_spiral
from vibe_hooks.history.results import known_results
from vibe_hooks.history.work_tree import holding, refuse_mid_operation
from vibe_hooks.installation import own_command
from vibe_hooks.render.results import state_name
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.signals.subjects import Subject
from vibe_hooks.store.kept_files import KeptFiles
from vibe_hooks.text import counted, listed, printable, shell_word

_MOST_PATHS = 8  # in a command that we suggest


@subcommand("vibe-hooks rewind", "vibe-hooks rewind --to best", "vibe-hooks rewind --undo")
@click.option("--to", "target", metavar="NUMBER|best", help="Go back only as far as this attempt.")
@click.option("--with-tests", is_flag=True, help="Also take back the attempts' changes to tests.")
@click.option(
    "--with-uncommitted",
    is_flag=True,
    help="Also take back uncommitted changes that are in the way.",
)
@click.option("--undo", is_flag=True, help="Bring back what the last rewind overwrote.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def command(
    target: str | None, with_tests: bool, with_uncommitted: bool, undo: bool, yes: bool
) -> None:
    """Take back the attempts of the open spiral, and nothing else.

    Other commits, other edits and the tests that were written along the way all stay. It changes
    only the work tree, shows its plan and asks first, and keeps a copy of what it overwrites. If
    other work has changed the same lines, it changes nothing and says why.
    """
    if undo and (target or with_tests or with_uncommitted):
        raise click.UsageError("--undo takes no other option but --yes.")
    repo = repository()
    with holding(repo) as repaired:
        for line in repaired:
            warn(f"vibe-hooks: {line}")
        if undo:
            if not repaired:  # or the rewind that was cut short has just been undone
                _undo(repo, yes=yes)
            return
        spiral = spiral_to_change(repo)
        number = _number(repo, spiral, target)
        plan = rewind.plan_rewind(
            repo, spiral, number, with_tests=with_tests, with_uncommitted=with_uncommitted
        )
        show("\n".join(_plan_lines(plan)))
        if plan.targets:
            agree("Rewind?", yes=yes)
            rewind.rewind(repo, plan)
            show("\n".join(_next_steps(repo, plan)))


def spiral_to_change(repo: Repository) -> Spiral:
    refuse_mid_operation(repo)
    spiral = current_spiral(repo, load_settings(repo.root).spiral, clock.now())
    if spiral is None:
        raise VibeError("there is no open spiral here, so nothing was changed.")
    return spiral


def _number(repo: Repository, spiral: Spiral, typed: str | None) -> int:
    last = numbered(spiral)[-1][0]
    if typed is None:
        return 0
    if typed.isdecimal() and int(typed) <= last:
        return int(typed)
    if typed.lower() != "best":
        raise VibeError(f"--to takes `best`, or a number from 0 to {last}.")
    known = known_results(repo, spiral)
    if known.best is None or known.of(last) is None:
        raise VibeError(
            "it is not known yet which attempt is best. Run your check on each of them: "
            f"{own_command()} compare -- {known.command or 'YOUR TEST COMMAND'}"
        )
    if known.best > last:
        raise VibeError("your files did better than any attempt, so nothing was changed.")
    return known.best


def _plan_lines(plan: rewind.Rewind) -> list[str]:
    state = f"{plan.number} ({state_name(plan.spiral, plan.number)})"
    lines = [f"Back to {state}, in the work tree only:"]
    if not plan.targets:
        lines = [f"The files are already as they were at {state}."]
    for path, target in sorted(plan.targets.items()):
        if target is None:
            lines.append(f"  delete   {printable(path)}")
        else:
            lines.append(f"  restore  {printable(path)}")
    if plan.tests_left:
        tests = printable(listed(plan.tests_left))
        lines.append(f"These tests stay, unless you add --with-tests: {tests}")
    first = plan.spiral.attempts[0]
    if plan.number == 0 and plan.targets and Subject(first.subject).is_feature:
        keep = f"{own_command()} rewind --to 1"
        lines.append(f"Attempt 1 added a feature, which goes too. To keep it: {keep}")
    if plan.submodules:
        lines.append("The attempts also moved a submodule. To put that back, run from the top:")
    for path, commit in plan.submodules.items():
        lines.append(f"  git -C {shell_word(path)} checkout {commit}")
    if plan.remote_branch:
        lines.append(f"The attempts are already pushed to {printable(plan.remote_branch)}.")
    return lines


def _next_steps(repo: Repository, plan: rewind.Rewind) -> list[str]:
    ours = own_command()
    lines = [f"Rewound {counted(len(plan.targets), 'file')}."]
    if plan.remote_branch:
        lines.append(
            "The remote keeps the attempts until you commit this and push; do not force it."
        )
        lines.append(f"  Commit and push: {_commit_command(repo, plan)} && git push")
    elif plan.spiral.source != AGENT:
        lines.append(f"  Commit this: {_commit_command(repo, plan)}")
    if plan.spiral.source == AGENT:
        lines.append("Start a new agent session. It will be told what was tried.")
    lines.append(f"  Tell an assistant what was tried: {ours} status --note")
    lines.append(f"  Undo the rewind: {ours} rewind --undo")
    return lines


def _commit_command(repo: Repository, plan: rewind.Rewind) -> str:
    taken = counted(plan.spiral.count - plan.number, "attempt")
    commit = f"git commit -m {shell_word(f'Revert {taken} in {plan.spiral.path}')}"
    words = {
        path: shell_word(os.path.relpath(os.path.join(repo.root, path))) for path in plan.targets
    }
    if len(words) > _MOST_PATHS:
        commit += " --all"
    else:
        commit += f" -- {' '.join(words.values())}"
    if new := [word for path, word in words.items() if plan.present[path] is None]:
        return f"git add -- {' '.join(new)} && {commit}"
    return commit


def _undo(repo: Repository, *, yes: bool) -> None:
    refuse_mid_operation(repo)
    last = rewind.last_rewind(repo)
    if last is None:
        raise VibeError("there is no rewind to undo in this work tree.")
    kept, moved = last
    _, text = bring_back(KeptFiles.of(repo), kept, kept.paths, moved, yes=yes)
    spiral = current_spiral(repo, load_settings(repo.root).spiral, clock.now())
    rewind.mark_undone(repo, kept, spiral)
    show(text)
