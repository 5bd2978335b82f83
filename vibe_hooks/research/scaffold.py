"""Creates a research folder from the templates. It adds what is missing and changes nothing."""

import os
import re
import unicodedata
from collections.abc import Iterator
from string import Template
from typing import NamedTuple

from vibe_hooks import clock
from vibe_hooks.disk import write_atomically
from vibe_hooks.inputs.text import read_text
from vibe_hooks.installation import templates_dir
from vibe_hooks.research import layout
from vibe_hooks.research.files.question import question_number
from vibe_hooks.research.files.spine_log import merge_by_union
from vibe_hooks.research.ledger.reader import ledger_files
from vibe_hooks.research.project import Project
from vibe_hooks.text import printable

_FIRST_SLUG = "first-question"
_SLUG_LENGTH = 40
_NO_HYPOTHESIS = "[A statement that data could prove wrong]"


class Scaffold(NamedTuple):
    """What `create` did, as paths from the top of the work tree."""

    question_folder: str
    created: list[str]
    kept: list[str]


def slug_of(text: str) -> str:
    """A folder name that every file system takes: the first words, in ASCII."""
    plain = unicodedata.normalize("NFKD", text).lower()
    slug = "-".join(
        re.findall(r"[a-z0-9]+", "".join(c for c in plain if not unicodedata.combining(c)))
    )
    if len(slug) > _SLUG_LENGTH:
        slug = slug[: _SLUG_LENGTH + 1].rpartition("-")[0] or slug[:_SLUG_LENGTH]
    return slug or "question"


def create(
    project: Project, question: str, hypothesis: str, slug: str, mode: str, now: float
) -> Scaffold:
    """A question or slug that the project does not have yet gets the next RQ folder.

    Hold `research_lock` from before `project` is first looked at.
    """
    wanted_slug = None
    if slug or question:
        wanted_slug = slug_of(slug or question)
    folder = _question_folder(project, wanted_slug)
    values = {
        "rq": f"RQ-{question_number(folder):03}",
        "folder": folder,
        "question": printable(" ".join(question.split())) or "[What you want to find out]",
        "hypothesis": printable(" ".join(hypothesis.split())) or _NO_HYPOTHESIS,
        "mode": mode,
        "time": clock.iso(now),
        "date": clock.day(now),
    }
    wanted = dict(templates("project"))
    wanted |= {f"{folder}/{name}": text for name, text in templates("question")}
    wanted = {_as_spelt_here(project, name): text for name, text in wanted.items()}
    targets = {name: project.disk_path(name) for name in wanted if not _has(project, name)}
    created = [name for name, path in targets.items() if not os.path.lexists(path)]
    for name in created:
        write_atomically(targets[name], Template(wanted[name]).substitute(values).encode())
    paths = [*map(project.path, created), *filter(None, [merge_by_union(project)])]
    kept = [name for name in wanted if name not in created and project.find(name)]
    return Scaffold(project.path(folder), paths, [*map(project.path, kept)])


def _question_folder(project: Project, slug: str | None) -> str:
    tops = dict.fromkeys(name.partition("/")[0] for name in project.files if "/" in name)
    numbers = {top: number for top in tops if (number := question_number(top)) is not None}
    same = [
        top for top in numbers if slug is None or slug_of(top).endswith(f"{numbers[top]}-{slug}")
    ]
    if same:
        return same[-1]
    return f"RQ-{max(numbers.values(), default=0) + 1:03}-{slug or _FIRST_SLUG}"


def templates(part: str) -> Iterator[tuple[str, str]]:
    top = os.path.join(templates_dir(), "research", part)
    for parent, _, names in sorted(os.walk(top)):
        for name in sorted(names):
            path = os.path.join(parent, name)
            yield os.path.relpath(path, top).replace(os.sep, "/"), read_text(path)


def _has(project: Project, name: str) -> bool:
    if name.endswith(".gitkeep"):  # only an empty folder needs one to survive a clone
        folder = name.removesuffix(".gitkeep").lower()
        return any(file.lower().startswith(folder) for file in project.files)
    return bool(project.find(name) or (name == layout.LEDGER and ledger_files(project)))


def _as_spelt_here(project: Project, name: str) -> str:
    """Reuse a folder that differs only in letter case: macOS and Windows cannot hold both."""
    folder, _, file = name.rpartition("/")
    prefix = folder.lower() + "/"
    existing = (other[: len(prefix)] for other in project.files if other.lower().startswith(prefix))
    return next(existing, folder and folder + "/") + file
