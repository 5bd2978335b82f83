"""Tells code from prose and from generated files, by the path alone."""

from __future__ import annotations

from vibe_hooks.git.commits import CODE, GENERATED, PROSE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GENERATED_FOLDERS = words_of(
    "node_modules vendor vendored _vendor third_party dist __generated__ generated __snapshots__ "
    "__pycache__ cassettes .next .venv venv _site .vibe-check"
)
_GENERATED_ENDINGS = tuple(
    words_of(
        ".lock .lockb -lock.json -lock.yaml .lock.json .lock.hcl shrinkwrap.json go.sum "
        ".min.js .min.css .bundle.js .map .snap .ambr .golden .log .svg .ipynb .pbxproj "
        "_pb2.py _pb2.pyi _pb2_grpc.py .pb.go .pb.cc .pb.h _pb.js .g.dart .freezed.dart .g.cs "
        ".designer.cs .pdf .ps .eps .rtf .out"
    )
)
_GENERATED_MARKS = (".generated.", "_generated.", ".gen.", "_gen.go")
_PROSE_FOLDERS = words_of("doc docs .github .vibe-science")
_PROSE_EXTENSIONS = words_of(
    "md mdx mdc markdown rst txt text adoc asciidoc org rmd qmd tex bib po pot "
    "json jsonc json5 jsonl ndjson yaml yml toml ini cfg conf config env example properties xml "
    "plist csproj sln mod in csv tsv dat patch diff"
)
_PROSE_NAMES = words_of(
    "readme license licence copying notice authors contributors changelog changes history news "
    "todo version codeowners pipfile gemfile procfile"
)
_CONFIG_ENDINGS = (".config.js", ".config.cjs", ".config.mjs", ".config.ts")


def extension(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[2].lower() if "." in name else ""


def default_kind(path: str) -> str:
    *folders, name = path.lower().split("/")
    if (
        not _GENERATED_FOLDERS.isdisjoint(folders)
        or folders[:1] == ["build"]
        or name.endswith(_GENERATED_ENDINGS)
        or any(mark in name for mark in _GENERATED_MARKS)
    ):
        return GENERATED
    if (
        (folders and folders[0] in _PROSE_FOLDERS)
        or extension(name) in _PROSE_EXTENSIONS
        or name in _PROSE_NAMES
        or name.startswith(".")
        or name.endswith(_CONFIG_ENDINGS)
    ):
        return PROSE
    return CODE


def matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A glob matches a file or a folder above it; without a slash, at any depth."""
    if not globs:
        return lambda _path: False
    from fnmatch import fnmatchcase

    patterns = set()
    for glob in globs:
        glob = glob.removeprefix("./").rstrip("/") if glob not in (".", "./") else "*"
        rooted = "/" + glob.lstrip("/") if "/" in glob else "*/" + glob
        for spelling in (rooted, rooted.replace("/**/", "/")):
            patterns |= {spelling, spelling + "/*"}
    literal = {"/" + glob for glob in globs}  # `app/[id].tsx` is a name as well as a pattern
    return lambda path: (
        "/" + path in literal or any(fnmatchcase("/" + path, pattern) for pattern in patterns)
    )


class FileKinds(dict[str, str]):
    """The kind of each path under the user's globs; `exclude` wins."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._included = matcher(include)
        self._excluded = matcher(exclude)

    def __missing__(self, path: str) -> str:
        if self._excluded(path):
            kind = GENERATED
        else:
            kind = CODE if self._included(path) else default_kind(path)
        self[path] = kind
        return kind
