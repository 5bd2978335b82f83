"""Rules on the files around the ledger."""

from collections.abc import Iterator

from vibe_hooks.research import layout
from vibe_hooks.research.findings import Finding
from vibe_hooks.research.ledger.reader import ledger_files
from vibe_hooks.research.notebook import Notebook
from vibe_hooks.research.project import Project
from vibe_hooks.text import listed, shell_word

_JUDGED = (layout.STATE, layout.PROGRESS, layout.SEEDS, layout.REGISTER)


def ignored_files(project: Project) -> list[Finding]:
    """Data and run output may well be ignored; the files that the rules read may not."""
    paths = [project.path(name) for name in ledger_files(project) + project.glob(*_JUDGED)]
    ignored = project.snapshot.ignored(paths)
    if not ignored:
        return []
    what = "this file"
    if len(ignored) == len(paths):
        what = "the research folder"
    message = f"Git ignores {what}, so no hook can check it."
    fix = f"Remove the pattern that this shows: git check-ignore -v {shell_word(ignored[0])}"
    return [Finding("ignored-files", "error", ignored[0], None, None, message, fix)]


def ignored(notebook: Notebook) -> list[Finding]:
    if notebook.alone:
        return []
    return ignored_files(notebook.project)


def unreadable(notebook: Notebook) -> Iterator[Finding]:
    """Also a ledger that is out of sight. A folder without any has nothing to check."""
    project = notebook.project
    yield from notebook.ledger.findings
    if notebook.ledger_files:
        return
    for name in project.glob("*ledger*", "claims.*")[:1]:
        message = "This looks like the ledger, but is not read under this name."
        fix = f"Move it to {project.path(layout.LEDGER)}."
        yield Finding("unreadable", "error", project.path(name), 1, None, message, fix)
    if project.is_hollow:
        message = "The research folder is a link or a submodule, so the hooks cannot see into it."
        fix = "Make it an ordinary folder of this repository."
        yield Finding("unreadable", "warning", project.folder, None, None, message, fix)


def state_length(notebook: Notebook) -> Iterator[Finding]:
    length = len((notebook.text(layout.STATE) or "").rstrip().split("\n"))
    if length > layout.STATE_LINES:
        message = f"STATE.md has {length:,} lines, and may have {layout.STATE_LINES}."
        fix = "Keep what the next cycle needs, and move the rest to PROGRESS.md."
        path = notebook.project.path(layout.STATE)
        yield Finding("", "warning", path, layout.STATE_LINES + 1, None, message, fix, "")


def seed_schema(notebook: Notebook) -> Iterator[Finding]:
    path = notebook.project.path(layout.SEEDS)
    log = notebook.if_readable(lambda: notebook.seeds)
    if log is None:
        return
    for error in log.problems:
        message = f"A seed cannot be read: {error.problem}."
        yield Finding("unreadable", "warning", error.path, error.line, None, message, error.fix)
    for seed in (seed for seed in log.seeds if seed.form == "yaml"):
        if violations := notebook.schemas.validate("serendipity-seed", dict(seed.record.values)):
            message = f"{seed.id} does not fit the schema: {listed([*map(str, violations)], 3)}."
            yield Finding("", "error", path, seed.line, None, message, "Complete it.", seed.id)
