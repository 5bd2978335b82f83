"""Rules on the files around the ledger."""

from collections.abc import Iterator

from vibe_hooks.errors import InputError
from vibe_hooks.research import layout
from vibe_hooks.research.files.state import MAX_LINES
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.reader import ledger_files, unreadable_file
from vibe_hooks.research.project import Project
from vibe_hooks.research.rules.case import Case
from vibe_hooks.text import shell_word

_JUDGED = (layout.STATE, layout.PROGRESS, layout.SEEDS, layout.REGISTER)


def ignored_files(project: Project) -> list[Finding]:
    """Data and run output may well be ignored; the files that the rules read may not."""
    paths = [project.path(name) for name in ledger_files(project) + project.glob(*_JUDGED)]
    ignored = project.snapshot.ignored(paths)
    if not ignored:
        return []
    what = "the research folder" if len(ignored) == len(paths) else "this file"
    message = f"Git ignores {what}, so no hook can check it."
    fix = f"Remove the pattern that this shows: git check-ignore -v {shell_word(ignored[0])}"
    return [Finding("ignored-files", "error", ignored[0], None, None, message, fix)]


def misplaced_ledger(case: Case) -> Iterator[Finding]:
    """A folder without a ledger has nothing to check, unless the ledger is merely out of sight."""
    project = case.project
    if case.ledger_files:
        return
    for name in project.glob("*ledger*", "claims.*")[:1]:
        message = "This looks like the ledger, but is not read under this name."
        fix = f"Move it to {project.path(layout.LEDGER)}."
        yield Finding("unreadable", "error", project.path(name), 1, None, message, fix)
    if project.is_hollow:
        message = "The research folder is a link or a submodule, so the hooks cannot see into it."
        fix = "Make it an ordinary folder of this repository."
        yield Finding("unreadable", "warning", project.folder, None, None, message, fix)


def state_length(case: Case) -> Iterator[Finding]:
    length = len((case.text(layout.STATE) or "").rstrip().split("\n"))
    if length > MAX_LINES:
        message = f"STATE.md has {length:,} lines, and may have {MAX_LINES}."
        fix = "Keep what the next cycle needs, and move the rest to PROGRESS.md."
        path = case.project.path(layout.STATE)
        yield Finding("state-length", "warning", path, MAX_LINES + 1, None, message, fix, "")


def seed_schema(case: Case) -> Iterator[Finding]:
    for problem in case.seeds.problems:
        message = f"A seed cannot be read: {problem.problem}."
        yield Finding(
            "unreadable", "warning", problem.path, problem.line, None, message, problem.fix
        )
    path = case.project.path(layout.SEEDS)
    try:
        for seed in (seed for seed in case.seeds.seeds if seed.form == "yaml"):
            if violations := case.schemas.validate("serendipity-seed", dict(seed.record.values)):
                more = f", and {len(violations) - 3} more" if violations[3:] else ""
                listed = "; ".join(map(str, violations[:3]))
                message = f"{seed.id} does not fit the schema: {listed}{more}."
                yield Finding(
                    "seed-schema",
                    "error",
                    path,
                    seed.line,
                    None,
                    message,
                    "Complete the seed.",
                    seed.id,
                )
    except InputError as error:
        yield unreadable_file(error)
