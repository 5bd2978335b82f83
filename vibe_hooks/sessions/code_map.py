"""Which files import or test which, told by names alone, in any language."""

import re
from collections import defaultdict
from collections.abc import Iterable

from vibe_hooks.levels.hazards import words_of
from vibe_hooks.signals.files import extension
from vibe_hooks.signals.languages import is_source

IMPORT_LINE = (
    r"^[[:space:]]*(import|from|use|using|require|require_relative|source|#include)[ (]"
    r"|require\(| from [\"']"
)
_TEST_WORDS = frozenset(("test", "tests", "spec", "specs", "conftest"))
_NAMED_BY_FOLDER = ("__init__", "index", "mod")
_DOCUMENTS = ("md", "mdx", "markdown", "rst", "adoc", "tex", "bib")
_DOCUMENT_NAMES = ("readme", "changelog", "license", "notes", "todo", "authors")


def is_document(path: str) -> bool:
    is_named = _stem(path) in _DOCUMENT_NAMES or path.startswith(("doc/", "docs/"))
    return extension(path) in _DOCUMENTS or (is_named and extension(path) in ("", "txt"))


def is_test(path: str) -> bool:
    """A test, or a file in a folder of tests. `url/spec.py` is neither."""
    folders = path.split("/")[:-1]
    is_among_tests = any(words_of(folder)[-1:] in (["test"], ["tests"]) for folder in folders)
    is_among_tests = is_among_tests or folders[:1] in (["spec"], ["e2e"])
    return (is_among_tests or is_named_as_test(path)) and not is_document(path)


def is_named_as_test(path: str) -> bool:
    words = words_of(path.rpartition("/")[2].rpartition(".")[0])
    opens = words[:1] in (["test"], ["tests"], ["conftest"])
    closes = len(words) > 1 and words[-1] in _TEST_WORDS
    return is_source(path) and (opens or closes)


def _stem(path: str) -> str:
    *folders, name = path.lower().split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in _NAMED_BY_FOLDER else stem


def _plain(name: str) -> str:
    return "".join(word for word in words_of(name) if word not in _TEST_WORDS)


class CodeMap:
    """The source files that name each module: in an import or, for a test, in its own name."""

    def __init__(self, tracked: Iterable[str], imports: Iterable[tuple[str, str]]) -> None:
        self._naming: dict[str, set[str]] = defaultdict(set)
        for path in tracked:
            if is_source(path) and is_test(path):
                self._naming[_module(path)].add(path)
        for path, line in imports:
            for name in re.findall(r"[\w-]+", line[:300]) if is_source(path) else ():
                self._naming[name.lower().replace("_", "").replace("-", "")].add(path)

    def users_of(self, path: str) -> set[str]:
        return self._naming.get(_module(path), set()) - {path} if is_source(path) else set()


def telling_first(tests: Iterable[str], paths: Iterable[str]) -> list[str]:
    """Tests that are named after one of the `paths` come first, and fixtures last."""
    modules = set(map(_module, paths))
    return sorted(tests, key=lambda t: (not is_named_as_test(t), _module(t) not in modules, t))


def _module(path: str) -> str:
    """The same for `user_store.py`, `test_user_store.py` and `UserStoreTest.java`."""
    name = path.rpartition("/")[2].partition(".")[0]
    return _plain(_stem(path) if name in _NAMED_BY_FOLDER else name)
