"""The files that a conclusion would write. The gates can judge them before any is on disk."""

import hashlib
import json
import posixpath
import re
from collections.abc import Callable, Mapping

from vibe_hooks.disk import write_atomically
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, SavedText
from vibe_hooks.research.project import Project

_MARK = "<!-- Drafted by `vibe-hooks research conclude`, which leaves it alone once edited: {} -->"
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)


class Changes(WorkTree):
    """A project's work tree, with new contents for some of its files."""

    def __init__(self, project: Project, tree: WorkTree) -> None:
        super().__init__(tree.root, tree.repo)
        self._project = project
        self._pending: dict[str, bytes] = {}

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
        return self._pending[path] if path in self._pending else super().read(path, limit)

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
        after = change(before if before.strip() else "")
        if after != before:
            self.put(
                name, saved.encoded(after.replace("\n", "\r\n" if before != saved.text else "\n"))
            )

    def draft(self, name: str, text: str) -> None:
        """Replaces only a draft of ours that nobody has edited."""
        present = (self._project.read_text(name) or "").strip()
        if not present or present == _marked(present.rpartition("\n\n")[0]):
            self.put(name, _marked(text))

    def save(self) -> list[str]:
        """In the order given, so that what closes the question can come last. Returns the paths."""
        places = {path: self.writable(path) for path in self._pending}
        for path, content in self._pending.items():
            write_atomically(places[path], content)
        return list(places)


def _marked(text: str) -> str:
    digest = hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
    return f"{text}\n\n{_MARK.format('v' + digest[:8])}"


def with_front_matter(text: str, fields: Mapping[str, str]) -> str:
    """Each value is YAML. All other lines stay."""
    found = _FRONT_MATTER.match(text)
    block = found[1] if found else ""
    for key, value in fields.items():
        old = re.search(rf"^{key}[ \t]*:.*\n(?:[ \t].*\n)*", block, re.MULTILINE | re.IGNORECASE)
        start, end = old.span() if old else (len(block), len(block))
        block = f"{block[:start]}{key}: {value}\n{block[end:]}"
    if found:
        return text[: found.start(1)] + block + text[found.end(1) :]
    return f"---\n{block}---\n\n{text}"


def with_section(text: str, title: str, body: str) -> str:
    """With another body under this heading, if there is one."""
    section = re.compile(rf"^(#+ {title}s?[ \t]*\n)(?:(?!#).*\n)*", re.MULTILINE | re.IGNORECASE)
    return section.sub(lambda found: f"{found[1]}\n{body}\n\n", text, 1).rstrip("\n") + "\n"
