"""`gates`."""

import click

from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand
from vibe_hooks.errors import VibeError
from vibe_hooks.git.pushes import Push, Update, next_push
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.render.findings import finding_fields
from vibe_hooks.render.gates import distinct, gate_fields, gates_text
from vibe_hooks.render.github import annotations
from vibe_hooks.render.push import stops_text, unsettled_text
from vibe_hooks.render.sarif import sarif_log
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.judge import RULE_PREFIX, as_warning, judge_gates, read_options
from vibe_hooks.research.gates.push_result import CommitCheck
from vibe_hooks.research.gates.pushed import judge_push
from vibe_hooks.research.gates.table import GATES, gates_named
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.project import find_projects, projects_near, work_tree_at
from vibe_hooks.research.rules.table import SUMMARIES
from vibe_hooks.settings import load_settings


@subcommand(
    "vibe-hooks gates",
    "vibe-hooks gates D1 V0",
    "vibe-hooks gates --push",
    "vibe-hooks gates --base origin/main --format github",
)
@click.argument("names", metavar="[GATE]...", nargs=-1)
@click.option("--rev", metavar="REV", help="Judge this commit, not the files on disk.")
@click.option("--push", "as_push", is_flag=True, help="Judge HEAD, or --rev, as its push would be.")
@click.option("--base", metavar="REV", help="The same, for a remote with only REV; '' for nothing.")
@click.option("--all", "in_full", is_flag=True, help="Also say when each other gate is due.")
@click.option("--strict", is_flag=True, help="Also exit 1 if a gate needs a review.")
@format_option("sarif", "github")
def command(
    names: tuple[str, ...],
    rev: str | None,
    as_push: bool,
    base: str | None,
    in_full: bool,
    strict: bool,
    output_format: str,
) -> int:
    """Judge the research gates; exit 1 if one fails.

    A gate is pass, fail, not-due, or needs-review: the program's checks hold,
    and a reviewer's verdict is not on file yet.
    """
    if as_push or base is not None:
        if names:
            raise click.UsageError("A push is judged by all gates. Name none.")
        check = _judge_as_push(rev or "HEAD", base, strict)
        _show_check(check, output_format)
        return int(bool(check.reasons))
    named = gates_named(names)
    tree, here = work_tree_at()
    settings = load_settings(tree.root)
    options = read_options(settings, tree.repo)
    skipped = set() if named else set(options.skip_gates)
    snapshot = tree if rev is None else CommitTree(repository(), _commit_id(rev))
    projects = projects_near(find_projects(snapshot), here)
    if not projects:
        where = "here. Run: vibe-hooks research init" if rev is None else f"in {rev}."
        raise VibeError(f"there is no {FOLDER} folder {where}")
    by_project = [
        judge_gates(GateContext(project, options), named or GATES.values()) for project in projects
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
        counted = [result for result in results if result.id not in skipped]
        faults = distinct([finding for result in counted for finding in result.faults])
        waiting = [as_warning(result) for result in counted if result.status == "needs-review"]
        _annotate(faults + waiting, output_format)
    failing = ("fail", "needs-review") if strict or settings.push.strict else ("fail",)
    return int(any(r.status in failing and r.id not in skipped for r in results))


def _commit_id(revision: str) -> str:
    commit = repository().commit_id(revision)
    if commit is None:
        raise VibeError(f"{revision} names no commit. Give a branch, a tag or an id.")
    return commit


def _judge_as_push(revision: str, base: str | None, strict: bool) -> CommitCheck:
    repo = repository()
    settings = load_settings(repo.root)
    settings.push.strict |= strict
    update = Update(revision, _commit_id(revision), "")
    if base is None:
        push = next_push(repo, revision)
    else:
        push = Push(repo, "", [update], known=[_commit_id(base)] if base else [])
    # The limits on spirals and the score rest on the author's own mutes, which CI lacks.
    checks = judge_push(push, settings, in_full=True, limits=base is None)
    return checks[0] if checks else CommitCheck(update)


def _show_check(check: CommitCheck, output_format: str) -> None:
    """New faults come first, and only they are errors: GitHub shows ten annotations of a kind."""
    known = [finding._replace(severity="warning") for finding in check.known]
    findings = distinct([*check.findings, *known, *map(as_warning, check.waiting)])
    if output_format == "json":
        show_json(
            {
                "gates": [gate_fields(result) for result in check.gates],
                "stops": check.reasons,
                "findings": [finding_fields(finding) for finding in findings],
            }
        )
    elif output_format == "text":
        commit = check.update.new[:7]
        if check.reasons:
            show(f"A push of {commit} would be stopped.\n\n{stops_text(check)}")
        else:
            show(f"Nothing would stop a push of {commit}.")
        if unsettled := unsettled_text(check):
            show(unsettled)
    else:
        _annotate(findings, output_format)


def _annotate(findings: list[Finding], output_format: str) -> None:
    if output_format == "github":
        click.echo(annotations(findings), nl=bool(findings))
        return
    rules = {RULE_PREFIX + gate.id: f"Gate {gate.id}: {gate.name}." for gate in GATES.values()}
    rules |= {f.rule: SUMMARIES[f.rule] for f in findings if f.rule in SUMMARIES}
    click.echo(sarif_log(findings, rules, "gates"))
