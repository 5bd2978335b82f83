"""Warns of what a commit brings into the claim ledger. It never blocks.

Most commits stage no research file. They cost one git process, and import nothing heavy; the
native runner asks the same questions in the shell, and then does not start Python at all.
"""

import os

from vibe_hooks.git.staging import IsIgnored, StagedPaths
from vibe_hooks.hooks.dispatch import say
from vibe_hooks.inputs.text import searchable_text

_FOLDER = ".vibe-science"


def run(args: list[str]) -> int:
    given = [*args, "", "", ""]
    source = given[1] or os.environ.get("PRE_COMMIT_COMMIT_MSG_SOURCE", "")
    reused = given[2] or os.environ.get("PRE_COMMIT_COMMIT_OBJECT_NAME", "")
    staged = StagedPaths(_FOLDER, f"{_FOLDER}/**", ".gitignore")
    ignored = IsIgnored(f"{_FOLDER}/CLAIM-LEDGER.md") if os.path.isdir(_FOLDER) else None
    trailer = _may_want_trailer()
    try:
        _check(staged.answer(), ignored is not None and ignored.answer(), source, reused)
    finally:
        if trailer:
            _add_trailer(given[0], source)
    return 0


def _may_want_trailer() -> bool:
    """A look for the word, as a TOML parser would cost more than the rest of the hook."""
    from vibe_hooks.git.sparse import may_be_sparse  # these load while git is at work
    from vibe_hooks.settings import settings_file

    if not os.path.lexists(".git") or may_be_sparse("."):  # the settings are not in this folder
        return True
    name = settings_file(".")
    if name is None:
        return False
    try:
        with open(name, "rb") as file:
            return "trailer" in searchable_text(file.read(1 << 20)).lower()
    except OSError:
        return False


def _add_trailer(message_file: str, source: str) -> None:
    from vibe_hooks.git.repository import Repository
    from vibe_hooks.settings import read_settings

    repo = Repository.discover(in_hook=True)
    if read_settings(repo.root)[0].session.trailer:
        from vibe_hooks.sessions.trailer import add_level_trailer

        # pre-commit may keep the file's name from us.
        message_file = message_file or os.path.join(repo.git_dir, "COMMIT_EDITMSG")
        if os.path.isfile(message_file):
            add_level_trailer(repo, message_file, source or None)


def _check(paths: list[str], ignored: bool, source: str, reused: str) -> None:
    research = [path for path in paths if _FOLDER in path.lower().split("/")]
    if not research and not ignored:
        return

    from vibe_hooks.git.repository import Repository

    repo = Repository.discover(in_hook=True)
    if repo.is_rebasing():  # these commits were judged when they were made
        return

    from vibe_hooks.installation import load_libraries, own_command

    load_libraries()
    from vibe_hooks.render.findings import brief_text, tally
    from vibe_hooks.research.rules.staged import left_out_findings, staged_findings
    from vibe_hooks.settings import read_settings

    skip = read_settings(repo.root)[0].claims.skip_rules
    amends = source == "commit" and repo.commit_id(reused or "HEAD") == repo.commit_id("HEAD")
    findings = []
    if research:
        findings += staged_findings(
            repo, research, skip, amends=amends, squashes=source == "squash"
        )
    if ignored and "ignored-files" not in skip:
        findings += left_out_findings(repo, patterns_changed=research != paths)
    if findings:
        say(f"vibe-hooks: this commit brings in {tally(findings)}. It goes ahead all the same.")
        say(brief_text(findings))
        say(f"To see all findings: {own_command()} claims check")
