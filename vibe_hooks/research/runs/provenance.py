"""What a command line and its scripts say of a run: its scripts, inputs and seeds."""

import os
import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress

from vibe_hooks.disk import is_below, real_path
from vibe_hooks.errors import InputError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MEGABYTE, read_bytes, searchable_text
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.signals.paths import is_source

_SCRIPT = re.compile(
    r"\.(?:py|r|rmd|qmd|jl|m|do|sh|bash|ps1|js|ts|ipynb|sql|smk|nf|stan|sas)$"
    r"|(?:^|/)(?:Makefile|Snakefile)$",
    re.IGNORECASE,
)
_WRITING = re.compile(r"\.(?:md|markdown|tex|bib|rst|org|typ|txt|docx?|odt|pptx)$", re.IGNORECASE)
_SPARE_COPY = re.compile(r"~$|(?:^|/)(?:~\$|#)[^/]*$")
_IMPLIED = {"make": ("Makefile", "makefile"), "snakemake": ("Snakefile", "workflow/Snakefile")}
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
_IMPORT = re.compile(r"^(?:from|import) +(\w[\w.]*)", re.MULTILINE)
_FILE_NAME = re.compile(r"(?<![\w./-])[\w./-]*\w\.[A-Za-z]\w*")
_SEEDS = re.compile(r"(?<!\S)-{0,2}(?:\w+[-_.])?(?:seeds?|random[-_]state)[= ](\d+(?:[, ]\d+)*)\b")


def is_script(path: str) -> bool:
    return bool(_SCRIPT.search(path))


def is_typed_by_hand(path: str) -> bool:
    """Whether it is of a kind that people write: code, notes or a paper."""
    return is_script(path) or is_source(path) or bool(_WRITING.search(path))


def file_names(text: str) -> list[str]:
    """The words that may be paths."""
    return _FILE_NAME.findall(text)


def from_top(root: str, path: str) -> str:
    """A path as the manifest gives it. It starts with `../` if it lies outside."""
    parent, name = os.path.split(os.path.abspath(path))
    return os.path.relpath(os.path.join(real_path(parent), name), root).replace(os.sep, "/")


def work_files(root: str) -> list[str]:
    """Ignored ones too, as results often are."""
    return [path for path in WorkTree(root).files() if is_work_file(path)]


def is_work_file(path: str) -> bool:
    """Hidden files belong to tools, and so do installed packages and editors' spare copies."""
    for part in path.split("/"):
        is_hidden = part.startswith(".") and part.lower() not in (FOLDER, "..")
        if is_hidden or part == "site-packages":
            return False
    return not _SPARE_COPY.search(path)


def declared_files(root: str, declared: Sequence[str]) -> list[str]:
    """The files that these paths from the top stand for."""
    found = []
    for path in declared:
        place = os.path.join(root, path)
        if os.path.isfile(place):
            found.append(path)
            continue
        if not os.path.isdir(place):
            raise InputError(path, None, "no such input", "Check the path.")
        found += [posixpath.normpath(f"{path}/{name}") for name in work_files(place)]
    return found


def named_files(root: str, folder: str, argv: Sequence[str]) -> list[str]:
    """The files that a command names, those that its scripts name, and so on."""
    files = work_files(root)
    words = [*argv, *(word.partition("=")[2] for word in argv), *_FILE_NAME.findall(" ".join(argv))]
    words += _IMPLIED.get(os.path.basename(argv[0]), ())
    named = {from_top(root, os.path.join(root, folder, word)) for word in words if word}
    found = named.intersection(files)
    by_name: dict[str, list[str]] = {}
    for file in files:
        by_name.setdefault(posixpath.basename(file), []).append(file)
    unread = [path for path in found if is_script(path)]
    while unread:
        new = _named_in(root, unread.pop(), folder, by_name) - found
        unread += [path for path in new if is_script(path)]
        found |= new
    return sorted(found)


def named_elsewhere(
    root: str, folder: str, argv: Sequence[str], scripts: Sequence[str]
) -> list[str]:
    """The paths in a command or its scripts that no walk of the work tree reaches.

    They lie outside it or behind a link, as shared data often does. They need not exist yet.
    """
    names = set(_FILE_NAME.findall(" ".join(argv[1:])))
    for script in scripts:
        names.update(_FILE_NAME.findall(code_of(root, script)))
    found = set()
    for name in names:
        place = os.path.abspath(os.path.join(root, folder, name))
        parent = os.path.dirname(place)
        if "/" in name and os.path.isdir(parent) and not is_below(real_path(parent), root):
            with suppress(ValueError):  # on another drive
                found.add(os.path.relpath(place, root).replace(os.sep, "/"))
    return sorted(filter(is_work_file, found))


def code_of(root: str, script: str) -> str:
    """A script's text without the lines that are comments; empty if it cannot be read."""
    try:
        content = read_bytes(os.path.join(root, script), limit=MEGABYTE)
    except InputError:
        return ""
    return _COMMENT.sub("", searchable_text(content))


def _named_in(root: str, script: str, folder: str, by_name: dict[str, list[str]]) -> set[str]:
    """A name is taken from where the command runs, from the script, or as a path's only ending."""
    code = code_of(root, script)
    starts = (folder, posixpath.dirname(script))
    found: set[str] = set()
    for name in set(_FILE_NAME.findall(code)):
        ending = "/" + re.sub(r"^(\.*/)+", "", name)
        alike = by_name.get(posixpath.basename(name), [])
        fitting = {file for file in alike if f"/{file}".endswith(ending)}
        if len(fitting) > 1:
            fitting &= {posixpath.normpath(posixpath.join(start, name)) for start in starts}
        found |= fitting
    for module in _IMPORT.findall(code):  # for a Python that cannot be traced, as in a container
        name = module.replace(".", "/") + ".py"
        places = {posixpath.join(start, name) for start in starts}
        found |= places.intersection(by_name.get(posixpath.basename(name), []))
    return found


def seeds_in(command: str) -> list[int]:
    """From `--seed 3`, `--seeds 1,2` or `random_state=3`."""
    return [int(seed) for seed in re.findall(r"\d+", " ".join(_SEEDS.findall(command)))]


def without_seeds(command: str) -> str:
    return " ".join(_SEEDS.sub("", command).split())
