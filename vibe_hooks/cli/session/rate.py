"""`session rate`."""

from dataclasses import asdict
from typing import Any

import click

from vibe_hooks.cli.common import format_option, repository, show, subcommand
from vibe_hooks.cli.session.common import every_session, scale_answers, scale_options, show_session
from vibe_hooks.instruments.scales import RATING_ITEMS
from vibe_hooks.sessions.notes import add_note, session_to_judge
from vibe_hooks.sessions.records import read_sessions
from vibe_hooks.store.kinds import SESSION_RATING
from vibe_hooks.text import counted


@subcommand("vibe-hooks session rate --rater second --spiral-severity 2 --level 2")
@click.option("--id", "name", metavar="ID", help="By default, the last one completed here.")
@click.option("--rater", metavar="NAME", help="Who rates; by default, your git address.")
@scale_options(RATING_ITEMS)
@format_option()
def command(name: str | None, rater: str | None, output_format: str, **options: Any) -> None:
    """Add a reviewer's rating of a session, and show how far the raters agree."""
    from vibe_hooks.instruments.ground_truth import AGREEMENT_TARGET, rater_agreement

    repo = repository()
    session = session_to_judge(repo, every_session(repo), name)
    rater = (rater or repo.own_email() or "reviewer").strip().lower()
    rating = scale_answers(RATING_ITEMS, options)
    session = add_note(repo, session, SESSION_RATING, rater=rater, rating=rating)
    agreement = rater_agreement(each.ratings for each in read_sessions(repo))
    if output_format == "json":
        figures = {item: asdict(kappa) for item, kappa in agreement.items()}
        show_session(session, output_format, agreement=figures)
        return
    show(f"Recorded for session {session.id}.")
    shared = {item: kappa for item, kappa in agreement.items() if kappa.count}
    if shared:
        show(f"Agreement between raters (weighted kappa; the target is {AGREEMENT_TARGET:.2f})")
    for item, kappa in shared.items():
        value = "   -" if kappa.value is None else f"{kappa.value:.2f}"
        over = counted(kappa.count, "session")
        show(f"  {item.replace('_', ' '):<16} {value:>5} over {over}: {kappa.verdict}")
