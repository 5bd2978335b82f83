"""`research conclude`."""

import click

from vibe_hooks.cli.claims.promote import pairs
from vibe_hooks.cli.common import (
    format_option,
    is_interactive,
    show,
    show_json,
    show_result,
    subcommand,
    warn,
)
from vibe_hooks.render import conclusion as render
from vibe_hooks.research.claims.case import halves
from vibe_hooks.research.closing.plan import Closing, Conclusion, draft, plan
from vibe_hooks.research.gates.literature import MAY_BE_LEFT_OUT
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.project import current_project, work_tree_at
from vibe_hooks.research.review.store import ids_in_use
from vibe_hooks.settings import load_settings


def _by_gate(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    entries = map(halves, pairs(ctx, option, given))
    reasons = {gate.strip().upper(): why for gates, why in entries for gate in gates.split(",")}
    if not set(reasons) <= set(MAY_BE_LEFT_OUT):
        raise click.BadParameter(f"only {', '.join(MAY_BE_LEFT_OUT)} may be left out")
    return reasons


@subcommand(
    "vibe-hooks research conclude",
    'vibe-hooks research conclude --draft --answer "Mulch does not keep the soil moist."',
)
@click.option("--answer", default="", help="The answer to the question, in a sentence or two.")
@click.option("--accepted-by", metavar="NAME", default="", help="The reviewer who accepts it.")
@click.option("--reason", default="", help="What the reviewer looked at, and found.")
@click.option(
    "--left-out",
    metavar='"GATE: WHY"',
    multiple=True,
    callback=_by_gate,
    help="A step that was never taken: the brainstorm (B0) or a literature search (L-1, L1).",
)
@click.option(
    "--provided",
    metavar='"REVIEW: FILE"',
    multiple=True,
    callback=pairs,
    help="The evidence that a review demanded.",
)
@click.option("--draft", "only_draft", is_flag=True, help="Only draft the write-up.")
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    answer: str,
    accepted_by: str,
    reason: str,
    left_out: dict[str, str],
    provided: tuple[str, ...],
    only_draft: bool,
    output_format: str,
) -> None:
    """Conclude the current question, with a positive or a negative result.

    It fills the artefacts of L2, D2 and S5, drafts the write-up, compares the
    runs and updates the knowledge base. If anything stands in the way, all of
    it is listed, and nothing is written (exit 1).
    """
    files = dict(map(halves, provided))
    said = Closing(_line(answer), _line(accepted_by), _line(reason), left_out, files)
    if only_draft:
        with research_lock():
            written = draft(current_project(), work_tree_at()[0], said).save()
        show_result(output_format, {"written": written}, render.written_text(written))
        return
    if is_interactive() and output_format == "text":
        said = _asked(_planned(said), said)
    with research_lock():
        conclusion = _planned(said)
        written = []
        if conclusion.is_ready:
            written = conclusion.changes.save()
    if output_format == "json":
        show_json(render.conclusion_fields(conclusion, written))
    elif conclusion.is_ready:
        show(render.conclusion_text(conclusion, written))
    else:
        show(render.refusal_text(conclusion))
    if conclusion.changes.kept:
        warn(f"To get back the files as they were: vibe-hooks restore {conclusion.changes.kept}")
    ctx.exit(int(not conclusion.is_ready))


def _line(text: str) -> str:
    return " ".join(text.split())


def _planned(said: Closing) -> Conclusion:
    tree = work_tree_at()[0]
    taken = ids_in_use(tree.repo)
    return plan(current_project(), tree, said, load_settings(tree.root), taken)


def _asked(conclusion: Conclusion, said: Closing) -> Closing:
    """Ask for the judgments that are missing, unless more than they stand in the way."""
    given = {"answer": said.answer, "accepted-by": said.reviewer, "reason": said.reason}
    if conclusion.findings:
        return said
    for name in conclusion.missing:
        question = f"Give {render.JUDGMENTS[name]} (Enter skips)"
        given[name] = _line(click.prompt(question, "", show_default=False, err=True))
    return said._replace(
        answer=given["answer"], reviewer=given["accepted-by"], reason=given["reason"]
    )
