"""Reads a plan: its title, its files and its steps."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from vibe_hooks.inputs.markdown import read_outline
from vibe_hooks.inputs.passages import Passage, read_passages
from vibe_hooks.inputs.text import MEGABYTE
from vibe_hooks.sessions.model import CREATE, MODIFY, Plan, PlannedFile
from vibe_hooks.sessions.plans.mentions import is_aside, mentions
from vibe_hooks.sessions.plans.paths import PlanScope
from vibe_hooks.sessions.plans.vocabulary import LABELLED, SAID, Mention, without_prefix

MAX_BYTES = MEGABYTE // 4

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w\s].*\n){1,200}?---\n")  # valid YAML or not
_CHECK_BOX = re.compile(r"\[([ xX])\] ")
_CHECKLIST = re.compile(r"criteria|verification|checklist|quality|approval|done\b", re.IGNORECASE)
_STEP_SECTION = re.compile(r"(implementation )?(order|steps|tasks|sequence)\W*", re.IGNORECASE)
_NEW_FILE_DIFF = re.compile(r"^@@ -0,0 \+1,\d+ @@\n((?:\+.*\n?)+)\s*\Z", re.MULTILINE)


def parse_plan(text: str, name: str, tree: PlanScope) -> Plan:
    patch = _NEW_FILE_DIFF.match(text, max(0, text.find("@@ -0,0", 0, 1000)))
    if patch:  # a plan saved from `git show` or a pull request
        text = "\n".join(line[1:] for line in patch[1].split("\n"))
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    lines = list(read_passages(read_outline(text, name)))
    found = [mention for line in lines for mention in mentions(line, tree)]
    files = tuple(file for file in _planned(found, tree.files) if file.path != name)
    title = next((line.text.replace("`", "") for line in lines if line.kind == "heading"), None)
    return Plan(name, title, files, *_steps(lines))


def _planned(found: Sequence[Mention], tracked: Collection[str]) -> Iterable[PlannedFile]:
    """One entry a file, in order of first mention, with the action that is said most plainly."""
    named = {mention.path for mention in found}
    short = {path for path in named if path not in tracked}
    planned, existing = _by_ending(named, short), _by_ending(tracked, short)
    declares = any(mention.plainness == LABELLED for mention in found)
    by_path: dict[str, list[Mention]] = defaultdict(list)
    for mention in found:
        by_path[_in_full(mention, planned[mention.path], existing[mention.path])].append(mention)
    for path, said in by_path.items():
        # A plan that labels its files would have labelled this one, if it were more than a name.
        stray = "/" not in path and path not in tracked and declares
        if stray and all(mention.plainness == SAID for mention in said):
            continue
        plainest = sorted(said, key=lambda mention: -mention.plainness)
        action = next((mention.action for mention in plainest if mention.action), CREATE)
        if action == CREATE and path in tracked:
            yield PlannedFile(path, MODIFY)
        else:
            yield PlannedFile(path, action)


def _by_ending(paths: Iterable[str], endings: Collection[str]) -> dict[str, list[str]]:
    """For each of `endings`, the longer paths that end in it, longest first."""
    table = defaultdict(list)
    for path in sorted(paths, key=lambda path: (-len(path), path)):
        for slash in re.finditer("/", path):
            if path[slash.end() :] in endings:
                table[path[slash.end() :]].append(path)
    return table


def _in_full(mention: Mention, planned: Sequence[str], tracked: Sequence[str]) -> str:
    """`session.ts` is the `src/session.ts` that the plan names elsewhere, or the only one."""
    if planned and mention.plainness != LABELLED:
        return planned[0]
    if len(tracked) == 1 and mention.action != CREATE:
        return tracked[0]
    return mention.path


def _steps(lines: Sequence[Passage]) -> tuple[int, int | None]:
    """How many steps there are and, if they are check boxes, how many are ticked."""
    work = [line for line in lines if not is_aside(line)]
    boxes = [
        box[1]
        for line in work
        if line.kind == "item" and (box := _CHECK_BOX.match(line.text))
        if not any(_CHECKLIST.search(title) and len(title) < 30 for title in line.headings[1:])
    ]
    if boxes:
        return len(boxes), sum(mark != " " for mark in boxes)
    outer = [line for line in work if line.kind in ("row", "item") and len(line.labels) == 1]
    listed = sum(
        bool(line.headings and _STEP_SECTION.fullmatch(without_prefix(line.headings[-1])))
        for line in outer
    )
    titles = [line.text.lower() for line in work if line.kind == "heading"]
    headed = (
        sum(bool(re.match(rf"{word} ?\d", title)) for title in titles)
        for word in ("step", "task", "phase", "part", "")
    )
    return listed or next(filter(None, headed), 0) or sum(line.numbered for line in outer), None
