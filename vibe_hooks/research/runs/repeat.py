"""Repeats a run, compares what it gives with the record, and puts the recorded files back.

The command runs in place, as scripts depend on their paths. So copies go to the store of kept
files first, where they outlive a kill, and what is put back over is kept too.
"""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from vibe_hooks.disk import is_below, real_path
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.text import MAX_TEXT_BYTES, searchable_text
from vibe_hooks.installation import own_command
from vibe_hooks.research.freshness.hashes import Hashes
from vibe_hooks.research.runs import provenance
from vibe_hooks.research.runs.bundle import FIGURE
from vibe_hooks.research.runs.comparison import Repetition, is_same_figure
from vibe_hooks.research.runs.execution import Execution, Job, execute
from vibe_hooks.research.runs.listing import public_files
from vibe_hooks.research.runs.metrics import json_in, metrics_of
from vibe_hooks.research.runs.process import INTERRUPTED, Terminal
from vibe_hooks.research.runs.recipe import Recipe
from vibe_hooks.research.runs.trace import software_of
from vibe_hooks.store.kept_copies import Kept
from vibe_hooks.store.kept_files import UNFINISHED, KeptFiles
from vibe_hooks.text import listed

ACTION = "rerun"


class _Copies:
    """The kept copies of some files. Those that lie behind a link to elsewhere have own sets."""

    def __init__(self, tree: WorkTree, paths: Iterable[str]) -> None:
        groups: dict[str, dict[str, str]] = {}
        for path in paths:
            place = real_path(os.path.join(tree.root, path))
            top = tree.root
            if not is_below(place, top):
                top = os.path.dirname(place)
            groups.setdefault(top, {})[path] = os.path.relpath(place, top).replace(os.sep, "/")
        self._sets: list[tuple[KeptFiles, Kept, dict[str, str]]] = []
        for top, names in groups.items():
            files = KeptFiles(top)
            if top == tree.root:
                files = KeptFiles(top, tree.repo)
            self._sets.append(
                (files, files.keep(ACTION, names.values(), {UNFINISHED: True}), names)
            )

    def place(self, path: str) -> str:
        """Where a file's copy lies; empty if none was asked for."""
        for _, kept, names in self._sets:
            if path in names:
                return kept.place(names[path])
        return ""

    def put_back(self, written: Collection[str], *, agrees: bool, may_go_on: bool) -> list[str]:
        """Undo what the command wrote, and say what stays kept. It `may_go_on` if it was ended."""
        notes = []
        restore = f"{own_command()} restore"
        for files, kept, names in self._sets:
            own = {names[path] for path in written if path in names}
            if changed := [name for name in files.differing(kept) if name in own]:
                replaced = files.bring_back(kept, changed)
                if agrees:  # they differ only in dates and timings
                    replaced.delete()
                else:
                    what = listed(changed, 3)
                    notes.append(f"The repeat's {what} is kept: {restore} {replaced.id}")
            if may_go_on:
                kept.details.pop(UNFINISHED)
                kept.save()
                notes.append(f"The files from before the repeat are kept: {restore} {kept.id}")
            elif moved := files.give_back(kept):
                left = f"{listed(moved, 3)} changed meanwhile, and is left as it is"
                notes.append(f"{left}. For the earlier version: {restore} {kept.id}")
        return notes


def unfinished_repeats(tree: WorkTree) -> list[Kept]:
    """The copies of repeats that were killed before they had put the files back."""
    files = KeptFiles(tree.root, tree.repo)
    found = [kept for kept in files.sets() if kept.action == ACTION]
    return [kept for kept in found if kept.details.get(UNFINISHED) and files.differing(kept)]


def repeat(tree: WorkTree, recipe: Recipe, terminal: Terminal) -> Repetition:
    hashes, repetition = Hashes(tree.repo), Repetition()
    for path, digest in recipe.sources.items():
        place = os.path.join(tree.root, path)
        if str(digest).startswith("sha256:") and not hashes.file_has(place, digest):
            repetition.notes.append(f"{path} has changed since the run.")
    named = provenance.named_files(tree.root, recipe.folder, recipe.argv)
    scripts = [path for path in named if provenance.is_script(path)]
    named += provenance.named_elsewhere(tree.root, recipe.folder, recipe.argv, scripts)
    known_sources = set(map(os.path.normpath, recipe.sources))
    at_risk = [path for path in named if os.path.normpath(path) not in known_sources]
    at_risk += [*recipe.outputs, *recipe.changed_meanwhile, *tree.files(recipe.home)]
    copies = _Copies(tree, at_risk)
    done, agrees = None, False
    try:
        done = execute(tree, _command(recipe, scripts), terminal)
        if done.exit_code == recipe.exit_code:
            _compare(tree, recipe, done, copies, repetition)
            agrees = not repetition.differences and set(done.written) <= set(recipe.outputs)
    finally:
        written = list(recipe.outputs)
        if done:
            written = done.written
        was_ended = done is not None and done.exit_code == INTERRUPTED
        repetition.notes += copies.put_back(written, agrees=agrees, may_go_on=was_ended)
    if done.exit_code != recipe.exit_code:
        difference = f"It exited with {done.exit_code}, and before with {recipe.exit_code}."
        repetition.differences.append(difference)
    software = software_of(done.trace, recipe.argv[0], terminal.environment)
    repetition.notes += _other_versions(recipe.software, software)
    for path in done.written:
        if not copies.place(path):
            repetition.notes.append(f"It also wrote {path}, which is left as it is.")
    return repetition


def _command(recipe: Recipe, scripts: list[str]) -> Job:
    expected = list(recipe.outputs)
    if not recipe.software:  # release 0.2.0 took the user's edits for outputs
        expected = [path for path in expected if not provenance.is_typed_by_hand(path)]
    return Job(
        argv=recipe.argv,
        folder=recipe.folder,
        bundle=recipe.home,
        seed=recipe.seed,
        scripts=scripts,
        declared_outputs=recipe.declared_outputs,
        written_before=expected,
    )


def _compare(
    tree: WorkTree, recipe: Recipe, done: Execution, copies: _Copies, repetition: Repetition
) -> None:
    summaries = [path for path in done.written if path in recipe.outputs]
    if recipe.software:  # only release 0.2.0 took metrics from files that git ignores
        public = public_files(tree, recipe.home, summaries)
        summaries = [path for path in summaries if path in public]
    places = [os.path.join(tree.root, path) for path in summaries]
    metrics = metrics_of(places, done.printed, recipe.argv)
    repetition.compare_values(recipe.metrics, metrics)
    for path, digest in recipe.outputs.items():
        place = os.path.join(tree.root, path)
        if path not in done.written:
            repetition.differences.append(f"{path} was not written again.")
        elif not (metrics and metrics_of([place], "", recipe.argv) == metrics):  # compared above
            _compare_file(path, str(digest), place, copies.place(path), repetition)
    has_results = bool(recipe.outputs or recipe.metrics)
    if recipe.log is not None:
        repetition.compare_logs(
            recipe.log, searchable_text(done.log), is_the_result=not has_results
        )
    if not has_results and not recipe.log:
        repetition.differences.append("The run recorded no result that could be compared.")
    for path in [*done.written, *recipe.changed_meanwhile]:
        was_changed = path in done.written or path in done.changed_meanwhile
        sentence = f"{path}, which is not among the run's outputs."
        if path not in recipe.outputs and was_changed and sentence not in repetition.left_out:
            repetition.left_out.append(sentence)


def _compare_file(path: str, digest: str, place: str, copy: str, repetition: Repetition) -> None:
    """If the hashes differ, the recorded content can still show that nothing of note does."""
    hashes = Hashes(None)
    if hashes.file_has(place, digest):
        return
    if hashes.file_has(copy, digest) and os.path.getsize(place) <= MAX_TEXT_BYTES:
        recorded, repeated = json_in(copy), json_in(place)
        if recorded is not None and repeated is not None:
            repetition.compare_values({path: recorded}, {path: repeated})
            return
        if FIGURE.search(path) and is_same_figure(
            Path(copy).read_bytes(), Path(place).read_bytes()
        ):
            return
    repetition.differences.append(f"{path} differs.")


def _other_versions(recorded: dict[str, Any], present: dict[str, Any]) -> list[str]:
    notes = []
    for kind in ("interpreters", "packages"):
        before = recorded.get(kind)
        for name, version in present[kind].items():
            if isinstance(before, dict) and before.get(name, version) != version:
                notes.append(f"{name} was {before[name]} in the run, and is {version} now.")
    return notes
