"""Which assistant wrote a commit, by its author, its trailers and its notes."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache

from vibe_hooks.git.marks import Signature, read_notes, read_signatures
from vibe_hooks.git.repository import Repository
from vibe_hooks.history.git_ai import NOTES_REF, Assistant, attested_lines
from vibe_hooks.signals.survival import Writing

# Whole addresses, as people's addresses hold these words too.
_ADDRESSES = {
    "noreply@anthropic.com": "claude",
    "cursoragent@cursor.com": "cursor",
    "openhands@all-hands.dev": "openhands",
    "copilot@github.com": "copilot",
    "amp@ampcode.com": "amp",
    "noreply@opencode.ai": "opencode",
    "noreply@codebuff.com": "codebuff",
    **dict.fromkeys(("noreply@openai.com", "codex@openai.com"), "codex"),
    **dict.fromkeys(("aider@aider.chat", "noreply@aider.chat", "noreply@aider.dev"), "aider"),
}
_GITHUB_ACCOUNTS = {
    "copilot": "copilot",
    "copilot-swe-agent[bot]": "copilot",
    "openai-codex[bot]": "codex",
    "chatgpt-codex-connector[bot]": "codex",
    "google-labs-jules[bot]": "jules",
    "gemini-cli[bot]": "gemini",
    "gemini-code-assist[bot]": "gemini",
    "cursor[bot]": "cursor",
    "claude[bot]": "claude",
    "opencode-agent[bot]": "opencode",
    "kiro-agent": "kiro",
    "factory-droid[bot]": "droid",
    "devin-ai-integration[bot]": "devin",
}
_KNOWN = frozenset((*_ADDRESSES.values(), *_GITHUB_ACCOUNTS.values()))
_GITHUB = re.compile(r"(?:\d+\+)?(.+)@users\.noreply\.github\.com")
_NAMED = re.compile(r"([^:(]+)(?::\s*(\S+)|\((.+)\))?")
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Marks:
    """The assistant of each commit that names one, and git-ai's lines by commit and path."""

    commits: Mapping[str, Assistant]
    lines: Mapping[str, Mapping[str, Counter[Assistant]]]

    def of(self, writing: Writing) -> Assistant | None:
        """A note knows more than a trailer: it gives the file to whoever wrote most of it."""
        noted = self.lines.get(writing.commit.id)
        if not noted:
            return self.commits.get(writing.commit.id)
        shares = noted.get(writing.path)
        if not shares or shares.total() * 2 < writing.added:
            return None
        return _assistant(*max(shares, key=shares.__getitem__))


def read_marks(repo: Repository, ids: Collection[str]) -> Marks:
    named = ((id, assistant_of(each)) for id, each in read_signatures(repo, ids).items())
    notes = {id: attested_lines(note) for id, note in read_notes(repo, NOTES_REF, ids)}
    return Marks({id: assistant for id, assistant in named if assistant}, notes)


@lru_cache(maxsize=256)
def assistant_of(signature: Signature) -> Assistant | None:
    """The first that comes with a model, else the first."""
    named = [_from_trailer(*trailer) for trailer in signature.trailers]
    known = [each for each in (*named, _from_contact(signature.author)) if each]
    return min(known, key=lambda each: each.model is None, default=None)


def _assistant(tool: str, model: str | None) -> Assistant:
    tool = tool.strip().lower()[:_LONGEST_NAME]
    if tool in ("claude code", "claude-code"):
        tool = "claude"
    return Assistant(tool, (model or "").strip()[:_LONGEST_NAME] or None)


def _from_trailer(key: str, value: str) -> Assistant | None:
    if key == "claude-session":
        return Assistant("claude")
    if key == "co-authored-by" or "@" in value:  # an unknown address may be a person's
        return _from_contact(value)
    match = _NAMED.match(value)
    if not match:
        return None
    words, model = match[1].lower().split(), match[2] or match[3]
    is_tool = len(words) == 1 or not _KNOWN.isdisjoint(words)  # and not a person's full name
    if is_tool or model:
        return _assistant(match[1], model)
    return None


def _from_contact(contact: str) -> Assistant | None:
    name, _, email = (part.strip() for part in contact.removesuffix(">").rpartition("<"))
    if name.endswith("(aider)"):
        return Assistant("aider")
    account = _GITHUB.fullmatch(email.lower())
    tool = _ADDRESSES.get(email.lower())
    if account:
        tool = _GITHUB_ACCOUNTS.get(account[1])
    plain, _, bracketed = name.removesuffix(")").partition(" (")
    if tool == "claude":  # `Claude Opus 4.6 (1M context)`
        if plain.lower().startswith("claude ") and plain.lower() != "claude code":
            return _assistant(tool, plain.partition(" ")[2])
        return Assistant(tool)
    if tool == "aider":  # `aider (provider/model)`
        return _assistant(tool, bracketed.rpartition("/")[2])
    if not tool:
        return None
    return Assistant(tool)
