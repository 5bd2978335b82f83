"""`research review`."""

import os
from typing import Any

import click

from vibe_hooks.cli.common import examples, format_option, is_interactive, repository, show_result
from vibe_hooks.inputs.record import Record
from vibe_hooks.render import review as render
from vibe_hooks.render.claims import tried_text
from vibe_hooks.research.gates.filing import file_verdict
from vibe_hooks.research.gates.table import GATES, gates_named
from vibe_hooks.research.ledger.values import claim_id, claim_ids
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import current_project, work_tree_at
from vibe_hooks.research.review import scoring, steps
from vibe_hooks.research.review.answers import read_answer
from vibe_hooks.research.review.direct import file_review
from vibe_hooks.research.review.store import Review, Reviews, ids_in_use
from vibe_hooks.text import counted

_COMMAND = "vibe-hooks research review"


class _PreparesByDefault(click.Group):
    """A group that runs `prepare` unless another command is named."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        first = "--"
        if args:
            first = args[0]
        is_claim_or_option = first.startswith("-") or any(map(str.isdigit, first))
        default = []
        if is_claim_or_option and first not in ctx.help_option_names:
            default = ["prepare"]
        return super().parse_args(ctx, default + args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "review",
    cls=_PreparesByDefault,
    epilog=examples(
        f"{_COMMAND} C-001", f"{_COMMAND} reveal blind.yaml", f"{_COMMAND} score full.yaml"
    ),
)
def command() -> None:
    """Prepare a blind review with seeded faults, and score it.

    The steps are prepare (the default), reveal, score and judge. No model is
    called: you hand each packet to a reviewer, and bring the answer back.
    `verdict` files a review that was made without packets.
    """


def _show(
    output_format: str, review: Review, fields: dict[str, Any], text: str, packet: str | None
) -> None:
    packet = packet and os.path.relpath(packet)
    if packet:
        text += f"\n{render.hand_over(review, packet)}"
    show_result(output_format, render.review_fields(review) | fields | {"packet": packet}, text)


@command.command(
    epilog=examples(f"{_COMMAND} prepare", f"{_COMMAND} prepare C-001 C-004 --faults 3")
)
@click.argument("claims", metavar="[CLAIM]...", nargs=-1)
@click.option("--claim", "more", metavar="CLAIM", multiple=True, help="The same as CLAIM.")
@click.option("--faults", type=click.IntRange(1, steps.MOST_FAULTS), help="Default: by chance.")
@format_option()
def prepare(
    claims: tuple[str, ...], more: tuple[str, ...], faults: int | None, output_format: str
) -> None:
    """Write the blind packet.

    By default it holds the claims that no review has accepted yet.
    """
    with research_lock():
        review, packet = steps.prepare(
            Reviews(repository()), current_project(), claims + more, faults
        )
    text = f"Prepared review {review.id} of {counted(len(review.real), 'claim')}."
    _show(output_format, review, {}, text, packet)


def _answered(words: tuple[str, ...]) -> tuple[Reviews, Review, Record]:
    """`words` are the review's id and the answer's file, in any order and each if given."""
    ids = [word for word in words if word.upper().startswith("ENS-") and not os.path.isfile(word)]
    paths = [word for word in words if word not in (*ids, "-")]
    if ids[1:] or paths[1:]:
        raise click.UsageError("Name one review and one answer.")
    if not paths and is_interactive():
        raise click.UsageError("Name the answer's file, or pipe the answer in.")
    reviews, answer = Reviews(repository()), read_answer(next(iter(paths), None))
    click.get_current_context().with_resource(research_lock())  # not while stdin is awaited
    stated = answer.text("review_id", "ensemble_reviewed")
    if ids and stated and not stated.upper().startswith(ids[0].upper()):
        raise answer.error(f"this answers {stated}, not {ids[0]}", "Name the right review.")
    return reviews, reviews.named_or_newest(next(iter(ids), stated)), answer


_ANSWER = click.argument("words", metavar="[REVIEW] [ANSWER]", nargs=-1)


@command.command(epilog=examples(f"{_COMMAND} reveal blind.yaml"))
@_ANSWER
@format_option()
def reveal(words: tuple[str, ...], output_format: str) -> None:
    """Take the blind answer, and write the full packet."""
    reviews, review, answer = _answered(words)
    packet = steps.reveal(reviews, review, answer)
    _show(output_format, review, {}, f"The blind pass of {review.id} is on file.", packet)


def _scored(reviews: Reviews, review: Review, packet: str | None, output_format: str) -> int:
    limit = Notebook(steps.project_of(reviews, review)).config.thresholds["circuit_breaker_rounds"]
    fields = render.score_fields(review, scoring.rounds(reviews.of_project(review.folder)), limit)
    _show(output_format, review, fields, render.score_text(review, fields), packet)
    if review.v0_passed:
        return 0
    return 1


@command.command(epilog=examples(f"{_COMMAND} score full.yaml"))
@_ANSWER
@format_option()
def score(words: tuple[str, ...], output_format: str) -> int:
    """Score the full answer against the key (gate V0).

    Exit 1 if the reviewer missed a fault. An answer can be scored only once.
    """
    reviews, review, answer = _answered(words)
    return _scored(reviews, review, steps.score(reviews, review, answer), output_format)


@command.command(epilog=examples(f"{_COMMAND} judge scores.yaml"))
@_ANSWER
@format_option()
def judge(words: tuple[str, ...], output_format: str) -> int:
    """Take the judge's six scores (gate J0).

    Exit 1 if they fall short.
    """
    reviews, review, answer = _answered(words)
    scores = steps.judge(reviews, review, answer)
    failures = scoring.failures_in_a_row([r.j0_passed for r in reviews.of_project(review.folder)])
    fields = render.judge_fields(review, scores, failures)
    _show(output_format, review, fields, render.judge_text(review, scores, failures), None)
    if review.j0_passed:
        return 0
    return 1


@command.command(epilog=examples(f"{_COMMAND} overrule --equivalent item-2"))
@click.argument("name", metavar="[REVIEW]", required=False)
@click.option(
    "--equivalent", metavar="ITEM", multiple=True, help="Nobody could have found this fault."
)
@click.option("--unfounded", metavar="CLAIM", multiple=True, help="This claim was wrongly failed.")
@format_option()
@click.pass_context
def overrule(
    ctx: click.Context,
    name: str | None,
    equivalent: tuple[str, ...],
    unfounded: tuple[str, ...],
    output_format: str,
) -> None:
    """Score V0 again, with a person's ruling on some items."""
    if not equivalent and not unfounded:
        raise click.UsageError("Give --equivalent or --unfounded.")
    ctx.with_resource(research_lock())
    reviews = Reviews(repository())
    review = reviews.named_or_newest(name)
    packet = steps.overrule(reviews, review, equivalent, unfounded)
    ctx.exit(_scored(reviews, review, packet, output_format))


@command.command("list", epilog=examples(f"{_COMMAND} list"))
@format_option()
def list_reviews(output_format: str) -> None:
    """List this clone's reviews, and the step that each waits for."""
    reviews = Reviews(repository()).all()
    fields = {"reviews": [render.review_fields(review) for review in reviews]}
    show_result(output_format, fields, render.reviews_text(reviews))


@command.command(
    epilog=examples(
        f'{_COMMAND} verdict C-001 pass --by Dev --reason "It replicates"',
        f'{_COMMAND} verdict G0 pass --by Dev --reason "Ranges fit"',
    )
)
@click.argument("name", metavar="CLAIM|GATE")
@click.argument(
    "outcome", metavar="pass|fail", type=click.Choice(["pass", "fail"], case_sensitive=False)
)
@click.option("--by", "reviewer", metavar="NAME", required=True, help="Who judged it.")
@click.option("--reason", metavar="TEXT", required=True, help="What was looked at, and found.")
@format_option()
def verdict(name: str, outcome: str, reviewer: str, reason: str, output_format: str) -> None:
    """File a reviewer's verdict on a claim or a gate.

    The verdict covers the evidence as it is now. If that changes, a new one is
    needed.
    """
    if not reviewer.strip() or not reason.strip():
        raise click.UsageError("Name a reviewer and a reason.")
    click.get_current_context().with_resource(research_lock())
    project = current_project()
    if name.upper() not in GATES and claim_id(name) in Notebook(project).ledger.by_id:
        repo = work_tree_at()[0].repo
        filed = file_review(project, name, outcome == "pass", reviewer, reason, ids_in_use(repo))
        lines = [f"Filed review {filed.id} of {filed.claim}:", f"  {filed.path}"]
        lines += tried_text(filed.tried)
        if outcome == "pass":
            lines.append(f"Next: vibe-hooks claims promote {filed.claim}")
        fields = {"review": filed.id, "path": filed.path, "covers": [filed.claim]}
        tried = [each._asdict() for each in filed.tried]
        show_result(output_format, fields | {"tried": tried}, "\n".join(lines))
        return
    if claim_ids(name):
        raise click.UsageError(f"{name} is not in the ledger.")
    gates = gates_named([name])
    if len(gates) != 1:
        raise click.UsageError("Name one gate.")
    path, covers = file_verdict(project, gates[0], outcome, reviewer, reason)
    text = f"Wrote {path}, on {counted(len(covers), 'subject')}."
    show_result(output_format, {"gate": gates[0].id, "path": path, "covers": covers}, text)
