"""`gates`."""

import click

from vibe_hooks.cli.common import format_option, repository, show, show_json, subcommand, warn
from vibe_hooks.errors import VibeError
from vibe_hooks.git.pushes import Push, Update, next_push
from vibe_hooks.git.snapshot import CommitTree
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.render.findings import finding_fields
from vibe_hooks.render.gates import distinct, gate_fields, gates_text
from vibe_hooks.render.github import annotations
from vibe_hooks.render.push import stops_text, turned_off_text, unsettled_text
from vibe_hooks.render.sarif import sarif_log
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.gates.context import GateContext
from vibe_hooks.research.gates.judge import RULE_PREFIX, as_warning, judge_gates, read_options
from vibe_hooks.research.gates.push_result import CommitCheck
from vibe_hooks.research.gates.pushed import judge_push
from vibe_hooks.research.gates.table import GATES, gates_named
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.project import Project, find_projects, projects_near, work_tree_at
from vibe_hooks.research.rules.table import SUMMARIES
from vibe_hooks.settings import load_settings


@subcommand(
    "vibe-hooks gates",
    "vibe-hooks gates D1 V0",
    "vibe-hooks gates --push",
    "vibe-hooks gates --base origin/main --format github",
)
@click.argument("names", metavar="[GATE]...", nargs=-1)
@click.option("--rev", metavar="REV", help="Check this commit instead of the files on disk.")
@click.option(
    "--push",
    "as_push",
    is_flag=True,
    help="Say whether a push of HEAD, or of --rev, would be stopped.",
)
@click.option(
    "--base",
    metavar="REV",
    help="Like --push, but as if the remote had only the commit REV, so that only faults that are "
    "new since REV count. With an empty REV, every fault counts.",
)
@click.option(
    "--all",
    "in_full",
    is_flag=True,
    help="Also list the gates that are not due, and say when they will be.",
)
@click.option("--strict", is_flag=True, help="Exit with 1 also if a gate needs a review.")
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
    """Check the gates of a research project.

    Each gate has one of four states: pass, fail, not-due (the project has not
    come that far) or needs-review (the automatic checks hold, but a reviewer
    has not yet given a verdict). The exit status is 1 if a gate fails.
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
    skipped = set(options.skip_gates)
    if named:
        skipped = set()
    projects = _projects(tree, here, rev)
    by_project = [
        judge_gates(GateContext(project, options), named or GATES.values()) for project in projects
    ]
    results = [result for judged in by_project for result in judged]
    if output_format == "json":
        show_json({"gates": [gate_fields(result) for result in results]})
    elif output_format == "text":
        texts = [gates_text(judged, in_full=in_full or bool(named)) for judged in by_project]
        if len(projects) > 1:
            texts = [f"{each.folder}\n{text}" for each, text in zip(projects, texts, strict=True)]
        show("\n\n".join(texts))
        if options.skip_rules:
            show(f"Not checked, by claims.skip_rules: {' '.join(options.skip_rules)}")
        if skipped:
            show(f"Not counted, by push.skip_gates: {' '.join(sorted(skipped))}")
    else:
        counted = [result for result in results if result.id not in skipped]
        faults = distinct([finding for result in counted for finding in result.faults])
        waiting = [as_warning(result) for result in counted if result.status == "needs-review"]
        _annotate(faults + waiting, output_format)
    failing = ["fail"]
    if strict or settings.push.strict:
        failing.append("needs-review")
    return int(any(r.status in failing and r.id not in skipped for r in results))


def _projects(tree: WorkTree, here: str, rev: str | None) -> list[Project]:
    if rev is None:
        found, where = find_projects(tree), "here. Run: vibe-hooks research init"
    else:
        found, where = find_projects(CommitTree(repository(), _commit_id(rev))), f"in {rev}."
    if not found:
        raise VibeError(f"there is no {FOLDER} folder {where}")
    return projects_near(found, here)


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
    elif base:
        push = Push(repo, "", [update], known=[_commit_id(base)])
    else:
        push = Push(repo, "", [update], known=[])
    # The limits on spirals and the score rest on the author's own mutes, which CI lacks.
    checks = judge_push(push, settings, in_full=True, limits=base is None)
    if checks:
        return checks[0]
    return CommitCheck(update)


def _show_check(check: CommitCheck, output_format: str) -> None:
    """New faults come first, and only they are errors: GitHub shows ten annotations of a kind."""
    known = [finding._replace(severity="warning") for finding in check.known]
    findings = distinct([*check.findings, *known, *map(as_warning, check.waiting)])
    if check.turned_off and output_format in ("github", "sarif"):
        warn(turned_off_text(check))
    if output_format == "json":
        show_json(
            {
                "gates": [gate_fields(result) for result in check.gates],
                "stops": check.reasons,
                "turned_off": check.turned_off,
                "findings": [finding_fields(finding) for finding in findings],
            }
        )
    elif output_format == "text":
        commit = check.update.new[:7]
        if check.reasons:
            show(f"A push of {commit} would be stopped.\n\n{stops_text(check)}")
        else:
            show(f"Nothing would stop a push of {commit}.")
        for note in filter(None, [turned_off_text(check), unsettled_text(check)]):
            show(note)
    else:
        _annotate(findings, output_format)


def _annotate(findings: list[Finding], output_format: str) -> None:
    if output_format == "github":
        click.echo(annotations(findings), nl=bool(findings))
        return
    rules = {RULE_PREFIX + gate.id: f"Gate {gate.id}: {gate.name}." for gate in GATES.values()}
    rules |= {f.rule: SUMMARIES[f.rule] for f in findings if f.rule in SUMMARIES}
    click.echo(sarif_log(findings, rules, "gates"))
