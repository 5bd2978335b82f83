"""Which files import or test which. It goes by names and import lines, and parses no language."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from vibe_hooks.git.repository import Repository
from vibe_hooks.git.search import lines_matching_all
from vibe_hooks.levels.hazards import words_of
from vibe_hooks.signals.paths import extension, is_generated, is_named_as_test, is_source

_IMPORT_LINE = (
    r"^[[:space:]]*(import|from|use|pub use|using|require|require_relative|source|#include)[ (]"
    r"|require\(|import\(| from [\"']"
)
_GO_IMPORT_LINE = r'^(import)?[[:space:]]+([[:alnum:]_.]+ )?"[^" ]+"$'
_FAMILIES = (
    ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "vue", "svelte", "astro"),
    ("c", "h", "cc", "cpp", "cxx", "hpp", "cu", "m", "mm"),
    ("java", "kt", "kts", "scala", "groovy"),
    ("py", "pyi", "pyx"),
    ("sh", "bash", "bats", "zsh"),
)
_TEST_WORDS = ("test", "tests", "spec", "specs")
_NAMED_BY_FOLDER = ("__init__", "index", "mod")
_TOP_FOLDERS = ("src", "lib")
_QUOTED = re.compile(r"""["'<]([^"'<>\s]+)["'>]""")
_MOST_NAMES = 100  # to search for; with more, every import line is read


class CodeMap:
    """The importers and the tests of some source files."""

    def __init__(self, repo: Repository, tracked: Iterable[str], paths: Collection[str]) -> None:
        sources = [path for path in paths if is_source(path)]
        endings = {ending for path in sources for ending in _family(path)}
        names = {_module_of(path)[-1] for path in sources} - {""}
        self._imports: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for importer, line in _import_lines(repo, endings, names):
            for word in names.intersection(re.findall(r"[\w-]+", line)):
                self._imports[word].append((importer, line))
        self._tests: dict[str, list[str]] = defaultdict(list)
        for path in tracked:
            lowered = path.rpartition("/")[2].lower()
            if ("test" in lowered or "spec" in lowered) and is_named_as_test(path):
                self._tests[_subject_of(path)].append(path)

    def importers_of(self, path: str) -> set[str]:
        """Tests included."""
        if not is_source(path):
            return set()
        module, family = _module_of(path), _family(path)
        return {
            importer
            for importer, line in self._imports.get(module[-1], ())
            if importer != path and extension(importer) in family
            if _imports(importer, line, module) and not is_generated(importer)
        }

    def tests_named_after(self, path: str) -> list[str]:
        """Of several with its name, those whose folders are most like its own."""
        if not is_source(path):
            return []
        named = [t for t in self._tests.get(_subject_of(path), ()) if extension(t) in _family(path)]
        folders = set(path.split("/")[:-1])
        shared = {test: len(folders.intersection(test.split("/"))) for test in named}
        return sorted(test for test in named if shared[test] == max(shared.values()))


def _import_lines(repo: Repository, endings: set[str], names: set[str]) -> list[tuple[str, str]]:
    if not names or repo.bare:
        return []
    patterns = [_IMPORT_LINE]
    if "go" in endings:
        patterns = [f"{_IMPORT_LINE}|{_GO_IMPORT_LINE}"]
    if len(names) <= _MOST_NAMES:
        patterns.insert(0, "|".join(re.sub(r"[^\w-]", ".", name) for name in sorted(names)))
    found = lines_matching_all(repo, patterns, [f"*.{ending}" for ending in sorted(endings)])
    return [(path, line[:300]) for path, line in found]


def _family(path: str) -> tuple[str, ...]:
    """The extensions of the files that can import this one."""
    ending = extension(path)
    return next((family for family in _FAMILIES if ending in family), (ending,))


def _module_of(path: str) -> list[str]:
    """The parts of the name by which it is imported. In Go, that is its folder's."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if folders and (stem in _NAMED_BY_FOLDER or extension(name) == "go"):
        return folders
    return [*folders, stem]


def _imports(importer: str, line: str, module: list[str]) -> bool:
    """Whether a line that holds the module's name means this module, and not a namesake."""
    folder = posixpath.dirname(importer)
    quoted = _QUOTED.findall(line)
    if quoted:
        return any(_leads_to(target, folder, module) for target in quoted)
    if len(module) == 1 or module[-2] in _TOP_FOLDERS or folder == "/".join(module[:-1]):
        return True
    return module[-2] in re.findall(r"[\w-]+", line)


def _leads_to(target: str, folder: str, module: list[str]) -> bool:
    beside = posixpath.normpath(posixpath.join(folder, target))
    if beside.split("/") == module or _module_of(beside) == module:
        return True
    if target.startswith("."):
        return False
    parts = _module_of(target)
    if len(parts) == 1:  # a package from elsewhere, unless it names a file, as in C
        return parts == module[-1:] and "." in target
    if parts[0] in ("@", "~", "#") or parts[0].startswith("$"):  # an alias of a source folder
        parts = parts[1:]
    shared = min(len(parts), len(module))
    return parts[-shared:] == module[-shared:]


def _subject_of(path: str) -> str:
    """The same for `user_store.py`, `test_user_store.py` and `UserStoreTest.java`."""
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    if folders and stem in _NAMED_BY_FOLDER:
        stem = folders[-1]
    return "".join(word for word in words_of(stem) if word not in _TEST_WORDS)
