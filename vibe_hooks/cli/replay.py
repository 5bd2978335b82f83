"""`replay`."""

import click

from vibe_hooks.cli.common import format_option, repository, show_result, subcommand, warn
from vibe_hooks.cli.progress import counter
from vibe_hooks.history.replay import replay
from vibe_hooks.history.window import commits_since
from vibe_hooks.render.history import replay_fields, replay_text
from vibe_hooks.settings import load_settings
from vibe_hooks.signals.trails import Trail
from vibe_hooks.text import counted


@subcommand(
    "vibe-hooks replay", "vibe-hooks replay --logs", "vibe-hooks replay main..HEAD --format json"
)
@click.argument("revision", metavar="[REV]", required=False)
@click.option(
    "--logs",
    is_flag=False,
    flag_value="",
    metavar="[PATH]",
    help="Replay the logs of coding agents: this repository's, or those at PATH.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=15,
    show_default=True,
    metavar="N",
    help="Show the latest N warnings as text; 0 for all.",
)
@format_option()
def command(revision: str | None, logs: str | None, limit: int, output_format: str) -> None:
    """Show what the hook would have said on each past commit, for every author.

    It changes nothing. REV is a branch, a commit or a range; the default is HEAD.
    """
    if logs is not None:
        from vibe_hooks.cli.replay_logs import replay_logs

        if revision:
            raise click.UsageError("--logs reads no commits, so it takes no REV.")
        replay_logs(logs or None, limit, output_format)
        return
    repo = repository()
    rule = load_settings(repo.root).spiral
    commits = commits_since(repo, [revision or "HEAD"], None)
    # A rebased copy has its original's place and content, and counts once.
    unique: dict[tuple[str, int, str], Trail] = {}
    with counter("commits") as progress:
        for done, (commit, found) in enumerate(replay(repo, rule, commits), 1):
            for trail in found:
                if trail.episode:
                    unique.setdefault((trail.episode, trail.count, trail.last.key), trail)
            commit.changes = ()  # a long history would not fit in memory
            progress(done, len(commits))
    trails = list(unique.values())
    unread = sum(commit.unread for commit in commits)
    fields = replay_fields(sum(not commit.is_merge for commit in commits), unread, trails)
    show_result(output_format, fields, replay_text(fields, trails, limit))
    if repo.shallow_boundary():
        warn("History is cut: this is a shallow clone. `git fetch --unshallow` brings the rest.")
    elif unread:
        warn(f"{counted(unread, 'commit')} could not be read: this clone lacks their content.")
