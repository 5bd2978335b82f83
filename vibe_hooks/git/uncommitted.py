"""How the work tree differs from a commit."""

from vibe_hooks.git.patches import DIFF_SETTINGS
from vibe_hooks.git.repository import Repository


def uncommitted_patch(repo: Repository, commit: str) -> bytes:
    """Of the tracked files, staged or not, in the form of `patches.read_patches`."""
    options = ("-p", "-U0", "-M", "--full-index", "--ignore-submodules=all")
    return b"\n" + repo.run(*DIFF_SETTINGS, "diff-index", *options, commit, "--")


def untracked_files(repo: Repository) -> list[str]:
    """Without ignored files and nested repositories."""
    paths = repo.rows("ls-files", "--others", "--exclude-standard")
    return [path for path in paths if not path.endswith("/")]
