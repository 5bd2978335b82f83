"""What kind of file a path is, by its name alone. Paths are git's: relative, with forward slashes.

A file's *kind* (code, prose or generated) says whether its lines count in the score. Its *role*
says whether the spiral detector watches it, and what a spiral in it is about.
"""

from __future__ import annotations

from vibe_hooks.git.commits import CODE, GENERATED, PROSE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# The watched roles. Each is also a kind of spiral.
BEHAVIOUR = "behaviour"
LOOKS = "looks"
TEST = "test"
CI = "ci"
DEPLOY = "deploy"
BUILD = "build"
WATCHED = frozenset((BEHAVIOUR, LOOKS, TEST, CI, DEPLOY, BUILD))
RUN_ELSEWHERE = frozenset((CI, DEPLOY, BUILD))

CHANGELOG = "changelog"
UNWATCHED = ""

_SOURCE_EXTENSIONS = frozenset(
    "py pyi pyx js jsx mjs cjs ts tsx mts vue svelte astro go rs c h cc cpp cxx hpp cu cs java kt "
    "kts scala groovy swift m mm dart zig nim rb php pl lua r jl f90 hs ml elm ex exs erl clj cljs "
    "el lisp scm fs sol sql sh bash bats zsh fish ps1 tf nix gd".split()
)
_DATA_EXTENSIONS = ("csv", "tsv", "jsonl", "ndjson", "geojson", "dat")
_DATA_FOLDERS = frozenset("data _data fixtures testdata locale locales i18n translations".split())
_DOCUMENT_EXTENSIONS = ("md", "mdx", "markdown", "rst", "adoc", "tex", "bib")
_DOCUMENT_NAMES = ("readme", "changelog", "license", "notes", "todo", "authors")
_STYLE_EXTENSIONS = ("css", "scss", "sass", "less")

_LOCK_ENDINGS = tuple(
    ".lock .lockb .lockfile -lock.json -lock.yaml .lock.json .lock.hcl shrinkwrap.json go.sum "
    "package.resolved".split()
)
_GENERATED_FOLDERS = frozenset(
    "node_modules vendor vendored _vendor third_party dist __generated__ generated __snapshots__ "
    "__pycache__ cassettes .next .venv venv _site .vibe-check".split()
)
_GENERATED_ENDINGS = _LOCK_ENDINGS + tuple(
    ".min.js .min.css .bundle.js .map .snap .ambr .golden .log .svg .ipynb .pbxproj "
    "_pb2.py _pb2.pyi _pb2_grpc.py .pb.go .pb.cc .pb.h _pb.js .g.dart .freezed.dart .g.cs "
    ".designer.cs .pdf .ps .eps .rtf .out".split()
)
_GENERATED_MARKS = (".generated.", "_generated.", ".gen.", "_gen.go")

_DOCUMENT_FOLDERS = ("doc", "docs", ".vibe-science")
_PROSE_EXTENSIONS = frozenset(
    "md mdx mdc markdown rst txt text adoc asciidoc org rmd qmd tex bib po pot "
    "json jsonc json5 jsonl ndjson yaml yml toml ini cfg conf config env example properties xml "
    "plist csproj sln mod in csv tsv dat patch diff".split()
)
_PROSE_NAMES = frozenset(
    "readme license licence copying notice authors contributors changelog changes history news "
    "todo version codeowners pipfile gemfile procfile".split()
)
_CONFIG_ENDINGS = (".config.js", ".config.cjs", ".config.mjs", ".config.ts")
_CONFIG_MARKS = ("config", "settings", "manifest")
_CHANGELOG_NAMES = ("changelog", "changes", "history", "news", "release-notes", "release_notes")

_TEST_FOLDER_WORDS = ("test", "tests", "e2e", "testdata", "testthat", "cypress")
_TEST_FOLDERS = ("__snapshots__", "__mocks__", "__fixtures__")
_TEST_FIRST_WORDS = ("test", "tests", "conftest")
_TEST_LAST_WORDS = ("test", "tests", "spec", "specs", "e2e", "cy")

_CI_PLACES = frozenset(
    "workflows actions .circleci .buildkite .woodpecker .ci .gitlab-ci .travis .drone "
    "azure-pipelines bitbucket-pipelines appveyor jenkinsfile cloudbuild".split()
)
_DEPLOY_NAMES = frozenset(
    "dockerfile containerfile docker-compose compose procfile caddyfile vercel netlify fly "
    "render railway wrangler".split()
)
_DEPLOY_EXTENSIONS = ("yaml", "yml", "tf", "tfvars", "hcl", "conf", "service", "dockerfile")
_BUILD_NAMES = frozenset(
    "makefile justfile taskfile cmakelists gemfile pipfile package composer tsconfig "
    "requirements turbo nx deno biome".split()
)
_BUILD_EXTENSIONS = frozenset(
    "sh bash ps1 bat cmd iss nix toml ini cfg gradle cmake mk mod csproj xml plist "
    "properties".split()
)
_SEPARATORS = str.maketrans("._-", "   ")


def extension(path: str) -> str:
    """In lower case and without the dot; empty if there is none."""
    name = path.rpartition("/")[2]
    if "." not in name:
        return ""
    return name.rpartition(".")[2].lower()


def is_source(path: str) -> bool:
    """Whether it is written in a programming language. Tests are source too."""
    return extension(path) in _SOURCE_EXTENSIONS


def is_data(path: str) -> bool:
    """Whether its lines are records, which a program writes."""
    return extension(path) in _DATA_EXTENSIONS


def is_lock(path: str) -> bool:
    """Whether it is a package manager's lock file."""
    return path.lower().endswith(_LOCK_ENDINGS)


def is_generated(path: str) -> bool:
    """Whether a tool wrote it: lock files, build output, snapshots and vendored code."""
    *folders, name = path.lower().split("/")
    if folders[:1] == ["build"] or not _GENERATED_FOLDERS.isdisjoint(folders):
        return True
    return name.endswith(_GENERATED_ENDINGS) or any(mark in name for mark in _GENERATED_MARKS)


def is_document(path: str) -> bool:
    ending = extension(path)
    if ending in _DOCUMENT_EXTENSIONS:
        return True
    if ending not in ("", "txt"):
        return False
    return _stem(path) in _DOCUMENT_NAMES or path.startswith(("doc/", "docs/"))


def is_test(path: str) -> bool:
    """Whether it is a test, or lies among tests as fixtures and snapshots do."""
    if is_named_as_test(path):
        return True
    folders = path.split("/")[:-1]
    if folders[:1] == ["spec"] and not is_document(path):
        return True
    return any(_is_test_folder(folder) for folder in folders)


def is_named_as_test(path: str) -> bool:
    """`test_cart.py`, `cart.spec.ts` and `CartTests.swift` are; `url/spec.py` is not."""
    if not is_source(path):
        return False
    name = path.rpartition("/")[2].rpartition(".")[0]
    words = name.lower().translate(_SEPARATORS).split()
    if not words:
        return False
    if words[0] in _TEST_FIRST_WORDS or (len(words) > 1 and words[-1] in _TEST_LAST_WORDS):
        return True
    if name.startswith("Test") and name[4:5].isupper():
        return True
    return name != "Spec" and name.endswith(("Test", "Tests", "Spec"))


def _is_test_folder(folder: str) -> bool:
    if folder in _TEST_FOLDERS or folder.endswith(("Test", "Tests")):
        return True
    words = folder.lower().translate(_SEPARATORS).split()
    return bool(words) and words[-1] in _TEST_FOLDER_WORDS


def _stem(path: str) -> str:
    """The name up to its first dot, in lower case. A hidden file keeps its leading dot."""
    name = path.rpartition("/")[2].lower()
    return name[:1] + name[1:].partition(".")[0]


def default_kind(path: str) -> str:
    if is_generated(path):
        return GENERATED
    *folders, name = path.lower().split("/")
    if folders and (folders[0] in _DOCUMENT_FOLDERS or folders[0] == ".github"):
        return PROSE
    if extension(name) in _PROSE_EXTENSIONS or name in _PROSE_NAMES:
        return PROSE
    if name.startswith(".") or name.endswith(_CONFIG_ENDINGS):
        return PROSE
    return CODE


def default_role(path: str) -> str:
    folders = path.lower().split("/")[:-1]
    stem, ending = _stem(path), extension(path)
    kind = default_kind(path.removesuffix(".ipynb"))  # a notebook's cells are code
    if kind == GENERATED or (folders and folders[0] in _DOCUMENT_FOLDERS):
        return UNWATCHED
    is_text = ending in ("md", "mdx", "rst", "txt")
    if (is_text or not ending) and (stem in _CHANGELOG_NAMES or ".changeset" in folders):
        return CHANGELOG
    if is_text and not stem.startswith(("requirements", "cmakelists")):
        return UNWATCHED
    if kind != CODE and not _DATA_FOLDERS.isdisjoint(folders):
        return UNWATCHED
    role = _role_run_elsewhere(path, is_code=kind == CODE)
    if role or kind != CODE:
        return role
    if is_test(path):
        return TEST
    if ending in _STYLE_EXTENSIONS:
        return LOOKS
    return BEHAVIOUR


def _role_run_elsewhere(path: str, *, is_code: bool) -> str:
    """The role of a file that another machine or a tool runs, if it is one."""
    *folders, name = path.lower().split("/")
    stem, ending = _stem(path), extension(path)
    # `actions/cart.ts` and `render.py` are ordinary code, whatever they are called.
    if not is_code or not ending or stem in ("dockerfile", "containerfile"):
        if not _CI_PLACES.isdisjoint([*folders, stem]):
            return CI
        if stem in _DEPLOY_NAMES:
            return DEPLOY
        if stem.partition("-")[0] in _BUILD_NAMES or name.startswith("."):
            return BUILD
    if ending in _DEPLOY_EXTENSIONS:
        return DEPLOY
    if ending in _BUILD_EXTENSIONS:
        return BUILD
    if ending == "json" and not folders:  # turbo.json, app.json: a tool's settings
        return BUILD
    if not is_code and any(mark in name for mark in _CONFIG_MARKS):
        return BUILD
    return UNWATCHED


def matcher(globs: Sequence[str]) -> Callable[[str], bool]:
    """A glob matches a file or a folder above it; without a slash, at any depth."""
    if not globs:
        return lambda _path: False
    from fnmatch import fnmatchcase

    patterns = set()
    for glob in globs:
        glob = glob.removeprefix("./").rstrip("/")
        if glob in ("", "."):
            rooted = "/*"
        elif "/" in glob:
            rooted = "/" + glob.lstrip("/")
        else:
            rooted = "*/" + glob
        for spelling in (rooted, rooted.replace("/**/", "/")):
            patterns |= {spelling, spelling + "/*"}

    def matches(path: str) -> bool:
        # `app/[id].tsx` is a name as well as a pattern.
        return path in globs or any(fnmatchcase("/" + path, pattern) for pattern in patterns)

    return matches


class FileKinds(dict[str, str]):
    """The kind of each path under the user's globs; `exclude` wins."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._included = matcher(include)
        self._excluded = matcher(exclude)

    def __missing__(self, path: str) -> str:
        if self._excluded(path):
            kind = GENERATED
        elif self._included(path):
            kind = CODE
        else:
            kind = default_kind(path)
        self[path] = kind
        return kind


class FileRoles(dict[str, str]):
    """The role of each path under the user's globs; `exclude` wins."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._included = matcher(include)
        self._excluded = matcher(exclude)

    def __missing__(self, path: str) -> str:
        role = default_role(path)
        if self._excluded(path):
            role = UNWATCHED
        elif role not in WATCHED and self._included(path):
            role = BEHAVIOUR
        self[path] = role
        return role
