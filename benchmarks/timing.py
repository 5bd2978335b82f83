"""Paired timing. Every figure is a ratio of two commands that take turns in one run."""

import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


@contextmanager
def clean_installation() -> Iterator[tuple[Path, str]]:
    """A scratch folder, and the Python of a new virtual environment that holds this package.

    HOME and git's config are the scratch folder's while it lasts. The libraries are borrowed
    from the running environment, whose own start-up hooks would flatter every ratio.
    """
    saved = dict(os.environ)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        venv.create(folder / "venv", symlinks=os.name != "nt")
        paths = sysconfig.get_paths(
            "venv", vars={"base": folder / "venv", "platbase": folder / "venv"}
        )
        packages = Path(paths["purelib"])
        shutil.copytree(PROJECT / "vibe_hooks", packages / "vibe_hooks")
        shutil.copytree(PROJECT / "templates", packages / "vibe_hooks" / "templates")
        (packages / "libraries.pth").write_text(sysconfig.get_path("purelib") + "\n")
        python = str(Path(paths["scripts"]) / "python")
        run([python, "-m", "compileall", "-q", str(packages)])
        (folder / ".gitconfig").write_text(
            "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
            "[gc]\nauto = 0\n[maintenance]\nauto = false\n"
        )
        os.environ.update(HOME=scratch, GIT_CONFIG_NOSYSTEM="1")
        try:
            yield folder, python
        finally:
            os.environ.clear()
            os.environ.update(saved)


def run(argv: Sequence[str | Path], cwd: Path | None = None, stdin: bytes = b"") -> bytes:
    done = subprocess.run(argv, cwd=cwd, input=stdin, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, argv))} failed:\n{done.stderr.decode(errors='replace')}")
    return done.stdout


def seconds(argv: Sequence[str | Path], cwd: Path | None = None) -> float:
    """The wall time of a command that must succeed. Its output is thrown away."""
    quiet = subprocess.DEVNULL
    start = time.perf_counter()
    subprocess.run(argv, cwd=cwd, stdin=quiet, stdout=quiet, stderr=quiet, check=True)
    return time.perf_counter() - start


def megabytes(argv: Sequence[str | Path], cwd: Path | None = None) -> float:
    """The peak memory of a command's largest process."""
    # A child's peak starts at its parent's size, so a small new Python stands between.
    probe = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(run([sys.executable, "-S", "-c", probe, *argv], cwd))
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def ratio(subject: Callable[[], float], reference: Callable[[], float], rounds: int = 31) -> float:
    """The median of `subject() / reference()`, after one round to warm up."""
    return statistics.median([subject() / reference() for _ in range(rounds + 1)][1:])


class Verdicts:
    """Prints each figure beside its limit. `exit` fails if one was missed."""

    def __init__(self) -> None:
        self._missed = False

    def at_most(self, what: str, figure: float, limit: float) -> None:
        self._judge(what, figure, figure <= limit, f"at most {limit:g}")

    def at_least(self, what: str, figure: float, limit: float) -> None:
        self._judge(what, figure, figure >= limit, f"at least {limit:g}")

    def _judge(self, what: str, figure: float, met: bool, target: str) -> None:
        self._missed |= not met
        print(f"{what:<68}{figure:8.2f}  {'ok' if met else 'MISSED'} ({target})", flush=True)

    def note(self, what: str, figure: float) -> None:
        print(f"{what:<68}{figure:8.2f}")

    def exit(self) -> None:
        sys.exit(int(self._missed))
