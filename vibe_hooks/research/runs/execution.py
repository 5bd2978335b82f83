"""Runs the user's command, and sees what it prints and which files it writes."""

import json
import os
import shlex
import shutil
import tempfile
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from vibe_hooks.disk import make_folders
from vibe_hooks.errors import VibeError
from vibe_hooks.git.work_tree import WorkTree
from vibe_hooks.inputs.secrets import redact_arguments, redact_output
from vibe_hooks.research.freshness.steps import bundle_of
from vibe_hooks.research.layout import FOLDER
from vibe_hooks.research.runs import provenance
from vibe_hooks.research.runs.log import RunLog
from vibe_hooks.research.runs.ownership import Writer, is_own
from vibe_hooks.research.runs.process import Terminal, run_process
from vibe_hooks.research.runs.trace import Trace, read_trace, tracing_variables
from vibe_hooks.store.folders import home_folder, state_dir

_SILENCE = 3  # seconds after which a run that shows no sign of life counts as ended
_ABOUT = "about.json"


class Job(NamedTuple):
    """What to run. Paths are from the top of the work tree."""

    argv: Sequence[str]
    folder: str
    bundle: str
    seed: int | None
    #: The scripts that it names.
    scripts: Sequence[str]
    declared_outputs: Collection[str] = ()
    written_before: Collection[str] = ()
    #: Where on disk to show its log while it runs.
    log_so_far: str | None = None


class Execution(NamedTuple):
    """What a command did. Its secrets are taken out of `log` and `printed`."""

    exit_code: int
    seconds: float
    log: bytes
    #: The end of its standard output.
    printed: str
    written: list[str]
    #: Files that changed while it ran, and that somebody else seems to have written.
    changed_meanwhile: list[str]
    trace: Trace
    is_traced: bool


def private_folder(tree: WorkTree, name: str) -> str:
    """A folder of our state, which only its owner can read."""
    top = home_folder()
    if tree.repo:
        top = state_dir(tree.repo)
    if top is None:
        raise VibeError("there is no home folder to keep a run's notes in. Set HOME.")
    folder = os.path.join(top, name)
    make_folders(folder, 0o700)
    return folder


def execute(tree: WorkTree, command: Job, terminal: Terminal) -> Execution:
    """Run a command without a shell. Its notes lie where the runs beside it can read them."""
    notes = tempfile.mkdtemp(dir=private_folder(tree, "running"))
    try:
        return _execute(tree, command, terminal, notes)
    finally:
        _finish(notes)


def _execute(tree: WorkTree, command: Job, terminal: Terminal, notes: str) -> Execution:
    about = {"root": tree.root, **command._asdict(), "argv": redact_arguments(command.argv)}
    Path(notes, _ABOUT).write_text(json.dumps(about, default=list), encoding="utf-8")
    began, start = os.path.getmtime(Path(notes, _ABOUT)), time.monotonic()
    elsewhere = provenance.named_elsewhere(tree.root, command.folder, command.argv, command.scripts)
    elsewhere += command.declared_outputs
    before = _stamps(tree.root, elsewhere)
    exit_code, output, logged = _run(tree.root, command, terminal, notes)
    seconds = time.monotonic() - start
    printed = redact_output(output.decode(errors="replace"), command.argv)
    trace = read_trace(notes, tree.root)
    writer = _writer(tree.root, command, trace, printed)
    others = _runs_beside(tree.root, notes, began)
    after = _stamps(tree.root, [*elsewhere, *trace.written])
    written, meanwhile = [], []
    for path in sorted(after):
        if before.get(path) == after[path] or bundle_of(path) not in ("", command.bundle):
            continue
        is_new = path not in before and FOLDER not in path.lower()  # our commands add files there
        if is_own(path, is_new, writer, others):
            written.append(path)
        else:
            meanwhile.append(path)
    written.sort(key=lambda path: bundle_of(path) != command.bundle)
    return Execution(
        exit_code, seconds, logged, printed, written, meanwhile, trace, writer.is_traced
    )


def _run(root: str, command: Job, terminal: Terminal, notes: str) -> tuple[int, bytes, bytes]:
    """The exit status, the end of the standard output, and the log."""
    environment = {"PYTHONUNBUFFERED": "1", **terminal.environment}
    environment |= tracing_variables(notes, terminal.environment)
    environment["VIBE_RUN_DIR"] = os.path.normpath(os.path.join(root, command.bundle))
    if command.seed is not None:
        environment["VIBE_SEED"] = str(command.seed)
    terminal = terminal._replace(environment=environment)
    folder, private = os.path.join(root, command.folder), os.path.join(notes, "log")
    log = RunLog(private, command.argv, command.log_so_far)

    def each_second() -> None:
        with suppress(OSError):
            os.utime(Path(notes, _ABOUT))  # tells other runs that this one is alive
        log.pass_on()

    with open(private, "ab", buffering=0) as file:
        exit_code, output = run_process(command.argv, folder, terminal, file, each_second)
    return exit_code, output, log.finish()


def _stamps(root: str, further: Collection[str]) -> dict[str, tuple[int, int]]:
    """`further` files may lie outside or behind a link, where no walk goes."""
    stamps = {}
    for path in [*provenance.work_files(root), *filter(provenance.is_work_file, further)]:
        place = os.path.join(root, path)
        with suppress(OSError):
            if os.path.isfile(place):
                status = os.stat(place)
                stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _writer(root: str, command: Job, trace: Trace, printed: str = "") -> Writer:
    lines = [shlex.join(command.argv), *printed.splitlines()[-1000:]]
    for script in {*command.scripts, *trace.modules}:
        lines += provenance.code_of(root, script).splitlines()
    words = list(command.argv)
    if command.seed is not None:
        words.append(str(command.seed))
    is_python = os.path.basename(command.argv[0]).lower().startswith("python")
    return Writer(
        words=words,
        lines=lines,
        seen_writing=trace.written,
        is_traced=is_python and bool(trace.python) and not trace.started_programs,
        declared=[command.bundle, *command.declared_outputs],
        written_before=set(command.written_before),
    )


def _runs_beside(root: str, notes: str, began: float) -> list[Writer]:
    """The runs of this work tree that were going at some time since `began`."""
    writers = []
    for folder in Path(notes).parent.iterdir():
        with suppress(OSError, ValueError, TypeError, KeyError):
            if str(folder) == notes or _ended_at(folder) <= began:
                continue
            about = json.loads((folder / _ABOUT).read_bytes())
            if about.pop("root") == root:
                writers.append(_writer(root, Job(**about), read_trace(str(folder), root)))
    return writers


def _ended_at(folder: Path) -> float:
    if (folder / "ended").exists():
        return (folder / "ended").stat().st_mtime
    return (folder / _ABOUT).stat().st_mtime + _SILENCE


def _finish(notes: str) -> None:
    """The notes stay while another run may need them. The last to end deletes them all."""
    with suppress(OSError):
        Path(notes, "ended").touch()
        now = os.path.getmtime(Path(notes, "ended"))
        folders = list(Path(notes).parent.iterdir())
        # A run that has gone silent may only be hashing a large file, or sleeping with its laptop.
        going = [each for each in folders if not (each / "ended").exists()]
        if all(_ended_at(each) + 86_400 < now for each in going):
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)
