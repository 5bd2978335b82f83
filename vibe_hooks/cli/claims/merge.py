"""`claims merge`."""

from contextlib import suppress

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand
from vibe_hooks.errors import InputError
from vibe_hooks.git.merging import stage, unmerged_paths
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.closing.plan import update_drafts
from vibe_hooks.research.ledger.reader import load_ledger
from vibe_hooks.research.lock import research_lock
from vibe_hooks.research.merging.plan import MergePlan, plan_merge
from vibe_hooks.research.merging.sides import sides_of
from vibe_hooks.research.project import Project, current_project
from vibe_hooks.store.kept_copies import DiskFile
from vibe_hooks.store.kept_files import KeptFiles
from vibe_hooks.text import printable


@subcommand("vibe-hooks claims merge")
@format_option()
def merge(output_format: str) -> int:
    """Join the claims of two branches after git has stopped.

    Run it when a merge, pull, rebase or cherry-pick reports a conflict in the
    research folder. It keeps what both sides added. Where both used one id,
    the claim that fewer people have seen gets the next free id, and keeps its
    reviews. A copy is kept of each file that is replaced. The exit status is 1
    if a conflict is left for you to settle.
    """
    repo = repository()
    with research_lock():
        project = current_project()
        ledger = load_ledger(project)
        sides = sides_of(repo, len(ledger.claims) > len(ledger.by_id))
        planned = plan_merge(repo, project, sides, unmerged_paths(repo))
        copies = _write(repo, project, planned)
    left = sorted({*unmerged_paths(repo), *planned.conflicts})
    lines = [f"{old} is now {new}." for old, new in planned.new_ids.items()]
    lines += [f"Joined {printable(path)}" for path, content in planned.files.items() if content]
    if copies:
        lines.append(f"To get back the files as they were: vibe-hooks restore {copies}")
    if left:
        lines.append("Both sides changed the same lines here. Settle these, then `git add` them:")
        lines += [f"  {printable(path)}" for path in left]
    if left and planned.new_ids:
        lines.append("The ids in them have not been replaced.")
    lines.append(f"Next: {sides.then}")
    fields = {"renumbered": planned.new_ids, "written": list(planned.files), "conflicts": left}
    show_result(output_format, fields, "\n".join(lines))
    return int(bool(left))


def _write(repo: Repository, project: Project, planned: MergePlan) -> str | None:
    """Write and stage the files. Returns the id of the copies that were kept."""
    if not planned.files:
        return None
    versions: dict[str, DiskFile | None] = dict.fromkeys(planned.files)
    for path, content in planned.files.items():
        if content is not None:
            versions[path] = DiskFile(content)
    kept = KeptFiles.of(repo).overwrite("merge", versions)
    written = list(versions)
    if not planned.conflicts:
        with suppress(InputError):  # another file still holds git's conflict markers
            written += update_drafts(Project(WorkTree.of(repo), project.folder))
    stage(repo, written)
    return str(kept.id)
