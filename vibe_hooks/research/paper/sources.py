"""Finds a project's papers anywhere in the repository, with their parts and bibliographies."""

import hashlib
import posixpath
import re
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from vibe_hooks.errors import InputError
from vibe_hooks.git.origins import files_git_would_take
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.structured import parse_yaml
from vibe_hooks.inputs.text import decode_in_hook, searchable_text
from vibe_hooks.research.files.keys import KEY, locate
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.paper.markup import (
    LATEX,
    MARKDOWN,
    QUARTO,
    Markup,
    bibliographies_in,
    is_latex,
    read_markup,
)
from vibe_hooks.research.project import Project, find_projects, projects_near
from vibe_hooks.store.derived import derived

LATEX_NUMBERS = "result-numbers.tex"
QUARTO_NUMBERS = "_variables.yml"

_QUARTO_SETTINGS = ("_quarto.yml", "_quarto.yaml")
_ENDINGS = (*LATEX, *QUARTO, *MARKDOWN, ".bib", QUARTO_NUMBERS)
# Earlier versions that are kept for the record, other people's files, and rendered output.
_PASSED_OVER = re.compile(
    r"(?:^|/)(?:archived?|snapshots|submitted|templates|node_modules|site-packages|vendor|renv"
    r"|_book|_site|_freeze|_manuscript|_extensions|\.(?!vibe-science)[^/]+)/",
    re.IGNORECASE,
)
_NAMED_AS_PAPER = re.compile(
    r"(?:^|[/_-])(?:paper|manuscript|thesis|preprint|write-?up)(?![a-z])", re.IGNORECASE
)
_SIGNS_OF_A_PAPER = re.compile(r"^bibliography ?:|\{\{< *var +results\.", re.MULTILINE)
_KEYED_NUMBER = re.compile(rf"\d[^\n]{{0,40}}?[(-] ?`?{KEY.pattern}", re.IGNORECASE)
_MOST_FILES_CACHED = 200


class CitedKey(NamedTuple):
    """A key of the bibliography, where it is cited. `*` stands for all of them."""

    key: str
    path: str
    line: int


class ResultUse(NamedTuple):
    """A place where the paper prints a result by its name."""

    name: str
    path: str
    line: int


class Paper(NamedTuple):
    """A document and the files that it includes. Paths are from the top of the snapshot."""

    path: str
    files: list[str]
    bibliographies: list[str]
    citations: list[CitedKey]
    results: list[ResultUse]
    is_document: bool


def papers(project: Project) -> list[Paper]:
    return _search(project).papers


def paper_files(project: Project) -> list[str]:
    """Every file that belongs to this project and is of a kind that a paper may have."""
    return _search(project).paths


def text_at(project: Project, path: str) -> str:
    return decode_in_hook(project.snapshot.read(path), path)


def name_in(project: Project, path: str) -> str:
    """A path from the top as a name in the research folder, from which keys are sought."""
    return posixpath.relpath(f"/{path}", f"/{project.folder}")


def quarto_folder(project: Project, path: str) -> str | None:
    """The folder of the Quarto project that holds a file."""
    if settings := _quarto_settings(project, path):
        return posixpath.dirname(settings)
    return None


def _quarto_settings(project: Project, path: str) -> str | None:
    while path:
        path = posixpath.dirname(path)
        for name in _QUARTO_SETTINGS:
            if project.snapshot.exists(posixpath.join(path, name)):
                return posixpath.join(path, name)
    return None


_FOUND: "WeakKeyDictionary[Project, _Search]" = WeakKeyDictionary()


def _search(project: Project) -> "_Search":
    if project not in _FOUND:
        _FOUND[project] = _Search(project)
    return _FOUND[project]


class _Search:
    """The search for one project's papers. It reads each file once."""

    def __init__(self, project: Project) -> None:
        # A project of its own, so that the one in `_FOUND` can be freed.
        self._project = Project(project.snapshot, project.folder)
        self._snapshot = project.snapshot
        self._read: dict[str, Markup] = {}

    @cached_property
    def paths(self) -> list[str]:
        listed = [path for path in self._listing() if path.lower().endswith(_ENDINGS)]
        kept = [path for path in listed if not _PASSED_OVER.search(path)]
        kept = list(filter(self._snapshot.exists, kept))
        projects = find_projects(self._snapshot)
        if len(projects) < 2:
            return kept
        return [path for path in kept if self._is_nearest(projects, path)]

    def _listing(self) -> list[str]:
        """On disk, git is asked, since ignored folders may be huge."""
        if not isinstance(self._snapshot, WorkTree) or self._snapshot.repo is None:
            return self._snapshot.files()
        paths = files_git_would_take(self._snapshot.repo)
        paths.update(map(self._project.path, self._project.files))
        return sorted(paths)

    def _is_nearest(self, projects: list[Project], path: str) -> bool:
        return projects_near(projects, posixpath.dirname(path))[0].folder == self._project.folder

    @cached_property
    def papers(self) -> list[Paper]:
        texts = [path for path in self.paths if self._may_be_a_paper(path)]
        self._snapshot.prefetch(texts)
        found = [self._paper(path) for path in texts if self._is_a_paper(path)]
        # Documents first, so that of two files that include each other one stays.
        found.sort(key=lambda paper: (not paper.is_document, -len(paper.files)))
        roots: list[Paper] = []
        for paper in found:
            if not any(paper.path in root.files for root in roots):
                roots.append(paper)
        return sorted(roots)

    def _may_be_a_paper(self, path: str) -> bool:
        """The research folder's own notes are not papers, unless they are named as one."""
        if posixpath.basename(path) == LATEX_NUMBERS:
            return False
        if path.lower().endswith(MARKDOWN) and FOLDER in path.lower().split("/"):
            return bool(_NAMED_AS_PAPER.search(path.lower().partition(FOLDER)[2]))
        return path.lower().endswith((*LATEX, *QUARTO, *MARKDOWN))

    def _is_a_paper(self, path: str) -> bool:
        """Markdown is one by its name, its bibliography, or a number with the key of a result."""
        if not path.lower().endswith(MARKDOWN) or _NAMED_AS_PAPER.search(path):
            return True
        try:
            text = searchable_text(self._snapshot.read(path))
        except InputError:
            return False
        if _SIGNS_OF_A_PAPER.search(text):
            return True
        if ".json#" not in text.lower():
            return False
        near = name_in(self._project, path)
        files = {found[1] for found in _KEYED_NUMBER.finditer(text)}
        return any(locate(self._project, file, near) for file in files)

    def _paper(self, root: str) -> Paper:
        paper = Paper(root, [root], [], [], [], self._markup(root).is_document)
        named_bibliographies = self._bibliographies_of_quarto(root)
        listed = set()
        for path in paper.files:  # grows while we go through it
            markup = self._markup(path)
            for name in markup.includes:
                included = self._resolved(name, root, path)
                if included and included not in paper.files:
                    paper.files.append(included)
            named_bibliographies += [self._resolved(n, root, path) for n in markup.bibliographies]
            paper.citations.extend(CitedKey(key, path, line) for line, key in markup.citations)
            paper.results.extend(ResultUse(name, path, line) for line, name in markup.results)
            listed.update(markup.references)
        bibliographies = list(dict.fromkeys(filter(None, named_bibliographies)))
        if not named_bibliographies:
            bibliographies = self._bibliographies_beside(root)
        citations = [citation for citation in paper.citations if citation.key not in listed]
        if not (is_latex(root) or named_bibliographies or bibliographies):
            citations = []  # without a bibliography, @name is only a name
        return paper._replace(bibliographies=bibliographies, citations=citations)

    def _resolved(self, name: str, root: str, naming: str) -> str | None:
        """TeX seeks a file from the document's folder. Some packages seek it from the part's."""
        folders = [posixpath.dirname(root), posixpath.dirname(naming), ""]
        if name.startswith("/"):
            folders = [quarto_folder(self._project, root) or ""]
        for folder in folders:
            path = posixpath.normpath(posixpath.join(folder, name.lstrip("/")))
            if not path.startswith("../") and self._snapshot.exists(path):
                return path
        return None

    def _bibliographies_of_quarto(self, root: str) -> list[str | None]:
        path = _quarto_settings(self._project, root)
        if path is None or is_latex(root):
            return []
        with suppress(InputError):
            names = bibliographies_in(parse_yaml(text_at(self._project, path), path))
            return [self._resolved(name, path, path) for name in names]
        return []

    def _bibliographies_beside(self, root: str) -> list[str]:
        beside = [path for path in self.paths if posixpath.dirname(path) == posixpath.dirname(root)]
        return [path for path in beside if path.lower().endswith(".bib")]

    def _markup(self, path: str) -> Markup:
        """A file that cannot be read names nothing. The check of its numbers reports it."""
        if path not in self._read:
            self._read[path] = Markup([], [], [], [], [], False)
            with suppress(InputError):
                self._read[path] = self._parsed(path)
        return self._read[path]

    def _parsed(self, path: str) -> Markup:
        repo = self._project.repo
        if repo is None:
            return read_markup(text_at(self._project, path), path)
        cache = derived(repo, "papers", most=_MOST_FILES_CACHED)
        key = f"{path}:{hashlib.sha256(self._snapshot.read(path)).hexdigest()}"
        if stored := cache.get(key):
            return Markup(*stored)
        markup = read_markup(text_at(self._project, path), path)
        cache.put(key, tuple(markup))
        return markup
