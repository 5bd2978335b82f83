"""The four steps of a review. Each runs under the lock, and checks its input before it writes."""

import os
import random
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from vibe_hooks import clock
from vibe_hooks.errors import VibeError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.record import Record
from vibe_hooks.research.claims.pins import pins_name
from vibe_hooks.research.claims.reports import read_reports
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.reviewing import rubric_scores, rubric_shortfall
from vibe_hooks.research.ledger import statuses
from vibe_hooks.research.ledger.model import Claim
from vibe_hooks.research.ledger.values import claim_id
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.research.review import answers, packets, records, scoring
from vibe_hooks.research.review.faults import CATEGORIES, FAULTS, choose_faults, domain_faults
from vibe_hooks.research.review.items import mixed_items
from vibe_hooks.research.review.store import Review, Reviews, unique_letters
from vibe_hooks.store.journal import Journal
from vibe_hooks.store.kinds import REVIEW_SCORE

MOST_FAULTS = 3


def _living(context: GateContext) -> list[Claim]:
    return [c for c in context.claims if c.text and not (c.is_killed or c.is_disputed)]


def chosen_claims(context: GateContext, names: Sequence[str]) -> list[Claim]:
    """By default, the living claims that are stale or that no review has accepted, else all."""
    living = _living(context)
    for name in names:
        claim = context.claim(name)
        if claim is None:
            raise VibeError(f"{name} is not in the ledger, so it cannot be reviewed.")
        if claim not in living:
            if not claim.text:
                raise VibeError(f"{name} has no text, so it cannot be reviewed.")
            raise VibeError(f"{name} is {claim.standing}, so it cannot be reviewed.")
    if not living:
        raise VibeError("there is no claim to review. Add one with: vibe-hooks claims add")
    named = set(map(context.claim, names))
    stale = {found.claim for found in context.claim_findings if found.rule == "promotion-stale"}
    due = [
        c
        for c in living
        if context.notebook.reviews.outcome(c) != "accepted"
        or c.standing in statuses.DOUBTED
        or c.id in stale
    ]
    return [claim for claim in living if claim in named] or due or living


def new_id(taken: Sequence[str], notebook: Notebook, now: float) -> str:
    """It sorts after every review on file, even one from a clone whose clock is ahead.

    Its last part is drawn by chance, so that no review on another branch has the same name.
    """
    cited = (text for claim in notebook.ledger.claims for text in claim.every("reviewer2"))
    names = "\n".join(notebook.project.files)
    day = max([clock.day(now), *re.findall(r"(\d{4}-\d\d-\d\d)-ensemble-", names)])
    opening = f"ENS-{day.replace('-', '')}-"
    known = "\n".join([*taken, names, *cited, *(report.id for report in notebook.reviews.reports)])
    numbers = re.findall(rf"(?:{opening}|{day}-ensemble-\w+-)(\d{{1,8}})", known)
    return f"{opening}{max(map(int, numbers), default=0) + 1:03}-{unique_letters()}"


def prepare(
    reviews: Reviews, project: Project, names: Sequence[str], count: int | None
) -> tuple[Review, str]:
    """The review, and the path of its blind packet. The project is only read."""
    context, chance, journal = GateContext(project), random.SystemRandom(), Journal.of(reviews.repo)
    claims, config = chosen_claims(context, names), context.notebook.config
    own = domain_faults(config)
    count = count or chance.randint(1, MOST_FAULTS)
    faults = choose_faults([*FAULTS, *own], count, journal.read(REVIEW_SCORE), chance)
    categories = {fault.category: "A fault of this field." for fault in own} | CATEGORIES
    categories["other"] = "Is something else wrong?"
    under_review = {claim.text for claim in claims}
    spare = [claim for claim in _living(context) if claim.text not in under_review]
    items = mixed_items(context.notebook, claims, spare, faults, chance)
    name = new_id(reviews.ids(), context.notebook, clock.now())
    earlier = [review.v0_passed for review in reviews.of_project(project.folder)]
    attempt = scoring.failures_in_a_row(earlier) + 1
    review = Review(
        name, project.folder, context.home, attempt, items, categories, [*config.checklist]
    )
    path = reviews.write_packet(review, "blind.md", packets.blind_packet(review))
    reviews.save(review)
    return review, path


def project_of(reviews: Reviews, review: Review) -> Project:
    return Project(WorkTree.of(reviews.repo), review.folder)


def _expect(review: Review, step: str) -> None:
    """An answer is final: a second try would let the reviewer learn the key."""
    if review.step != step:
        over = review.step in ("passed", "failed")
        if over:
            state = f"has {review.step}"
        else:
            state = f"waits for `{review.step}`"
        raise VibeError(f"{review.id} {state}, so `{step}` does not apply.")


def reveal(reviews: Reviews, review: Review, answer: Record) -> str:
    """Take the blind answer, and return the path of the full packet."""
    _expect(review, "reveal")
    review.blind = answers.blind_answers(review, answer)
    path = reviews.write_packet(review, "full.md", packets.full_packet(review))
    reviews.save(review)
    return path


def score(reviews: Reviews, review: Review, answer: Record) -> str | None:
    """Take the full answer and score V0. If it passes, return the path of the judge's packet."""
    _expect(review, "score")
    review.answer = answers.full_answers(review, answer)
    review.searched = answers.texts_of(answer, "searched")
    path = _settle(reviews, review)
    found = {item.fault["category"]: scoring.is_caught(review, item) for item in review.seeded}
    caught = [name for name in found if found[name]]
    missed = [name for name in found if not found[name]]
    _record(reviews, review, "V0", bool(review.v0_passed), {"caught": caught, "missed": missed})
    return path


def overrule(
    reviews: Reviews, review: Review, equivalent: Sequence[str], unfounded: Sequence[str]
) -> str | None:
    """Score the stored answer again, with a person's ruling on some of its items."""
    if review.v0_passed is None or review.j0_passed is not None:
        raise VibeError(f"{review.id} can be overruled only between `score` and `judge`.")
    rulings = (
        (equivalent, review.seeded, review.equivalent, "seeded item"),
        (unfounded, review.real, review.unfounded, "real claim"),
    )
    for names, items, ruled, kind in rulings:
        for name in names:
            label, claim = answers.label_of(name), claim_id(name) or name
            labels = [item.label for item in items if item.label == label or item.claim == claim]
            if not labels:
                raise VibeError(f"{name} is no {kind} of {review.id}.")
            ruled.extend(labels)
    return _settle(reviews, review)


def _settle(reviews: Reviews, review: Review) -> str | None:
    """Only a review that passes V0 leaves a report, as only that one counts."""
    now, path = clock.now(), None
    review.v0_passed = scoring.vigilance_of(review).shortfall is None
    project_of(reviews, review).write(
        records.vigilance_name(review), records.vigilance_fields(review, now)
    )
    if review.v0_passed:
        earlier = [other for other in reviews.of_project(review.folder) if other.id < review.id]
        block = records.report_block(review, scoring.rounds([*earlier, review]), now)
        _publish(project_of(reviews, review), review, f"# Review {review.id}\n\n{block}")
        path = reviews.write_packet(review, "judge.md", packets.judge_packet(review, block))
    elif review.unfounded:
        _withdraw_report(reviews, review)
    reviews.save(review)
    return path


def _publish(project: Project, review: Review, text: str) -> None:
    """The report and the pins. A ruling on a review that had passed changes neither."""
    name = records.report_name(review.home, review.id)
    if project.find(name):
        return
    pins = {item.claim: item.pins for item in review.real}
    for claim, said in read_reports(text, name)[0].claims.items():
        if pins.get(claim):
            project.write(
                pins_name(name, review.id, claim), {"outcome": said.outcome, **pins[claim]}
            )
    project.write(name, text)


def _withdraw_report(reviews: Reviews, review: Review) -> None:
    """No claim may be promoted on a review that failed. The judge's packet keeps a copy."""
    report = records.report_name(review.home, review.id)
    for name in (report, *(pins_name(report, review.id, str(item.claim)) for item in review.real)):
        with suppress(FileNotFoundError):
            os.unlink(project_of(reviews, review).disk_path(name))


def judge(reviews: Reviews, review: Review, answer: Record) -> dict[str, int]:
    """Take the judge's answer and score J0."""
    _expect(review, "judge")
    scores, given = rubric_scores(answer), answer.part("dimensions", "scores")
    reasons = {n: given.part(n).text("evidence") for n in scores if isinstance(given.get(n), dict)}
    feedback = answer.text("feedback", "feedback_to_r2")
    review.j0_passed = rubric_shortfall(scores) is None
    fields = records.judgement_fields(review, scores, reasons, feedback, clock.now())
    project_of(reviews, review).write(records.judgement_name(review), fields)
    if not review.j0_passed:
        _withdraw_report(reviews, review)
    reviews.save(review)
    _record(reviews, review, "J0", review.j0_passed, {"j0": scores})
    return scores


def _record(
    reviews: Reviews, review: Review, gate: str, passed: bool, fields: dict[str, Any]
) -> None:
    head = {"review": review.id, "gate": gate, "passed": passed}
    Journal.of(reviews.repo).append(
        REVIEW_SCORE, head | {"caught": [], "missed": [], "j0": {}} | fields
    )
