"""Our section of AGENTS.md, for an agent that has no hooks."""

from pathlib import Path

from vibe_hooks.git.repository import Repository
from vibe_hooks.install.receipts import Receipts, put
from vibe_hooks.install.sections import with_section, without_section
from vibe_hooks.install.user_file import UserFile, mentions_us
from vibe_hooks.installation import templates_dir

FILE = "AGENTS.md"
LIMIT = (
    "An agent without hooks hears a warning only in git's output, and Aider drops that. "
    "There, `/run vibe-hooks status --note` passes it on."
)
_BEGIN, _END = "<!-- vibe-hooks: begin -->", "<!-- vibe-hooks: end -->"


def install(repo: Repository) -> list[str]:
    file = UserFile(repo.root, FILE)
    body = Path(templates_dir(), FILE).read_text("utf-8")
    text = with_section(file.text, _BEGIN, body, _END)
    if Receipts(repo).write(file.path, file.encoded(text)):
        return [f"Wrote our section of {FILE}."]
    return []


def uninstall(repo: Repository, *, whoever_added: bool) -> list[str]:
    if not mentions_us(repo.root, FILE):
        return []
    file, receipts = UserFile(repo.root, FILE), Receipts(repo)
    text = without_section(file.text, _BEGIN, _END)
    if text == file.text or not (whoever_added or receipts.knows(file.path)):
        return []
    if not receipts.restore(file.path):
        if text or file.is_link:
            put(file.path, file.encoded(text))
        else:
            file.path.unlink()
        receipts.forget(file.path)
    return [f"Took our section out of {FILE}."]
