"""The files that a conclusion would write. The gates can judge them before any is on disk."""

import hashlib
import json
import posixpath
import re
from collections.abc import Callable, Mapping

from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, SavedText
from vibe_hooks.research.project import Project
from vibe_hooks.store.kept_copies import DiskFile
from vibe_hooks.store.kept_files import KeptFiles

_MARK = "<!-- Drafted by `vibe-hooks research conclude`, which leaves it alone once edited: {} -->"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)


class Changes(WorkTree):
    """A project's work tree, with new contents for some of its files."""

    def __init__(self, project: Project, tree: WorkTree) -> None:
        super().__init__(tree.root, tree.repo)
        self._project = project
        self._pending: dict[str, bytes] = {}
        self._drafts: set[str] = set()
        #: The id of the copies that `save` kept of the files that it replaced.
        self.kept: str | None = None

    @property
    def project(self) -> Project:
        """As it would be."""
        return Project(self, self._project.folder)

    def files(self, folder: str = "") -> list[str]:
        new = (path for path in self._pending if path.startswith(posixpath.join(folder, "")))
        return sorted({*super().files(folder), *new})

    def exists(self, path: str) -> bool:
        return path in self._pending or super().exists(path)

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        if path in self._pending:
            return self._pending[path]
        return super().read(path, limit)

    def put(self, name: str, content: bytes | str | Mapping[str, object]) -> None:
        if isinstance(content, Mapping):
            content = json.dumps(content, indent=2)
        if isinstance(content, str):
            content = f"{content}\n".encode("utf-8", "backslashreplace")
        if content != self._project.read_bytes(name):
            self._pending[self._project.path(name)] = content

    def edit(self, name: str, change: Callable[[str], str]) -> None:
        """The file keeps its encoding and its line endings."""
        saved = SavedText(self._project.read_bytes(name) or b"\n", self._project.path(name))
        before = saved.text.replace("\r\n", "\n")
        if not before.strip():
            before = ""
        after = change(before)
        if after == before:
            return
        if "\r\n" in saved.text:
            after = after.replace("\n", "\r\n")
        self.put(name, saved.encoded(after))

    def draft(self, name: str, text: str) -> None:
        """Replaces only a draft of ours that nobody has edited."""
        present = (self._project.read_text(name) or "").strip()
        if not present or is_unedited_draft(present):
            self.put(name, _marked(text))
            self._drafts.add(self._project.path(name))

    def save(self) -> list[str]:
        """In the order given, so that what closes the question can come last. Returns the paths.

        A copy is kept of each file that is replaced, as the user may have written in it.
        """
        for path in self._pending:
            self.writable(path)  # raises before anything is written
        if self._pending:
            versions = {path: DiskFile(content) for path, content in self._pending.items()}
            is_all_new = not any(map(super().exists, versions))
            kept = KeptFiles.around(self.root).overwrite("conclude", versions)
            if is_all_new or versions.keys() <= self._drafts:
                kept.delete()
            else:
                self.kept = kept.id
        return list(self._pending)


def is_unedited_draft(text: str) -> bool:
    text = text.replace("\r\n", "\n").strip()
    return text == _marked(text.rpartition("\n\n")[0])


def _marked(text: str) -> str:
    digest = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
    return f"{text}\n\n{_MARK.format('v' + digest[:8])}"


def with_front_matter(text: str, fields: Mapping[str, str]) -> str:
    """Each value is YAML. All other lines stay."""
    found = _FRONT_MATTER.match(text)
    block = ""
    if found:
        block = found[1]
    for key, value in fields.items():
        old = re.search(rf"^{key}[ \t]*:.*\n(?:[ \t].*\n)*", block, re.MULTILINE | re.IGNORECASE)
        start = end = len(block)
        if old:
            start, end = old.span()
        block = f"{block[:start]}{key}: {value}\n{block[end:]}"
    if found:
        return text[: found.start(1)] + block + text[found.end(1) :]
    return f"---\n{block}---\n\n{text}"


def with_section(text: str, title: str, body: str) -> str:
    """With another body under this heading, if there is one."""
    section = re.compile(rf"^(#+ {title}s?[ \t]*\n)(?:(?!#).*\n)*", re.MULTILINE | re.IGNORECASE)
    return section.sub(lambda found: f"{found[1]}\n{body}\n\n", text, 1).rstrip("\n") + "\n"
