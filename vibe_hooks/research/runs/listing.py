"""The files that a run read and wrote, with their hashes, as its manifest lists them."""

import os
import posixpath
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from vibe_hooks.git.origins import files_git_would_take
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.research.claims.pins import digest_of
from vibe_hooks.research.freshness.hashes import Hashes
from vibe_hooks.research.project import Project
from vibe_hooks.research.runs import provenance
from vibe_hooks.research.runs.execution import Execution
from vibe_hooks.research.runs.ownership import names_written

_MOST_LISTED = 500


class FileListing(NamedTuple):
    """A finished run's files."""

    #: For the manifest.
    fields: dict[str, Any]
    #: Those that are as the run had them, and whose content may go into the bundle.
    public: set[str]
    #: What somebody else changed while it ran.
    others: list[str]


class RunFiles:
    """Create it before the command starts, since the user may edit a script while it runs."""

    def __init__(
        self,
        project: Project,
        tree: WorkTree,
        folder: str,
        argv: Sequence[str],
        inputs: Sequence[str],
    ) -> None:
        self._project = project
        self._tree = tree
        self._hashes = Hashes(tree.repo)
        self._declared = provenance.declared_files(tree.root, inputs)
        self._named = provenance.named_files(tree.root, folder, argv)
        self.scripts = [path for path in self._named if provenance.is_script(path)]
        self._named += provenance.named_elsewhere(tree.root, folder, argv, self.scripts)
        self._before = self.hashed(self._named + self._declared[:_MOST_LISTED])

    def hashed(self, paths: Iterable[str]) -> dict[str, str]:
        """Of those that exist."""
        digests = {}
        for path in paths:
            if digest := self._hashes.of_file(os.path.join(self._tree.root, path)):
                digests[path] = digest
        self._hashes.save()
        return digests

    def text_digests(self, paths: Iterable[str]) -> dict[str, str]:
        digests = {path: digest_of(self._tree, path) for path in sorted(paths)}
        return {path: digest for path, digest in digests.items() if digest}

    def while_running(self) -> dict[str, Any]:
        """A killed run keeps these fields, so that what it left does not pass for raw data."""
        code = []
        for script in self.scripts:
            code += provenance.code_of(self._tree.root, script).split("\n")
        return {"inputs": self._before, "may_write": names_written(code)}

    def after(self, done: Execution, bundle: str) -> FileListing:
        paths = self._read_by(done)
        folders = _data_sets(self._tree, paths, done.written)
        read = self.hashed(path for path in paths if not path.startswith(folders))
        for folder in folders:
            read[folder.rstrip("/")] = self._hashes.of_folder(os.path.join(self._tree.root, folder))
        edited = [path for path in done.changed_meanwhile if path in read]
        others = [path for path in done.changed_meanwhile if path not in read]
        read |= {path: self._before[path] for path in edited if path in self._before}
        outputs = self.hashed(done.written)
        own = {*read, *outputs}
        public = public_files(self._tree, bundle, [*own, *others])
        fields = {
            "scripts": {path: read[path] for path in read if provenance.is_script(path)},
            "inputs": {path: read[path] for path in read if not provenance.is_script(path)},
            "outputs": outputs,
            "updated": [path for path in outputs if path in done.trace.updated],
            "outside_git": sorted(own - public),
            "changed_meanwhile": [path for path in others if path in public],
            "edited_while_running": [path for path in edited if path not in self._before],
        }
        return FileListing(fields, (own & public).difference(edited), others)

    def _read_by(self, done: Execution) -> list[str]:
        seen = set(filter(provenance.is_work_file, done.trace.read | done.trace.modules))
        for path in self._named:
            # Python opens text itself, so a script or a note that it only names is no input.
            would_be_seen = done.is_traced and provenance.is_typed_by_hand(path)
            if path.startswith("../") or not would_be_seen:
                seen.add(path)
        # The ledger and the other working files change all the time, and are no data.
        seen = {path for path in seen if posixpath.dirname(path) != self._project.folder}
        seen.update(self._declared)
        written = set(done.written).difference(self.scripts)  # a notebook may be run in place
        return sorted(seen - written)


def public_files(tree: WorkTree, home: str, paths: Collection[str]) -> set[str]:
    """Those whose content `git add` would take, or that lie in the bundle anyway."""
    taken = set(paths)
    if tree.repo:
        taken = files_git_would_take(tree.repo)
    public = set()
    for path in paths:
        is_link = os.path.islink(os.path.join(tree.root, path))
        if (path in taken or path.startswith(f"{home}/")) and not is_link:
            public.add(path)
    return public


def _data_sets(tree: WorkTree, read: list[str], written: list[str]) -> tuple[str, ...]:
    """Folders, with their `/`, of so many ignored inputs that one hash has to stand for them."""
    public = set()
    if tree.repo and len(read) > _MOST_LISTED:
        public = files_git_would_take(tree.repo)
    groups: dict[str, list[str]] = {}
    for path in read:
        if "/" in path and path not in public:
            groups.setdefault(path.partition("/")[0], []).append(posixpath.dirname(path))
    folders = []
    for parents in groups.values():
        folder = posixpath.commonpath(parents) + "/"
        is_mixed = any(path.startswith(folder) for path in [*public, *written])
        if len(parents) > _MOST_LISTED and not is_mixed and not folder.endswith("../"):
            folders.append(folder)
    return tuple(folders)
