"""`gates`."""

import click

from vibe_hooks.cli.common import examples, format_option, repository, show, show_json
from vibe_hooks.errors import VibeError
from vibe_hooks.git.snapshot import Commit, Snapshot
from vibe_hooks.render.gates import distinct, gate_fields, gates_text
from vibe_hooks.render.github import annotations
from vibe_hooks.render.sarif import sarif_log
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.evidence import Evidence
from vibe_hooks.research.gates.judge import RULE_PREFIX, as_warning, judge_gates
from vibe_hooks.research.gates.results import GateResult
from vibe_hooks.research.gates.table import GATES, gates_named
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.project import find_projects, projects_near, work_tree_at
from vibe_hooks.research.review.store import Reviews
from vibe_hooks.research.rules.catalog import RULES
from vibe_hooks.settings import load_settings


@click.command(
    "gates",
    epilog=examples(
        "vibe-hooks gates",
        "vibe-hooks gates D1 V0",
        "vibe-hooks gates --rev origin/main --format github",
    ),
)
@click.argument("names", metavar="[GATE]...", nargs=-1)
@click.option("--rev", metavar="REV", help="Judge this commit, not the files on disk.")
@click.option("--all", "in_full", is_flag=True, help="Also say when each other gate is due.")
@click.option("--strict", is_flag=True, help="Also exit 1 if a gate needs a review.")
@format_option("sarif", "github")
@click.pass_context
def command(
    ctx: click.Context,
    names: tuple[str, ...],
    rev: str | None,
    in_full: bool,
    strict: bool,
    output_format: str,
) -> None:
    """Judge the research gates; exit 1 if one fails.

    A gate is pass, fail, not-due, or needs-review: the program's checks hold,
    and a reviewer's verdict is not on file yet.
    """
    named = gates_named(names)
    tree, here = work_tree_at()
    settings = load_settings(tree.root)
    skipped = (
        set()
        if named
        else {g.id for g in gates_named(settings.push.skip_gates, "in push.skip_gates, ")}
    )
    projects = projects_near(find_projects(tree if rev is None else _commit(rev)), here)
    if not projects:
        where = "here. Run: vibe-hooks research init" if rev is None else f"in {rev}."
        raise VibeError(f"there is no {FOLDER} folder {where}")
    seeded = Reviews(tree.repo).planted() if tree.repo else []
    by_project = [
        judge_gates(Evidence(project, settings.claims.skip_rules, seeded), named or GATES.values())
        for project in projects
    ]
    results = [result for judged in by_project for result in judged]
    if output_format == "json":
        show_json({"gates": [gate_fields(result) for result in results]})
    elif output_format == "text":
        texts = [gates_text(judged, in_full=in_full or bool(named)) for judged in by_project]
        titles = [f"{project.folder}\n" if projects[1:] else "" for project in projects]
        show("\n\n".join(title + text for title, text in zip(titles, texts, strict=True)))
        if skipped:
            show(f"Not counted, by push.skip_gates: {' '.join(sorted(skipped))}")
    else:
        _annotate([result for result in results if result.id not in skipped], output_format)
    failing = ("fail", "needs-review") if strict or settings.push.strict else ("fail",)
    ctx.exit(int(any(r.status in failing and r.id not in skipped for r in results)))


def _commit(revision: str) -> Snapshot:
    repo = repository()
    commit = repo.commit_id(revision)
    if commit is None:
        raise VibeError(f"{revision} names no commit. Give a branch, a tag or an id.")
    return Commit(repo, commit)


def _annotate(results: list[GateResult], output_format: str) -> None:
    findings: list[Finding] = distinct([finding for r in results for finding in r.faults])
    findings += [as_warning(result) for result in results if result.status == "needs-review"]
    if output_format == "github":
        click.echo(annotations(findings), nl=bool(findings))
        return
    rules = {RULE_PREFIX + gate.id: f"Gate {gate.id}: {gate.name}." for gate in GATES.values()}
    rules |= {finding.rule: RULES[finding.rule] for finding in findings if finding.rule in RULES}
    click.echo(sarif_log(findings, rules, "gates"))
