"""`research handoff`."""

import os
from typing import Any

import click

from vibe_hooks import clock
from vibe_hooks.cli.common import format_option, json_document, show, subcommand, warn
from vibe_hooks.cli.research.common import open_notebook, project_options
from vibe_hooks.disk import inside
from vibe_hooks.errors import VibeError
from vibe_hooks.inputs.secrets import redact
from vibe_hooks.render.handoff import handoff_markdown
from vibe_hooks.research.steering.handoff import Handoff, recent_edits
from vibe_hooks.settings import load_settings
from vibe_hooks.store.kept_files import overwrite_file


@subcommand(
    "vibe-hooks research handoff",
    "vibe-hooks research handoff --to reviewer --since main --output HANDOFF.md",
)
@project_options
@click.option("--from", "source", metavar="ROLE", default="this session", help="Who hands over.")
@click.option("--to", "target", metavar="ROLE", default="next session", help="Who takes over.")
@click.option(
    "--since",
    metavar="REV",
    help="List the files changed since REV.  [default: what is uncommitted, else the last commit]",
)
@click.option("--output", "-o", metavar="FILE", help="Write it to FILE.")
@format_option("markdown")
def command(
    source: str,
    target: str,
    since: str | None,
    output: str | None,
    output_format: str,
    **where: str | None,
) -> None:
    """Write what the next session or agent needs to know, in Markdown."""
    notebook = open_notebook(**where)
    repo = notebook.project.repo
    base = None
    if repo and since:
        base = repo.commit_id(since)
    if since and not base:
        raise VibeError(f"{since} names no commit. Give a branch, a tag or an id.")
    if repo:
        skipped = load_settings(repo.root).claims.skip_rules
        handoff = Handoff(notebook, recent_edits(repo, base), skipped)
    else:
        handoff = Handoff(notebook, [], ())
    now = clock.iso(clock.now())
    if output_format == "json":
        fields = {"from": source, "to": target, "written_at": now, **_fields(handoff)}
        text = json_document(_without_secrets(fields))
    else:
        text = redact(handoff_markdown(handoff, source, target, now))
    if output:
        path = inside(os.path.dirname(output) or ".", os.path.basename(output))
        kept = overwrite_file(path, f"{text}\n".encode(), "handoff")
        warn(f"Wrote {output}")
        if kept:
            warn(f"To get back what it held before: vibe-hooks restore {kept.id}")
    else:
        show(text)


def _without_secrets(value: Any) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [_without_secrets(item) for item in value]
    if isinstance(value, dict):
        return {key: _without_secrets(item) for key, item in value.items()}
    return value


def _fields(handoff: Handoff) -> dict[str, Any]:
    status = handoff.status
    return {
        "context": {
            "rq": status.rq,
            "question": status.question,
            "stage": status.stage,
            "cycle": status.cycle,
            "focus": handoff.focus or None,
            "best_node": handoff.best_node,
            "last_cycle": handoff.last_cycle,
            "recent_actions": handoff.recent_actions,
        },
        "findings": handoff.findings,
        "claims": [
            {"id": c.id, "status": c.status, "confidence": c.confidence, "text": c.text}
            for c in handoff.claims
        ],
        "files_modified": [edit._asdict() for edit in handoff.edits],
        "open_questions": handoff.open_questions,
        "recommendations": handoff.recommendations,
    }
