"""Which of the files that changed while a command ran are its own outputs.

No portable call says who wrote a file, so this goes by evidence. A file without enough of it is
somebody else's: the user's, who kept on writing, or that of a run beside this one.
"""

import posixpath
import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from vibe_hooks.research.runs.provenance import file_names, is_typed_by_hand

_WRITES = re.compile(
    r"(?<![-=%])>|\b(?:tee|cp|mv|touch|sink|png|pdf|svg|jpeg|tiff)[ (]|(?<!\S)-[oO]\b|\bfile ?="
    r"|write|save|dump|export|\bto_\w+\(|\bout(?!come)|_out\b|['\"][wax]b?['\"]",
    re.IGNORECASE,
)
_READS = re.compile(r"read|load|import|source|input|\b(?:cat|use) |<(?!-)", re.IGNORECASE)


class Writer(NamedTuple):
    """What is known of a command that may have written a file."""

    #: Its arguments, and its seed.
    words: Sequence[str]
    #: The lines of its command, of its scripts and of what it printed.
    lines: Sequence[str]
    #: When its Python last opened each file for writing.
    seen_writing: Mapping[str, float]
    #: Whether it was Python alone, so that only compiled code could write unseen.
    is_traced: bool = False
    #: Files and folders that the user declared, and the run's own bundle.
    declared: Collection[str] = ()
    #: What the same command wrote in earlier runs.
    written_before: Collection[str] = ()


def is_own(path: str, is_new: bool, writer: Writer, others: Sequence[Writer]) -> bool:
    """`others` are the runs that overlapped with this one in time."""
    seen_at = writer.seen_writing.get(path, 0)
    if any(other.seen_writing.get(path, 0) > seen_at for other in others):
        return False
    if seen_at:
        return True
    strength = _strength(path, is_new, writer)
    if not strength:
        return False
    own = (strength, _words_in_common(path, writer))
    for other in others:
        if (_strength(path, is_new, other), _words_in_common(path, other)) >= own:
            return False
    return True


def names_written(lines: Sequence[str]) -> list[str]:
    """The names of the files that code seems to write, for a run that never gets to say."""
    names: set[str] = set()
    for line in lines:
        if _WRITES.search(line) and not _READS.search(line):
            names.update(posixpath.basename(name) for name in file_names(line))
    return sorted(name for name in names if not is_typed_by_hand(name))


def _strength(path: str, is_new: bool, writer: Writer) -> int:
    """From 0, for nothing that points to this command, to 3."""
    if any(path == each or path.startswith(f"{each}/") for each in writer.declared):
        return 3
    name = posixpath.basename(path)
    naming = [line for line in writer.lines if name in line and _names(line, name)]
    is_written = any(_WRITES.search(line.replace(name, "")) for line in naming)
    if is_typed_by_hand(path):
        if writer.is_traced:
            return 0
        if is_written or path in writer.written_before or (naming and is_new):
            return 2
        return 0
    is_only_read = bool(naming) and all(_READS.search(line) for line in naming)
    if is_written or path in writer.written_before:
        return 2
    if naming and (is_new or not is_only_read):
        return 2
    if naming:
        return 0
    if _builds_such_names(path, writer.lines) or (is_new and not writer.is_traced):
        return 1
    return 0


def _names(line: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", line))


def _builds_such_names(path: str, lines: Sequence[str]) -> bool:
    """As `f"{site}.h5"`, `fig-%d.png` or `$1.json` do."""
    ending = posixpath.splitext(path)[1]
    built = re.compile(rf"(?:[^\w]|[%$]\w+){re.escape(ending)}\b")
    return any(ending and ending in line and built.search(line) for line in lines)


def _words_in_common(path: str, writer: Writer) -> int:
    """`out/seed-2/metrics.json` belongs to the run that was given a 2."""
    return len(_parts(path) & _parts(" ".join(writer.words)))


def _parts(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", text))
