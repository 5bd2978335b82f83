"""Telling a path from the other words of a plan."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

_EXTENSIONS = frozenset(
    """
    adoc astro bash bat bib c cc cfg cjs clj cmake cmd conf cpp cs csproj css csv dart ex exs go
    gradle graphql h hcl hpp hs htm html ini ipynb java jl js json jsonl jsx kt kts less lock lua
    md mdc mdx mjs ml mod nix php pl png prisma properties proto ps1 py pyi qmd r rb rmd rs rst
    sass scala scss sh sol sql sum svelte svg swift tex tf toml ts tsv tsx txt vue xml yaml yml zig
""".split()
)
_WHOLE_NAMES = frozenset(
    """
    changelog codeowners dockerfile gemfile jenkinsfile justfile license makefile procfile rakefile
    readme snakefile
""".split()
)
_DOT_FILE = re.compile(r"\.(env(\.\w+)?|\w+(ignore|rc|config|attributes|modules)|[a-z]+-versions?)")
_POSITION = re.compile(r"(::?|#)[^/]*$")  # :94,100  #L12  ::test_name
_SHAPE = re.compile(r"[\w.@+*\[\]()$ -]+(/[\w.@+*\[\]()$ -]+)*/?")
_HOST = re.compile(r"[\w.-]*\w\.(com|org|net|io|in|dev|ai)/")  # an address, or a Go module
_WORD = re.compile(r"`[^`]*`|[^\s`]+")
_ASIDE = re.compile(r"`[^`]*`|(?<![\w/])\([^()]*\)(?!/)")
_CHOICES = re.compile(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)")
_EDGES = "\"'“”\u2018\u2019,;:!?"
MAX_PATH = 300


@dataclass(frozen=True)
class Word:
    """A word in lower case and without punctuation, and the paths that it names, if any."""

    text: str
    paths: tuple[str, ...]


@dataclass(frozen=True)
class PlanScope:
    """The repository that the plan is for."""

    root: str
    files: Collection[str]

    @cached_property
    def top_folders(self) -> frozenset[str]:
        return frozenset(path.partition("/")[0] for path in self.files if "/" in path)


def words(text: str, tree: PlanScope, *, declared: bool = False) -> list[Word]:
    """Asides in brackets are left out. Where files are `declared`, odd names count too."""
    text = _ASIDE.sub(lambda found: found[0] if found[0][0] == "`" else " ", text)
    found = []
    for raw in _WORD.findall(text):
        code = raw.startswith("`")
        if code:
            bare = raw.strip("`")
        else:
            bare = raw.strip(_EDGES).rstrip(".").strip(_EDGES)
        if bare:
            paths = (_path(name, tree, code, declared) for name in _expanded(bare))
            found.append(Word(raw if code else bare.lower(), tuple(filter(None, paths))))
    return found


def _expanded(word: str) -> list[str]:
    """`src/{a,b}.py` names two files."""
    if len(word) > MAX_PATH:
        return []
    choices = _CHOICES.fullmatch(word)
    if not choices:
        return [word]
    return [choices[1] + choice.strip() + choices[3] for choice in choices[2].split(",")]


def _path(word: str, tree: PlanScope, code: bool, declared: bool) -> str | None:
    path = word.replace("\\", "/").removeprefix(tree.root.replace("\\", "/") + "/")
    path = _POSITION.sub("", path).removeprefix("./")
    if path.startswith("/") and "." in path and path.split("/")[1] in tree.top_folders:
        path = path[1:]  # from the repository's root; without a dot it is rather a route
    if path in tree.files and (code or "." in path or "/" in path):
        return path
    parts = path.rstrip("/").split("/")
    if not _SHAPE.fullmatch(path) or {"..", ".", "..."} & set(parts) or path[0] in "$-":
        return None
    if _HOST.match(path) and not declared:
        return None
    if " " in parts[0] or (not declared and ("*" in path or " " in path)):
        return None
    if not _names_a_file(path, code, declared):
        return None
    return path


def _names_a_file(path: str, code: bool, declared: bool) -> bool:
    folder, _, name = path.rpartition("/")
    stem, _, extension = name.rpartition(".")
    if not name or _DOT_FILE.fullmatch(name):
        return True
    if name.lower() in _WHOLE_NAMES:
        return bool(folder) or code or (name[0].isupper() and name.endswith("file"))
    if not folder:
        product = not code and extension == "js" and stem.istitle()  # Node.js
        return bool(stem) and extension.lower() in _EXTENSIONS and not product
    typed = bool(stem) and extension.isalnum() and extension[0].isalpha()
    return (typed or (code and declared)) and not path.startswith("@")
