"""Today's work tree with the later attempts taken back, as `git revert` of them would leave it."""

import os
from collections.abc import Mapping
from functools import cached_property

from vibe_hooks.errors import VibeError
from vibe_hooks.git.blobs import FileContent, versions_at
from vibe_hooks.git.listings import EXECUTABLE, LINK, uncommitted_paths
from vibe_hooks.git.repository import Repository
from vibe_hooks.git.sparse import refuse_hidden
from vibe_hooks.git.versions import merge_file, tree_changes
from vibe_hooks.history.attempt_edits import FileEdit, read_edits, without_tests
from vibe_hooks.signals.merging import merge_lines, with_line_ends_of
from vibe_hooks.signals.spirals import AGENT, Spiral
from vibe_hooks.store.kept_copies import DiskFile
from vibe_hooks.store.kept_files import KeptFiles
from vibe_hooks.text import printable

_Tree = dict[str, FileContent | None]


class OverlapError(VibeError):
    """Other work has changed the lines of an attempt. Without a `number`, it is uncommitted."""

    def __init__(self, path: str, number: int | None = None) -> None:
        if number is None:
            problem = f"your uncommitted changes to {printable(path)} overlap the attempts"
        else:
            problem = f"other work has changed the lines of attempt {number} in {printable(path)}"
        super().__init__(problem)
        self.path = path
        self.number = number


class UnknownStateError(VibeError):
    """An attempt that was amended away and that git has dropped, or one of too many."""


class EarlierStates:
    """The states of a spiral, by number. It writes nothing.

    `before_rewind` has the files that a rewind of this spiral has changed, as they were before it.
    """

    def __init__(
        self,
        repo: Repository,
        spiral: Spiral,
        before_rewind: Mapping[str, DiskFile | None],
        *,
        with_tests: bool = False,
    ) -> None:
        self._repo = repo
        self._spiral = spiral
        self._before_rewind = before_rewind
        self._files = KeptFiles.of(repo)
        self._committed: _Tree = {}
        self._overlapping: set[str] = set()
        self._whole = read_edits(repo, spiral)
        self.attempts = self._whole
        if not with_tests:
            self.attempts = without_tests(self._whole)
        #: The files that have been read from the work tree, as they were then.
        self.present: dict[str, DiskFile | None] = {}

    def tests_left(self, number: int) -> list[str]:
        """The test files that stay as they are, although later attempts changed them."""
        left = set()
        for whole, attempt in zip(self._whole, self.attempts, strict=True):
            if attempt.number > number:
                left |= {edit.path for edit in whole.edits} - {edit.path for edit in attempt.edits}
        return sorted(left)

    def at(self, number: int, *, with_uncommitted: bool = False) -> dict[str, DiskFile | None]:
        """The files that differ from the work tree's in that state.

        `with_uncommitted` also takes back uncommitted changes where they are in the way.
        """
        self._refuse_unknown(number)
        undone = []
        for attempt in reversed(self.attempts):
            if attempt.number > number:
                undone += [(attempt.number, edit) for edit in reversed(attempt.edits)]
        paths = [path for _, edit in undone for path in (edit.old_path, edit.path)]
        refuse_hidden(self._repo, paths)
        tree: _Tree = {}
        for index, (made_in, edit) in enumerate(undone):
            earlier = [each.before for _, each in undone[index:] if each.path == edit.path]
            if not self._take_back(tree, edit, earlier, force=with_uncommitted):
                raise OverlapError(edit.path, made_in)
        state = dict(self._before_rewind)
        for path, version in tree.items():
            if self._spiral.source != AGENT:
                version = self._with_uncommitted_work(path, version, force=with_uncommitted)
            state[path] = _disk_file(version, self._on_disk(path))
        return {path: version for path, version in state.items() if version != self._read(path)}

    def last_committed(self) -> dict[str, DiskFile | None]:
        """The state of the last commit, without the uncommitted changes that overlap attempts."""
        state = dict(self._before_rewind)
        for path in self._overlapping:
            state[path] = _disk_file(self._at_head(path), self._on_disk(path))
        return {path: version for path, version in state.items() if version != self._read(path)}

    def _refuse_unknown(self, number: int) -> None:
        known = {0} | {attempt.number for attempt in self.attempts if not attempt.is_gone}
        named = {attempt.number for attempt in self.attempts}
        if number not in known or not named.issuperset(range(number + 1, max(named) + 1)):
            raise UnknownStateError(f"the files of attempt {number} are no longer known")

    def _take_back(
        self, tree: _Tree, edit: FileEdit, earlier: list[FileContent | None], *, force: bool
    ) -> bool:
        """Return whether it could be done. `earlier` are the file's versions on the way back."""
        path = self._present_name(tree, edit)
        current = self._version(tree, path)
        is_uncommitted = self._spiral.source == AGENT
        try:
            merged = self._merged(edit.after, current, edit.before, loosely=is_uncommitted)
        except _Clash:
            if current in earlier:  # somebody has gone back already
                return True
            if not (force and is_uncommitted):
                return False
            merged = _forced(edit.after, current, edit.before)
        if edit.old_path != edit.path:
            if self._version(tree, edit.old_path) not in (None, merged):
                return False
            tree[path] = None
            path = edit.old_path
        tree[path] = merged
        return True

    def _present_name(self, tree: _Tree, edit: FileEdit) -> str:
        """Another commit may have renamed the file since."""
        if edit.commit and edit.after is not None and self._version(tree, edit.path) is None:
            for change in tree_changes(self._repo, edit.commit, "HEAD"):
                if change.old_path == edit.path:
                    return change.new_path
        return edit.path

    def _version(self, tree: _Tree, path: str) -> FileContent | None:
        if path in tree:
            return tree[path]
        if self._spiral.source == AGENT:
            return _file_content(self._on_disk(path))
        return self._at_head(path)

    def _at_head(self, path: str) -> FileContent | None:
        if path not in self._committed:
            self._committed[path] = versions_at(self._repo, "HEAD", [path]).get(path)
        return self._committed[path]

    def _read(self, path: str) -> DiskFile | None:
        if path not in self.present:
            if self._files.place(path) != os.path.normpath(os.path.join(self._files.root, path)):
                raise VibeError(f"a folder above {printable(path)} is a link now. Remove the link.")
            self.present[path] = self._files.read(path)
        return self.present[path]

    def _on_disk(self, path: str) -> DiskFile | None:
        return self._before_rewind.get(path, self._read(path))

    @cached_property
    def _uncommitted(self) -> set[str]:
        return set(uncommitted_paths(self._repo))

    def _with_uncommitted_work(
        self, path: str, wanted: FileContent | None, *, force: bool
    ) -> FileContent | None:
        head, ours = self._at_head(path), _file_content(self._on_disk(path))
        if (
            head
            and ours
            and wanted
            and with_line_ends_of(ours.content, head.content) != head.content
        ):
            head = head._replace(content=with_line_ends_of(ours.content, head.content))
            wanted = wanted._replace(content=with_line_ends_of(ours.content, wanted.content))
        try:
            return self._merged(head, ours, wanted, loosely=True)
        except _Clash:
            if head is not None and path not in self._uncommitted:
                return wanted  # it only differs by what one of git's filters takes out
            if not force:
                raise OverlapError(path) from None
            self._overlapping.add(path)
            return _forced(head, ours, wanted)

    def _merged(
        self,
        base: FileContent | None,
        ours: FileContent | None,
        theirs: FileContent | None,
        *,
        loosely: bool,
    ) -> FileContent | None:
        """Between commits, what git calls a conflict is one. `loosely`, lines may be neighbours."""
        if ours == base:
            return theirs
        if theirs in (base, ours):
            return ours
        if base is None or ours is None or theirs is None:
            raise _Clash
        if LINK in (base.mode, ours.mode, theirs.mode):
            raise _Clash
        if ours.content == base.content:
            content: bytes | None = theirs.content
        else:
            content = merge_file(self._repo, base.content, ours.content, theirs.content)
        if content is None and loosely:
            content = merge_lines(base.content, ours.content, theirs.content)
        if content is None:
            raise _Clash
        if ours.mode == base.mode:
            return FileContent(theirs.mode, content)
        return FileContent(ours.mode, content)


class _Clash(Exception):
    """Two changes to one file that cannot both be made."""


def _forced(
    base: FileContent | None, ours: FileContent | None, theirs: FileContent | None
) -> FileContent | None:
    """Theirs, with those of our changes that are not in its way."""
    if base and ours and theirs and LINK not in (base.mode, ours.mode, theirs.mode):
        content = merge_lines(base.content, ours.content, theirs.content, force=True)
        if content is not None:
            return FileContent(theirs.mode, content)
    return theirs


def _file_content(file: DiskFile | None) -> FileContent | None:
    if file is None:
        return None
    if file.is_link:
        return FileContent(LINK, file.content)
    if file.mode is not None and file.mode & 0o100:
        return FileContent(EXECUTABLE, file.content)
    return FileContent("100644", file.content)


def _disk_file(version: FileContent | None, present: DiskFile | None) -> DiskFile | None:
    """Git knows only whether a file is executable, so a private file stays private."""
    if version is None:
        return None
    if version.mode == LINK:
        return DiskFile(version.content, is_link=True)
    if present is not None and present.mode is not None:
        mode = present.mode
    else:
        mask = os.umask(0o077)
        os.umask(mask)
        mode = 0o666 & ~mask
    if version.mode != EXECUTABLE:
        mode &= ~0o111
    elif not mode & 0o100:
        mode |= (mode & 0o444) >> 2
    return DiskFile(version.content, mode)
